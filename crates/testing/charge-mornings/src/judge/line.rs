//! The verdict on each line of a notice, by how things stood when it was sent.

use charge_sim::{Plug, Said};
use charge_types::Timestamp;
use chrono::{NaiveTime, TimeDelta};

use super::yardstick::Course;
use super::{Judge, TOLERANCE};
use crate::car::{Cable, Car, Deeds};
use crate::life::{CarLife, Outing};
use crate::notice::{BEYOND_FULL, Charge, Demand, Line};
use crate::score::{Falsehood, Strategy};
use crate::year::{QUARTER, Tick};

/// How far a time in a notice may be from the truth.
const TIME_TOLERANCE: TimeDelta = TimeDelta::hours(1);

type Verdict = Result<(), Falsehood>;

fn require(holds: bool, otherwise: Falsehood) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// A car's trip tomorrow, and the usable charge that it would leave with.
struct Prospect<'a> {
    outing: &'a Outing,
    /// Tomorrow's legs and the later ones that are booked by now, as they will really be.
    real: Course,
    prudent: Course,
    without_charging: f64,
    left_alone: f64,
    /// If the owner does all that is asked but start the charging early.
    on_schedule: f64,
    /// If the owner does at once what the notice asks, and the product what it promises.
    if_heeded: f64,
}

impl Prospect<'_> {
    /// Whether a careful owner would want to hear of leaving with this charge.
    fn matters(&self, charge: f64) -> Verdict {
        require(self.prudent.stops(charge.floor() - 1.0) > 0, Falsehood::Needless)
    }
}

impl Judge<'_> {
    pub(crate) fn notice_was_read(&mut self, tick: Tick) {
        self.score.of(Strategy::Product).notices += 1;
        self.evening(tick.day).read_at = Some(tick.now);
    }

    /// Judges one car's lines. `deeds` are what they ask for.
    pub(crate) fn lines(
        &mut self,
        tick: Tick,
        index: usize,
        car: &Car<'_>,
        lines: Vec<Line>,
        deeds: Deeds,
    ) {
        let prospect = self.prospect(tick, car, &lines, deeds);
        let (mut judged, mut has_false_line) = (Vec::new(), false);
        for line in lines {
            self.score.lines += 1;
            let asks_to_start =
                line.said.contains(&Said::NoPower) || line.said.contains(&Said::StartCharging);
            let verdict = if asks_to_start
                && matches!(car.cable, Cable::Dead { is_hidden_schedule: true, .. })
            {
                self.score.hidden_schedule_lines += 1;
                Ok(())
            } else {
                self.verdict(tick, car, &line, prospect.as_ref())
            };
            // The trip's figures are what the other lines rest on, and warn of nothing themselves. So
            // they count when they are wrong, unless that has made one of those false already.
            let is_counted_already = line.tomorrow.is_some() && has_false_line;
            has_false_line |= verdict.is_err();
            if let (Err(falsehood), false) = (verdict, is_counted_already) {
                *self.score.false_alarms.entry(falsehood).or_default() += 1;
                let truth = prospect.as_ref().map_or("no trip".to_owned(), |it| self.describe(it));
                let (cars, cable, text) = (self.life.cars.len(), car.cable, &line.text);
                let car = format!("car {index} of {cars}, {cable:?}");
                let what = format_args!("false alarm, {falsehood:?}: {car}, {truth}: {text}");
                self.record_finding(tick.now, what);
            }
            // A wrong figure does not undo what the line asked for.
            judged.push((line, matches!(verdict, Ok(()) | Err(Falsehood::WrongFigure))));
        }
        self.evening(tick.day).lines.insert(index, judged);
    }

    fn describe(&self, trip: &Prospect<'_>) -> String {
        let Prospect { outing, real, prudent, without_charging, left_alone, if_heeded, .. } = trip;
        let (km, start) = (real.km, self.life.home.local(outing.start()).format("%R"));
        let (least, most) = (real.need(), prudent.need());
        let blocks = if outing.has_faulty_blocks { ", faulty blocks" } else { "" };
        format!(
            "{km:.0} km at {start} need {least}% to {most}%{blocks}; it has {without_charging:.0}% \
             without charging, {left_alone:.0}% left alone and {if_heeded:.0}% if heeded"
        )
    }

    fn prospect<'a>(
        &self,
        tick: Tick,
        car: &Car<'a>,
        lines: &[Line],
        deeds: Deeds,
    ) -> Option<Prospect<'a>> {
        let outing = car.own.outings.get(&(tick.day + 1));
        let outing = outing.filter(|it| it.cancelled_at.is_none_or(|at| at > tick.now))?;
        let leaves_with = |car: Car<'_>| car.leaves_with(tick.day, outing.start());
        let needed = lines.iter().find_map(|line| line.tomorrow?.percent).map(|it| it.min(100));
        let promised =
            needed.filter(|_| lines.iter().any(|it| it.promises_raise && !it.suggests_charger));
        let deeds = Deeds { sets_limit: deeds.sets_limit.max(promised), ..deeds };
        let after = |deeds| {
            let mut car = car.as_things_stand();
            car.promise(tick.now, deeds);
            leaves_with(car)
        };
        let last_end = outing.trip().last()?.end;
        let later = car.own.outings.range(tick.day + 2..).map(|(_, later)| later);
        let booked = later
            .take_while(|it| it.start() < last_end)
            .filter(|it| it.booked_at <= Some(tick.now));
        let known = outing.legs.iter().chain(booked.flat_map(|it| &it.legs));
        Some(Prospect {
            outing,
            real: self.yardstick.real(car.own, known),
            prudent: self.yardstick.prudent(car.own, outing.trip(), tick.now),
            without_charging: leaves_with(car.without_charging()),
            left_alone: leaves_with(car.as_things_stand()),
            on_schedule: after(Deeds { starts_charging: false, ..deeds }),
            if_heeded: after(deeds),
        })
    }

    fn verdict(
        &self,
        tick: Tick,
        car: &Car<'_>,
        line: &Line,
        prospect: Option<&Prospect<'_>>,
    ) -> Verdict {
        require(!line.said.is_empty() || line.tomorrow.is_some(), Falsehood::Untrue)?;
        line.said.iter().try_for_each(|said| self.claim(*said, tick, car, line, prospect))?;
        let daily = self.life.habits.daily_limit;
        require(line.daily_limit.is_none_or(|it| it == daily), Falsehood::WrongFigure)?;
        if line.tomorrow.is_some() {
            self.trip_figures(tick, car, line, prospect.ok_or(Falsehood::NoSuchTrip)?)?;
        }
        Ok(())
    }

    fn claim(
        &self,
        said: Said,
        tick: Tick,
        car: &Car<'_>,
        line: &Line,
        prospect: Option<&Prospect<'_>>,
    ) -> Verdict {
        let trip = prospect.ok_or(Falsehood::NoSuchTrip);
        let shows_limit =
            || require(line.limit.is_none_or(|it| it == car.limit), Falsehood::WrongFigure);
        // Whether a later poll of this evening will get through, and see to it unasked.
        let midnight = tick.now + QUARTER * tick.quarters_left as i32;
        let passes_tonight = self.outage.end > tick.now && self.outage.end + QUARTER < midnight;
        match said {
            Said::PlugIn => plug_in(tick, car, line, trip?),
            Said::NoPower | Said::StartCharging => self.start_charging(car, line, trip?),
            Said::TooLittle | Said::Stops => stops(line, trip?),
            Said::NotOurs => trip?.matters(trip?.left_alone),
            Said::SetLimit => {
                let most = f64::from(car.limit) - car.own.battery.hidden(car.celsius());
                trip?.matters(most.max(trip?.without_charging))?;
                require(
                    line.limit > Some(car.limit) || self.has_cause_to_stop(),
                    Falsehood::Untrue,
                )?;
                require(!passes_tonight, Falsehood::PassingTrouble)
            }
            Said::Unplanned => {
                let is_short = trip?.real.stops(trip?.left_alone) > 0;
                require(is_short || !passes_tonight, Falsehood::PassingTrouble)
            }
            Said::CheckLimit => require(self.has_cause_to_stop(), Falsehood::PassingTrouble),
            Said::AutomationOff => require(self.has_cause_to_stop(), Falsehood::Untrue),
            Said::StillRaised if self.has_cause_to_stop() => Ok(()),
            Said::StillRaised | Said::Raised => {
                require(car.limit > self.life.habits.daily_limit, Falsehood::Untrue)?;
                shows_limit()
            }
            Said::SecondDriver => {
                let drives = |car: &CarLife| car.outings.contains_key(&(tick.day + 1));
                require(self.life.cars[1..].iter().any(drives), Falsehood::NoSuchTrip)
            }
            Said::PlugInTonight => require(tick.quarters_left > 2, Falsehood::Untrue),
        }
    }

    fn start_charging(&self, car: &Car<'_>, line: &Line, trip: &Prospect<'_>) -> Verdict {
        let Cable::Dead { shown, until, .. } = car.cable else { return Err(Falsehood::Untrue) };
        trip.matters(trip.left_alone)?;
        require(trip.if_heeded > trip.left_alone, Falsehood::Needless)?;
        let starts = until.filter(|_| shown == Plug::Scheduled);
        require(line.starts.is_none_or(|told| self.is_near(told, starts)), Falsehood::WrongFigure)
    }

    fn is_near(&self, told: NaiveTime, truth: Option<Timestamp>) -> bool {
        truth.is_some_and(|at| (self.life.home.local(at).time() - told).abs() <= TIME_TOLERANCE)
    }

    fn trip_figures(&self, tick: Tick, car: &Car<'_>, line: &Line, trip: &Prospect<'_>) -> Verdict {
        let legs = || trip.outing.legs.iter();
        let day = (
            self.yardstick.real(car.own, legs()),
            self.yardstick.prudent(car.own, legs(), tick.now),
        );
        let charge = match line.charge {
            Some(Charge::WithoutCharging(_)) => trip.without_charging,
            _ => trip.if_heeded,
        };
        // When the way back has no block, a day's trip is told as the way there and then the whole.
        let is_told_in_two = line.whole_trip.is_some() && trip.outing.way_home.is_empty();
        let is_right =
            line.departs.is_none_or(|told| self.is_near(told, Some(trip.outing.start())))
                && line.tomorrow.is_none_or(|told| is_told_in_two || is_fair(told, &day.0, &day.1))
                && line.whole_trip.is_none_or(|told| is_fair(told, &trip.real, &trip.prudent))
                && line
                    .charge
                    .is_none_or(|told| is_about(told, charge) || is_about(told, trip.left_alone));
        require(is_right, Falsehood::WrongFigure)
    }
}

fn plug_in(tick: Tick, car: &Car<'_>, line: &Line, trip: &Prospect<'_>) -> Verdict {
    require(car.cable == Cable::Out, Falsehood::Untrue)?;
    trip.matters(trip.without_charging)?;
    let is_about_to =
        car.charger.is_some() && car.plugs_in_at.is_some_and(|at| at < tick.now + QUARTER);
    require(!is_about_to || tick.is_from(22), Falsehood::PassingTrouble)?;
    let [least, most] =
        [&trip.real, &trip.prudent].map(|it| it.need().min(100.0) - trip.without_charging);
    let is_fair = |lacks: u32| (least - TOLERANCE..=most + TOLERANCE).contains(&lacks.into());
    require(line.lacks.is_none_or(is_fair), Falsehood::WrongFigure)
}

/// A trip that is called tight is said to need no stop, and to end below the reserve.
fn stops(line: &Line, trip: &Prospect<'_>) -> Verdict {
    let is_on_schedule = matches!(line.charge, Some(Charge::AtMostOnSchedule(_)));
    let truth = match line.charge {
        Some(Charge::AtMostOnSchedule(_)) => trip.on_schedule,
        Some(Charge::About(_)) => trip.left_alone,
        _ => trip.if_heeded,
    };
    let from_now = line.charge_if_helped.filter(|_| is_on_schedule).map(Charge::AtMost);
    require(from_now.is_none_or(|it| is_about(it, trip.if_heeded)), Falsehood::WrongFigure)?;
    let charge = line.charge.map_or(truth, Charge::percent);
    let least_charge = charge.min(truth);
    trip.matters(least_charge)?;
    let is_right = match line.stops {
        Some(stops) => (trip.real.stops(charge)..=trip.prudent.stops(least_charge.floor() - 1.0))
            .contains(&stops),
        None => trip.real.scrapes_through(charge),
    };
    require(is_right && line.charge.is_none_or(|it| is_about(it, truth)), Falsehood::WrongFigure)
}

fn is_about(told: Charge, truth: f64) -> bool {
    match told {
        Charge::AtMost(_) | Charge::AtMostOnSchedule(_) => truth <= told.percent() + TOLERANCE,
        _ => (told.percent() - truth).abs() <= TOLERANCE,
    }
}

/// A need may lie anywhere from the real one to the prudent one. A distance may be off by as much as
/// the tolerance's worth of driving.
fn is_fair(told: Demand, real: &Course, prudent: &Course) -> bool {
    let (least, most) = (real.need() - TOLERANCE, prudent.need() + TOLERANCE);
    let is_fair = |percent: u32| {
        f64::from(percent) <= most && (percent == BEYOND_FULL || f64::from(percent) >= least)
    };
    let slack = TOLERANCE * real.km_a_point();
    (real.km - slack..=prudent.km + slack).contains(&told.km.into())
        && told.percent.is_none_or(is_fair)
}
