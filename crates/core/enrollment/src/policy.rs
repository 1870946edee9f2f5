//! `policy.json`, versions 2 and 3.

use charge_types::{Code, JsonField, Refusal, Result, Vin, limits};
use strict_json::{Document, Fault, Faults, Node, Object};

use crate::Enrollment;

/// A valid policy. Its enrollment may still be absent, legacy or broken.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// The chats that may be enrolled as the owner.
    pub owner_chats: Vec<String>,
    /// The alias that the host's other Tessie features default to. It assigns no drive.
    pub default_vehicle: Option<String>,
    pub(crate) selection: Selection,
    enrollment: Result<Enrollment>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Selection {
    Explicit(Vec<Listed>),
    NonArchived,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listed {
    pub(crate) vin: Vin,
    pub(crate) alias: String,
    pub(crate) shared: bool,
}

/// The policy sets no bound of its own on a chat or an alias; the file's size does.
const UNBOUNDED: usize = limits::FILE_BYTES;

fn in_policy(code: Code) -> impl Fn(Fault) -> Refusal {
    move |fault| code.at(format_args!("policy.json: {fault}"))
}

/// A file that people write may start with a byte order mark, which is no part of its JSON.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

impl Policy {
    /// Reads the file's bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let invalid = in_policy(Code::PolicyInvalid);
        let document = Document::parse(without_bom(bytes)).map_err(&invalid)?;
        let object = document.root().object().map_err(&invalid)?;
        let version = object.get("schema_version").map_err(&invalid)?;
        let version = version.whole(2..=3).map_err(in_policy(Code::PolicyVersion))?;
        Self::read(&object, version).map_err(invalid)
    }

    /// The enrollment, or why there is no authority to charge.
    pub fn enrollment(&self) -> Result<&Enrollment> {
        self.enrollment.as_ref().map_err(Clone::clone)
    }

    fn read(object: &Object<'_>, version: u32) -> Result<Self, Fault> {
        let mut faults = Faults::default();
        let mut chats = |field| {
            let read = |node: Node<'_>| node.list(0..=UNBOUNDED, |chat| chat.bounded(UNBOUNDED));
            faults.keep(object.get(field).and_then(read))
        };
        let owner_chats = chats("owner_chats");
        // These three belong to the host's other Tessie features, so they are only checked.
        chats("control_chats");
        chats("read_chats");
        let low_battery = object.get("low_battery_percent");
        faults.keep(low_battery.and_then(|node| node.nullable(|node| node.whole(1..=100))));
        let kind = faults.keep(object.get("vehicle_selection"));
        let vehicles = faults.keep(object.get("vehicles"));
        let default = faults.keep(object.get("default_vehicle"));
        let automation = match version {
            2 => Some(None),
            _ => faults.keep(object.get("charge_automation").and_then(|node| node.nullable(Ok))),
        };

        let mut complete = || {
            let selection = faults.keep(read_selection(kind?, vehicles?, default?))?;
            let default_vehicle = faults.keep(default?.nullable(|node| node.bounded(UNBOUNDED)))?;
            let owner_chats = owner_chats.clone()?;
            let enrollment = match automation? {
                Some(node) => Enrollment::read(node, "policy.json", &owner_chats),
                None => Err(Code::Unenrolled.into()),
            };
            Some(Self { owner_chats, default_vehicle, selection, enrollment })
        };
        let policy = complete();
        object.finish(faults, policy)
    }
}

fn read_selection(
    kind: Node<'_>,
    vehicles: Node<'_>,
    default: Node<'_>,
) -> Result<Selection, Fault> {
    let explicit = kind.word(&[("explicit", true), ("non_archived", false)])?;
    let listed = vehicles.list(0..=limits::VEHICLES, |node| {
        node.object()?.exactly(|car| {
            Ok(Listed {
                vin: car.get("vin")?.text(Vin::RULE, Vin::parse)?,
                alias: car.get("alias")?.bounded(UNBOUNDED)?,
                shared: car.get("shared")?.boolean()?,
            })
        })
    })?;
    if !explicit && !listed.is_empty() {
        return Err(vehicles.fault("must be empty under non_archived"));
    }
    vehicles.distinct("VIN", listed.iter().map(|car| &car.vin))?;
    vehicles.distinct("alias", listed.iter().map(|car| &car.alias))?;
    let is_listed = |alias: &str| listed.iter().any(|car| car.alias == alias).then_some(());
    default.nullable(|node| node.text("must be null or an alias listed in vehicles", is_listed))?;
    Ok(if explicit { Selection::Explicit(listed) } else { Selection::NonArchived })
}
