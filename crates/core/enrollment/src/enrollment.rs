//! `charge_automation`, schema 2.

use std::collections::BTreeMap;

use charge_types::{Code, Hex32, HomeZone, JsonField, Limit, Result};
use serde::Serialize;
use strict_json::{Fault, Faults, Node, Object};

const SELECTOR_UNITS: usize = 100;

/// Lists the fields once, each with its stored name, its type and the way to read it. From that
/// come the struct, its reader and its writer.
macro_rules! enrollment_fields {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $read:expr,)*) => {
        /// The owner's decision to let the calendar move the charge limit. A *selector* is a
        /// car's exact alias or VIN.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Enrollment {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Enrollment {
            /// Reads every field, and reports all of their faults together.
            fn read_fields(object: &Object<'_>) -> Result<Self, Fault> {
                let mut faults = Faults::default();
                $(
                    let read: fn(Node<'_>) -> Result<$type, Fault> = $read;
                    let $name = faults.keep(object.get(stringify!($name)).and_then(read));
                )*
                let complete = || Some(Self { $($name: $name?,)* });
                object.finish(faults, complete())
            }

            /// The enrollment as a policy holds it.
            pub fn to_json(&self) -> serde_json::Value {
                let mut json = serde_json::json!({ "schema_version": Self::VERSION });
                $(json[stringify!($name)] = as_javascript_writes(serde_json::json!(self.$name));)*
                json
            }
        }
    };
}

enrollment_fields! {
    /// The epoch. A new one starts the automation again after a stop.
    enrollment_id: Hex32 = |node| node.text(Hex32::RULE, Hex32::parse),
    /// The zone of every day and hour.
    home_timezone: HomeZone = |node| node.zone(),
    /// The chat that gets the notice.
    owner_chat: String = |node| node.plain(200),
    /// The selector for a drive that no mapping matches.
    default_vehicle: Option<String> = |node| node.nullable(|node| node.plain(SELECTOR_UNITS)),
    /// The limit that a car must show when it is first seen.
    daily_limit_percent: Option<Limit> = |node| node.nullable(Node::limit),
    /// Tessie's saved-place labels that mean home.
    home_saved_locations: Vec<String> = read_labels,
    /// Selectors by block or meeting id.
    event_vehicles: BTreeMap<String, String> = |node| node.plain_map(Self::MOST_EVENTS, 512, SELECTOR_UNITS),
    /// Selectors by driver label.
    person_vehicles: BTreeMap<String, String> = |node| node.plain_map(100, 254, SELECTOR_UNITS),
    /// The hour at which the evening starts.
    evening_hour: u32 = |node| node.whole(0..=23),
    /// The allowance for cold.
    cold_buffer_fraction: f64 = |node| node.within(0.0..=2.0),
    /// The allowance for speed.
    highway_buffer_fraction: f64 = |node| node.within(0.0..=2.0),
    /// The charge to arrive with.
    reserve_percent: f64 = |node| node.within(0.0..=50.0),
    /// The charging power to assume when the car reports none.
    charge_rate_kw: Option<f64> = |node| node.nullable(read_power),
}

fn read_labels(node: Node<'_>) -> Result<Vec<String>, Fault> {
    let labels = node.list(1..=16, |label| label.plain(200))?;
    node.distinct("label", &labels)?;
    Ok(labels)
}

fn read_power(node: Node<'_>) -> Result<f64, Fault> {
    let is_possible = |kw: f64| kw > 0.0 && kw <= 1000.0;
    node.number("must be a number above 0 and at most 1000", |kw| is_possible(kw).then_some(kw))
}

fn as_javascript_writes(value: serde_json::Value) -> serde_json::Value {
    value.as_f64().map_or(value, strict_json::number)
}

impl Enrollment {
    /// The one schema version that gives authority.
    pub const VERSION: u32 = 2;
    /// The most entries in `event_vehicles`.
    pub const MOST_EVENTS: usize = 1000;

    /// Every selector in the enrollment, with the name of the field that holds it.
    pub fn selectors(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let default = self.default_vehicle.iter().map(|selector| ("default_vehicle", selector));
        let events = self.event_vehicles.values().map(|selector| ("event_vehicles", selector));
        let people = self.person_vehicles.values().map(|selector| ("person_vehicles", selector));
        default.chain(events).chain(people).map(|(field, selector)| (field, selector.as_str()))
    }

    /// Reads an enrollment from a value of the named `file`. The version comes first, because
    /// another schema has other fields.
    pub fn read(node: Node<'_>, file: &str, owner_chats: &[String]) -> Result<Self> {
        let invalid = |fault| Code::EnrollmentInvalid.at(format_args!("{file}: {fault}"));
        let object = node.object().map_err(invalid)?;
        let version = object.get("schema_version").map_err(invalid)?;
        if let Err(fault) = version.whole(Self::VERSION..=Self::VERSION) {
            return Err(Code::EnrollmentVersion.at(format_args!("{file}: {fault}")));
        }
        let enrollment = Self::read_fields(&object).map_err(invalid)?;
        if !owner_chats.contains(&enrollment.owner_chat) {
            let field = object.get("owner_chat").map_err(invalid)?;
            return Err(invalid(field.fault("must be one of owner_chats")));
        }
        Ok(enrollment)
    }
}

impl Serialize for Enrollment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
