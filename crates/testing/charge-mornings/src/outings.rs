//! Turning each day's distance into real drives, and into the blocks that more or less show them.

use charge_sim::{Drive, Event, HOME, Presence, Spot};
use charge_types::Timestamp;
use chrono::TimeDelta;

use crate::blocks::block;
use crate::chance::Chance;
use crate::judge::Outing;
use crate::year::Year;

/// A drive with no block is still plain to see when the blocks after it lead home, up to this
/// length. Beyond it, a block looks just like a rental's in another city.
const LONGEST_IMPLIED_KM: f64 = 300.0;

/// Venues that the engine found on another map, and that Google finds elsewhere or not at all.
const WRONG_PLACES: [&str; 2] = ["Springfield, km 3", "The old mill"];

/// One stretch of a day: its block's kind and journey, and its two addresses.
type Stretch<'a> = (&'a str, &'a str, &'a str, &'a str);

impl Year<'_> {
    /// Lays out the outing that begins on a day, and returns how many days it takes.
    pub(crate) fn plan_outing(&mut self, day: usize) -> usize {
        let km = self.driving[day].km;
        match self.rng.u32(..1000) {
            0..10 => return self.fly(day),
            10..25 => self.take_a_train(day),
            25..250 if km > 200.0 => return self.stay_at_a_hotel(day),
            25..100 if km == 0.0 => self.cancel_a_meeting(day),
            _ if km > 0.0 => self.meet(day),
            _ => {}
        }
        1
    }

    /// An address that is reached at a day's speed.
    fn address(&self, name: &str, day: usize, km: f64) -> String {
        // Even the longest day's driving has to end in that day.
        let kmh = self.driving[day].kmh.clamp(25.0, 115.0).max(km / 6.0);
        format!("{kmh:.0} km/h {name} {day}, km {km:.1}")
    }

    /// The drives along some stretches, with a pause between each two, and their blocks.
    fn lay_out(
        &self,
        day: usize,
        mut start: Timestamp,
        pause: TimeDelta,
        stretches: &[Stretch<'_>],
    ) -> (Vec<Drive>, Vec<Event>) {
        let hill_kwh = self.habits.hill_points / 100.0 * self.capacity_kwh;
        let height = |spot: Spot| if spot.is_home() { hill_kwh } else { 0.0 };
        let speed = |address: &str| address.split_once(" km/h ")?.0.parse::<f64>().ok();
        let lay = |&(kind, journey, origin, destination): &Stretch<'_>| {
            let (from, to) = (Spot::parse(origin).unwrap(), Spot::parse(destination).unwrap());
            let km = (to.km - from.km).abs();
            let hours = km / speed(destination).or(speed(origin)).unwrap();
            let end = start + TimeDelta::seconds((hours * 3600.0).max(60.0) as i64);
            let kwh = km * self.driving[day].kwh_per_km + height(to) - height(from);
            let span = [std::mem::replace(&mut start, end + pause), end];
            let drive = Drive { start: span[0], end, from, to, kwh };
            (drive, block(kind, journey, [origin, destination], span))
        };
        stretches.iter().map(lay).unzip()
    }

    fn morning(&mut self, day: usize) -> Timestamp {
        self.hour_of(day, 6) + self.rng.minutes(30..200)
    }

    /// The car makes these drives, and the calendar shows all but `unshown_km` of them.
    fn go(&mut self, day: usize, (drives, blocks): (Vec<Drive>, Vec<Event>), unshown_km: f64) {
        let booked_at = self.draw_booking_time(day);
        let is_routable = blocks.iter().all(|block| !WRONG_PLACES.contains(&&*block.to));
        self.book(booked_at, blocks);
        let shown_km = drives.iter().map(Drive::km).sum::<f64>() - unshown_km;
        self.set_out(day, Outing { drives, shown_km, is_routable, booked_at, cancelled_at: None });
    }

    fn meet(&mut self, day: usize) {
        let km = self.driving[day].km;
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
            0 if km < 150.0 => (self.hour_of(day, 18), self.rng.minutes(120..360)),
            _ if km < 400.0 => (self.morning(day), self.rng.minutes(120..600)),
            _ => (self.morning(day), self.rng.minutes(60..180)),
        };
        let (drives, mut blocks) =
            self.lay_out(day, start, pause / (stretches.len() as i32 - 1), &stretches);

        let mut unshown_km = 0.0;
        if self.rng.happens(if km < 60.0 { 0.5 } else { 0.04 }) {
            (blocks, unshown_km) = (Vec::new(), drives.iter().map(Drive::km).sum());
        } else if self.rng.happens(0.05) {
            let missing = self.rng.usize(..blocks.len());
            blocks.remove(missing);
            if drives[missing].to.km > LONGEST_IMPLIED_KM {
                unshown_km = drives[missing..].iter().map(Drive::km).sum();
            } else if drives[missing].to.is_home() {
                unshown_km = drives[missing].km();
            }
        } else if km > 200.0 && self.rng.happens(0.02) {
            let name = self.rng.pick(&WRONG_PLACES);
            let ends = blocks.iter_mut().flat_map(|block| [&mut block.from, &mut block.to]);
            ends.filter(|end| **end == far).for_each(|end| *end = name.to_owned());
        }
        self.go(day, (drives, blocks), unshown_km);
    }

    fn cancel_a_meeting(&mut self, day: usize) {
        let (km, journey) = (self.rng.between(20.0..200.0), format!("meeting{day}"));
        let (venue, start) = (self.address("Venue", day, km), self.morning(day));
        let stretches = [
            ("meeting_outbound", &*journey, HOME, &*venue),
            ("meeting_return", &journey, &venue, HOME),
        ];
        let (_, blocks) = self.lay_out(day, start, TimeDelta::hours(2), &stretches);
        let (booked_at, cancelled_at) =
            (start - TimeDelta::days(3), start - self.rng.minutes(10..900));
        self.book(booked_at, blocks);
        self.at(cancelled_at, move |year| year.world().remove(&journey, Presence::Deleted));
        let cancelled_at = Some(cancelled_at);
        self.set_out(
            day,
            Outing {
                drives: Vec::new(),
                shown_km: 2.0 * km,
                is_routable: true,
                booked_at,
                cancelled_at,
            },
        );
    }

    fn stay_at_a_hotel(&mut self, day: usize) -> usize {
        let (nights, km) = (self.rng.usize(1..5), self.driving[day].km);
        let (hotel, journey) = (self.address("Hotel", day, km), format!("trip{day}"));
        let sight = self.address("Sight", day, km + 15.0);
        for today in day..=day + nights {
            let visit = format!("visit{today}");
            let stretches: &[Stretch<'_>] = match today - day {
                0 => &[("lodging_outbound", &journey, HOME, &hotel)],
                night if night == nights => &[("lodging_return", &journey, &hotel, HOME)],
                _ => &[
                    ("meeting_outbound", &visit, &hotel, &sight),
                    ("meeting_return", &visit, &sight, &hotel),
                ],
            };
            let start = self.morning(today) + self.rng.minutes(0..420);
            self.go(today, self.lay_out(today, start, TimeDelta::hours(2), stretches), 0.0);
        }
        nights + 1
    }

    /// The car sleeps at the airport or, after a taxi, at home. The far end has rentals.
    fn fly(&mut self, day: usize) -> usize {
        let (nights, km) =
            (self.rng.pick(&[2, 3, 4, 5, 7, 10, 13, 18]), self.rng.between(15.0..90.0));
        let (airport, takes_the_car) = (self.address("Airport", day, km), self.rng.happens(0.7));
        let (out, back) = (format!("flight{day}out"), format!("flight{day}back"));
        for (today, hour, stretch) in [
            (day, 6, ("airport_departure", &*out, HOME, &*airport)),
            (day + nights, 15, ("airport_arrival", &back, &airport, HOME)),
        ] {
            let start = self.hour_of(today, hour) + self.rng.minutes(0..240);
            let laid_out = self.lay_out(today, start, TimeDelta::zero(), &[stretch]);
            if takes_the_car {
                self.go(today, laid_out, 0.0);
            } else {
                self.book(start - TimeDelta::days(3), laid_out.1);
            }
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
    pub(crate) fn ride(&mut self, day: usize, from: &str, to: &str) {
        let (journey, start) = (format!("ride{day}-{}", self.rng.u32(..)), self.hour_of(day, 11));
        let stretches =
            [("meeting_outbound", &*journey, from, to), ("meeting_return", &journey, to, from)];
        let (_, blocks) = self.lay_out(day, start, TimeDelta::hours(2), &stretches);
        self.book(start - TimeDelta::days(2), blocks);
    }

    /// A taxi at the far end has blocks, and the train itself has none.
    fn take_a_train(&mut self, day: usize) {
        let (km, to_station) = (self.rng.between(110.0..450.0), self.rng.between(3.0..25.0));
        let (terminus, fair) =
            (self.address("Terminus", day, km), self.address("Fair", day, km + 10.0));
        self.ride(day, &terminus, &fair);
        if self.rng.bool() {
            let (station, out, back) = (
                self.address("Station", day, to_station),
                format!("rail{day}a"),
                format!("rail{day}b"),
            );
            let stretches = [
                ("station_departure", &*out, HOME, &*station),
                ("station_arrival", &back, &station, HOME),
            ];
            let laid_out =
                self.lay_out(day, self.hour_of(day, 7), TimeDelta::hours(11), &stretches);
            self.go(day, laid_out, 0.0);
        }
    }

    /// Somebody takes the second car out.
    pub(crate) fn plan_second_cars_outing(&mut self, day: usize) {
        let km = -self.rng.between(3.0..30.0);
        self.ride(day, HOME, &self.address("School", day, km));
    }

    /// A short drive that nobody books, and that leaves the car unplugged for a while.
    pub(crate) fn run_an_errand(&mut self, day: usize) {
        let km = self.rng.between(2.0..12.0);
        let (shop, pause) = (self.address("Shop", day, km), self.rng.minutes(10..120));
        let (drives, _) =
            self.lay_out(day, self.now(), pause, &[("", "", HOME, &shop), ("", "", &shop, HOME)]);
        self.judge.surprise(drives[1].end);
        self.drive(drives);
    }
}
