//! The judge's verdicts, added up.

use std::collections::BTreeMap;
use std::fmt;

/// How a morning went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The car had enough for the day's driving and the reserve.
    Ready,
    /// It was as full as it can be, and the owner was told to plan stops for the rest.
    FullAndToldToStop,
    /// It was short, and the owner was told the evening before, by a line that fits the cause.
    Warned,
    /// It was charged for the forecast with its margin, and the day took more than that.
    BeyondTheMargin,
    /// The contract left no way to raise the limit or to tell the owner.
    Excused(Excuse),
    /// None of these.
    SilentlyShort,
}

/// A reason that the contract itself gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    /// Only blocks are drives, and none showed or implied this driving.
    NoBlock,
    /// Only the evening plans, and the trip was booked after its last poll.
    BookedTooLate,
    /// Only the evening plans, and after its last poll the supply or the slider changed, or the car
    /// made a drive that had no block.
    ChangedOvernight,
    /// There is one notice a day, and it had been rightly sent before the trouble arose.
    NoticeAlreadySent,
    /// A notice that the host fails to deliver is never sent again.
    NoticeLost,
    /// No poll could run or reach the outbox at the end of the evening.
    HostDown,
    /// A car that waits for its schedule has no forecast unless its power is enrolled.
    PowerUnknown,
}

/// What a notice that asked something of the owner was worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    /// It was true, and mattered.
    Needed,
    /// It was true, but only the margin was at stake, or the car turned out to have enough.
    Cautious,
    /// It truly said that charging was stopped, and that a schedule unknown to the car's API might
    /// be why. That was why.
    HiddenSchedule,
    /// It was untrue, or about a trip that this car was never to make, or about passing trouble.
    False,
}

/// What the judge saw in one household or many.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The days that were judged.
    pub days: f64,
    /// The mornings on which the daily limit would not have been enough.
    pub hard_mornings: BTreeMap<Verdict, u32>,
    /// The other mornings on which the car was short, as when it was left unplugged.
    pub other_short_mornings: BTreeMap<Verdict, u32>,
    /// Every notice.
    pub notices: u32,
    /// Those that asked something of the owner.
    pub alarms: BTreeMap<Alarm, u32>,
    /// The evenings with a raise.
    pub raises: u32,
    /// Those before a day for which the daily limit would have done.
    pub needless_raises: u32,
    /// The points that raised cars left with, above both their need and their daily limit.
    pub points_beyond_need: f64,
    /// The time that a limit was left raised on a car at home with no long trip in sight.
    pub days_left_raised: f64,
    /// The times that the automation stopped.
    pub stops: u32,
    /// Those that followed neither a change of the limit by somebody else nor a failed command.
    pub needless_stops: u32,
    /// The time that it was stopped.
    pub days_stopped: f64,
    /// A line about each silently short morning, false alarm and needless stop.
    pub findings: Vec<String>,
}

impl Score {
    /// Adds another household's.
    pub fn add(&mut self, other: Self) {
        fn merge<K: Ord>(sum: &mut BTreeMap<K, u32>, more: BTreeMap<K, u32>) {
            more.into_iter().for_each(|(key, count)| *sum.entry(key).or_default() += count);
        }
        merge(&mut self.hard_mornings, other.hard_mornings);
        merge(&mut self.other_short_mornings, other.other_short_mornings);
        merge(&mut self.alarms, other.alarms);
        self.days += other.days;
        self.notices += other.notices;
        self.raises += other.raises;
        self.needless_raises += other.needless_raises;
        self.points_beyond_need += other.points_beyond_need;
        self.days_left_raised += other.days_left_raised;
        self.stops += other.stops;
        self.needless_stops += other.needless_stops;
        self.days_stopped += other.days_stopped;
        self.findings.extend(other.findings);
    }

    /// The mornings of any kind that had a verdict.
    pub fn mornings(&self, verdict: Verdict) -> u32 {
        [&self.hard_mornings, &self.other_short_mornings]
            .iter()
            .filter_map(|it| it.get(&verdict))
            .sum()
    }

    /// The alarms of one kind.
    pub fn alarms(&self, kind: Alarm) -> u32 {
        self.alarms.get(&kind).copied().unwrap_or(0)
    }

    /// Why these households were not well served. It is empty when they were.
    pub fn failures(&self) -> Vec<&'static str> {
        [
            (self.mornings(Verdict::SilentlyShort) > 0, "a morning was silently short"),
            (
                self.yearly(self.alarms(Alarm::False)) >= 1.0,
                "there is a false alarm a year, or more",
            ),
            (self.needless_stops > 0, "the automation stopped without need"),
            (
                self.days_left_raised > 0.25 * f64::from(self.raises),
                "limits are left raised for over six hours a raise",
            ),
            (
                self.points_beyond_need > 15.0 * f64::from(self.raises),
                "raises are over 15 points too high",
            ),
        ]
        .into_iter()
        .filter_map(|(has_failed, why)| has_failed.then_some(why))
        .collect()
    }

    fn yearly(&self, count: impl Into<f64>) -> f64 {
        count.into() * 365.0 / self.days
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Household-years: {:.0}", self.days / 365.0)?;
        for (heading, mornings) in [
            ("Mornings on which the daily limit would not have been enough", &self.hard_mornings),
            ("Other mornings on which the car was short", &self.other_short_mornings),
        ] {
            let total: u32 = mornings.values().sum();
            writeln!(f, "{heading}: {total}")?;
            for (verdict, count) in mornings {
                let share = f64::from(*count) * 100.0 / f64::from(total);
                writeln!(f, "{count:>10} {share:>6.2}%  {verdict:?}")?;
            }
        }
        writeln!(f, "In a household-year:")?;
        let alarms = self
            .alarms
            .iter()
            .map(|(kind, count)| (f64::from(*count), format!("alarms: {kind:?}")));
        let others = [
            (self.notices.into(), "notices"),
            (self.raises.into(), "evenings with a raise"),
            (self.needless_raises.into(), "of those needless"),
            (self.days_left_raised, "days left raised"),
            (self.stops.into(), "stops"),
            (self.needless_stops.into(), "of those needless"),
            (self.days_stopped, "days stopped"),
        ];
        for (count, name) in alarms.chain(others.map(|(count, name)| (count, name.to_owned()))) {
            writeln!(f, "{:>10.2}  {name}", self.yearly(count))?;
        }
        let beyond = self.points_beyond_need / f64::from(self.raises);
        writeln!(f, "Points charged beyond need, for each raise: {beyond:.1}")
    }
}
