//! The real HTTPS client against a gateway that misbehaves.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use charge_cli::Live;
use charge_sim::{Act, Run, Sim, TOKEN, TunnelFault};
use charge_survey::Sources;
use chrono::TimeDelta;
use nanoclaw_host::Config;
use serde_json::json;

use crate::{POLL, booked, capped, run};

#[test]
fn a_wrong_token_or_ca_sends_nothing() {
    let sim = booked();
    let config = fs::read_to_string(sim.config()).unwrap();
    fs::write(sim.config(), config.replace(TOKEN, "aoc_other")).unwrap();
    assert_eq!(run(&sim, &["--json"]).json()["error"]["code"], "gateway_unreachable");

    fs::write(sim.config(), config).unwrap();
    let [ours, theirs] =
        [&sim, &Sim::serve(12)].map(|sim| fs::read_to_string(sim.host.0.join("ca.pem")).unwrap());
    fs::write(sim.host.0.join("ca.pem"), &theirs).unwrap();
    assert_eq!(run(&sim, &["--json"]).json()["error"]["code"], "gateway_unreachable");
    assert!(sim.world().log.is_empty());

    fs::write(sim.host.0.join("ca.pem"), theirs + &ours).unwrap();
    assert_eq!(run(&sim, &[]).code, Some(0));
}

#[test]
fn proxy_and_certificate_variables_are_ignored() {
    let (sim, decoy) = (booked(), Sim::serve(12));
    let config = fs::read_to_string(decoy.config()).unwrap();
    let url = config.split('"').find(|part| part.starts_with("http://")).unwrap();
    let mut poll = sim.command(POLL);
    poll.env("ALL_PROXY", url)
        .env("HTTPS_PROXY", url)
        .env("SSL_CERT_FILE", decoy.host.0.join("ca.pem"));
    assert_eq!((Run::of(&mut poll, b"").code, decoy.world().log.len()), (Some(0), 0));
    assert_eq!(sim.world().commands(), [92]);
}

#[test]
fn a_command_is_never_redirected_or_retried() {
    for act in [
        Act::Reply(302, Vec::new()),
        Act::Reply(307, Vec::new()),
        Act::Drop,
        Act::LoseReply,
        Act::Flood,
    ] {
        let sim = booked();
        sim.world().once("POST", 1, act);
        assert_eq!(run(&sim, &["--json"]).json()["data"]["items"][0]["code"], "command_uncertain");
        assert_eq!(sim.world().requests("command").len(), 1);
    }
}

#[test]
fn a_stalled_trickling_or_endless_reply_holds_only_its_car() {
    let sim = booked();
    (1..4).for_each(|_| sim.add_car(150));
    for (car, act) in [(1, Act::Delay(Duration::from_secs(12))), (2, Act::Trickle), (3, Act::Flood)]
    {
        sim.world().always(&format!("00000{car}/drives"), act);
    }
    let items = &capped(&sim)["data"]["items"];
    assert_eq!(
        json!([items[0]["code"], items[1]["code"], items[2]["code"], items[3]["kind"]]),
        json!(["provider_timeout", "provider_timeout", "provider_reply_too_large", "raised"])
    );
}

#[test]
fn a_calendar_page_has_the_true_time_whatever_the_hosts_clock_shows() {
    let hours_ahead = |sources: &Sources<'_>| {
        let now = sources.clock.now();
        let listing = calendar_client::list(now, now + TimeDelta::days(1), None);
        let date = listing.alone(sources.network, Duration::from_secs(10)).unwrap().date;
        date.map(|date| (now - date + TimeDelta::minutes(30)).num_hours())
    };
    let (served, in_process) = (Sim::serve(12), Sim::evening());
    let live = Live::open(&Config::load(Some(&served.config())).unwrap(), false).unwrap();
    for ahead in [Some(0), Some(20), None] {
        for mut world in [served.world(), in_process.world()] {
            world.host_clock_ahead = TimeDelta::hours(ahead.unwrap_or(0));
            world.sends_date = ahead.is_some();
        }
        assert_eq!(hours_ahead(&live.sources()), ahead);
        assert_eq!(in_process.with_sources(|sources| Ok(hours_ahead(sources))), Ok(ahead));
    }
}

#[test]
fn a_refused_tunnel_and_a_busy_provider_are_tried_again_after_the_time_asked_for() {
    let sim = booked();
    let mut world = sim.world();
    world.tunnel_faults.push_back(TunnelFault::Refused);
    world.once("/drives", 1, Act::retry_after(1));
    world.once("/drives", 1, Act::error(429));
    drop(world);
    assert_eq!(run(&sim, &["--json"]).json()["data"]["items"][0]["kind"], "raised");
    let world = sim.world();
    let tries: Vec<_> = world.log.iter().filter(|it| it.request.contains("/drives")).collect();
    assert!(tries.len() == 2 && tries[1].at - tries[0].at >= TimeDelta::seconds(1), "{tries:?}");
}

#[test]
fn the_commands_own_tunnel_is_opened_again_after_a_502() {
    let sim = booked();
    // The read of the fleet is followed at once by the command's CONNECT.
    let refuse = Act::run(|world| world.tunnel_faults.extend([TunnelFault::Refused; 2]));
    sim.world().once("/vehicles", 1, refuse);
    let args = "set-limit --vehicle Belka --percent 70 --confirm Belka:set_charge_limit";
    assert_eq!(run(&sim, &args.split(' ').collect::<Vec<_>>()).code, Some(0));
    let world = sim.world();
    assert_eq!((world.commands(), world.tunnel_faults.len()), (vec![70], 0));
}

#[test]
fn verbose_tells_of_each_request_and_nothing_private() {
    // `run` fails on a token, coordinates or a provider's prose.
    let sim = booked();
    sim.world().once("/drives", 1, Act::error(503));
    let raise = run(&sim, &["--verbose"]).err;
    sim.world().always("events/", Act::gateway(403, "blocked_by_policy"));
    sim.world().always("/location", Act::Flood);
    let held = run(&sim, &["--verbose", "--json"]).err;
    let lines = (raise + &held)
        .lines()
        .map(|line| {
            let (told, time) = line.rsplit_once(", ").unwrap();
            assert!(time.strip_suffix(" ms").unwrap().parse::<u32>().is_ok(), "{line}");
            format!("{told}\n")
        })
        .collect::<BTreeSet<_>>();
    insta::assert_snapshot!(lines.into_iter().collect::<String>());
}
