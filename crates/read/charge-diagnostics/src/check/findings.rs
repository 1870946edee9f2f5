//! What `check` found.

use charge_types::{Code, Refusal};
use serde::Serialize;

/// How one check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It passed.
    Ok,
    /// It is worth a look, but stops no poll.
    Warning,
    /// It would stop a poll, or hold a car.
    Fault,
    /// It could not be tried, because of another fault.
    Skipped,
}

/// One check.
#[derive(Serialize)]
pub struct Finding {
    /// What was checked.
    pub check: String,
    /// How it came out.
    pub status: Status,
    /// The code of a fault or a warning.
    pub code: Option<Code>,
    /// What is wrong, and the next step.
    pub message: Option<String>,
}

/// Every check.
#[derive(Default, Serialize)]
pub struct CheckReport {
    /// How many are faults.
    pub faults: usize,
    /// The checks, in the order tried.
    pub checks: Vec<Finding>,
}

impl CheckReport {
    /// Notes a check's result, and hands on its value for the checks that need it.
    pub(super) fn note<T>(
        &mut self,
        check: &str,
        result: Result<T, impl Into<Refusal>>,
    ) -> Option<T> {
        match result {
            Ok(value) => {
                self.push(check, Status::Ok, None, None);
                Some(value)
            }
            Err(refusal) => {
                self.report(check, Status::Fault, &refusal.into());
                None
            }
        }
    }

    /// Notes a check whose failure stops no poll.
    pub(super) fn note_as_warning(&mut self, check: &str, result: Result<(), Refusal>) {
        match result {
            Ok(()) => self.push(check, Status::Ok, None, None),
            Err(refusal) => self.report(check, Status::Warning, &refusal),
        }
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

    pub(super) fn push(
        &mut self,
        check: &str,
        status: Status,
        code: Option<Code>,
        message: Option<String>,
    ) {
        self.faults += usize::from(status == Status::Fault);
        self.checks.push(Finding { check: check.to_owned(), status, code, message });
    }
}
