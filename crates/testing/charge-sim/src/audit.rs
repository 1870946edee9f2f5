//! The rules that hold for every request and notice, judged from the store's raw files.

use std::collections::HashSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::call::Call;

/// The files of the store that would survive a power cut.
pub trait StoreView: Send {
    /// Every name that starts with `prefix`.
    fn names(&self, prefix: &str) -> Vec<String>;
    /// A file's JSON, or null.
    fn json(&self, name: &str) -> Value;
}

/// A store that shows nothing, for a run whose rules are checked in some other way.
pub struct Unaudited;

impl StoreView for Unaudited {
    fn names(&self, _: &str) -> Vec<String> {
        Vec::new()
    }

    fn json(&self, _: &str) -> Value {
        Value::Null
    }
}

/// The digest that names a gate or binds a journal.
pub fn digest(array: &Value) -> String {
    hex::encode(Sha256::digest(array.to_string()))
}

pub(crate) struct Audit {
    store: Box<dyn StoreView>,
    /// The journals and reservations that have had their one effect.
    used: HashSet<String>,
}

impl Audit {
    pub(crate) fn new(store: Box<dyn StoreView>) -> Self {
        Self { store, used: HashSet::new() }
    }

    /// For when the reservations have been given other names.
    pub(crate) fn forget_notices(&mut self) {
        self.used.retain(|name| !name.starts_with("charge-notice-"));
    }

    pub(crate) fn request(&mut self, call: &Call) -> Result<(), &'static str> {
        let is_command = call.path.contains("/command/");
        if call.query("use_cache") == Some("false") || call.path.ends_with("/wake") {
            return Err("a read that wakes the car");
        }
        if is_command != (call.method == "POST") {
            return Err("a command that is not a POST, or a POST that is no command");
        }
        if is_command && call.query("max_attempts") != Some("1") {
            return Err("a command that Tessie may repeat");
        }
        if is_command { self.command(call) } else { Ok(()) }
    }

    fn command(&mut self, call: &Call) -> Result<(), &'static str> {
        let vin = call.path[1..].split('/').next().unwrap_or_default();
        let percent: u32 = call
            .query("percent")
            .and_then(|text| text.parse().ok())
            .ok_or("a command with no percent")?;
        let records =
            self.store.names("charge-state-").into_iter().map(|name| self.store.json(&name));
        let records: Vec<_> = records.filter(|record| record["vin"] == vin).collect();
        let journals = if records.iter().all(|record| record["phase"] == "owner_override") {
            // A manual command has no charge intent to name its request id.
            self.store.names("command-")
        } else {
            let journal = |record: &Value| {
                let (chat, id) = (&record["owner_chat"], &record["pending"]["request_id"]);
                let name = format!("command-{}.json", digest(&json!([chat, id])));
                let is_intent = record["hold_reason"] == "uncertain"
                    && record["pending"]["to_limit"] == percent;
                (is_intent
                    && self.store.json(&name)["binding"]
                        == digest(&json!([chat, id, vin, percent])))
                .then_some(name)
            };
            records.iter().filter_map(journal).collect()
        };
        let is_open = |name: &String| {
            !self.used.contains(name) && self.store.json(name)["outcome"] == "uncertain"
        };
        let journal = journals
            .into_iter()
            .find(is_open)
            .ok_or("a command without both fresh intents on disk")?;
        self.used.insert(journal);
        Ok(())
    }

    pub(crate) fn notice(&mut self, chat: &str, text: &str) -> Result<(), String> {
        let body = hex::encode(Sha256::digest(text));
        let reserves = |name: &String| {
            let slot = self.store.json(name);
            slot["plan_sha256"] == body
                && slot["phase"] != "submitted"
                && *name == format!("charge-notice-{}.json", digest(&json!([chat, slot["day"]])))
        };
        let fresh = self
            .store
            .names("charge-notice-")
            .into_iter()
            .filter(|name| !self.used.contains(name))
            .find(reserves);
        self.used
            .insert(fresh.ok_or(format!("a notice without a fresh reservation on disk: {text}"))?);
        if text.encode_utf16().count() > 4000 {
            Err(format!("a notice that is too long: {text}"))
        } else {
            Ok(())
        }
    }
}
