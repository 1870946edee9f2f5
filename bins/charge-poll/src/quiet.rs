//! `--quiet`: printing the same words only once a day. In doubt, they are printed.

use charge_cli::{Printout, System};
use charge_types::{Clock, Day, HomeZone, Result};
use nanoclaw_host::{Config, Host};
use poll_history::{History, Recorder, Topic};

/// Where today's printed lines are remembered.
pub(crate) struct Memory {
    recorder: Recorder,
    topic: Topic,
    day: Day,
}

impl Memory {
    /// `None` without the history's folder or the home zone.
    pub(crate) fn of_polls(config: &Config) -> Option<Self> {
        let day = home_zone(config)?.day(System::default().now());
        let history = History::in_state_dir(config.state_dir.as_deref()).ok()?;
        Some(Self { recorder: Recorder::new(history).ok()?, topic: Topic::Polls, day })
    }

    /// For when the config cannot say where the state or the home is.
    pub(crate) fn of_bad_config() -> Option<Self> {
        let day = Day(System::default().now().date_naive());
        let history = History::in_state_dir(Config::default_state_dir().as_deref()).ok()?;
        Some(Self { recorder: Recorder::new(history).ok()?, topic: Topic::Config, day })
    }
}

/// `None` when the host cannot say.
pub(crate) fn home_zone(config: &Config) -> Option<HomeZone> {
    config.checkout.registry().ok()?.home.ok()
}

/// Prints `lines` on stderr, leaving out those that `memory` has seen today.
pub(crate) fn warn(lines: &[String], memory: Option<Memory>) -> Result<()> {
    let mut printed = memory.as_ref().map(|it| it.recorder.printed(it.topic, it.day));
    let mut printout = Printout::default();
    for line in lines.iter().filter(|line| printed.as_mut().is_none_or(|it| it.is_new(line))) {
        printout.warn(line);
    }
    printout.print()?;
    if let (Some(memory), Some(printed)) = (memory, printed) {
        // If this fails, the next poll prints the same again, which is the safe side.
        let _ = memory.recorder.save_printed(memory.topic, &printed);
    }
    Ok(())
}
