//! `charge_automation`, schema 2.

use std::collections::BTreeMap;

use charge_types::json::{Fault, Faults, Node, Object};
use charge_types::{Code, Hex32, HomeZone, Limit, Result};

use crate::policy::in_policy;

/// The owner's decision to let the calendar move the charge limit.
#[derive(Clone, Debug, PartialEq)]
pub struct Enrollment {
    /// The epoch. A new one is the way back from a sticky hold.
    pub id: Hex32,
    /// The zone of every day and hour.
    pub home: HomeZone,
    /// The chat that gets the notice.
    pub owner_chat: String,
    /// The car of a drive that no mapping matches.
    pub default_vehicle: Option<String>,
    /// The baseline that a car must show when it is first seen.
    pub daily_limit: Option<Limit>,
    /// Tessie's saved-place labels that mean home.
    pub home_labels: Vec<String>,
    /// Selectors by block or meeting id.
    pub event_vehicles: BTreeMap<String, String>,
    /// Selectors by driver label.
    pub person_vehicles: BTreeMap<String, String>,
    /// The hour at which the evening starts.
    pub evening_hour: u32,
    /// The allowance for cold, as a fraction.
    pub cold_buffer: f64,
    /// The allowance for speed, as a fraction.
    pub highway_buffer: f64,
    /// The charge to arrive with.
    pub reserve_percent: f64,
    /// The charging power to assume when the car reports none.
    pub charge_rate_kw: Option<f64>,
}

const SELECTOR_UNITS: usize = 100;

impl Enrollment {
    /// Every alias or VIN that the enrollment names, with the field that names it.
    pub fn selectors(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let default = self.default_vehicle.iter().map(|selector| ("default_vehicle", selector));
        let events = self.event_vehicles.values().map(|selector| ("event_vehicles", selector));
        let people = self.person_vehicles.values().map(|selector| ("person_vehicles", selector));
        default.chain(events).chain(people).map(|(field, selector)| (field, selector.as_str()))
    }

    /// Schema 1 leaves the rest of the policy readable but gives no authority, so only its
    /// version is looked at.
    pub(crate) fn read(node: Node<'_>, owner_chats: &[String]) -> Result<Self> {
        let invalid = in_policy(Code::EnrollmentInvalid);
        let object = node.object().map_err(&invalid)?;
        let version = object.get("schema_version").map_err(&invalid)?;
        version.whole(2..=2).map_err(in_policy(Code::EnrollmentVersion))?;
        Self::read_fields(&object, owner_chats).map_err(invalid)
    }

    fn read_fields(object: &Object<'_>, owner_chats: &[String]) -> Result<Self, Fault> {
        let [
            _,
            id,
            home,
            owner,
            default,
            daily,
            labels,
            events,
            people,
            hour,
            cold,
            highway,
            reserve,
            rate,
        ] = object.exactly([
            "schema_version",
            "enrollment_id",
            "home_timezone",
            "owner_chat",
            "default_vehicle",
            "daily_limit_percent",
            "home_saved_locations",
            "event_vehicles",
            "person_vehicles",
            "evening_hour",
            "cold_buffer_fraction",
            "highway_buffer_fraction",
            "reserve_percent",
            "charge_rate_kw",
        ])?;
        let selector = |node: Node<'_>| node.plain(SELECTOR_UNITS);
        let power = |kw: f64| (kw > 0.0 && kw <= 1000.0).then_some(kw);
        let owner_chat = owner.plain(200).and_then(|chat| match owner_chats.contains(&chat) {
            true => Ok(chat),
            false => Err(owner.fault("must be one of owner_chats")),
        });
        let home_labels = labels.list(1..=16, |label| label.plain(200));
        let home_labels =
            home_labels.and_then(|list| labels.distinct("label", &list).map(|()| list.clone()));

        let mut faults = Faults::default();
        let id = faults.keep(id.text(Hex32::RULE, Hex32::parse));
        let home = faults.keep(home.zone());
        let owner_chat = faults.keep(owner_chat);
        let default_vehicle = faults.keep(default.nullable(selector));
        let daily_limit = faults.keep(daily.nullable(Node::limit));
        let home_labels = faults.keep(home_labels);
        let events = faults.keep(events.map(1000, 512, selector));
        let people = faults.keep(people.map(100, 254, selector));
        let evening_hour = faults.keep(hour.whole(0..=23));
        let cold_buffer = faults.keep(cold.within(0.0..=2.0));
        let highway_buffer = faults.keep(highway.within(0.0..=2.0));
        let reserve_percent = faults.keep(reserve.within(0.0..=50.0));
        let rate = faults.keep(
            rate.nullable(|node| node.number("must be a number above 0 and at most 1000", power)),
        );
        let complete = || {
            Some(Self {
                id: id?,
                home: home?,
                owner_chat: owner_chat?,
                default_vehicle: default_vehicle?,
                daily_limit: daily_limit?,
                home_labels: home_labels?,
                event_vehicles: events?.into_iter().collect(),
                person_vehicles: people?.into_iter().collect(),
                evening_hour: evening_hour?,
                cold_buffer: cold_buffer?,
                highway_buffer: highway_buffer?,
                reserve_percent: reserve_percent?,
                charge_rate_kw: rate?,
            })
        };
        faults.or(complete())
    }
}
