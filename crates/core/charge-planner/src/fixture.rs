//! What the table tests share: one car on a straight road, where a place is its kilometre post.
//!
//! The car has 75 kWh and uses 0.17 kWh/km, so with the allowances 100 km takes 27.2%. It is
//! charging at home, at 60% with a limit of 80%.

use charge_types::{
    Block, CarState, Charging, Code, EventId, Hex32, LegKey, Limit, Location, Place, Position,
    Road, Sleep, Timestamp, Vin, Whereabouts,
};
use chrono::{NaiveDate, TimeDelta};
use energy_estimate::{Kwh, KwhPerKm, Measurements};
use enrollment::{Enrollment, Policy, Vehicle};
use gate_records::{ChargeRecord, Legs};

use crate::facts::{
    Assignment, CarFacts, Context, DaysAhead, HomeTime, Leg, Observation, Retained,
};
use crate::itinerary::{Itinerary, Roads, RoutedCar, Start, Surroundings};

/// So that a position rounded to two decimals is an exact kilometre post.
const KM_PER_DEGREE: f64 = 100.0;
const HOME_LATITUDE: f64 = 10.0;
/// No road reaches a post beyond this.
pub(crate) const OVERSEAS: i32 = 5000;

/// A drive: its journey (after its kind and a colon, if it has one), its day, the hour at which it starts, and its two posts.
pub(crate) type Drive = (&'static str, u32, u32, i32, i32);

/// What makes one case differ from the usual household.
pub(crate) type Change = fn(&mut Household);

/// 150 km out and back tomorrow, which needs 92%.
pub(crate) const TRIP: &[Drive] = &[("trip", 1, 8, 0, 150), ("trip", 1, 14, 150, 0)];

pub(crate) struct Household {
    pub(crate) enrollment: Enrollment,
    pub(crate) time: HomeTime,
    pub(crate) car: CarFacts,
    drives: Vec<Drive>,
}

pub(crate) fn limit(percent: u32) -> Limit {
    Limit::new(percent).unwrap()
}

impl Household {
    /// At a wall time on 14 January, with these drives in the calendar.
    pub(crate) fn at(time: &str, drives: &[Drive]) -> Self {
        let policy = Policy::parse(include_bytes!("../../../../fixtures/policies/policy-3.json"));
        let enrollment = policy.unwrap().enrollment().unwrap().clone();
        let local = NaiveDate::from_ymd_opt(2027, 1, 14).unwrap().and_time(time.parse().unwrap());
        let now = enrollment.home_timezone.instant(local).unwrap();
        let time = HomeTime::new(now, &enrollment);
        let state = CarState {
            at: now,
            level: 60.0,
            usable: 60.0,
            limit: 80.0,
            charging: Charging::Flowing(Some(11.0)),
            whereabouts: Whereabouts::default(),
            outside: None,
        };
        let car = CarFacts {
            vehicle: Vehicle {
                vin: Vin::parse("5YJ3E1EA7KF000001").unwrap(),
                alias: "Belka".into(),
            },
            record: None,
            earlier_raises: Vec::new(),
            observation: Ok(Observation {
                state,
                sleep: Ok(Sleep::Awake),
                read_at: now,
                location: None,
                last_driven: None,
            }),
            retained: Retained::default(),
            measurements: Some(Ok(
                Measurements::from_known(now, Kwh(75.0), KwhPerKm(0.17)).unwrap()
            )),
            listed_limit: None,
            is_bystander: false,
        };
        let mut household = Self { enrollment, time, car, drives: drives.to_vec() };
        household.park(0);
        household
    }

    pub(crate) fn observation(&mut self) -> &mut Observation {
        self.car.observation.as_mut().unwrap()
    }

    pub(crate) fn state(&mut self) -> &mut CarState {
        &mut self.observation().state
    }

    pub(crate) fn park(&mut self, post: i32) {
        let position =
            Position::new(Some(HOME_LATITUDE + f64::from(post) / KM_PER_DEGREE), Some(9.0));
        let at = Some(self.time.now);
        self.state().whereabouts = Whereabouts { at, position, reports_motion: false };
        let label = (post == 0).then(|| "Home".to_owned());
        self.observation().location = Some(Ok(Location { position, label }));
    }

    /// Makes it a car that was raised to 92% yesterday, for a drive that ends in that many hours.
    pub(crate) fn raised_for_a_drive_ending_in(&mut self, hours: i64) {
        let (Enrollment { owner_chat, enrollment_id, .. }, time) = (&self.enrollment, &self.time);
        let (vin, day) = (&self.car.vehicle.vin, time.today.back(1));
        let idle =
            ChargeRecord::first_sight(owner_chat, vin, enrollment_id, time.home, day, limit(80));
        let mut block = leg(("earlier", 0, 0, 0, 0), time).block;
        block.end = time.now + TimeDelta::hours(hours);
        let (legs, at) =
            (Legs::from_blocks([(&block).into()]).unwrap(), Timestamp::UNIX_EPOCH.into());
        let intent = idle.raising(limit(92), day, legs, Hex32::from([1; 16]), at).unwrap();
        let record = intent.accepted(at).unwrap().read_back(limit(92), at).unwrap();
        let reread = Ok(charge_types::Reread::Live((&block).into()));
        self.car.retained = Retained::new([(&record.legs().refs()[0], reread)], None, time.now);
        self.car.record = Some(record);
        self.state().limit = 92.0;
    }

    /// Follows the car, answering each question as Maps would, and returns the facts.
    pub(crate) fn surveyed(&self) -> (Context<'_>, RoutedCar) {
        let context = Context {
            admitted_cars: 2,
            later_days: Some(Ok(())),
            ..Context::new(self.time, &self.enrollment)
        };
        let observation = self.car.observation.as_ref();
        let start = observation.map(|it| Start::of(it, &self.enrollment)).unwrap_or_default();
        let mut itinerary = Itinerary::new(self.drives.iter().map(|drive| leg(*drive, &self.time)));
        let (mut roads, through) = (Roads::new(), DaysAhead::TOMORROW);
        loop {
            let around = Surroundings {
                context: &context,
                start: &start,
                others: &[],
                roads: &roads,
                through,
                doubts: &[],
            };
            let asked = itinerary.follow(around);
            let pairs = [asked.to_follow, asked.to_measure, asked.about_later].concat();
            if pairs.is_empty() {
                return (context, RoutedCar { facts: self.car.clone(), itinerary, likely: None });
            }
            roads.extend(pairs.into_iter().map(|pair| (pair.clone(), road(&pair.0, &pair.1))));
        }
    }
}

fn leg((journey, day, hour, from, to): Drive, time: &HomeTime) -> Leg {
    let start = time.home.start(time.today.ahead(day), hour);
    let place = |post: i32| Place::parse(&post.to_string()).unwrap();
    let own_kind = format!("{day}-{hour}");
    let (kind, journey) = journey.split_once(':').unwrap_or((&own_kind, journey));
    let block = Block {
        id: EventId::parse(&format!("{journey}-{day}-{hour}")).unwrap(),
        etag: "1".into(),
        key: LegKey::parse(&format!("{kind}:{journey}")).unwrap(),
        journey: journey.into(),
        driver: None,
        start,
        end: start + TimeDelta::hours(3),
        origin: place(from),
        destination: place(to),
        drive_time: None,
    };
    let assignment = if journey == "named" { Assignment::Event } else { Assignment::Default };
    Leg { block, day: DaysAhead(day), vin: None, assignment }
}

fn road(from: &Place, to: &Place) -> Result<Road, Code> {
    let post = |place: &Place| match place.as_str().split_once(',') {
        Some((latitude, _)) => (latitude.parse::<f64>().unwrap() - HOME_LATITUDE) * KM_PER_DEGREE,
        None => place.as_str().parse().unwrap(),
    };
    let (from, to) = (post(from).round(), post(to).round());
    match (from >= OVERSEAS.into(), to >= OVERSEAS.into()) {
        _ if from.min(to) < -1000.0 => Err(Code::MapsUnavailable),
        (true, false) | (false, true) => Ok(Road::Impassable),
        _ => Ok(Road::Found { km: (from - to).abs(), duration: None }),
    }
}
