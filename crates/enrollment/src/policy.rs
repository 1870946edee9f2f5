//! `policy.json`, versions 2 and 3.

use charge_types::json::{Document, Fault, Node, Object};
use charge_types::{Code, Refusal, Result, Vin, limits};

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
const UNBOUNDED: usize = limits::LEAF_BYTES;

pub(crate) fn in_policy(code: Code) -> impl Fn(Fault) -> Refusal {
    move |fault| code.at(format_args!("policy.json: {fault}"))
}

impl Policy {
    /// Reads the file's bytes. People write this file, so it may start with a BOM.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let invalid = in_policy(Code::PolicyInvalid);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let document = Document::parse(bytes).map_err(&invalid)?;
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
        // Version 2 has no ninth field, so it names the first one twice.
        let ninth = if version == 3 { "charge_automation" } else { "schema_version" };
        let [_, selection, owners, controls, readers, vehicles, default, low_battery, automation] =
            object.exactly([
                "schema_version",
                "vehicle_selection",
                "owner_chats",
                "control_chats",
                "read_chats",
                "vehicles",
                "default_vehicle",
                "low_battery_percent",
                ninth,
            ])?;
        let chats = |node: Node<'_>| node.list(0..=UNBOUNDED, |chat| chat.bounded(UNBOUNDED));
        let owner_chats = chats(owners)?;
        chats(controls)?;
        chats(readers)?;
        low_battery.nullable(|node| node.whole(1..=100))?;
        let selection = read_selection(selection, vehicles, default)?;
        let automation = if version == 3 { automation.nullable(Ok)? } else { None };
        let enrollment = match automation {
            Some(node) => Enrollment::read(node, &owner_chats),
            None => Err(Code::Unenrolled.into()),
        };
        let default_vehicle = default.nullable(|node| node.bounded(UNBOUNDED))?;
        Ok(Self { owner_chats, default_vehicle, selection, enrollment })
    }
}

fn read_selection(
    kind: Node<'_>,
    vehicles: Node<'_>,
    default: Node<'_>,
) -> Result<Selection, Fault> {
    let explicit = kind.word(&[("explicit", true), ("non_archived", false)])?;
    let listed = vehicles.list(0..=limits::VEHICLES, |node| {
        let object = node.object()?;
        let [vin, alias, shared] = object.exactly(["vin", "alias", "shared"])?;
        let vin = vin.text(Vin::RULE, Vin::parse)?;
        Ok(Listed { vin, alias: alias.bounded(UNBOUNDED)?, shared: shared.boolean()? })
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
