//! Times every charging command as a whole process, against the loopback simulator.

#![allow(clippy::unwrap_used, clippy::print_stdout)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use charge_sim::{Act, Event, FOLDER, HOME, Run, Sim, StoreView, Watcher};
use charge_types::Code;
use chrono::TimeDelta;
use fastrand::Rng;
use poll_history::{History, PollResult, Recorder};

const POLL: &str = env!("CARGO_BIN_EXE_charge-poll");
/// The delay of every answer where round trips are what is measured.
const LATENCY: Duration = Duration::from_millis(100);

fn main() {
    let status = build_status();
    idle_poll();
    inventory(&status);
    gate_limit();
    polls(&status);
    round_trip();
    other_commands(&status);
    month();
    slowest_poll();
}

fn build_status() -> PathBuf {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "-p", "charge-status"])
        .status();
    assert!(built.unwrap().success());
    Path::new(POLL).with_file_name("charge-status")
}

fn millis(command: &mut Command) -> f64 {
    let started = Instant::now();
    assert!(
        command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap().success(),
        "{command:?}"
    );
    started.elapsed().as_secs_f64() * 1000.0
}

fn median(runs: usize, measure: impl FnMut() -> f64) -> f64 {
    let mut times: Vec<_> = std::iter::repeat_with(measure).take(runs).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

fn idle_poll() {
    let sim = Sim::serve(12);
    add_history(&sim, 400);
    let time = median(101, || millis(&mut sim.command(POLL)));
    let peak = sim.command("time").args(["-f", "%M", POLL]).output();
    let peak = peak.map_or("? (install GNU time)".to_owned(), |output| {
        String::from_utf8_lossy(&output.stderr).trim().to_owned()
    });
    println!(
        "Idle poll, with 400 days of history: {time:.2} ms, {peak} KiB, {} requests (target: 10 ms, 16384 KiB, none)",
        sim.world().log.len()
    );
}

/// That many days of polls up to now, each with another result than the one before.
fn add_history(sim: &Sim, days: i64) {
    let history = History::in_state_dir(Some(&sim.host.0.join("state"))).unwrap();
    let (recorder, now) = (Recorder::new(history).unwrap(), sim.world().now);
    for poll in (1..=days * 96).rev() {
        let code = (poll % 2 == 0).then_some(Code::CalendarUnavailable);
        let result = PollResult { code, ..PollResult::default() };
        recorder.record(now - TimeDelta::minutes(poll * 15), result).unwrap();
    }
}

fn inventory(status: &Path) {
    println!(
        "\nYears of notices   poll ms  status ms   cat ms  poll/cat (target: 2; and 12 times for ten times the years)"
    );
    for years in [10, 100] {
        let sim = Sim::serve(12);
        sim.add_past_notices(years * 365);
        let names = sim.host.names("charge-");
        let cat = || {
            names
                .chunks(10_000)
                .map(|names| millis(Command::new("cat").current_dir(sim.host.store()).args(names)))
                .sum()
        };
        let [poll, status] =
            [Path::new(POLL), status].map(|binary| median(15, || millis(&mut sim.command(binary))));
        let cat = median(15, cat);
        println!("{years:>16} {poll:>9.1} {status:>10.1} {cat:>8.1} {:>9.2}", poll / cat);
    }
}

/// The limit on gates is too slow to set up in a test.
fn gate_limit() {
    let sim = Sim::serve(12);
    sim.add_past_notices(200_000);
    for gates in ["200,000", "200,001"] {
        let started = Instant::now();
        let run = Run::of(
            sim.command("sh").args(["-c", "ulimit -d 262144 && exec \"$0\" --json", POLL]),
            b"",
        );
        println!(
            "{gates} gates in 256 MiB: {:.0?}, {}",
            started.elapsed(),
            run.json()["error"]["code"].as_str().unwrap_or("read")
        );
        sim.host.put("charge-notice-one-more", "");
    }
}

/// Every car needs a raise, for a trip of its own length. The first car's trip has `legs` legs.
fn household(cars: usize, legs: i64, latency: Duration) -> Sim {
    // From 22:00 a raise sends its notice too.
    let (sim, mut rng) = (Sim::serve(22), Rng::with_seed(7));
    (1..cars).for_each(|_| sim.add_car(rng.u32(140..160)));
    let mut world = sim.world();
    let (start, mut venue) = (world.at(1, "06:00"), String::new());
    for leg in 0..legs {
        if leg % 2 == 0 {
            venue = format!("Stop {}, km {}", rng.u32(..50), (300 / legs).max(1));
        }
        let (from, to) = if leg % 2 == 0 { (HOME, &*venue) } else { (&*venue, HOME) };
        world.events.push(Event::drive(
            &format!("leg{leg}"),
            "outbound",
            from,
            to,
            start + TimeDelta::seconds(leg * 40_000 / legs),
        ));
    }
    world.latency = latency;
    drop(world);
    sim
}

/// The requests since the last call, those to Maps, and the bursts that they came in.
fn traffic(sim: &Sim) -> String {
    let mut world = sim.world();
    let (maps, log) = (world.requests("maps").len(), std::mem::take(&mut world.log));
    let pauses = log
        .windows(2)
        .filter(|pair| (pair[1].at - pair[0].at).to_std().unwrap_or_default() > LATENCY / 2)
        .count();
    format!(
        "{:>8} {maps:>5} {:>11}",
        log.len(),
        if world.latency.is_zero() { "-".to_owned() } else { (pauses + 1).to_string() }
    )
}

fn polls(status: &Path) {
    println!("\nCars  Legs  Latency  Command         ms Requests  Maps Round trips");
    for (cars, legs) in [(1, 2), (10, 2), (100, 2), (1, 2000)] {
        for latency in [Duration::ZERO, LATENCY] {
            let mut rows = [
                ("plan", Vec::new(), String::new()),
                ("raise", Vec::new(), String::new()),
                ("restore", Vec::new(), String::new()),
            ];
            for _ in 0..if latency.is_zero() { 5 } else { 1 } {
                let sim = household(cars, legs, latency);
                for (name, times, asked) in &mut rows {
                    if *name == "restore" {
                        sim.world().finish_drives();
                    }
                    times.push(if *name == "plan" {
                        millis(sim.command(status).arg("plan"))
                    } else {
                        millis(&mut sim.command(POLL))
                    });
                    *asked = traffic(&sim);
                }
            }
            for (name, mut times, asked) in rows {
                let time = median(times.len(), || times.pop().unwrap());
                println!(
                    "{cars:>4} {legs:>5} {:>5} ms  {name:<8} {time:>9.1} {asked}",
                    latency.as_millis()
                );
            }
        }
    }
    println!(
        "Targets: a one-car raise in 8 round trips and 20 requests; the plan of ten cars in twice the time of one's."
    );
}

/// A raise for a stay at a hotel, with an outing on each day between.
fn round_trip() {
    const HOTEL: &str = "Hotel, km 300";
    println!("\nDays away  Requests  Maps Round trips (target: 10)");
    for days in [2, 7, 14] {
        let sim = Sim::serve(19);
        let mut world = sim.world();
        let mut add = |journey: &str, kind: &str, from: &str, to: &str, day, time| {
            let block = Event::drive(journey, kind, from, to, world.at(day, time));
            world.events.push(Event { kind: kind.to_owned(), ..block });
        };
        add("stay", "lodging_outbound", HOME, HOTEL, 1, "08:00");
        add("stay", "lodging_return", HOTEL, HOME, days, "14:00");
        for day in 2..days {
            let (journey, lake) = (format!("outing{day}"), format!("Lake, km {}", 300 + day));
            add(&journey, "meeting_outbound", HOTEL, &lake, day, "10:00");
            add(&journey, "meeting_return", &lake, HOTEL, day, "15:00");
        }
        world.latency = LATENCY;
        drop(world);
        millis(&mut sim.command(POLL));
        println!("{days:>9}  {}", traffic(&sim));
    }
}

fn other_commands(status: &Path) {
    println!("\nCommand, ms        1 car  10 cars 100 cars");
    let sims = [1, 10, 100].map(|cars| household(cars, 2, Duration::ZERO));
    for sim in &sims {
        let (mut world, mut rng) = (sim.world(), Rng::with_seed(11));
        for hours in (0..760 * 24).step_by(5) {
            let (start, km) = (world.now - TimeDelta::hours(hours + 2), 3.0 + 40.0 * rng.f64());
            world.cars[0].log_drive(start, km, km * (0.15 + 0.04 * rng.f64()));
        }
        drop(world);
        millis(&mut sim.command(POLL));
    }
    let row = |name: &str, measure: &mut dyn FnMut(&Sim) -> f64| {
        println!(
            "{name:<15}{}",
            sims.iter()
                .map(|sim| format!("{:>9.1}", median(9, || measure(sim))))
                .collect::<String>()
        );
    };
    let departure = (sims[0].world().now + TimeDelta::days(1)).to_rfc3339();
    for args in [
        &["--json"][..],
        &["--prometheus"],
        &["history"],
        &["plan", "--days", "14"],
        &["check"],
        &["draft"],
        &["estimate", "--vehicle", "Belka", "--distance-km", "420", "--departure", &departure],
        &["backtest", "--vehicle", "Belka", "--days", "730"],
    ] {
        row(args[0], &mut |sim| millis(sim.command(status).args(args)));
    }
    row("request status", &mut |sim| {
        let task = format!(
            r#"{{"type":"tessie_charge_request","requestId":"{:032}","sessionName":"default","payload":{{"schema_version":1,"operation":"status"}}}}"#,
            0
        );
        let started = Instant::now();
        assert_eq!(
            Run::of(sim.command(POLL).args(["request", "--source", FOLDER]), task.as_bytes())
                .json()["status"],
            200
        );
        started.elapsed().as_secs_f64() * 1000.0
    });
    let mut percents = (50..60).cycle();
    row("set-limit", &mut |sim| {
        let percent = percents.next().unwrap().to_string();
        millis(sim.command(POLL).args([
            "set-limit",
            "--vehicle",
            "Belka",
            "--confirm",
            "Belka:set_charge_limit",
            "--percent",
            &percent,
        ]))
    });
}

/// What cron costs in requests, on the simulated clock.
fn month() {
    println!("\nThirty days of one car, evenings from 19:00     Maps Calendar   Tessie Commands");
    for (name, commute) in [
        ("A long trip every week", None),
        ("The same, and a short one on five more days", Some(20)),
    ] {
        let sim = Sim::at("America/Chicago", "2027-01-04T00:00:00");
        sim.host.enroll("evening_hour", 19);
        for day in 0..30 {
            let km = [commute, commute, commute, commute, Some(150), None, commute][day % 7];
            km.inspect(|km| sim.world().book(0, &format!("day{day}"), *km));
            // The owner uses the car daily, whatever the calendar says.
            let now = sim.world().now;
            sim.world().cars[0].busy_at = now;
            for _ in 0..24 * 4 {
                sim.poll_in_process().unwrap();
                sim.world().advance(Duration::from_mins(15));
            }
        }
        let counts = ["maps.", "/calendar/", "api.tessie.com", "POST"]
            .map(|host| format!("{:>9}", sim.world().requests(host).len()));
        println!("{name:<43}{}", counts.concat());
    }
}

/// Every step takes as long as it may. That is too long for a test on the real clock.
fn slowest_poll() {
    // The notice waits a poll for the raise to show. A test on the simulated clock adds its 15 s.
    let sim = Sim::serve(22);
    let mut world = sim.world();
    world.book(0, "trip", 150);
    world.latency = Duration::from_millis(8_600);
    world.once("POST", 1, Act::Delay(Duration::from_secs(111)));
    (world.cars[0].cache_lag, world.watcher) = (TimeDelta::hours(1), Watcher::Down);
    drop(world);
    let started = Instant::now();
    let data = &Run::of(sim.command(POLL).arg("--json"), b"").json()["data"];
    println!(
        "\nThe slowest poll: {:.0?}, {} and notice {} (limit: 200 s)",
        started.elapsed(),
        data["items"][0]["kind"],
        data["notice"]
    );
}
