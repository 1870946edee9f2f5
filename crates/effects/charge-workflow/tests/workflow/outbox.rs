//! The day's one slot, and the way through the host's outbox.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use charge_sim::{Sim, StoreView, Watcher};
use charge_types::Code;
use charge_workflow::Notice;
use serde_json::{Value, json};

use crate::rig::{Scenario, booked_at_bedtime, raised_and_told};

fn slot(sim: &Sim) -> Value {
    sim.host.json(sim.host.names("charge-notice-").first().unwrap())
}

#[test]
fn every_phase_of_a_reservation_spends_the_day() {
    for phase in ["reserved", "submitted", "uncertain"] {
        let sim = raised_and_told();
        sim.host.edit(&sim.host.names("charge-notice-")[0], |slot| slot["phase"] = json!(phase));
        assert_eq!((sim.poll().notice, sim.notices().len()), (Notice::Spent, 1));
    }
}

#[test]
fn a_reservation_that_appears_during_the_poll_is_honoured() {
    let (name, bytes) = raised_and_told()
        .host
        .snapshot()
        .into_iter()
        .find(|(name, _)| name.starts_with("charge-notice-"))
        .unwrap();
    let sim = booked_at_bedtime();
    let host = sim.host.clone();
    sim.before_preflight(move |_| host.put(&name, &bytes));
    assert_eq!((sim.poll().notice, sim.notices().len()), (Notice::Spent, 0));
}

#[test]
fn each_home_day_has_its_own_slot() {
    let sim = raised_and_told();
    sim.world().advance_to(1, "22:00");
    sim.world().book(0, "next", 160);
    assert_eq!(sim.poll().notice, Notice::Submitted);
    assert!(sim.notices()[1].starts_with("Вечер 15 января. Зарядка на завтра, 16 января."));
}

#[test]
fn anything_but_a_result_with_stdout_is_uncertain_and_never_resent() {
    for (watcher, waited) in [(Watcher::Fails, 0), (Watcher::Silent, 15), (Watcher::Down, 15)] {
        let sim = booked_at_bedtime();
        sim.world().watcher = watcher;
        assert_eq!(
            (sim.poll().notice, &slot(&sim)["phase"]),
            (Notice::Uncertain, &json!("uncertain"))
        );
        assert_eq!(sim.world().monotonic.as_secs(), waited);
        assert_eq!(sim.poll().notice, Notice::Spent);
        assert_eq!(
            sim.notices().len() + fs::read_dir(sim.host.ipc("messages")).unwrap().count(),
            1
        );
        assert_eq!(fs::read_dir(sim.host.ipc("input-default")).unwrap().count(), 0);
    }
}

#[test]
fn the_queued_message_is_private_and_exact() {
    let sim = booked_at_bedtime();
    sim.world().watcher = Watcher::Down;
    // The host writes its result in place, so half of one is no answer.
    fs::write(
        sim.host.ipc("input-default").join(format!("_script_result_{:032}.json", 2)),
        "{\"stdout\": \"Mess",
    )
    .unwrap();
    assert_eq!(sim.poll().notice, Notice::Uncertain);
    let file = fs::read_dir(sim.host.ipc("messages")).unwrap().next().unwrap().unwrap();
    let message: Value = serde_json::from_slice(&fs::read(file.path()).unwrap()).unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(
        json!([message["type"], message["chatJid"], message["sessionName"]]),
        json!(["message", charge_sim::OWNER, "default"])
    );
}

#[test]
fn no_link_or_fifo_in_the_outbox_is_followed() {
    let result = format!("telegram_main/input-default/_script_result_{:032}.json", 2);
    for victim in
        ["", "telegram_main", "telegram_main/messages", "telegram_main/input-default", &result]
    {
        let sim = booked_at_bedtime();
        sim.world().watcher = Watcher::Down;
        let (ipc, elsewhere) = (sim.host.0.join("data/ipc"), sim.host.0.join("elsewhere"));
        fs::write(ipc.join(&result), r#"{"stdout": "forged"}"#).unwrap();
        let path: std::path::PathBuf = ipc.join(victim).components().collect();
        fs::rename(&path, &elsewhere).unwrap();
        symlink(&elsewhere, &path).unwrap();
        // The owner can still be told when it is only the host's answer that cannot be read.
        let is_result = victim.contains("input");
        assert_eq!(
            sim.try_poll().map(|report| report.notice).map_err(|refusal| refusal.code),
            if is_result { Ok(Notice::Uncertain) } else { Err(Code::OutboxUnavailable) },
            "{victim}"
        );
        assert_eq!(fs::read_dir(sim.host.ipc("messages")).unwrap().count(), usize::from(is_result));
        assert_eq!(sim.host.names("charge-notice-").len(), usize::from(is_result));
    }
    let sim = booked_at_bedtime();
    sim.world().watcher = Watcher::Down;
    crate::rig::fifo(&sim.host.0.join("data/ipc").join(result));
    assert_eq!(sim.poll().notice, Notice::Uncertain);
}

#[test]
fn an_unusable_outbox_does_not_spend_the_day() {
    let sim = booked_at_bedtime();
    sim.world().cars[0].plug = charge_sim::Plug::Out;
    fs::remove_dir(sim.host.ipc("messages")).unwrap();
    assert_eq!(sim.refusal(), Code::OutboxUnavailable);
    fs::create_dir(sim.host.ipc("messages")).unwrap();
    assert_eq!(sim.poll().notice, Notice::Submitted);
    assert!(sim.notice().contains("Поставьте машину на зарядку"));
}
