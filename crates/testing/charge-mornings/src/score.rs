//! The judge's verdicts, added up.

use std::collections::BTreeMap;

/// The most that a household-year may have, on average, in a run that passes.
#[derive(Clone, Copy, Debug)]
pub struct Bar {
    /// On trips that were in the calendar by bedtime.
    pub surprises: f64,
    /// Line by line.
    pub false_alarms: f64,
}

impl Default for Bar {
    fn default() -> Self {
        Self { surprises: 2.0, false_alarms: 2.0 }
    }
}

/// A way to look after a household's cars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    /// The daily limit, and an owner who never changes it for a trip.
    None,
    /// A limit of 100%.
    AlwaysFull,
    /// The poll under test.
    Product,
    /// The best that the contract allows, for one who knows the future.
    Ideal,
}

/// Why a morning was a surprise. None of these excuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The trip was never in the calendar.
    NoBlock,
    /// It was put there after bedtime.
    BookedAfterBedtime,
    /// The car that made it is not enrolled.
    SecondCar,
    /// One of its blocks was missing, or named the wrong place.
    FaultyBlocks,
    /// The host or a provider was down, or the notice was lost.
    Outage,
    /// The supply, the limit or the plans changed after the notice or the evening's last poll.
    ChangedAfterTheNotice,
    /// The trip took more than was forecast, with the margin.
    TripTookMore,
    /// The car spent the night unplugged.
    Unplugged,
    /// It had not reached its limit.
    ChargedTooSlowly,
    /// None of these.
    Other,
}

impl Cause {
    /// Whether the trip was in the calendar by bedtime.
    pub fn was_in_the_calendar(self) -> bool {
        !matches!(self, Self::NoBlock | Self::BookedAfterBedtime)
    }
}

/// What was wrong with a line of a notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Falsehood {
    /// The car was not as it said, or it could not be understood.
    Untrue,
    /// It was about a trip that this car was never to make.
    NoSuchTrip,
    /// The car would have had enough even by a prudent forecast.
    Needless,
    /// The trouble was over before the evening was.
    PassingTrouble,
    /// A charge, a need, a distance, a time, a limit or the number of stops was off.
    WrongFigure,
}

/// How the mornings went under one strategy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mornings {
    /// Every day on which a car set out.
    pub departures: u32,
    /// Those with 95% or more.
    pub nearly_full: u32,
    /// Those on which the daily limit would not have got it home above its reserve.
    pub hard: u32,
    /// The hard ones on which its charge did.
    pub hard_and_ready: u32,
    /// The notices that the owner got.
    pub notices: u32,
}

impl Mornings {
    /// The share of the hard mornings that were ready.
    pub fn ready_percent(&self) -> f64 {
        f64::from(self.hard_and_ready) * 100.0 / f64::from(self.hard)
    }
}

/// What the judge saw in one household or many. All but `mornings` is about the product.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Score {
    /// The days that were judged.
    pub days: u32,
    /// The polls that made a request.
    pub polls: u32,
    /// The same households under each strategy.
    pub mornings: BTreeMap<Strategy, Mornings>,
    /// Short mornings whose departure charge and stops the notice gave.
    pub told_the_figures: u32,
    /// Short mornings on which the owner had not done what the notice asked.
    pub left_undone: u32,
    /// Every other short morning.
    pub surprises: BTreeMap<Cause, u32>,
    /// Days that began and ended at a hotel, with enough for that but not for the way home too.
    pub hotel_days_short_of_home: u32,
    /// The lines of all notices.
    pub lines: u32,
    /// The false ones.
    pub false_alarms: BTreeMap<Falsehood, u32>,
    /// Those about a car that was waiting for a schedule which it does not report.
    pub hidden_schedule_lines: u32,
    /// The days that were judged in homes with such a schedule.
    pub hidden_schedule_days: u32,
    /// The evenings with a raise.
    pub raises: u32,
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
    /// A line about each surprise, false alarm and needless stop.
    pub findings: Vec<String>,
}

impl Score {
    pub(crate) fn of(&mut self, strategy: Strategy) -> &mut Mornings {
        self.mornings.entry(strategy).or_default()
    }

    /// Adds another household's.
    pub fn add(&mut self, other: Self) {
        fn merge<K: Ord>(sum: &mut BTreeMap<K, u32>, more: BTreeMap<K, u32>) {
            more.into_iter().for_each(|(key, count)| *sum.entry(key).or_default() += count);
        }
        for (strategy, more) in other.mornings {
            let sum = self.of(strategy);
            sum.departures += more.departures;
            sum.nearly_full += more.nearly_full;
            sum.hard += more.hard;
            sum.hard_and_ready += more.hard_and_ready;
            sum.notices += more.notices;
        }
        merge(&mut self.surprises, other.surprises);
        merge(&mut self.false_alarms, other.false_alarms);
        self.days += other.days;
        self.polls += other.polls;
        self.told_the_figures += other.told_the_figures;
        self.left_undone += other.left_undone;
        self.hotel_days_short_of_home += other.hotel_days_short_of_home;
        self.lines += other.lines;
        self.hidden_schedule_lines += other.hidden_schedule_lines;
        self.hidden_schedule_days += other.hidden_schedule_days;
        self.raises += other.raises;
        self.points_beyond_need += other.points_beyond_need;
        self.days_left_raised += other.days_left_raised;
        self.stops += other.stops;
        self.needless_stops += other.needless_stops;
        self.days_stopped += other.days_stopped;
        self.findings.extend(other.findings);
    }

    /// The surprises in a household-year, on trips that were in the calendar by bedtime.
    pub fn surprises_per_year(&self) -> f64 {
        let counts = self.surprises.iter().filter(|(cause, _)| cause.was_in_the_calendar());
        self.yearly(counts.map(|(_, count)| count).sum::<u32>())
    }

    /// The same on all trips.
    pub fn all_surprises_per_year(&self) -> f64 {
        self.yearly(self.surprises.values().sum::<u32>())
    }

    /// The false lines in a household-year.
    pub fn false_alarms_per_year(&self) -> f64 {
        self.yearly(self.false_alarms.values().sum::<u32>())
    }

    /// Why these households were not well served. It is empty when they were.
    pub fn failures(&self, bar: Bar) -> Vec<&'static str> {
        let raises = f64::from(self.raises);
        [
            (self.polls == 0, "no poll ran"),
            (self.surprises_per_year() > bar.surprises, "there are too many surprises"),
            (self.false_alarms_per_year() > bar.false_alarms, "there are too many false alarms"),
            (self.needless_stops > 0, "the automation stopped without need"),
            (
                self.days_left_raised > 0.25 * raises,
                "limits are left raised for over six hours a raise",
            ),
            (self.points_beyond_need > 15.0 * raises, "raises are over 15 points too high"),
        ]
        .into_iter()
        .filter_map(|(has_failed, why)| has_failed.then_some(why))
        .collect()
    }

    pub(crate) fn yearly(&self, count: impl Into<f64>) -> f64 {
        count.into() * 365.0 / f64::from(self.days)
    }
}
