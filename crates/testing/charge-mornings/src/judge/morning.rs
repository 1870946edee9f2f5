//! The verdict on a car as it sets out.

use charge_sim::Said;
use chrono::TimeDelta;

use super::yardstick::Course;
use super::{Evening, Judge, TOLERANCE};
use crate::car::{Cable, Departure};
use crate::life::{CarLife, Outing};
use crate::notice::{Charge, Line};
use crate::score::Cause;
use crate::year::QUARTER;

/// An owner who leaves early goes to bed this long before, and any other at 22:00.
const NIGHT: TimeDelta = TimeDelta::hours(8);

impl Judge<'_> {
    pub(crate) fn morning(&mut self, car: usize, departure: Departure) {
        let (life, eve) = (self.life, departure.day - 1);
        let (own, evening) = (&life.cars[car], self.evenings.remove(&eve).unwrap_or_default());
        let outing = &own.outings[&departure.day];
        let trip = self.yardstick.real(own, outing.trip());
        if car == 0 && evening.was_raised {
            let enough = trip.need().max(life.habits.daily_limit.into());
            self.score.points_beyond_need += (departure.usable - enough).max(0.0);
        }
        let lines = evening.lines.get(&car).map_or(&[][..], Vec::as_slice);
        let is_heeded = life.heeds_after[eve].is_some();
        if trip.stops(departure.usable) == 0 {
            self.count_day_at_a_hotel(own, outing, departure);
        } else if gives_the_figures(lines, &trip, departure.usable) {
            self.score.told_the_figures += 1;
        } else if lines
            .iter()
            .any(|(line, is_sound)| *is_sound && is_left_undone(line, departure, is_heeded))
        {
            self.score.left_undone += 1;
        } else {
            let cause = self.cause(car, outing, &trip, &evening, departure);
            *self.score.surprises.entry(cause).or_default() += 1;
            let Departure { usable, limit, cable, .. } = departure;
            let (need, km, planned, habits) =
                (trip.need(), trip.km, evening.planned_percent, life.habits);
            let (kw, schedule, sentry) = (habits.charger.kw(), habits.schedule, own.battery.sentry);
            let days =
                1 + outing.way_home.last().map_or(0, |it| (it.end - outing.start()).num_days());
            let read_at = evening.read_at.map(|at| life.home.local(at).time());
            let told: Vec<_> = lines.iter().map(|(line, _)| &line.text).collect();
            let what = format_args!(
                "surprise, {cause:?}: {usable:.0}% of {need}% for {km:.0} km in {days} d, \
                 planned {planned:?}, limit {limit}%, {cable:?}, {kw:.1} kW, \
                 schedule {schedule:?}, Sentry {sentry:?}, told at {read_at:?} {told:?}"
            );
            self.record_finding(outing.start(), what);
        }
        self.evenings.insert(eve, evening);
    }

    /// A day that begins and ends at a hotel is judged only that far, since the way home has a
    /// morning and a notice of its own. This counts the ones that would be short of home.
    fn count_day_at_a_hotel(&mut self, own: &CarLife, outing: &Outing, departure: Departure) {
        let ahead = &own.legs[own.legs.partition_point(|leg| leg.start < outing.start())..];
        let to_home = ahead.split_inclusive(|leg| leg.to.is_home()).next().unwrap_or_default();
        let is_short = self.yardstick.real(own, to_home.iter()).stops(departure.usable) > 0;
        self.score.hotel_days_short_of_home += u32::from(is_short);
    }

    /// The first of the causes that fits.
    fn cause(
        &self,
        car: usize,
        outing: &Outing,
        trip: &Course,
        evening: &Evening,
        departure: Departure,
    ) -> Cause {
        let bedtime = self.life.hour_of(departure.day - 1, 22).min(outing.start() - NIGHT);
        let midnight = self.life.hour_of(departure.day, 0);
        let says = |said| {
            evening.lines.get(&car).into_iter().flatten().any(|(line, _)| line.said.contains(&said))
        };
        let last_word = evening.read_at.or(evening.last_poll);
        let has_what_was_planned =
            evening.planned_percent.is_some_and(|it| departure.usable + 1.0 >= it.into());
        let is_at_limit = departure.level + 1.0 >= departure.limit.into();
        let was_host_down =
            evening.read_at.is_none() && evening.last_poll.is_none_or(|at| at + QUARTER < midnight);
        match outing.booked_at {
            None => Cause::NoBlock,
            Some(at) if at > bedtime => Cause::BookedAfterBedtime,
            _ if car > 0 => Cause::SecondCar,
            _ if outing.has_faulty_blocks => Cause::FaultyBlocks,
            _ if was_host_down || evening.was_notice_lost || says(Said::Unplanned) => Cause::Outage,
            _ if departure.disturbed_at > last_word && !has_what_was_planned => {
                Cause::ChangedAfterTheNotice
            }
            Some(at) if Some(at) > last_word => Cause::ChangedAfterTheNotice,
            _ if evening.planned_percent.is_some_and(|it| f64::from(it) < trip.need())
                && (has_what_was_planned || is_at_limit) =>
            {
                Cause::TripTookMore
            }
            _ if departure.cable == Cable::Out => Cause::Unplugged,
            _ if !is_at_limit => Cause::ChargedTooSlowly,
            _ => Cause::Other,
        }
    }
}

/// Whether the lines gave the charge at departure, and enough stops.
fn gives_the_figures(lines: &[(Line, bool)], trip: &Course, usable: f64) -> bool {
    let lines = || lines.iter().map(|(line, _)| line);
    let is_near = |line: &Line| {
        let told = [line.charge.map(Charge::percent), line.charge_if_helped.map(f64::from)];
        told.into_iter().flatten().any(|charge| (charge - usable).abs() <= TOLERANCE)
    };
    let has_enough_stops = |line: &Line| {
        line.stops >= Some(trip.stops(usable))
            || (line.said.contains(&Said::TooLittle) && trip.scrapes_through(usable))
    };
    lines().any(is_near) && lines().any(has_enough_stops)
}

/// Whether a line asked for something that was still to be done when the car left.
fn is_left_undone(line: &Line, departure: Departure, is_heeded: bool) -> bool {
    line.said.iter().any(|said| match said {
        Said::PlugIn => departure.cable == Cable::Out,
        Said::PlugInTonight => !is_heeded,
        Said::SetLimit | Said::CheckLimit => line.limit > Some(departure.limit),
        Said::NoPower | Said::StartCharging | Said::Unplanned | Said::NotOurs => !is_heeded,
        _ => false,
    })
}
