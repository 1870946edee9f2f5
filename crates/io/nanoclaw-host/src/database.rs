//! What we ask of the host's database. Columns are selected by name, since the host appends them.

use std::path::Path;
use std::time::Duration;

use charge_types::{Code, HomeZone, Result};
use rusqlite::OptionalExtension;
use rusqlite::types::Value;

use crate::sqlite::query;
use crate::{MainGroup, Registry};

/// One of the host's scheduled tasks.
#[derive(Clone, Debug)]
pub struct Task {
    /// Its id, which is outside text.
    pub id: String,
    /// When it runs.
    pub schedule: Schedule,
}

/// When a task runs.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// By a cron expression, in this zone if it is pinned to one.
    Cron(String, Option<HomeZone>),
    /// At this interval.
    Every(Duration),
    /// Once, or in a way that we cannot read.
    Other,
}

/// The version of `tz_state` that the host writes.
const TZ_STATE_VERSION: i64 = 4;

struct ZoneRow {
    schema_version: Value,
    home_tz: Value,
}

struct GroupRow {
    jid: Value,
    folder: Value,
}

pub(crate) fn registry(data_dir: &Path) -> Result<Registry> {
    const ZONE: &str = "SELECT schema_version, home_tz FROM tz_state WHERE id = 1";
    const MAINS: &str = "SELECT jid, folder FROM registered_groups
        WHERE is_main = 1 AND substr(jid, 1, 3) = 'tg:' LIMIT 2";
    query(data_dir, |db| {
        let zone = db.query_row(ZONE, [], |row| {
            Ok(ZoneRow { schema_version: row.get("schema_version")?, home_tz: row.get("home_tz")? })
        });
        let mains = db
            .prepare(MAINS)?
            .query_map([], |row| Ok(GroupRow { jid: row.get("jid")?, folder: row.get("folder")? }))?
            .collect::<rusqlite::Result<Vec<_>>>()?;
        Ok(Registry { home: home(zone.optional()?), main: main_group(&mains) })
    })
}

fn home(row: Option<ZoneRow>) -> Result<HomeZone> {
    let zone = match row {
        None => Err("has no row"),
        Some(row) if row.schema_version != Value::Integer(TZ_STATE_VERSION) => {
            Err("schema_version is not 4")
        }
        Some(ZoneRow { home_tz: Value::Text(name), .. }) => {
            HomeZone::parse(&name).ok_or("home_tz is not an IANA name")
        }
        Some(_) => Err("home_tz is not text"),
    };
    zone.map_err(|fault| Code::HomeZoneUnknown.at(format_args!("tz_state: {fault}")))
}

fn main_group(rows: &[GroupRow]) -> Result<MainGroup> {
    let fault = match rows {
        [GroupRow { jid: Value::Text(jid), folder: Value::Text(folder) }]
            if is_group_folder(folder) =>
        {
            return Ok(MainGroup { jid: jid.clone(), folder: folder.clone() });
        }
        [_] => "the main group's folder is not valid",
        [] => "no tg: row has is_main = 1",
        _ => "several tg: rows have is_main = 1",
    };
    Err(Code::MainGroupUnknown.at(format_args!("registered_groups: {fault}")))
}

/// The host's own rule, which also keeps the name from leaving `ipc/`.
fn is_group_folder(name: &str) -> bool {
    name.len() <= 64
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'))
        && !name.eq_ignore_ascii_case("global")
}

pub(crate) fn has_zone_table(data_dir: &Path) -> Result<bool> {
    query(data_dir, |db| db.table_exists(None, "tz_state"))
}

pub(crate) fn charging_tasks(data_dir: &Path) -> Result<Vec<Task>> {
    // In LIKE, `_` stands for any character, so this finds the skill and the request type alike.
    const TASKS: &str = "SELECT CAST(id AS TEXT) AS id, schedule_type,
        CAST(schedule_value AS TEXT) AS schedule_value, schedule_timezone
        FROM scheduled_tasks WHERE status = 'active'
        AND (id || ' ' || CAST(prompt AS TEXT) || ' ' || coalesce(script, '')) LIKE '%tessie_charge%' ORDER BY id";
    query(data_dir, |db| {
        if !db.table_exists(None, "scheduled_tasks")? {
            return Ok(Vec::new());
        }
        let task = |row: &rusqlite::Row<'_>| {
            let kind: String = row.get("schedule_type")?;
            let value: String = row.get("schedule_value")?;
            // The host also writes `local` here, for a task that follows the owner's travel.
            let zone: Option<String> = row.get("schedule_timezone")?;
            let schedule = match (kind.as_str(), value.parse()) {
                ("cron", _) => Schedule::Cron(value, zone.as_deref().and_then(HomeZone::parse)),
                ("interval", Ok(millis)) => Schedule::Every(Duration::from_millis(millis)),
                _ => Schedule::Other,
            };
            Ok(Task { id: row.get("id")?, schedule })
        };
        db.prepare(TASKS)?.query_map([], task)?.collect()
    })
}
