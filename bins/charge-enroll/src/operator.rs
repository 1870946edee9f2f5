//! Talking to the operator.

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use charge_cli::{Output, Printout};
use charge_types::text::printable;
use charge_types::{Code, Result, Vin};
use enrollment::Fleet;
use stop_signals::StopSignals;

/// How soon a deferred Ctrl-C ends a question.
const LOOK_EVERY: Duration = Duration::from_millis(50);

pub(crate) struct Operator<'a> {
    pub(crate) output: Output,
    pub(crate) signals: &'a dyn StopSignals,
}

impl Operator<'_> {
    /// Prints lines, on stderr when stdout is for JSON.
    pub(crate) fn tell(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        let mut printout = Printout::default();
        for line in lines.into_iter().map(|line| printable(line.as_ref())) {
            if self.output == Output::Json { printout.warn(line) } else { printout.line(line) }
        }
        printout.print()
    }

    pub(crate) fn warn(&self, warnings: &[String]) -> Result<()> {
        self.tell(warnings.iter().map(|warning| format!("Warning: {warning}")))
    }

    /// The next line typed. Ctrl-D and a stop signal decline.
    pub(crate) fn ask(&self, question: &str) -> Result<String> {
        self.tell(["", question])?;
        // A read of the terminal carries on after a signal, so another thread does the reading.
        let (sender, typed) = mpsc::channel();
        let read = move || sender.send(io::stdin().lines().next().and_then(io::Result::ok));
        std::thread::Builder::new().spawn(read).map_err(|_| Code::MemoryLimit)?;
        while !self.signals.is_requested() {
            match typed.recv_timeout(LOOK_EVERY) {
                Ok(Some(answer)) => return Ok(answer.trim().to_owned()),
                Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Code::NotConfirmed.into())
    }

    pub(crate) fn confirm(&self, question: &str) -> Result<()> {
        let is_yes = self.ask(question)?.eq_ignore_ascii_case("yes");
        if is_yes { Ok(()) } else { Err(Code::NotConfirmed.into()) }
    }

    pub(crate) fn choose_usual_car(&self, fleet: &Fleet) -> Result<Option<Vin>> {
        self.tell(["The calendar does not say which car makes a drive. These are admitted:"])?;
        let cars = fleet.cars().iter().zip(1..);
        self.tell(cars.map(|(car, number)| format!("  {number}. {} ({})", car.alias, car.vin)))?;
        let answer =
            self.ask("Which is the usual one? Type its name or number, or nothing for none:")?;
        if answer.is_empty() {
            return Ok(None);
        }
        let numbered = || fleet.cars().get(answer.parse::<usize>().ok()?.checked_sub(1)?);
        let car = fleet.require(&answer).or_else(|refusal| numbered().ok_or(refusal))?;
        Ok(Some(car.vin.clone()))
    }
}
