//! What Tessie holds about the real cars.

use charge_sim::{Plug, Wiring};

use crate::car::{Cable, Car};
use crate::life::{CarLife, Life};

const SUPERCHARGER: Wiring = Wiring { volts: 390.0, phases: 1, is_fast: true };

pub(super) fn account(life: &Life) -> Vec<charge_sim::Car> {
    let car = |(index, own): (usize, &CarLife)| {
        let mut car = charge_sim::Car::new(index, life.hour_of(0, 0));
        (car.capacity_kwh, car.is_moved_by_caller) = (own.battery.capacity_kwh, true);
        car.charges = Some(Vec::new());
        car.forget_drives();
        car
    };
    life.cars.iter().enumerate().map(car).collect()
}

/// Makes `shown` what the car last reported.
pub(super) fn show(car: &Car<'_>, shown: &mut charge_sim::Car) {
    (shown.level, shown.outside) = car.last_report;
    shown.hidden = car.own.battery.hidden(shown.outside) as u32;
    (shown.limit, shown.at, shown.moving, shown.busy_at) =
        (car.limit, car.at, car.is_moving(), car.busy_at);
    (shown.plug, shown.charges_from) = match car.cable {
        Cable::Out => (Plug::Out, None),
        Cable::Live | Cable::Throttled(_) => (Plug::In, None),
        Cable::Dead { shown, until, .. } => (shown, until),
    };
    shown.power_kw = car.drawn_kw();
    if let Some(charger) = car.charger {
        shown.wiring = Wiring { volts: charger.volts, phases: charger.phases, is_fast: false };
    } else if let Some(kw) = car.supercharger_kw() {
        (shown.plug, shown.power_kw, shown.wiring) = (Plug::In, kw, SUPERCHARGER);
    }
}
