//! A car's past charges. The host's own broker does not list this route, so no poll reads it.

use charge_types::{Code, Position, Timestamp, Vin, limits, text};
use gateway::{Loose, Read};
use serde::Deserialize;

use crate::api::{for_each_row, results, seconds, url};

/// A smaller charge is a top-up or the heating of the pack, and says nothing of the charger.
const LEAST_KWH: f64 = 1.0;
/// No car charges faster, and no enrollment may say so.
const MOST_KW: f64 = 1000.0;
/// A longer label could not be enrolled.
const LONGEST_LABEL: usize = 200;

/// One finished charge that was not at a fast charger.
#[derive(Clone, Debug)]
pub struct Charge {
    /// When it began.
    pub started_at: Timestamp,
    /// The mean power into the battery.
    pub kw: f64,
    /// Where it was.
    pub position: Option<Position>,
    /// The owner's name for that place.
    pub label: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Row {
    started_at: Loose<f64>,
    ended_at: Loose<f64>,
    energy_added: Loose<f64>,
    latitude: Loose<f64>,
    longitude: Loose<f64>,
    saved_location: Loose<String>,
    is_supercharger: Loose<bool>,
    is_fast_charger: Loose<bool>,
}

impl Row {
    fn charge(self) -> Option<Charge> {
        if [self.is_supercharger, self.is_fast_charger].contains(&Loose::Value(true)) {
            return None;
        }
        let started_at = seconds(self.started_at)?;
        let hours = (seconds(self.ended_at)? - started_at).as_seconds_f64() / 3600.0;
        let kw = self.energy_added.get().filter(|kwh| *kwh >= LEAST_KWH)? / hours;
        (kw > 0.0 && kw <= MOST_KW).then(|| Charge {
            started_at,
            kw,
            position: Position::new(self.latitude.get(), self.longitude.get()),
            label: self.saved_location.get().filter(|label| text::fits(label, LONGEST_LABEL)),
        })
    }
}

/// The charges that began in a span of time, newest first.
pub fn charges(vin: &Vin, from: Timestamp, to: Timestamp) -> Read<Vec<Charge>> {
    let [start, end] = [from, to].map(|instant| instant.timestamp().to_string());
    Read::new(url(&format!("{vin}/charges"), &[("from", &start), ("to", &end)]), move |reply| {
        let mut charges = Vec::new();
        for_each_row(results(reply)?.ok_or(Code::TessieUnavailable)?, |row: Row| {
            if charges.len() <= limits::REPLY_ROWS {
                charges.extend(row.charge().filter(|it| (from..=to).contains(&it.started_at)));
            }
        })?;
        if charges.len() > limits::REPLY_ROWS {
            return Err(Code::ReplyTooLarge);
        }
        charges.sort_by_key(|charge| std::cmp::Reverse(charge.started_at));
        Ok(charges)
    })
}
