//! What Tessie says about a car, in our units.

use std::fmt;

use crate::{Limit, Timestamp, Vin};

/// An active car that the Tessie account lists once.
#[derive(Clone, Debug, PartialEq)]
pub struct FleetEntry {
    /// The car.
    pub vin: Vin,
    /// `OWNER`, `DRIVER` or another word.
    pub access: Option<String>,
    /// The name that the owner gave it.
    pub name: Option<String>,
    /// Where its last state puts it.
    pub position: Option<Position>,
    /// The limit in that state.
    pub limit: Option<ListedLimit>,
}

/// A car's limit as the inventory lists it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ListedLimit {
    /// The limit.
    pub limit: Limit,
    /// When it was recorded.
    pub at: Timestamp,
}

/// A point on the Earth. It has no `Display` and its `Debug` is blank, so it cannot leak.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    latitude: f64,
    longitude: f64,
}

impl Position {
    /// `None` unless both are given and in range. A receiver that has no fix reports 0,0, so that
    /// is no position either.
    pub fn new(latitude: Option<f64>, longitude: Option<f64>) -> Option<Self> {
        let (latitude, longitude) = (latitude?, longitude?);
        let is_in_range = latitude.abs() <= 90.0 && longitude.abs() <= 180.0;
        let has_fix = latitude.abs() > 0.01 || longitude.abs() > 0.01;
        (is_in_range && has_fix).then_some(Self { latitude, longitude })
    }

    /// The great-circle distance.
    pub fn metres_to(self, other: Self) -> f64 {
        const EARTH_RADIUS_M: f64 = 6_371_000.0;
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let parallels = self.latitude.to_radians().cos() * other.latitude.to_radians().cos();
        let h = haversine(other.latitude - self.latitude)
            + parallels * haversine(other.longitude - self.longitude);
        2.0 * EARTH_RADIUS_M * h.sqrt().min(1.0).asin()
    }

    /// Rounded to about a kilometre, which is all that Maps needs to know.
    pub(crate) fn coarse(self) -> String {
        format!("{:.2},{:.2}", self.latitude, self.longitude)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Position(..)")
    }
}

/// The car's `charging_state`, the only field that tells whether it is plugged in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Charging {
    /// No cable.
    Disconnected,
    /// A cable with no supply.
    NoPower,
    /// Charging or starting to, with the power in kW if one is reported.
    Flowing(Option<f64>),
    /// At a fast charger, whatever it is doing there.
    FastCharger,
    /// Stopped until its schedule starts it.
    Scheduled(Schedule),
    /// Stopped, with no schedule that the car reports.
    Stopped,
    /// At its limit.
    Complete,
    /// Any other value.
    Unknown,
}

impl Charging {
    /// Whether the car says that a cable is in.
    pub fn is_plugged_in(self) -> bool {
        !matches!(self, Self::Disconnected | Self::Unknown)
    }

    /// Whether the car is not on a charger that it could spend the night at.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Disconnected | Self::FastCharger)
    }
}

/// A charging schedule in the car, as far as the car reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Schedule {
    /// When charging starts.
    pub starts: Option<Timestamp>,
    /// The departure that the car means to be ready for, if it times its charging by one.
    pub ready_by: Option<Timestamp>,
}

/// Where the cached state puts the car. That section has its own timestamp.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Whereabouts {
    /// When it was recorded.
    pub at: Option<Timestamp>,
    /// The coordinates, which Tesla may withhold.
    pub position: Option<Position>,
    /// Whether its gear or speed says that it is driving. A parked car can go on saying so.
    pub reports_motion: bool,
}

/// Tessie's cached snapshot of a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarState {
    /// When the charge figures were recorded.
    pub at: Timestamp,
    /// The displayed charge in percent, to which the limit applies.
    pub level: f64,
    /// The charge that can be driven on; lower than `level` when the pack is cold.
    pub usable: f64,
    /// The limit as reported, which need not be a valid one.
    pub limit: f64,
    /// The cable and the supply.
    pub charging: Charging,
    /// Position and motion.
    pub whereabouts: Whereabouts,
    /// The car's own thermometer, in Celsius.
    pub outside: Option<f64>,
}

/// Whether Tessie is serving live data or the last snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sleep {
    /// Awake, or a status that we do not know.
    Awake,
    /// Asleep or falling asleep.
    Asleep,
}

/// Tessie's undated answer to where the car is.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The coordinates that the label belongs to.
    pub position: Option<Position>,
    /// The owner's name for that place.
    pub label: Option<String>,
}
