//! Decides what to do with each car, and what the owner is told. It never does I/O, reads a clock
//! or draws a random number, so `charge-status plan` can print the very value that a poll acts on.
//!
//! A *leg* is one drive in the calendar. A car's *baseline* is its daily charge limit. To *raise* is
//! to set a higher limit for tomorrow's legs, and to *restore* is to set the baseline again. A car
//! *holds* when something is unsure, and then gets no command.
//!
//! A poll goes through six modules, and each uses only those before it:
//!
//! 1. `facts`: the calendar as an [`Agenda`], and what is known of each car as [`CarFacts`].
//! 2. `itinerary`: an [`Itinerary`] follows a car through its legs until it is home again.
//! 3. `forecast`: a [`Forecast`] follows its battery along that itinerary.
//! 4. `decision`: [`decide`] says what to record, and whether to send a command.
//! 5. `outcome`: a [`PolledCar`] is the car once that has been carried out, and [`Item`] reports it.
//! 6. `notice`: [`NoticeContent`] is what the evening's one message says, and whether to send it yet.

mod decision;
mod facts;
#[cfg(test)]
mod fixture;
mod forecast;
mod itinerary;
mod notice;
mod outcome;

pub use decision::{Command, Decision, Verdict, Wait, admit_baseline, decide};
pub use facts::{
    Agenda, AgendaFault, Assignment, CarFacts, Context, DaysAhead, EarlierRaise, HomeTime, Leg,
    Observation, Retained,
};
pub use forecast::{Forecast, allowances, day_from_full, energy_code, snapshot};
pub use itinerary::{
    Itinerary, LeftOut, LegRoute, OtherCar, Pair, PlannedLeg, Questions, Roads, RoundTrip,
    RoutedCar, Start, Surroundings, Way,
};
pub use notice::{
    CarNews, Charge, Leaving, Line, NoCharge, NoticeContent, NoticeState, Obstacle, OffCause,
    Pending, Promise, Remedy, Reset, StillRaised, TripNews, WaitsFor, WholeTripNews, bedtime,
};
pub use outcome::{Item, Kind, Outcome, PolledCar};

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    const FLOW: [&str; 6] = ["facts", "itinerary", "forecast", "decision", "outcome", "notice"];

    #[test]
    fn no_module_uses_a_later_one() {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for (index, module) in FLOW.into_iter().enumerate() {
            let files = match fs::read_dir(source.join(module)) {
                Ok(folder) => folder.map(|file| file.unwrap().path()).collect(),
                Err(_) => vec![source.join(module).with_extension("rs")],
            };
            for file in files.iter().filter(|file| !file.ends_with("tests.rs")) {
                for path in fs::read_to_string(file).unwrap().split("crate::").skip(1) {
                    let is_earlier = FLOW[..index].iter().any(|earlier| path.starts_with(earlier));
                    assert!(is_earlier, "{file:?} uses crate::{}", path.lines().next().unwrap());
                }
            }
        }
    }
}
