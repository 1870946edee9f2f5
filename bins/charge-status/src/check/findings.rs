//! What `check` found.

use charge_types::{Code, Refusal};
use serde::Serialize;

use crate::terminal::{Tone, cell, show, table, toned};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Ok,
    Warning,
    Fault,
    Skipped,
}

#[derive(PartialEq, Serialize)]
struct Finding {
    check: String,
    status: Status,
    code: Option<Code>,
    message: Option<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Findings {
    pub(super) faults: usize,
    checks: Vec<Finding>,
}

impl Findings {
    /// Notes a check's result, and hands on its value for the checks that need it.
    pub(super) fn note<T>(
        &mut self,
        check: &str,
        result: Result<T, impl Into<Refusal>>,
    ) -> Option<T> {
        match result {
            Ok(value) => {
                self.push(check, Status::Ok, None, None);
                return Some(value);
            }
            Err(refusal) => self.report(check, Status::Fault, &refusal.into()),
        }
        None
    }

    /// Notes a check that can find several faults.
    pub(super) fn note_all(&mut self, check: &str, faults: impl IntoIterator<Item = Refusal>) {
        let before = self.checks.len();
        faults.into_iter().for_each(|fault| self.report(check, Status::Fault, &fault));
        if self.checks.len() == before {
            self.push(check, Status::Ok, None, None);
        }
    }

    pub(super) fn report(&mut self, check: &str, status: Status, refusal: &Refusal) {
        self.push(check, status, Some(refusal.code), Some(format!("{refusal:#}")));
    }

    pub(super) fn skip(&mut self, check: &str, needs: &str) {
        self.push(check, Status::Skipped, None, Some(format!("It needs {needs}.")));
    }

    /// Whether a fault has this code already.
    pub(super) fn has(&self, code: Code) -> bool {
        self.checks.iter().any(|finding| finding.code == Some(code))
    }

    fn push(&mut self, check: &str, status: Status, code: Option<Code>, message: Option<String>) {
        self.faults += usize::from(status == Status::Fault);
        self.checks.push(Finding { check: check.to_owned(), status, code, message });
    }

    pub(super) fn present(&self) {
        let row = |finding: &Finding| {
            let status = match finding.status {
                Status::Ok => toned("ok", Tone::Good),
                Status::Warning => toned("warning", Tone::Notable),
                Status::Fault => toned("FAULT", Tone::Bad),
                Status::Skipped => cell("skipped"),
            };
            let code = finding.code.map(|code| format!("{code}: ")).unwrap_or_default();
            [
                status,
                cell(&finding.check),
                cell(code + finding.message.as_deref().unwrap_or_default()),
            ]
        };
        table(&[], self.checks.iter().map(row));
        match self.faults {
            0 => show(
                "No faults. Reads cannot show that the car takes commands: that needs Tessie's virtual key.",
            ),
            faults => show(format_args!("Faults: {faults}. Correct them and check again.")),
        }
    }
}
