//! One trip's forecast, for a person.

use charge_cli::Output;
use charge_survey::{Question, Sources, estimate};
use charge_types::Result;

use crate::terminal::{cell, heading, show, table, with_progress};

pub(crate) fn run(sources: &Sources<'_>, question: &Question, output: Output) -> Result<()> {
    let estimate = with_progress("Reading the car's measurements", || estimate(sources, question))?;
    output.answer(&estimate, |estimate| {
        let departure = estimate
            .departure_percent
            .map(|percent| format!("about {percent:.0}%, if nothing changes"));
        let rows = [
            ("Capacity", format!("{:.1} kWh", estimate.capacity_kwh)),
            ("Consumption", format!("{:.3} kWh/km", estimate.consumption_kwh_per_km)),
            ("Measured", estimate.measured_at.format("%F %R UTC").to_string()),
            ("Energy", format!("{:.1} kWh, with the allowances", estimate.energy_kwh)),
            ("Required", format!("{}%, with the reserve", estimate.required_percent)),
            (
                "At departure",
                departure.unwrap_or("unknown: the car shows no charging power".to_owned()),
            ),
            ("Charging stops", estimate.stops.to_string()),
        ];
        heading(&estimate.vehicle);
        table(&[], rows.map(|(name, value)| [cell(name), cell(value)]));
        show("This is a forecast. It promises no charge and knows no chargers.");
    });
    Ok(())
}
