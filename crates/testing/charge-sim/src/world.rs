//! Everything outside the product: time, cars, the calendar, and a log of what was asked.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use charge_types::{HomeZone, Timestamp};
use chrono::TimeDelta;

use crate::audit::Audit;
use crate::call::{Call, text};
use crate::{
    Car, Drive, Event, HALF_AN_EMOJI, HOME, Presence, StoreView, TunnelFault, Watcher, calendar,
    fault, maps, tessie,
};

const STEP: TimeDelta = TimeDelta::minutes(15);

/// One request that reached the gateway.
#[derive(Clone, Debug)]
pub struct Exchange {
    /// Its method and decoded URL.
    pub request: String,
    /// When it arrived.
    pub at: Timestamp,
}

/// A change to the world.
type Change = Arc<dyn Fn(&mut World) + Send + Sync>;
/// What happens to a request.
pub type Act = fault::Act<Change>;
/// An act, and the requests that it applies to.
pub type Rule = fault::Rule<Change>;

impl Act {
    /// Changes the world just before the request arrives.
    pub fn run(change: impl Fn(&mut World) + Send + Sync + 'static) -> Self {
        Self::Run(Arc::new(change))
    }
}

/// What goes back on the wire, after a delay.
pub(crate) enum Wire {
    Reply { status: u16, headers: Vec<(&'static str, String)>, body: Vec<u8> },
    NoTunnel,
    Closed,
    Trickle,
    Flood,
}

/// The simulated world.
pub struct World {
    /// The true time.
    pub now: Timestamp,
    /// How far the host's wall clock is ahead of the true time.
    pub host_clock_ahead: TimeDelta,
    /// Whether replies have a `Date` header.
    pub sends_date: bool,
    /// The monotonic clock.
    pub monotonic: Duration,
    /// The household's zone.
    pub home: HomeZone,
    /// The Tessie account.
    pub cars: Vec<Car>,
    /// The calendar.
    pub events: Vec<Event>,
    /// The first car's drives that do not follow from a block.
    pub drives: Vec<Drive>,
    /// The most events that Calendar puts on a page.
    pub page_size: usize,
    /// How long every answer takes.
    pub latency: Duration,
    /// Scripted trouble.
    pub rules: Vec<Rule>,
    /// What happens to the next new connections. In process, only a command opens one.
    pub tunnel_faults: VecDeque<TunnelFault>,
    /// What the host does with a queued message.
    pub watcher: Watcher,
    /// Every request so far.
    pub log: Vec<Exchange>,
    /// Round trips made one after another; counted only on the in-process network.
    pub round_trips: usize,
    /// The text of every notice so far.
    pub notices: Vec<String>,
    /// Every broken rule so far.
    pub violations: Vec<String>,
    pub(crate) follows_real_clock: bool,
    pub(crate) ids_issued: u128,
    audit: Audit,
}

impl World {
    /// One car and an empty calendar. Commands and notices are checked against `store`.
    pub fn new(now: Timestamp, home: HomeZone, store: Box<dyn StoreView>) -> Self {
        Self {
            now,
            host_clock_ahead: TimeDelta::zero(),
            sends_date: true,
            monotonic: Duration::ZERO,
            home,
            cars: vec![Car::new(0, now)],
            events: Vec::new(),
            drives: Vec::new(),
            page_size: usize::MAX,
            latency: Duration::ZERO,
            rules: Vec::new(),
            tunnel_faults: VecDeque::new(),
            watcher: Watcher::Sends,
            log: Vec::new(),
            round_trips: 0,
            notices: Vec::new(),
            violations: Vec::new(),
            follows_real_clock: false,
            ids_issued: 0,
            audit: Audit::new(store),
        }
    }

    /// The instant of a wall time such as `"08:30"`, that many days from today at home.
    pub fn at(&self, days: i64, time: &str) -> Timestamp {
        let day = self.home.day(self.now).0 + TimeDelta::days(days);
        self.home.instant(day.and_time(time.parse().expect("a time"))).expect("a time in range")
    }

    /// Books a day trip tomorrow for a car: out at 08:00 and back at 14:00, `km` each way. The
    /// blocks are `<journey>-outbound` and `<journey>-return`.
    pub fn book(&mut self, car: usize, journey: &str, km: u32) {
        let venue = format!("{journey} venue, km {km}");
        for (kind, from, to, time) in
            [("outbound", HOME, &*venue, "08:00"), ("return", &venue, HOME, "14:00")]
        {
            self.events.push(Event {
                driven_by: Some(car),
                ..Event::drive(journey, kind, from, to, self.at(1, time))
            });
        }
    }

    /// The event with this id.
    pub fn event(&mut self, id: &str) -> &mut Event {
        self.events.iter_mut().find(|event| event.id == id).expect("a booked event")
    }

    /// Takes every block of a journey off the calendar.
    pub fn remove(&mut self, journey: &str, presence: Presence) {
        self.events
            .iter_mut()
            .filter(|event| event.journey == journey)
            .for_each(|event| event.presence = presence);
    }

    /// Moves every block into the past, for a world on the real clock that cannot wait for them.
    pub fn finish_drives(&mut self) {
        self.events.iter_mut().for_each(|event| event.shift(TimeDelta::days(-2)));
    }

    pub(crate) fn move_dates_back(&mut self, by: TimeDelta) {
        self.now -= by;
        self.events.iter_mut().for_each(|event| event.shift(-by));
        for car in &mut self.cars {
            (car.busy_at, car.lagging) = (car.busy_at - by, None);
            car.history.iter_mut().for_each(|row| row.move_back(by));
        }
        self.audit.forget_notices();
    }

    /// Makes Tessie serve a car's present state for a while, whatever the car does meanwhile.
    pub fn freeze_cache(&mut self, car: usize, span: TimeDelta) {
        let car = &mut self.cars[car];
        car.lagging = Some((tessie::state(car, self.now), self.now + span));
    }

    /// Applies `act` to every request that contains `matching`.
    pub fn always(&mut self, matching: &str, act: Act) {
        self.rules.push(Rule { matching: matching.to_owned(), skip: 0, times: usize::MAX, act });
    }

    /// Applies `act` to only the `nth` such request from now, counting from 1.
    pub fn once(&mut self, matching: &str, nth: usize, act: Act) {
        self.rules.push(Rule { matching: matching.to_owned(), skip: nth - 1, times: 1, act });
    }

    /// Applies `act` to the `nth` such request from now and to both retries of it.
    pub fn with_retries(&mut self, matching: &str, nth: usize, act: Act) {
        self.rules.push(Rule { matching: matching.to_owned(), skip: nth - 1, times: 3, act });
    }

    /// Lets time pass.
    pub fn advance(&mut self, by: Duration) {
        let end = self.now + by;
        self.monotonic += by;
        while self.now < end {
            let (from, to) = (self.now, end.min(self.now + STEP));
            let cars = self.cars.iter_mut().enumerate();
            for (index, car) in cars.filter(|(_, car)| !car.is_moved_by_caller) {
                let is_its = |event: &&Event| {
                    event.driven_by == Some(index) && event.presence == Presence::Live
                };
                let blocks = self.events.iter().filter(is_its);
                let booked = blocks.filter(|block| block.start < to && block.end > from);
                let others = self.drives.iter().copied().filter(|_| index == 0);
                let drives = booked.filter_map(|it| it.as_drive(car)).chain(others).collect();
                car.live(from, to, drives);
            }
            self.now = to;
        }
    }

    /// Lets time pass until a wall time that many days from today.
    pub fn advance_to(&mut self, days: i64, time: &str) {
        self.advance((self.at(days, time) - self.now).to_std().expect("a time ahead"));
    }

    pub(crate) fn catch_up(&mut self) {
        if self.follows_real_clock {
            self.advance(
                (Timestamp::from(SystemTime::now()) - self.now).to_std().unwrap_or_default(),
            );
        }
    }

    /// The requests so far that contain `matching`.
    pub fn requests(&self, matching: &str) -> Vec<&str> {
        self.log
            .iter()
            .map(|exchange| exchange.request.as_str())
            .filter(|request| request.contains(matching))
            .collect()
    }

    /// The percent of every command so far.
    pub fn commands(&self) -> Vec<u32> {
        let percent =
            |request: &str| request.split_once("percent=")?.1.split('&').next()?.parse().ok();
        self.requests("POST").into_iter().filter_map(percent).collect()
    }

    /// Takes a notice from the host's outbox.
    pub fn deliver(&mut self, chat: &str, text: &str) {
        self.violations.extend(self.audit.notice(chat, text).err());
        self.notices.push(text.to_owned());
    }

    /// What the host's wall clock shows.
    pub(crate) fn host_time(&self) -> Timestamp {
        if self.follows_real_clock { self.now } else { self.now + self.host_clock_ahead }
    }

    fn reply(&self, status: u16, body: Vec<u8>, acts: &[Act]) -> Wire {
        // A binary reads the real clock, which cannot be moved, so there the `Date` moves instead.
        let date = if self.follows_real_clock {
            Timestamp::from(SystemTime::now()) - self.host_clock_ahead
        } else {
            self.now
        };
        let date =
            self.sends_date.then(|| ("date", date.format("%a, %d %b %Y %T GMT").to_string()));
        let added = acts.iter().filter_map(|act| match act {
            Act::Header(name, value) => Some((*name, value.clone())),
            _ => None,
        });
        Wire::Reply { status, headers: added.chain(date).collect(), body }
    }

    pub(crate) fn exchange(&mut self, method: &str, url: &str) -> (Duration, Wire) {
        let call = Call::parse(method, url);
        let request = call.describe();
        self.violations
            .extend(self.audit.request(&call).err().map(|rule| format!("{rule}: {request}")));
        let acts: Vec<_> = self.rules.iter_mut().filter_map(|rule| rule.fire(&request)).collect();
        self.log.push(Exchange { request, at: self.now });
        let mut delay = self.latency;
        for act in &acts {
            match act {
                Act::Run(change) => change(self),
                Act::Delay(more) => delay += *more,
                Act::Reply(status, body) => {
                    return (delay, self.reply(*status, body.clone(), &acts));
                }
                Act::Drop => return (delay, Wire::Closed),
                Act::Trickle => return (delay, Wire::Trickle),
                Act::Flood => return (delay, Wire::Flood),
                Act::NoTunnel => return (delay, Wire::NoTunnel),
                Act::Header(..) | Act::Patch(_) | Act::LoseReply => {}
            }
        }
        let as_text = |(status, body)| (status, text(&body));
        let (status, mut body) = match call.host.as_str() {
            "www.googleapis.com" => as_text(calendar::answer(&self.events, self.page_size, &call)),
            "maps.googleapis.com" => as_text(maps::answer(&call)),
            "api.tessie.com" => tessie::answer(&mut self.cars, self.now, &call),
            other => panic!("a request to {other}"),
        };
        for act in &acts {
            match act {
                Act::Patch(change) => {
                    let mut json = serde_json::from_str(&body).unwrap();
                    change(&mut json);
                    body = text(&json);
                }
                Act::LoseReply => return (delay, Wire::Closed),
                _ => {}
            }
        }
        if body.contains(HALF_AN_EMOJI) {
            body = body.replace(HALF_AN_EMOJI, r"\ud83d");
        }
        (delay, self.reply(status, body.into(), &acts))
    }
}
