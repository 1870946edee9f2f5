//! A NanoClaw checkout on the real disk, and the host's watcher over its outbox.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::{FOLDER, OWNER, Shared, StoreView, Watcher};

const SCHEMA: &str = "
    PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA user_version = 29;
    CREATE TABLE tz_state (id INTEGER PRIMARY KEY CHECK (id = 1), current_tz TEXT NOT NULL, home_tz TEXT NOT NULL,
        scheduler_tz TEXT, schema_version INTEGER NOT NULL DEFAULT 1, segments TEXT, last_stale_warning_at TEXT);
    CREATE TABLE registered_groups (jid TEXT PRIMARY KEY, name TEXT, folder TEXT NOT NULL UNIQUE, is_main INTEGER DEFAULT 0);
    CREATE TABLE scheduled_tasks (id TEXT PRIMARY KEY, prompt TEXT NOT NULL, script TEXT, schedule_type TEXT NOT NULL,
        schedule_value TEXT NOT NULL, schedule_timezone TEXT, status TEXT DEFAULT 'active');
    INSERT INTO registered_groups VALUES ('1555@g.us', 'WhatsApp', 'whatsapp_main', 1), ('tg:-100777', 'Family', 'family', 0);";

const PLUGINS: [(&str, &str); 8] = [
    (
        "nanoclaw-host/skills/host-contracts/references/tessie-calendar-charge.md",
        "Contract: tessie-calendar-charge-host-v2",
    ),
    (
        "nanoclaw-tesla/skills/tessie-charge/references/host-contract.md",
        "Contract: tessie-calendar-charge-consumer-v2",
    ),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/charge_ipc.py", ""),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/tessie-charge.py", ""),
    ("nanoclaw-tesla/skills/tessie-charge/scripts/tessie-charge-precheck.py", ""),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie_core.py", ""),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie_native.py", ""),
    ("nanoclaw-tesla/skills/tessie-ops/scripts/tessie-argv.py", ""),
];

/// An enrollment of the first car, with 10% allowances for cold and highway and a 10% reserve.
pub fn enrollment(zone: &str) -> Value {
    json!({
        "schema_version": 2,
        "enrollment_id": "0123456789abcdef0123456789abcdef",
        "home_timezone": zone,
        "owner_chat": OWNER,
        "default_vehicle": "5YJ3E1EA7KF000001",
        "daily_limit_percent": null,
        "home_saved_locations": ["Home"],
        "event_vehicles": {},
        "person_vehicles": {},
        "evening_hour": 18,
        "cold_buffer_fraction": 0.1,
        "highway_buffer_fraction": 0.1,
        "reserve_percent": 10,
        "charge_rate_kw": null,
    })
}

/// A policy 3 with this enrollment, or with none a policy 2.
pub fn policy(enrollment: Option<Value>) -> Value {
    let mut policy = json!({
        "schema_version": 2,
        "vehicle_selection": "non_archived",
        "owner_chats": [OWNER],
        "control_chats": [],
        "read_chats": [],
        "vehicles": [],
        "default_vehicle": null,
        "low_battery_percent": 20,
    });
    if let Some(enrollment) = enrollment {
        (policy["schema_version"], policy["charge_automation"]) = (json!(3), enrollment);
    }
    policy
}

/// The checkout's folder.
#[derive(Clone, Debug)]
pub struct HostFolder(pub PathBuf);

pub(crate) fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)?;
    fs::set_permissions(path, Permissions::from_mode(0o600))
}

impl HostFolder {
    /// Lays out an enrolled host. The connection is the host's own, which keeps the WAL alive.
    pub(crate) fn create(&self, zone: &str) -> io::Result<Connection> {
        let mask = self.store().join(".agent-empty");
        for dir in [
            &mask,
            &self.0.join("store"),
            &self.ipc("messages"),
            &self.ipc("input-default"),
            &self.ipc("input-maintenance"),
        ] {
            fs::create_dir_all(dir)?;
        }
        fs::set_permissions(&mask, Permissions::from_mode(0o555))?;
        fs::set_permissions(self.store(), Permissions::from_mode(0o700))?;
        for (file, line) in PLUGINS {
            let path = self.0.join("plugins").join(file);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(path, format!("# Simulated\n\n{line}\n"))?;
        }
        write_private(
            &self.store().join("policy.json"),
            format!("{:#}\n", policy(Some(enrollment(zone)))).as_bytes(),
        )?;
        let rows = format!(
            "INSERT INTO tz_state (id, current_tz, home_tz, schema_version) VALUES (1, 'Asia/Tokyo', '{zone}', 4);
             INSERT INTO registered_groups VALUES ('{OWNER}', 'Main', '{FOLDER}', 1);"
        );
        let database =
            Connection::open(self.0.join("store/messages.db")).map_err(io::Error::other)?;
        database.execute_batch(&format!("{SCHEMA}{rows}")).map_err(io::Error::other)?;
        Ok(database)
    }

    /// The private store.
    pub fn store(&self) -> PathBuf {
        self.0.join("data/tessie-authority")
    }

    /// One of the main group's IPC folders.
    pub fn ipc(&self, name: &str) -> PathBuf {
        self.0.join("data/ipc").join(FOLDER).join(name)
    }

    /// Runs SQL as the host.
    pub fn sql(&self, statements: &str) {
        let database = Connection::open(self.0.join("store/messages.db")).unwrap();
        database.execute_batch(&format!("PRAGMA synchronous = OFF; {statements}")).unwrap();
    }

    /// Writes a private file into the store.
    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        write_private(&self.store().join(name), bytes.as_ref()).unwrap();
    }

    /// Changes a JSON file of the store.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.json(name);
        change(&mut value);
        self.put(name, format!("{value:#}\n"));
    }

    /// Sets one field of the enrollment.
    pub fn enroll(&self, field: &str, value: impl Into<Value>) {
        self.edit("policy.json", |policy| policy["charge_automation"][field] = value.into());
    }

    /// The bytes of every regular file in the store.
    pub fn snapshot(&self) -> BTreeMap<String, Vec<u8>> {
        let files = self.names("").into_iter().filter(|name| self.store().join(name).is_file());
        files.map(|name| (name.clone(), fs::read(self.store().join(name)).unwrap())).collect()
    }

    /// One pass of the host's watcher over the outbox.
    pub(crate) fn watch(&self, world: &Shared) {
        let entries = fs::read_dir(self.ipc("messages")).into_iter().flatten().flatten();
        for path in entries
            .map(|entry| entry.path())
            .filter(|path| path.to_string_lossy().ends_with(".json"))
        {
            let mut world = world.lock();
            let result = match world.watcher {
                Watcher::Down => return,
                Watcher::Sends => Some(json!({ "stdout": "Message sent." })),
                Watcher::Fails => Some(json!({ "error": crate::PROSE })),
                Watcher::Silent => None,
            };
            let message: Value =
                serde_json::from_slice(&fs::read(&path).unwrap()).expect("a whole message");
            let text = |field: &str| message[field].as_str().expect("a string");
            assert!(text("type") == "message" && message["sender"].is_null(), "{message}");
            world.deliver(text("chatJid"), text("text"));
            fs::remove_file(&path).unwrap();
            if let Some(result) = result {
                let name = format!("_script_result_{}.json", text("requestId"));
                let _ = fs::write(
                    self.ipc(&format!("input-{}", text("sessionName"))).join(name),
                    result.to_string(),
                );
            }
        }
    }
}

impl StoreView for HostFolder {
    fn names(&self, prefix: &str) -> Vec<String> {
        let names = fs::read_dir(self.store())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.filter(|name| name.starts_with(prefix)).collect();
        names.sort();
        names
    }

    fn json(&self, name: &str) -> Value {
        fs::read(self.store().join(name))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }
}
