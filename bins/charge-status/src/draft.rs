//! A draft, for a person. Only the enrollment goes to stdout, so that it can be saved as it is.

use charge_cli::Printout;
use charge_diagnostics::Draft;
use charge_types::text::printable;

pub(crate) fn show(draft: &Draft, out: &mut Printout) {
    out.line(format_args!("{:#}", draft.enrollment.to_json()));
    for car in &draft.vehicles {
        let limit = car.limit.map_or("unknown".to_owned(), |limit| format!("{limit}%"));
        let mut line = format!("{} is {}, limit {limit}.", car.vin, car.vehicle);
        if let Some(needed) = car.allowance_95_fraction {
            line += &format!(" Its last year needed allowances that add up to {needed:.3}.");
        }
        out.warn(printable(&line));
    }
    out.warn(printable(&format!("Saved places seen: {:?}.", draft.saved_locations)));
    for warning in &draft.warnings {
        out.warn(format_args!("Warning: {}", printable(warning)));
    }
    out.warn("Nothing was written. Review this with the owner, then enroll it with `charge-enroll --from FILE`.");
}
