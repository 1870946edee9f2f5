//! What the owner makes of a notice.

use charge_sim::Said;

use super::Product;
use crate::car::{Car, Deeds};
use crate::notice::{Line, lines_about};
use crate::year::Tick;

impl<'a> Product<'a> {
    pub(super) fn read_notice(&mut self, tick: Tick, notice: &str, cars: &mut [Car<'a>]) {
        self.judge.notice_was_read(tick);
        for (index, car) in cars.iter_mut().enumerate() {
            let lines = lines_about(&self.rig.world.lock().cars[index].name, index == 0, notice);
            let asked = self.asked_for(tick, car, &lines);
            // An owner who hears what a charger would do looks for one, though nobody asked.
            let plugs_in = asked.plugs_in || lines.iter().any(|line| line.suggests_charger);
            if let Some(delay) = self.life.heeds_after[tick.day].filter(|_| !lines.is_empty()) {
                car.promise(tick.now + delay, Deeds { plugs_in, ..asked });
            }
            self.judge.lines(tick, index, car, lines, asked);
        }
    }

    fn asked_for(&self, tick: Tick, car: &Car<'a>, lines: &[Line]) -> Deeds {
        let mut deeds = Deeds::default();
        for (line, said) in lines.iter().flat_map(|line| line.said.iter().map(move |it| (line, it)))
        {
            match said {
                Said::PlugIn => deeds.plugs_in = true,
                Said::NoPower | Said::StartCharging => deeds.starts_charging = true,
                Said::SetLimit | Said::CheckLimit => {
                    deeds.sets_limit = deeds.sets_limit.max(line.limit)
                }
                Said::Unplanned | Said::NotOurs => {
                    deeds = self.own_judgment(tick, car).unwrap_or(deeds)
                }
                _ => {}
            }
        }
        deeds
    }

    /// What an owner does who is told to see to the charge, and finds that it will not do.
    fn own_judgment(&self, tick: Tick, car: &Car<'a>) -> Option<Deeds> {
        let outing = car.own.outings.get(&(tick.day + 1))?;
        let trip = self.judge.yardstick.with_allowances(car.own, outing.trip());
        let is_short = trip.stops(car.as_things_stand().leaves_with(tick.day, outing.start())) > 0;
        let sets_limit = Some(trip.need().min(100.0) as u32);
        is_short.then_some(Deeds { plugs_in: true, starts_charging: true, sets_limit })
    }
}
