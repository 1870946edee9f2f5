//! What the owner is told, and when.

use std::time::Duration;

use charge_sim::{Act, Event, HOME, Plug, Presence, Sim};
use charge_types::Code;
use charge_workflow::{Kind, Notice};
use chrono::TimeDelta;
use serde_json::json;

use crate::rig::{Scenario, booked, booked_at_bedtime, lines, park_at, raised};

#[test]
fn a_covered_trip_is_silent() {
    let sim = Sim::evening();
    sim.world().book(0, "trip", 100);
    assert_eq!(sim.poll().notice, Notice::None);
    sim.world().cars[0].level = 65.0;
    sim.world().cars[0].plug = Plug::Out;
    assert_eq!((sim.poll().notice, sim.item().0), (Notice::None, Kind::Unchanged));
}

#[test]
fn the_notice_waits_for_news_until_ten() {
    let causes: [fn(&Sim); 8] = [
        |sim| sim.world().always("000002/state", Act::error(500)),
        |sim| sim.world().always("000002/drives", Act::error(500)),
        |sim| sim.world().always("origins=trip1", Act::error(500)),
        |sim| {
            sim.world().cars[1].plug = Plug::Out;
            sim.world().once("/vehicles", 1, Act::run(|world| world.cars[1].busy_at = world.now));
            sim.world().always(
                "000002/state",
                Act::patch(|state| state["drive_state"]["shift_state"] = json!("D")),
            )
        },
        |sim| {
            sim.world().cars[1].plug = Plug::Out;
            sim.world().always("000002/location", Act::error(500));
        },
        |sim| {
            let start = sim.world().at(0, "23:00");
            sim.world().events.push(Event::drive("errand", "outbound", HOME, "Shop, km 1", start));
        },
        |sim| {
            sim.world().with_retries("000002/state", 1, Act::Drop);
            assert_eq!(sim.poll().notice, Notice::Waiting);
            sim.world().always("events/trip-return", Act::error(404));
        },
        |sim| sim.world().cars[1].forget_drives(),
    ];
    for (index, cause) in causes.into_iter().enumerate() {
        let sim = booked();
        sim.add_car(20);
        // This line is urgent, so only news about a car keeps it waiting.
        sim.add_car(150);
        sim.world().cars[2].plug = Plug::Out;
        cause(&sim);
        sim.world().advance_to(0, "21:59:30");
        assert_eq!(sim.poll().notice, Notice::Waiting, "case {index}");
        sim.world().advance_to(0, "22:00");
        assert_eq!(sim.poll().notice, Notice::Submitted, "case {index}");
        assert!(sim.notice().contains("Поставьте машину на зарядку"));
    }
}

#[test]
fn it_does_not_wait_for_what_cannot_change_it() {
    let sim = booked();
    sim.world().cars[0].plug = Plug::Out;
    sim.add_car(20);
    sim.world().remove("trip1", Presence::Cancelled);
    sim.world().always("000002/state", Act::error(500));
    sim.world().always("000002/location", Act::error(500));
    assert_eq!(sim.poll().notice, Notice::Submitted);
}

#[test]
fn a_drive_that_could_not_be_planned_is_told_from_ten() {
    let sim = booked();
    sim.add_car(20);
    sim.world().remove("trip1", Presence::Cancelled);
    sim.world().always("/drives", Act::error(500));
    assert_eq!(sim.poll().notice, Notice::None);
    sim.world().advance_to(0, "22:00");
    assert_eq!(
        lines(&sim),
        [
            "Проверьте заряд и лимит сами. Не удалось рассчитать завтрашнюю поездку (300 км): Tessie не передаёт данные о машине."
        ]
    );
}

#[test]
fn a_held_plan_is_one_line_from_ten() {
    let sim = booked();
    sim.add_car(160);
    sim.world().cars[0].plug = Plug::Out;
    sim.world().once("POST", 1, Act::Delay(Duration::from_secs(1)));
    sim.world().with_retries("000001/location", 1, Act::Drop);
    assert_eq!(sim.poll().notice, Notice::Waiting);
    sim.world().always("events?", Act::error(500));
    assert_eq!((sim.refusal(), sim.notices().len()), (Code::CalendarUnavailable, 0));
    sim.world().advance_to(0, "22:00");
    assert_eq!(sim.refusal(), Code::CalendarUnavailable);
    assert_eq!(
        sim.notice(),
        "Вечер 14 января. Зарядка на завтра, 15 января.\n\n\
         Если завтра куда-то едете, проверьте заряд сами. Не удалось спланировать поездки: календарь не отвечает. Ручная смена лимита выключит автоматику.\n\n\
         «Strelka»:\n• Лимит поднят до 98%. После поездки верну обычный — 80%."
    );

    let sim = booked();
    sim.world().always("/vehicles", Act::Drop);
    sim.world().advance_to(0, "22:00");
    assert_eq!((sim.refusal(), sim.notice().lines().count()), (Code::GatewayUnreachable, 3));
}

#[test]
fn a_low_forecast_needs_a_measured_or_configured_power() {
    // Ten hours at 1 kW less a tenth add 12%; at the configured 1.5 kW, 20%.
    for (power, configured, departure) in [
        (json!(1), None, Some(72)),
        (json!(null), Some(1.5), Some(80)),
        (json!(null), None, None),
        (json!(3), Some(1.0), None),
    ] {
        let sim = booked_at_bedtime();
        sim.patch_state(move |state| state["charge_state"]["charger_power"] = power.clone());
        sim.host.enroll("charge_rate_kw", configured);
        let told = lines(&sim);
        let expected = departure.map(|percent| format!("к выезду будет около {percent}%."));
        assert_eq!(
            told.len() == 2,
            expected.is_some_and(|words| told[0].ends_with(&words)),
            "{told:?}"
        );
        assert_eq!(told.len(), 1 + usize::from(departure.is_some()));
    }
}

#[test]
fn a_complete_car_that_is_short_and_not_raised_is_told() {
    let sim = Sim::evening();
    sim.world().book(0, "trip", 125);
    sim.patch_state(|state| state["charge_state"]["charging_state"] = json!("Complete"));
    sim.world().cars[0].power_kw = 0.0;
    assert!(lines(&sim)[0].contains("не возобновилась, хотя лимит не достигнут"));
    assert!(sim.notice().contains("нужно 78%, без зарядки будет 60%"));
}

#[test]
fn stops_are_counted_in_russian() {
    for (km, stops) in [(220, "1 остановку"), (400, "2 остановки"), (900, "5 остановок")]
    {
        let sim = Sim::evening();
        sim.world().book(0, "trip", km);
        assert!(lines(&sim)[0].starts_with(&format!("Запланируйте {stops} для зарядки")));
        assert!(sim.notice().contains("одного заряда мало"));
    }
}

#[test]
fn a_barred_car_is_told_only_when_its_limit_is_in_the_way() {
    let sim = Sim::evening();
    sim.poll();
    sim.world().cars[0].limit = 70;
    sim.world().book(0, "short", 20);
    let first_words = |sim: &Sim| -> Vec<String> {
        lines(sim).iter().map(|line| line.split(':').next().unwrap().to_owned()).collect()
    };
    assert_eq!(first_words(&sim), ["Автоматика выключена"]);
    sim.world().advance_to(1, "19:00");
    sim.world().book(0, "again", 20);
    assert_eq!(sim.poll().notice, Notice::None);
    sim.world().book(0, "trip", 130);
    sim.world().cars[0].plug = Plug::Out;
    assert_eq!(
        first_words(&sim),
        [
            "Поставьте машину на зарядку",
            "Выставьте лимит 92% в приложении Tesla",
            "Автоматика выключена"
        ]
    );
}

#[test]
fn a_failed_restore_is_not_told_as_a_raise() {
    let sim = booked();
    assert_eq!(sim.poll().notice, Notice::Waiting);
    sim.world().remove("trip", Presence::Cancelled);
    sim.world().once("POST", 1, Act::error(500));
    let [line] = lines(&sim).try_into().unwrap();
    assert!(line.contains("возврат лимита не подтвердился"), "{line}");
    assert_eq!(sim.commands(), [92, 80]);
}

#[test]
fn a_limit_that_stays_up_is_recalled_the_day_after_and_then_weekly() {
    let causes: [(fn(&Sim), &[i64]); 6] = [
        (|sim| sim.world().always("POST", Act::error(500)), &[1, 7, 14]),
        (|sim| sim.world().remove("trip", Presence::Missing), &[1, 7, 14]),
        (|sim| park_at(sim, 40.0, Plug::Out), &[7, 14]),
        // It charges at home, but its position has drifted off the label.
        (|sim| park_at(sim, 0.2, Plug::In), &[1, 7, 14]),
        (|sim| sim.world().event("trip-return").shift(TimeDelta::days(30)), &[0, 7, 14]),
        (|sim| sim.world().always("POST", Act::LoseReply), &[]),
    ];
    for (cause, expected) in causes {
        let sim = raised();
        sim.world().advance_to(1, "17:00");
        cause(&sim);
        let mut told = Vec::new();
        for days_after in 0..=14 {
            sim.world().advance_to(i64::from(days_after > 0), "19:00");
            let now = sim.world().now;
            sim.world().cars[0].busy_at = now;
            let reminder =
                ["Лимит всё ещё выше обычного: 92%.", "и до тех пор лимит останется 92%."];
            if lines(&sim)
                .first()
                .is_some_and(|line| reminder.iter().any(|words| line.contains(words)))
            {
                told.push(days_after);
            }
        }
        assert_eq!(told, expected);
    }
}

#[test]
fn a_long_fleet_is_summed_up_by_kind() {
    let sim = booked();
    (1..45).for_each(|_| sim.add_car(150));
    for (index, car) in sim.world().cars.iter_mut().enumerate() {
        car.name = format!("<b>{}</b> {index}", "*".repeat(60));
        car.plug = if index < 3 { Plug::In } else { Plug::Out };
    }
    assert_eq!(sim.poll().items.len(), 45);
    let notice = sim.notice();
    assert!(
        notice.contains("кабель не подключён: 42 машины («&lt;b&gt;&#42;")
            && notice.contains("Лимит поднят: 3 машины"),
        "{notice}"
    );
    assert!(
        notice.contains("» и ещё 32). Поставьте на зарядку.") && !notice.contains(['<', '*']),
        "{notice}"
    );
}

#[test]
fn a_restore_that_is_under_way_is_no_reminder() {
    let the_evening_after = || {
        let sim = raised();
        sim.world().advance_to(2, "22:00");
        sim
    };
    let sim = the_evening_after();
    sim.before_preflight(|world| world.event("trip-return").revision += 1);
    assert_eq!((sim.poll().notice, sim.commands()), (Notice::None, vec![92]));

    let sim = the_evening_after();
    sim.world().always("POST", Act::json(200, &json!({ "result": true })));
    assert_eq!((sim.poll().notice, sim.item().0), (Notice::None, Kind::Unconfirmed));
    sim.world().advance_to(6, "22:00");
    assert_eq!(sim.poll().notice, Notice::Submitted);
    assert!(sim.notice().contains("так и не подтвердила мою команду"));
}

#[test]
fn a_reminder_states_only_a_limit_that_was_seen_or_confirmed() {
    let refused = booked();
    refused.world().once("POST", 1, Act::json(200, &json!({ "result": false })));
    refused.poll();
    for (sim, expected) in [(refused, 0), (raised(), 1)] {
        sim.world().advance_to(8, "19:00");
        sim.world().always("/state", Act::error(500));
        assert_eq!(lines(&sim).len(), expected);
    }
}

#[test]
fn a_shortfall_is_told_up_to_a_full_battery() {
    for (level, expected) in [(60.0, "до полной батареи не хватает 40%"), (100.0, "Запланируйте")]
    {
        let sim = Sim::evening();
        let mut world = sim.world();
        world.book(0, "trip", 400);
        (world.cars[0].plug, world.cars[0].level) = (Plug::Out, level);
        drop(world);
        assert!(lines(&sim)[0].contains(expected));
    }
}
