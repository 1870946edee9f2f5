//! Turning each day's distance into real drives, and into the blocks that more or less show them.

use charge_sim::{Event, HOME, Spot};
use charge_types::Timestamp;
use chrono::{Datelike, TimeDelta, Weekday};

use super::blocks::block;
use super::{Author, CalendarChange, Leg, Outing, Part, Supercharger};
use crate::chance::Chance;
use crate::physics::Charger;

/// Venues that the engine found on another map, and that Google finds elsewhere or not at all.
const WRONG_PLACES: [&str; 2] = ["Springfield, km 3", "The old mill"];
const HOTEL_CHARGER: Charger = Charger::new(230.0, 30.0, 1);
/// A longer day of a log would not fit between two nights, with its charging stops.
const LONGEST_DAY_KM: f64 = 900.0;

/// One stretch of a day: its block's kind and journey, and its two addresses.
type Stretch<'a> = (&'a str, &'a str, &'a str, &'a str);

impl Author {
    /// Lays out the outing that begins on a day, and returns how many days it takes.
    pub(super) fn plan_outing(&mut self, day: usize) -> usize {
        let km = self.driving[day].km.min(LONGEST_DAY_KM);
        if self.life.date(day).0.weekday() == Weekday::Fri && self.rng.happens(0.12) {
            let car = usize::from(self.life.habits.has_second_car && self.rng.happens(0.2));
            let (nights, km) = (self.rng.usize(1..=2), self.rng.between(60.0..300.0));
            return self.stay_at_a_hotel(car, day, nights, km);
        }
        match self.rng.u32(..1000) {
            0..10 => return self.fly(day),
            10..25 => self.take_a_train(day),
            25..250 if km > 200.0 => {
                let nights = self.rng.usize(1..5);
                return self.stay_at_a_hotel(0, day, nights, km);
            }
            25..100 if km == 0.0 => self.cancel_a_meeting(day),
            _ if km > 0.0 => self.meet(day, km),
            _ => {}
        }
        1
    }

    /// An address that is reached at a day's speed.
    fn address(&self, name: &str, day: usize, km: f64) -> String {
        // A day's mean speed takes in its town driving, so a long way is faster.
        let kmh = self.driving[day].kmh.clamp(25.0, 115.0).max((km / 5.0).min(100.0));
        format!("{kmh:.0} km/h {name} {day}, km {km:.1}")
    }

    /// A car's legs along some stretches, with a pause between each two, and their blocks.
    fn lay_out(
        &mut self,
        (car, day): (usize, usize),
        mut start: Timestamp,
        pause: TimeDelta,
        stretches: &[Stretch<'_>],
    ) -> (Vec<Leg>, Vec<Event>) {
        let (habits, rng) = (self.life.habits, &mut self.rng);
        let hill_kwh = self.life.cars[car].battery.kwh(habits.hill_points);
        let height = |spot: Spot| if spot.is_home() { hill_kwh } else { 0.0 };
        let speed = |address: &str| address.split_once(" km/h ")?.0.parse::<f64>().ok();
        let lay = |&(kind, journey, origin, destination): &Stretch<'_>| {
            let (from, to) = (Spot::parse(origin).unwrap(), Spot::parse(destination).unwrap());
            let km = (to.km - from.km).abs();
            let hours = km / speed(destination).or(speed(origin)).unwrap();
            let end = start + TimeDelta::seconds((hours * 3600.0).max(60.0) as i64);
            let span = [std::mem::replace(&mut start, end + pause), end];
            // Most plug in as they get out, and some only at bedtime.
            let minutes = if rng.happens(0.9) { 1..6 } else { 30..300 };
            let plugs_in = rng.happens(if to.is_home() { habits.plugs_in } else { 0.6 });
            let leg = Leg {
                start: span[0],
                end,
                from,
                to,
                kwh: km * self.driving[day].kwh_per_km + habits.start_up_kwh + height(to)
                    - height(from),
                part: Part::Later,
                charger: to.is_home().then_some(habits.charger),
                plugs_in_after: plugs_in.then(|| rng.minutes(minutes)),
                supercharger: match rng.u32(..100) {
                    0..8 => Supercharger::LowersItMeanwhile,
                    8..10 => Supercharger::LeavesItChanged,
                    _ => Supercharger::LeavesTheLimit,
                },
            };
            (leg, block(kind, journey, [origin, destination], span))
        };
        stretches.iter().map(lay).unzip()
    }

    fn morning(&mut self, day: usize) -> Timestamp {
        self.life.hour_of(day, 6) + self.rng.minutes(30..200)
    }

    /// The car makes these legs. Their blocks, if they have any, appear at `booked_at`.
    fn go(
        &mut self,
        (car, day): (usize, usize),
        (mut legs, blocks): (Vec<Leg>, Vec<Event>),
        booked_at: Timestamp,
    ) -> &mut Outing {
        let is_booked = !blocks.is_empty();
        self.book(booked_at, blocks);
        legs[0].part = Part::Outing(day);
        let car = &mut self.life.cars[car];
        car.legs.extend(&legs);
        car.outings.entry(day).or_insert(Outing {
            legs,
            way_home: Vec::new(),
            booked_at: is_booked.then_some(booked_at),
            has_faulty_blocks: false,
            cancelled_at: None,
        })
    }

    /// Gives the outing that began a stay the legs that have been planned since.
    fn note_way_home(&mut self, (car, day): (usize, usize)) {
        let outings = &mut self.life.cars[car].outings;
        let later = outings.range(day + 1..).flat_map(|(_, it)| it.legs.clone()).collect();
        outings.get_mut(&day).unwrap().way_home = later;
    }

    fn meet(&mut self, day: usize, km: f64) {
        let (first, last) = (format!("meeting{day}a"), format!("meeting{day}b"));
        let (near, far) = (self.rng.between(0.1..0.4) * km, km / 2.0);
        let (near, far) = (self.address("Office", day, near), self.address("Venue", day, far));
        let mut stretches: Vec<Stretch<'_>> = if km > 20.0 && self.rng.happens(0.25) {
            vec![
                ("meeting_outbound", &first, HOME, &near),
                ("meeting_outbound", &last, &near, &far),
            ]
        } else {
            vec![("meeting_outbound", &last, HOME, &far)]
        };
        stretches.push(("meeting_return", &last, &far, HOME));
        let (start, pause) = match self.rng.u32(..10) {
            0 if km < 150.0 => (self.life.hour_of(day, 18), self.rng.minutes(120..360)),
            _ if km < 400.0 => (self.morning(day), self.rng.minutes(120..600)),
            _ => (self.morning(day), self.rng.minutes(60..180)),
        };
        let (legs, mut blocks) =
            self.lay_out((0, day), start, pause / (stretches.len() as i32 - 1), &stretches);

        let mut has_faulty_blocks = true;
        if self.rng.happens(if km < 60.0 { 0.5 } else { 0.04 }) {
            blocks.clear();
        } else if self.rng.happens(0.05) {
            blocks.remove(self.rng.usize(..blocks.len()));
        } else if km > 200.0 && self.rng.happens(0.02) {
            let name = self.rng.pick(&WRONG_PLACES);
            let ends = blocks.iter_mut().flat_map(|block| [&mut block.from, &mut block.to]);
            ends.filter(|end| **end == far).for_each(|end| *end = name.to_owned());
        } else {
            has_faulty_blocks = false;
        }
        let booked_at = self.draw_booking_time(day);
        self.go((0, day), (legs, blocks), booked_at).has_faulty_blocks = has_faulty_blocks;
    }

    /// The legs and blocks of a meeting, from one place to another and back.
    fn there_and_back(
        &mut self,
        (car, day): (usize, usize),
        start: Timestamp,
        [from, to]: [&str; 2],
    ) -> (Vec<Leg>, Vec<Event>) {
        let journey = format!("visit{day}-{}", self.rng.u32(..));
        let stretches =
            [("meeting_outbound", &*journey, from, to), ("meeting_return", &journey, to, from)];
        self.lay_out((car, day), start, TimeDelta::hours(2), &stretches)
    }

    fn cancel_a_meeting(&mut self, day: usize) {
        let km = self.rng.between(20.0..200.0);
        let (venue, start) = (self.address("Venue", day, km), self.morning(day));
        let (legs, blocks) = self.there_and_back((0, day), start, [HOME, &venue]);
        let (booked_at, cancelled_at) =
            (start - TimeDelta::days(3), start - self.rng.minutes(10..900));
        self.life.calendar.push((cancelled_at, CalendarChange::Cancel(blocks[0].journey.clone())));
        self.book(booked_at, blocks);
        let outing = Outing {
            legs,
            way_home: Vec::new(),
            booked_at: Some(booked_at),
            has_faulty_blocks: false,
            cancelled_at: Some(cancelled_at),
        };
        self.life.cars[0].outings.insert(day, outing);
    }

    /// Both ways are booked with the room, and each visit from the hotel by itself.
    fn stay_at_a_hotel(&mut self, car: usize, day: usize, nights: usize, km: f64) -> usize {
        let (hotel, journey) = (self.address("Hotel", day, km), format!("trip{day}"));
        let sight = self.address("Sight", day, km + 15.0);
        let (room_booked_at, has_charger) = (self.draw_booking_time(day), self.rng.bool());
        for today in day..=day + nights {
            let start =
                self.morning(today) + self.rng.minutes(0..if km < 500.0 { 420 } else { 60 });
            let way = match today - day {
                0 => Some(("lodging_outbound", &*journey, HOME, &*hotel)),
                night if night == nights => Some(("lodging_return", &*journey, &*hotel, HOME)),
                _ => None,
            };
            let ((mut legs, blocks), booked_at) = match way {
                Some(way) => {
                    (self.lay_out((car, today), start, TimeDelta::zero(), &[way]), room_booked_at)
                }
                None => (
                    self.there_and_back((car, today), start, [&hotel, &sight]),
                    self.draw_booking_time(today),
                ),
            };
            if has_charger {
                legs.last_mut().unwrap().charger.get_or_insert(HOTEL_CHARGER);
            }
            self.go((car, today), (legs, blocks), booked_at);
        }
        self.note_way_home((car, day));
        nights + 1
    }

    /// The car sleeps at the airport or, after a taxi, at home. The far end has rentals.
    fn fly(&mut self, day: usize) -> usize {
        let (nights, km) =
            (self.rng.pick(&[2, 3, 4, 5, 7, 10, 13, 18]), self.rng.between(15.0..90.0));
        let (airport, takes_the_car) = (self.address("Airport", day, km), self.rng.happens(0.7));
        let (out, back) = (format!("flight{day}out"), format!("flight{day}back"));
        let booked_at = self.draw_booking_time(day);
        for (today, hour, stretch) in [
            (day, 6, ("airport_departure", &*out, HOME, &*airport)),
            (day + nights, 15, ("airport_arrival", &back, &airport, HOME)),
        ] {
            let start = self.life.hour_of(today, hour) + self.rng.minutes(0..240);
            let laid_out = self.lay_out((0, today), start, TimeDelta::zero(), &[stretch]);
            if takes_the_car {
                self.go((0, today), laid_out, booked_at);
            } else {
                self.book(booked_at, laid_out.1);
            }
        }
        if takes_the_car {
            self.note_way_home((0, day));
        }
        let (land, post) = self.rng.pick(&[("overseas", 0.0), ("inland", 1500.0)]);
        for today in day + 1..day + nights {
            let far = post + self.rng.between(5.0..250.0);
            let hotel = self.address(&format!("Hotel {land}"), day, post);
            let fair = self.address(&format!("Fair {land}"), day, far);
            self.ride(today, &hotel, &fair);
        }
        nights + 1
    }

    /// Books a ride there and back in somebody else's car.
    fn ride(&mut self, day: usize, from: &str, to: &str) {
        let start = self.life.hour_of(day, 11);
        let (_, blocks) = self.there_and_back((0, day), start, [from, to]);
        self.book(start - TimeDelta::days(2), blocks);
    }

    /// A taxi at the far end has blocks, and the train itself has none.
    fn take_a_train(&mut self, day: usize) {
        let (km, to_station) = (self.rng.between(110.0..450.0), self.rng.between(3.0..25.0));
        let (terminus, fair) =
            (self.address("Terminus", day, km), self.address("Fair", day, km + 10.0));
        self.ride(day, &terminus, &fair);
        if self.rng.bool() {
            let station = self.address("Station", day, to_station);
            let (out, back) = (format!("rail{day}a"), format!("rail{day}b"));
            let stretches = [
                ("station_departure", &*out, HOME, &*station),
                ("station_arrival", &back, &station, HOME),
            ];
            let start = self.life.hour_of(day, 7);
            let laid_out = self.lay_out((0, day), start, TimeDelta::hours(11), &stretches);
            let booked_at = self.draw_booking_time(day);
            self.go((0, day), laid_out, booked_at);
        }
    }

    /// The second car goes to a school on every other day. Two such drives in five have blocks.
    pub(super) fn plan_second_cars_day(&mut self, day: usize) {
        if !self.life.habits.has_second_car || self.rng.bool() {
            return;
        }
        let (km, start) = (-self.rng.between(3.0..30.0), self.life.hour_of(day, 11));
        let school = self.address("School", day, km);
        let (legs, mut blocks) = self.there_and_back((1, day), start, [HOME, &school]);
        if !self.rng.happens(0.4) {
            blocks.clear();
        }
        self.go((1, day), (legs, blocks), start - TimeDelta::days(2));
    }

    /// A short drive in the evening that nobody books, if the day's outing is over by then.
    pub(super) fn plan_errand(&mut self, day: usize) {
        let start = self.life.hour_of(day, 18) + self.rng.minutes(0..180);
        let outing = self.life.cars[0].outings.get(&day).filter(|it| it.cancelled_at.is_none());
        let is_back = outing.is_some_and(|outing| outing.legs.iter().all(|leg| leg.end < start));
        if !self.rng.happens(0.1) || !is_back {
            return;
        }
        let km = self.rng.between(2.0..12.0);
        let (shop, pause) = (self.address("Shop", day, km), self.rng.minutes(10..120));
        let stretches = [("", "", HOME, &*shop), ("", "", &shop, HOME)];
        let (mut legs, _) = self.lay_out((0, day), start, pause, &stretches);
        legs[0].part = Part::Errand;
        self.life.cars[0].legs.extend(legs);
    }
}
