//! Units as types, and the values of each that a road car can have.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, RangeInclusive, Sub, SubAssign};

macro_rules! unit {
    ($name:ident, $suffix:literal, $summary:literal) => {
        #[doc = $summary]
        ///
        /// ```
        #[doc = concat!("use energy_estimate::", stringify!($name), ";")]
        ///
        #[doc = concat!("let sum = ", stringify!($name), "(1.5) + ", stringify!($name), "(2.0);")]
        #[doc = concat!("assert_eq!(format!(\"{sum:.2}\"), \"3.50", $suffix, "\");")]
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(pub f64);

        /// Writes the number and then the unit. A width or precision applies to the number.
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)?;
                f.write_str($suffix)
            }
        }

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl Sub for $name {
            type Output = Self;
            fn sub(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }
        }

        impl AddAssign for $name {
            fn add_assign(&mut self, other: Self) {
                self.0 += other.0;
            }
        }

        impl SubAssign for $name {
            fn sub_assign(&mut self, other: Self) {
                self.0 -= other.0;
            }
        }

        impl Mul<f64> for $name {
            type Output = Self;
            fn mul(self, factor: f64) -> Self {
                Self(self.0 * factor)
            }
        }

        impl Sum for $name {
            fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
                values.fold(Self(0.0), Add::add)
            }
        }

        impl<'a> Sum<&'a $name> for $name {
            fn sum<I: Iterator<Item = &'a Self>>(values: I) -> Self {
                values.copied().sum()
            }
        }
    };
}

unit!(Km, " km", "A distance in kilometres.");
unit!(Kwh, " kWh", "Energy in kilowatt-hours.");
unit!(Kw, " kW", "Power in kilowatts.");
unit!(Percent, "%", "A share of the battery's usable capacity, where 100 is all of it.");
unit!(KwhPerKm, " kWh/km", "Consumption in kilowatt-hours per kilometre.");
unit!(Celsius, " °C", "A temperature in degrees Celsius.");

impl Mul<KwhPerKm> for Km {
    type Output = Kwh;
    fn mul(self, consumption: KwhPerKm) -> Kwh {
        Kwh(self.0 * consumption.0)
    }
}

impl Div<Km> for Kwh {
    type Output = KwhPerKm;
    fn div(self, distance: Km) -> KwhPerKm {
        KwhPerKm(self.0 / distance.0)
    }
}

impl Km {
    /// Converts from international miles.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// assert_eq!(format!("{:.1}", Km::from_miles(100.0)), "160.9 km");
    /// ```
    pub fn from_miles(miles: f64) -> Self {
        Self(miles * 1.609_344)
    }
}

/// A millimetre, so that rounding in a sum of distances never puts it past a limit.
pub(crate) const KM_SLACK: f64 = 1e-6;

// NaN is in no range, so one `contains` also checks that a number is finite.
pub(crate) const DISTANCE_KM: RangeInclusive<f64> = 0.0..=100_000.0;
pub(crate) const CAPACITY_KWH: RangeInclusive<f64> = 2.0..=500.0;
pub(crate) const CONSUMPTION_KWH_PER_KM: RangeInclusive<f64> = 0.05..=2.0;
pub(crate) const OUTSIDE_CELSIUS: RangeInclusive<f64> = -90.0..=90.0;
pub(crate) const CHARGE_PERCENT: RangeInclusive<f64> = 0.0..=100.0;
