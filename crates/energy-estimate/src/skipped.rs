//! The count of rows that were left out, by reason.

use std::fmt;

/// How many rows were left out, and why. It prints as a list of the reasons that occurred.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
/// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
/// let car = Measurements::new(now, &[drive(40.0, 8.0), drive(0.2, 0.1)], &capacities)?;
/// assert_eq!(car.skipped().to_string(), "1 row under 1 km");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Skipped {
    /// Drives that began over 30 days ago, or in the future.
    pub not_recent: usize,
    /// Drives whose distance is not a number from 0 to 100,000 km.
    pub invalid_distance: usize,
    /// Drives with a mean speed over 200 km/h.
    pub too_fast: usize,
    /// Rows that overlap an earlier one in time and agree with it in length within a tenth.
    #[cfg_attr(feature = "serde", serde(default))]
    pub repeated: usize,
    /// Drives under 1 km.
    pub too_short: usize,
    /// Drives outside -1 to 2 kWh/km, as when watt-hours are passed for kilowatt-hours.
    pub impossible_energy: usize,
    /// Drives over four times above or below the typical consumption, with no hill to explain it.
    pub outliers: usize,
    /// Capacity samples that are over 90 days old, in the future, or outside 2 to 500 kWh.
    pub capacities: usize,
}

/// Why one row cannot be learnt from, whatever the typical consumption is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SkipReason {
    InvalidDistance,
    TooFast,
    Repeated,
    TooShort,
    ImpossibleEnergy,
}

impl Skipped {
    /// The number of rows left out for any reason.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
    /// let drives = [drive(40.0, 8.0), drive(0.2, 0.1), drive(40.0, 8000.0)];
    /// assert_eq!(Measurements::new(now, &drives, &capacities)?.skipped().total(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn total(&self) -> usize {
        self.reasons().iter().map(|(count, _)| count).sum()
    }

    pub(crate) fn count(&mut self, reason: SkipReason) {
        match reason {
            SkipReason::InvalidDistance => self.invalid_distance += 1,
            SkipReason::TooFast => self.too_fast += 1,
            SkipReason::Repeated => self.repeated += 1,
            SkipReason::TooShort => self.too_short += 1,
            SkipReason::ImpossibleEnergy => self.impossible_energy += 1,
        }
    }

    /// Whether any drive had wrong numbers. Old drives and short ones are in every sound log.
    pub(crate) fn has_faulty_drives(&self) -> bool {
        self.invalid_distance + self.too_fast + self.impossible_energy + self.outliers > 0
    }

    fn reasons(&self) -> [(usize, &'static str); 8] {
        [
            (self.impossible_energy, "outside -1 to 2 kWh/km (is the energy in Wh, not kWh?)"),
            (self.too_fast, "faster than 200 km/h (check the units of distance and duration)"),
            (self.invalid_distance, "without a distance of 0 to 100,000 km"),
            (self.outliers, "over four times off the typical consumption"),
            (self.repeated, "repeating another drive"),
            (self.too_short, "under 1 km"),
            (self.not_recent, "not from the last 30 days"),
            (self.capacities, "without a capacity of 2 to 500 kWh from the last 90 days"),
        ]
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self
            .reasons()
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, why)| {
                format!("{count} {} {why}", if count == 1 { "row" } else { "rows" })
            })
            .collect();
        if parts.is_empty() { f.write_str("no rows") } else { f.write_str(&parts.join("; ")) }
    }
}
