//! A weekend away: will one charge do, and where does the car have to stop?
//!
//! ```sh
//! cargo run -p energy-estimate --example weekend
//! ```

use std::error::Error;
use std::io::{self, Write};
use std::time::Duration;

use energy_estimate::*;

fn main() -> Result<(), Box<dyn Error>> {
    let friday_evening: DateTime<Utc> = "2027-01-15T21:00:00Z".parse()?;
    // With a drive log, use `Measurements::new` and `ParkedLoss::measure` instead.
    let car = Measurements::from_known(friday_evening, Kwh(75.0), KwhPerKm(0.18))?
        .with_parked_loss(ParkedLoss::from_known(Percent(7.0))?);
    let snapshot = Snapshot {
        limit: Percent(90.0),
        plug: Plug::Charging { power: Some(Kw(3.6)) },
        outside: Some(Celsius(-4.0)),
        ..Snapshot::unplugged(friday_evening, Percent(45.0))
    };
    let leg = |hours_from_now, km, minutes| {
        let departs = friday_evening + TimeDelta::hours(hours_from_now);
        TimedLeg::new(departs, Km(km), Duration::from_mins(minutes))
    };
    let saturday = vec![leg(11, 180.0, 130), leg(21, 12.0, 20)];
    let sunday = vec![leg(42, 185.0, 135)];
    let tour = Tour { errands: Vec::new(), days: vec![saturday, sunday] };
    let allowances = Allowances { cold: 0.1, highway: 0.1, reserve: Percent(10.0) };

    let timeline = car.timeline(&snapshot, &tour, allowances)?;

    let mut out = io::stdout().lock();
    let WholeTrip { distance, required, .. } = timeline.whole_trip;
    writeln!(out, "The weekend is {distance:.0}, and needs {required}% with the reserve.")?;
    match timeline.expected {
        Some(charge) => writeln!(out, "The car should leave with {}%.", charge.rounded_down())?,
        None => writeln!(out, "The car can leave with at most {}%.", timeline.best.rounded())?,
    }
    for leg in &timeline.as_it_stands.legs {
        let LegCharge { at_departure, at_arrival, stops, .. } = leg;
        let [from, to] = [leg.departs, leg.arrives].map(|at| at.format("%a %R"));
        writeln!(
            out,
            "{from} {at_departure:3.0} → {to} {at_arrival:3.0}, charging stops: {stops}"
        )?;
    }
    Ok(())
}
