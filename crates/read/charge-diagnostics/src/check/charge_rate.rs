//! Whether `charge_rate_kw` is what the cars get at home.

use charge_types::{Code, Result, Timestamp, limits};
use enrollment::{Enrollment, Fleet};
use gateway::{Batch, Reads};

use crate::home_rate::{ChargeLog, slowest_rate};

/// How far off the enrolled rate may be, as a share of the measured one.
const TOLERANCE: f64 = 0.2;

pub(super) fn check(
    network: &dyn Reads,
    now: Timestamp,
    fleet: &Fleet,
    enrollment: &Enrollment,
) -> Result<()> {
    let (mut batch, mut asked) = (Batch::default(), Vec::new());
    for car in fleet.named_by(enrollment) {
        let charges = batch.ask(ChargeLog::read(&car.vin, now));
        asked.push((charges, batch.ask(tessie_client::location(&car.vin))));
    }
    let answers = batch.run(network, limits::PLANNING);
    let log = |(charges, here)| ChargeLog::new(answers.take(charges), answers.take(here).ok());
    let logs: Vec<_> = asked.into_iter().map(log).collect();
    let measured = slowest_rate(&logs, &enrollment.home_saved_locations);
    let told = |kw: f64| format!("the charges at home gave {kw} kW");
    match (enrollment.charge_rate_kw, measured) {
        (None, None) => Err(Code::ChargeRateUnset.into()),
        (None, Some(kw)) => Err(Code::ChargeRateUnset.at(told(kw))),
        (Some(enrolled), Some(kw)) if (enrolled - kw).abs() >= kw * TOLERANCE => {
            Err(Code::ChargeRateDiffers.at(told(kw)))
        }
        (Some(_), _) => Ok(()),
    }
}
