//! A car's capacity and consumption, as of one moment.

use chrono::{DateTime, Utc};

use crate::capacity::{self, CapacitySample};
use crate::drive::{self, Drive, Sample};
use crate::error::{Error, within};
use crate::history::{self, LeastDriving, WINDOW_DAYS, is_recent};
use crate::model::Model;
use crate::parked::ParkedLoss;
use crate::skipped::Skipped;
use crate::units::{CAPACITY_KWH, CONSUMPTION_KWH_PER_KM, Kwh, KwhPerKm};

const LEAST_DRIVING: LeastDriving = LeastDriving { drives: 1, km: 20.0 };

/// A car's capacity and consumption as of one moment, from which trips are forecast.
///
/// ```
/// # use energy_estimate::*;
/// # let now = DateTime::UNIX_EPOCH;
/// let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
/// let trip = Trip { legs: vec![Leg { distance: Km(300.0), duration: None }], outside: None };
/// assert_eq!(car.demand(&trip, Allowances::default())?.energy, Kwh(60.0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Measurements {
    pub(crate) now: DateTime<Utc>,
    pub(crate) model: Model,
    capacity: CapacitySample,
    parked_loss: ParkedLoss,
    skipped: Skipped,
}

impl Measurements {
    /// Measures a car from 30 days of drives and 90 days of capacity samples, in any order.
    ///
    /// Unusable rows are left out, and [`skipped`](Self::skipped) says how many and why. A descent
    /// is usable, even at negative energy, when a nearby drive shows the climb.
    ///
    /// # Errors
    ///
    /// - [`Error::NoCapacity`] when no capacity sample is left.
    /// - [`Error::TooLittleDriving`] when under 20 km of driving is left, or
    ///   [`Error::UnusableDrives`] if some drives were skipped for wrong numbers.
    /// - [`Error::ConsumptionTooLow`] when the drives used under 0.05 kWh/km.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
    /// let (down, up) = (drive(50.0, -2.0), drive(50.0, 20.0));
    /// let car = Measurements::new(now, &[down, up], &capacities)?;
    /// assert_eq!(format!("{:.2}", car.consumption()), "0.18 kWh/km");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new(
        now: DateTime<Utc>,
        drives: &[Drive],
        capacities: &[CapacitySample],
    ) -> Result<Self, Error> {
        let mut skipped = Skipped::default();
        let capacity = capacity::median(now, capacities, &mut skipped).ok_or(Error::NoCapacity)?;
        let recent: Vec<&Drive> =
            drives.iter().filter(|drive| is_recent(drive.started_at, now, WINDOW_DAYS)).collect();
        skipped.not_recent = drives.len() - recent.len();
        let mut samples = Vec::with_capacity(recent.len());
        for drive in drive::real_drives(recent, &mut skipped) {
            match Sample::of(drive) {
                Ok(sample) => samples.push(sample),
                Err(reason) => skipped.count(reason),
            }
        }
        let model = history::learn(samples, LEAST_DRIVING, &mut skipped)?;
        Ok(Self { now, model, capacity, parked_loss: ParkedLoss::default(), skipped })
    }

    /// Starts from a capacity and a consumption that are already known, as of `now`.
    ///
    /// Nothing says at what speed and temperature that consumption holds, so every trip has a model
    /// factor of 1, and only the allowances provide for a fast or cold one.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidCapacity`] outside 2 to 500 kWh, and [`Error::InvalidConsumption`] outside
    /// 0.05 to 2 kWh/km.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// let car = Measurements::from_known(now, Kwh(100.0), KwhPerKm(0.2))?;
    /// assert_eq!(Km(100.0) * car.consumption(), Kwh(20.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_known(
        now: DateTime<Utc>,
        capacity: Kwh,
        consumption: KwhPerKm,
    ) -> Result<Self, Error> {
        within(capacity.0, CAPACITY_KWH, Error::InvalidCapacity)?;
        within(consumption.0, CONSUMPTION_KWH_PER_KM, Error::InvalidConsumption)?;
        Ok(Self {
            now,
            model: Model::known(consumption.0, now),
            capacity: CapacitySample { at: now, capacity },
            parked_loss: ParkedLoss::default(),
            skipped: Skipped::default(),
        })
    }

    /// The same car with its own parked loss, in place of a point a day.
    #[must_use]
    pub fn with_parked_loss(self, parked_loss: ParkedLoss) -> Self {
        Self { parked_loss, ..self }
    }

    /// What it loses while it stands unplugged.
    pub fn parked_loss(&self) -> ParkedLoss {
        self.parked_loss
    }

    /// How many rows were left out, and why.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
    /// let car = Measurements::new(now, &[drive(40.0, 8.0), drive(0.2, 0.1)], &capacities)?;
    /// assert_eq!(car.skipped().too_short, 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn skipped(&self) -> Skipped {
        self.skipped
    }

    /// The median of the latest five capacity samples.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// let capacities = [74.0, 75.0, 90.0].map(|kwh| CapacitySample { at: now, capacity: Kwh(kwh) });
    /// let car = Measurements::new(now, &[drive(40.0, 8.0)], &capacities)?;
    /// assert_eq!(car.capacity(), Kwh(75.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn capacity(&self) -> Kwh {
        self.capacity.capacity
    }

    /// Total energy over total distance, weighted toward recent drives and with no trip's factor. A
    /// drive under 50 km counts as up to 2 km longer, for what starting up costs.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
    /// let car = Measurements::new(now, &[drive(90.0, 13.5), drive(10.0, 2.5)], &capacities)?;
    /// assert_eq!(format!("{:.2}", car.consumption()), "0.16 kWh/km");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn consumption(&self) -> KwhPerKm {
        KwhPerKm(self.model.kwh_per_km)
    }

    /// The older of the newest capacity sample used and the start of the newest drive used.
    ///
    /// ```
    /// # use energy_estimate::*;
    /// # let now = DateTime::UNIX_EPOCH;
    /// # let drive = |km, kwh| Drive { started_at: now, distance: Km(km), energy: Kwh(kwh), duration: None, outside: None };
    /// # let capacities = [CapacitySample { at: now, capacity: Kwh(75.0) }];
    /// let yesterday = now - TimeDelta::days(1);
    /// let drives = [Drive { started_at: yesterday, ..drive(40.0, 8.0) }];
    /// assert_eq!(Measurements::new(now, &drives, &capacities)?.measured_at(), yesterday);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn measured_at(&self) -> DateTime<Utc> {
        self.capacity.at.min(self.model.newest)
    }
}
