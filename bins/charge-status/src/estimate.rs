//! One trip's forecast, for a person.

use charge_cli::Printout;
use charge_diagnostics::Estimate;

use crate::terminal::{facts, heading};

pub(crate) fn show(estimate: &Estimate, out: &mut Printout) {
    let departure = match estimate.expected_departure_percent {
        Some(percent) => format!("about {percent:.0}%, if nothing changes"),
        None => "unknown: it has no charging power to go by, or its state is too old".to_owned(),
    };
    out.line(heading(&estimate.vehicle));
    out.line(facts([
        ("Capacity", format!("{:.1} kWh", estimate.usable_capacity_kwh)),
        ("Consumption", format!("{:.3} kWh/km", estimate.measured_kwh_per_km)),
        ("Measured", estimate.measured_at.format("%F %R UTC").to_string()),
        ("Energy", format!("{:.1} kWh, with the allowances", estimate.energy_kwh)),
        ("Required", format!("{}%, with the reserve", estimate.required_percent)),
        ("At departure", departure),
        ("Charging stops", estimate.stops.to_string()),
    ]));
    out.line("This is a forecast. It promises no charge and knows no chargers.");
}
