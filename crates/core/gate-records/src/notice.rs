//! The gate that allows one notice per owner and home day.

use charge_types::{Code, Day, Digest, HomeZone, JsonField, Result};
use serde_json::json;
use strict_json::{Fault, Object};

use crate::record::{Format, Record};

const FORMAT: Format =
    Format { version: 2, unsupported: Code::NoticeVersion, invalid: Code::NoticeInvalid };
const KIND: &str = "calendar_charge_notice";

/// A day's slot. It is spent in every phase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoticeRecord {
    /// The chat.
    pub owner_chat: String,
    /// The zone of `day`.
    pub home: HomeZone,
    /// The home day.
    pub day: Day,
    /// How far the send got.
    pub phase: NoticePhase,
    /// The digest of the notice's text.
    pub body: Digest,
}

/// How far a notice got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticePhase {
    /// The slot is taken; the send may or may not have followed.
    Reserved,
    /// The host's send call resolved, which is not a delivery receipt.
    Submitted,
    /// The send failed or gave no result.
    Uncertain,
}

impl NoticePhase {
    /// The stored `phase`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reserved => "reserved",
            Self::Submitted => "submitted",
            Self::Uncertain => "uncertain",
        }
    }
}

impl Record for NoticeRecord {
    const PREFIX: &str = "charge-notice-";

    fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        FORMAT.parse(name, bytes, read)
    }

    fn name(&self) -> String {
        format!("{}{}.json", Self::PREFIX, Digest::of_array(&json!([self.owner_chat, self.day])))
    }

    fn to_bytes(&self) -> Vec<u8> {
        strict_json::to_bytes(&json!({
            "schema_version": FORMAT.version,
            "kind": KIND,
            "owner_chat": self.owner_chat,
            "home_timezone": self.home,
            "day": self.day,
            "phase": self.phase.name(),
            "plan_sha256": self.body,
        }))
    }
}

fn read(object: &Object<'_>) -> Result<NoticeRecord, Fault> {
    object.get("kind")?.word(&[(KIND, ())])?;
    let phases = [NoticePhase::Reserved, NoticePhase::Submitted, NoticePhase::Uncertain];
    Ok(NoticeRecord {
        owner_chat: object.get("owner_chat")?.bounded(200)?,
        home: object.get("home_timezone")?.zone()?,
        day: object.get("day")?.day()?,
        phase: object.get("phase")?.word(&phases.map(|phase| (phase.name(), phase)))?,
        body: object.get("plan_sha256")?.text(Digest::RULE, Digest::parse)?,
    })
}
