//! A car that charges, drives and sleeps.

use charge_types::Timestamp;
use chrono::TimeDelta;
use serde_json::Value;

use crate::Spot;
use crate::drives::HistoryRow;
use crate::maps::SPEED_KMH;

const FALLS_ASLEEP_AFTER: TimeDelta = TimeDelta::minutes(30);
const CHARGING_EFFICIENCY: f64 = 0.92;

/// The cable and the supply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plug {
    /// No cable.
    Out,
    /// It charges up to its limit.
    In,
    /// A cable with no supply.
    NoPower,
    /// Told to stop.
    Stopped,
    /// Waiting for its schedule.
    Scheduled,
}

/// A drive that a car really makes, whatever the calendar says.
#[derive(Clone, Copy, Debug)]
pub struct Drive {
    /// When it starts.
    pub start: Timestamp,
    /// When it ends.
    pub end: Timestamp,
    /// Where from.
    pub from: Spot,
    /// Where to.
    pub to: Spot,
    /// The energy that it takes, which is negative for a long descent.
    pub kwh: f64,
}

impl Drive {
    /// Its length.
    pub fn km(&self) -> f64 {
        (self.to.km - self.from.km).abs()
    }

    /// The share of it that is done at an instant.
    pub fn done(&self, at: Timestamp) -> f64 {
        ((at - self.start).as_seconds_f64() / (self.end - self.start).as_seconds_f64())
            .clamp(0.0, 1.0)
    }
}

/// A finished drive in Tessie's history.
#[derive(Clone, Copy, Debug)]
pub struct LoggedDrive {
    /// When it began.
    pub start: Timestamp,
    /// When it ended.
    pub end: Timestamp,
    /// Its length.
    pub km: f64,
    /// Its energy.
    pub kwh: f64,
    /// The air on the way.
    pub outside: f64,
    /// Whether it ended at the home's saved place.
    pub ends_at_home: bool,
    /// The displayed charge at its start and its end, if the row has them.
    pub levels: Option<[u32; 2]>,
}

/// A finished charge in Tessie's history.
#[derive(Clone, Copy, Debug)]
pub struct LoggedCharge {
    /// When it began.
    pub start: Timestamp,
    /// When it ended.
    pub end: Timestamp,
    /// Where it was.
    pub at: Spot,
    /// What reached the battery.
    pub kwh: f64,
    /// Whether it was at a Supercharger.
    pub is_fast: bool,
}

/// What a car reports of its charger, beside the power.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wiring {
    /// The voltage of one phase.
    pub volts: f64,
    /// The number of phases.
    pub phases: u8,
    /// Whether it is a Supercharger.
    pub is_fast: bool,
}

/// A car, and what Tessie holds about it.
#[derive(Clone, Debug)]
pub struct Car {
    /// Its VIN.
    pub vin: String,
    /// Its display name.
    pub name: String,
    /// `OWNER` or `DRIVER`.
    pub access: &'static str,
    /// False once archived.
    pub is_active: bool,
    /// Its usable capacity.
    pub capacity_kwh: f64,
    /// Its consumption.
    pub kwh_per_km: f64,
    /// What starting up adds to the shortest of its booked drives. That fades to nothing at 50 km.
    pub start_up_km: f64,
    /// Its displayed charge.
    pub level: f64,
    /// The part of that which a cold pack hides.
    pub hidden: u32,
    /// Its charge limit.
    pub limit: u32,
    /// Its cable.
    pub plug: Plug,
    /// Whether its owner plugs it in on coming home.
    pub plugs_in_at_home: bool,
    /// When a `Scheduled` or `Stopped` car starts to charge by itself, if it does.
    pub charges_from: Option<Timestamp>,
    /// The power of its charger.
    pub power_kw: f64,
    /// The rest of what it reports about that charger.
    pub wiring: Wiring,
    /// Where it is.
    pub at: Spot,
    /// Whether it is driving.
    pub moving: bool,
    /// The air around it.
    pub outside: f64,
    /// When it last did anything. It sleeps half an hour later, and its snapshot stands still.
    pub busy_at: Timestamp,
    /// How long Tessie's cache keeps the old state after a command.
    pub cache_lag: TimeDelta,
    /// Whether time leaves it as it is, because the caller has physics of its own.
    pub is_moved_by_caller: bool,
    /// Its past charges, oldest first. With `None`, Tessie lists a made-up fortnight.
    pub charges: Option<Vec<LoggedCharge>>,
    /// The old state that the cache keeps, and when it expires.
    pub(crate) lagging: Option<(Value, Timestamp)>,
    pub(crate) history: Vec<HistoryRow>,
}

impl Car {
    /// The household's car number `index`: 75 kWh, 0.17 kWh/km, plugged in at home at 60% with a
    /// limit of 80%, and a month of commuting behind it.
    pub fn new(index: usize, now: Timestamp) -> Self {
        let name = ["Belka", "Strelka", "Laika"]
            .get(index)
            .map_or(format!("Car {index}"), |name| (*name).to_owned());
        let mut car = Self {
            vin: format!("5YJ3E1EA7KF{:06}", index + 1),
            name,
            access: "OWNER",
            is_active: true,
            capacity_kwh: 75.0,
            kwh_per_km: 0.17,
            start_up_km: 0.0,
            level: 60.0,
            hidden: 0,
            limit: 80,
            plug: Plug::In,
            plugs_in_at_home: true,
            charges_from: None,
            power_kw: 11.0,
            wiring: Wiring { volts: 230.0, phases: 1, is_fast: false },
            at: Spot::default(),
            moving: false,
            outside: 18.0,
            busy_at: now,
            cache_lag: TimeDelta::zero(),
            is_moved_by_caller: false,
            charges: None,
            lagging: None,
            history: Vec::new(),
        };
        for days in (1..=25).rev() {
            car.log_drive(now - TimeDelta::days(days), 50.0, 50.0 * car.kwh_per_km);
        }
        car
    }

    /// The energy that a booked drive of this length takes.
    pub fn kwh_for(&self, km: f64) -> f64 {
        let start_up = if km > 0.0 { self.start_up_km * (1.0 - km / 50.0).max(0.0) } else { 0.0 };
        (km + start_up) * self.kwh_per_km
    }

    /// Adds a drive at the usual speed to its history.
    pub fn log_drive(&mut self, start: Timestamp, km: f64, kwh: f64) {
        let end = start + TimeDelta::seconds((km / SPEED_KMH * 3600.0) as i64);
        self.log_timed_drive(start, end, km, kwh);
    }

    /// Adds a drive at any speed to its history.
    pub fn log_timed_drive(&mut self, start: Timestamp, end: Timestamp, km: f64, kwh: f64) {
        self.log(LoggedDrive {
            start,
            end,
            km,
            kwh,
            outside: self.outside,
            ends_at_home: self.at.is_home(),
            levels: None,
        });
    }

    /// Adds any row to its history.
    pub fn log(&mut self, drive: LoggedDrive) {
        self.history.push(HistoryRow::new(drive));
    }

    /// Empties its history.
    pub fn forget_drives(&mut self) {
        self.history.clear();
    }

    /// Changes its limit, as a command or the owner's app does. That wakes it.
    pub fn set_limit(&mut self, limit: u32, now: Timestamp) {
        (self.limit, self.busy_at) = (limit, now);
    }

    /// When it fell asleep, if it sleeps.
    pub fn asleep_since(&self, now: Timestamp) -> Option<Timestamp> {
        Some(self.busy_at + FALLS_ASLEEP_AFTER).filter(|since| *since <= now)
    }

    /// Whether Tessie serves an old state in place of the present one.
    pub fn is_cache_behind(&self, now: Timestamp) -> bool {
        self.lagging.as_ref().is_some_and(|(_, until)| now < *until)
    }

    /// Its charge once it has been charging for that long.
    pub fn level_after(&self, span: TimeDelta) -> f64 {
        let kwh = self.power_kw * CHARGING_EFFICIENCY * span.as_seconds_f64() / 3600.0;
        (self.level + kwh / self.capacity_kwh * 100.0).min(self.limit.into()).max(self.level)
    }

    pub(crate) fn is_charging(&self) -> bool {
        self.plug == Plug::In && self.level < f64::from(self.limit)
    }

    /// Lives through a short span, in which it makes whatever part of `drives` falls in it.
    pub(crate) fn live(&mut self, from: Timestamp, to: Timestamp, mut drives: Vec<Drive>) {
        if self.charges_from.take_if(|start| *start <= from).is_some()
            && matches!(self.plug, Plug::Scheduled | Plug::Stopped)
        {
            self.plug = Plug::In;
        }
        if self.is_charging() {
            self.level = self.level_after(to - from);
            self.busy_at = to;
        }
        drives.retain(|drive| drive.start < to && drive.end > from);
        drives.sort_by_key(|drive| drive.start);
        self.moving = false;
        for drive in drives {
            let kwh = drive.kwh * (drive.done(to) - drive.done(from));
            // Whatever it cannot carry, it picks up on the way.
            self.level = (self.level - kwh / self.capacity_kwh * 100.0).clamp(5.0, 100.0);
            let km = drive.from.km + (drive.to.km - drive.from.km) * drive.done(to);
            self.at = Spot { km, ..drive.to };
            (self.busy_at, self.moving) = (to, drive.end > to);
            self.plug = if !self.moving && self.at.is_home() && self.plugs_in_at_home {
                Plug::In
            } else {
                Plug::Out
            };
            if !self.moving {
                self.log_timed_drive(drive.start, drive.end, drive.km(), drive.kwh);
            }
        }
    }
}
