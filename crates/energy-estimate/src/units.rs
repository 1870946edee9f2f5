//! Units as types, and the values of each that a road car can have.

use std::ops::RangeInclusive;

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(pub f64);
    };
}

unit! {
    /// A distance in kilometres.
    Km
}
unit! {
    /// Energy in kilowatt-hours.
    Kwh
}
unit! {
    /// Power in kilowatts.
    Kw
}
unit! {
    /// A share of the battery's usable capacity, where 100 is all of it.
    Percent
}
unit! {
    /// Consumption in kilowatt-hours per kilometre.
    KwhPerKm
}
unit! {
    /// A temperature in degrees Celsius.
    Celsius
}

impl Km {
    /// Converts from international miles.
    pub fn from_miles(miles: f64) -> Self {
        Self(miles * 1.609_344)
    }
}

// NaN is in no range, so one `contains` also checks that a number is finite.
pub(crate) const DISTANCE_KM: RangeInclusive<f64> = 0.0..=100_000.0;
pub(crate) const CAPACITY_KWH: RangeInclusive<f64> = 2.0..=500.0;
pub(crate) const OUTSIDE_CELSIUS: RangeInclusive<f64> = -90.0..=90.0;
