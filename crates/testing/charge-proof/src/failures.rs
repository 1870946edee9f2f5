//! The failures that the gateway and the providers are known or expected to produce.

use std::time::Duration;

use charge_sim::{Act, PROSE, TOKEN};
use fastrand::Rng;
use serde_json::{Value, json};

const GATEWAY: [(u16, &str); 19] = [
    (502, "bad_gateway"),
    (403, "blocked_by_policy"),
    (403, "blocked_by_default_policy"),
    (403, "manual_approval_denied"),
    (503, "gateway_restarting"),
    (502, "approval_store_unavailable"),
    (429, "rate_limited"),
    (409, "multiple_connections"),
    (409, "multiple_providers"),
    (404, "connection_not_found"),
    (502, "credential_unavailable"),
    (403, "app_unavailable"),
    (403, "resource_access_denied"),
    (403, "budget_exceeded"),
    (429, "quota_exceeded"),
    (401, "access_restricted"),
    (400, "app_not_connected"),
    (403, "credential_not_found"),
    (502, "resolution_failed"),
];

const CALENDAR: [(u16, &str, &str); 10] = [
    (410, "calendar", "fullSyncRequired"),
    (410, "calendar", "updatedMinTooLongAgo"),
    (404, "global", "notFound"),
    (401, "global", "authError"),
    (403, "usageLimits", "rateLimitExceeded"),
    (429, "usageLimits", "rateLimitExceeded"),
    (403, "usageLimits", "userRateLimitExceeded"),
    (403, "usageLimits", "quotaExceeded"),
    (400, "calendar", "timeRangeEmpty"),
    (500, "global", "backendError"),
];

const MAPS: [&str; 7] = [
    "INVALID_REQUEST",
    "MAX_ELEMENTS_EXCEEDED",
    "MAX_DIMENSIONS_EXCEEDED",
    "OVER_DAILY_LIMIT",
    "OVER_QUERY_LIMIT",
    "REQUEST_DENIED",
    "UNKNOWN_ERROR",
];
const MAPS_ELEMENT: [&str; 3] = ["NOT_FOUND", "ZERO_RESULTS", "MAX_ROUTE_LENGTH_EXCEEDED"];

const TESSIE: [u16; 6] = [401, 403, 404, 408, 429, 500];
const TESSIE_READS: [&str; 7] =
    ["/vehicles", "/state", "/status", "/location", "/battery_health", "/drives", "/consumption"];

pub(crate) fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// A failure: its kind, the text in the requests that it strikes, and what it does to them.
pub(crate) fn any(rng: &mut Rng) -> (&'static str, &'static str, Vec<Act>) {
    let (read, calendar) = (pick(rng, &TESSIE_READS), pick(rng, &["/events", "/events/"]));
    let anywhere = pick(rng, &["", read, read, calendar, "distancematrix"]);
    let (kind, matching, act) = match rng.u32(..15) {
        0 | 1 => ("gateway refusal", anywhere, gateway(rng)),
        2 | 3 => ("broken transport", anywhere, transport(rng)),
        4 => ("Tessie error", read, Act::error(pick(rng, &TESSIE))),
        5 | 6 => {
            let (code, domain, reason) = pick(rng, &CALENDAR);
            ("Calendar error", calendar, Act::calendar(code, domain, reason))
        }
        7 => ("Maps error", "distancematrix", maps(rng)),
        8 | 9 => odd_reply(rng),
        10 => {
            let busy = pick(rng, &[Act::error(429), Act::gateway(503, "gateway_restarting")]);
            let wait = Act::retry_after(pick(rng, &[0, 2, 9, 3_600]));
            return ("asked to wait", anywhere, vec![wait, busy]);
        }
        11 => {
            let route = pick(rng, &["/location", "/consumption", "/events/"]);
            ("one route denied", route, Act::gateway(403, "blocked_by_policy"))
        }
        12 => ("502 to CONNECT", anywhere, Act::NoTunnel),
        _ => return ("command failure", "POST", command(rng)),
    };
    (kind, matching, vec![act])
}

fn gateway(rng: &mut Rng) -> Act {
    let (status, error) = pick(rng, &GATEWAY);
    Act::json(status, &json!({ "error": error, "message": PROSE, "manage_url": TOKEN }))
}

fn transport(rng: &mut Rng) -> Act {
    match rng.u32(..10) {
        0 => Act::Drop,
        1 => Act::LoseReply,
        2 => Act::Trickle,
        3 => Act::Flood,
        // An approval that nobody decides on.
        4 => Act::Delay(Duration::from_secs(180)),
        5 | 6 => Act::Delay(Duration::from_millis(rng.u64(2_000..9_999))),
        7 => Act::Reply(pick(rng, &[302, 407]), Vec::new()),
        8 => Act::Reply(pick(rng, &[200, 502]), format!("<html>{PROSE}</html>").into_bytes()),
        _ => Act::Reply(200, format!("{{\"results\":[\"{PROSE}").into_bytes()),
    }
}

fn maps(rng: &mut Rng) -> Act {
    if rng.bool() {
        return Act::maps(pick(rng, &MAPS));
    }
    let element = json!({ "status": pick(rng, &MAPS_ELEMENT) });
    Act::json(200, &json!({ "status": "OK", "rows": [{ "elements": [element] }] }))
}

fn odd_reply(rng: &mut Rng) -> (&'static str, &'static str, Act) {
    let oddities = [
        ("/state", "/drive_state", Value::Null),
        ("/state", "/drive_state/latitude", Value::Null),
        ("/state", "/climate_state", Value::Null),
        ("/state", "/charge_state", json!("")),
        ("/state", "/charge_state/charging_state", json!(false)),
        ("/state", "/charge_state/charging_state", json!("Calibrating")),
        ("/state", "/charge_state/charger_power", json!("")),
        ("/state", "/charge_state/battery_level", json!("")),
        ("/state", "/charge_state/charge_port_latch", json!("Disengaged")),
        ("/state", "/charge_state/charge_limit_soc", json!(0)),
        ("/status", "/status", json!("waiting_for_sleep")),
        ("/location", "/saved_location", Value::Null),
        // A label that has outlived its position.
        ("/location", "/saved_location", json!("Work")),
        ("/vehicles", "/results/0/last_state", Value::Null),
        ("/vehicles", "/results/0/is_active", json!(false)),
        ("/battery_health", "/results", json!([])),
        ("/drives", "/results", json!([])),
        ("/drives", "/results/0/ended_at", Value::Null),
        ("/consumption", "", json!({ "response": "" })),
    ];
    let (route, pointer, value) = pick(rng, &oddities);
    let patch = move |body: &mut Value| {
        if let Some(field) = body.pointer_mut(pointer) {
            *field = value.clone();
        }
    };
    ("odd reply", route, Act::patch(patch))
}

fn command(rng: &mut Rng) -> Vec<Act> {
    let accepted = Act::json(200, &json!({ "result": true }));
    let refusal = json!({ "result": false, "reason": pick(rng, &["already_set", PROSE]) });
    vec![match rng.u32(..9) {
        0 => gateway(rng),
        1 => transport(rng),
        2 => Act::LoseReply,
        3 => Act::error(pick(rng, &TESSIE)),
        4 => Act::json(200, &refusal),
        // The car obeys, and Tessie says that it did not.
        5 => Act::patch(move |body| *body = refusal.clone()),
        // The car has to wake first.
        6 => Act::Delay(Duration::from_secs(rng.u64(20..119))),
        7 => accepted,
        // A success that sets 50.
        _ => return vec![Act::run(|world| world.cars[0].set_limit(50, world.now)), accepted],
    }]
}
