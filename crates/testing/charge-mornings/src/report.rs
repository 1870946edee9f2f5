//! A score, for a person and for a program.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use serde_json::{Value, json};

use crate::score::{Mornings, Score};

impl Score {
    /// One object. A rate of nothing at all is null.
    pub fn to_json(&self) -> Value {
        let by_strategy = |figure: &dyn Fn(&Mornings) -> f64| by_name(&self.mornings, figure);
        let yearly = |count: &u32| self.yearly(*count);
        json!({
            "years": f64::from(self.days) / 365.0,
            "polls": self.polls,
            "surprises_per_year": self.surprises_per_year(),
            "all_surprises_per_year": self.all_surprises_per_year(),
            "surprises_per_year_by_cause": by_name(&self.surprises, &yearly),
            "false_alarms_per_year": self.false_alarms_per_year(),
            "false_alarms_per_year_by_kind": by_name(&self.false_alarms, &yearly),
            "hidden_schedule_lines_per_such_home": self.hidden_schedule_lines_per_such_home(),
            "ready_percent": by_strategy(&Mornings::ready_percent),
            "nearly_full_departures_per_year": by_strategy(&|it| self.yearly(it.nearly_full)),
            "notices_per_year": by_strategy(&|it| self.yearly(it.notices)),
        })
    }

    fn hidden_schedule_lines_per_such_home(&self) -> f64 {
        f64::from(self.hidden_schedule_lines) * 365.0 / f64::from(self.hidden_schedule_days)
    }

    fn write_rate(
        &self,
        f: &mut fmt::Formatter<'_>,
        count: impl Into<f64>,
        what: &str,
    ) -> fmt::Result {
        writeln!(f, "{:>9.2}  {what}", self.yearly(count))
    }

    fn write_kinds<K: Debug>(
        &self,
        f: &mut fmt::Formatter<'_>,
        counts: &BTreeMap<K, u32>,
    ) -> fmt::Result {
        counts
            .iter()
            .try_for_each(|(kind, count)| self.write_rate(f, *count, &format!("  {}", name(kind))))
    }
}

fn by_name<K: Debug, V>(map: &BTreeMap<K, V>, figure: &dyn Fn(&V) -> f64) -> Value {
    map.iter().map(|(key, value)| (name(key), figure(value))).collect()
}

/// A variant's name, in snake case.
fn name(variant: &dyn Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "Household-years: {:.0}. Polls that made a request: {}.",
            f64::from(self.days) / 365.0,
            self.polls
        )?;
        writeln!(f, "\nIn a household-year  departures  at 95%+  hard mornings   ready  notices")?;
        for (strategy, it) in &self.mornings {
            let [all, full, hard, notices] = [it.departures, it.nearly_full, it.hard, it.notices]
                .map(|count| self.yearly(count));
            let (name, ready) = (name(strategy), it.ready_percent());
            writeln!(
                f,
                "{name:<20} {all:>10.1} {full:>8.1} {hard:>14.1} {ready:>6.1}% {notices:>8.1}"
            )?;
        }
        writeln!(f, "\nWith the product, in a household-year:")?;
        self.write_rate(
            f,
            self.told_the_figures,
            "short mornings whose charge and stops were told",
        )?;
        self.write_rate(
            f,
            self.left_undone,
            "short mornings when the owner had not done as asked",
        )?;
        let (booked, all) = (self.surprises_per_year(), self.all_surprises_per_year());
        writeln!(
            f,
            "{booked:>9.2}  surprises on trips in the calendar by bedtime, and {all:.2} on all"
        )?;
        self.write_kinds(f, &self.surprises)?;
        self.write_rate(
            f,
            self.hotel_days_short_of_home,
            "days at a hotel with too little for home, which are not judged",
        )?;
        let lines = self.yearly(self.lines);
        writeln!(f, "{:>9.2}  false alarms, among {lines:.1} lines", self.false_alarms_per_year())?;
        self.write_kinds(f, &self.false_alarms)?;
        if self.hidden_schedule_days > 0 {
            let lines = self.hidden_schedule_lines_per_such_home();
            writeln!(
                f,
                "{lines:>9.2}  lines about an unreported schedule, in each home that has one"
            )?;
        }
        self.write_rate(f, self.raises, "evenings with a raise")?;
        self.write_rate(f, self.points_beyond_need, "points charged beyond need, in all of them")?;
        self.write_rate(f, self.days_left_raised, "days left raised")?;
        self.write_rate(f, self.stops, "stops of the automation")?;
        self.write_rate(f, self.needless_stops, "  needless")?;
        self.write_rate(f, self.days_stopped, "days stopped")
    }
}
