//! What `check` found, for a person.

use charge_cli::Printout;
use charge_diagnostics::{Attention, CheckReport, Finding, Status};

use crate::terminal::{cell, coloured, table};

pub(crate) fn show(report: &CheckReport, out: &mut Printout) {
    let row = |finding: &Finding| {
        let status = match finding.status {
            Status::Ok => coloured("ok", Attention::None),
            Status::Warning => coloured("warning", Attention::Notable),
            Status::Fault => coloured("FAULT", Attention::Needed),
            Status::Skipped => cell("skipped"),
        };
        let code = finding.code.map(|code| format!("{code}: ")).unwrap_or_default();
        [status, cell(&finding.check), cell(code + finding.message.as_deref().unwrap_or_default())]
    };
    out.line(table(&[], report.checks.iter().map(row)));
    let warnings = report.checks.iter().filter(|it| it.status == Status::Warning).count();
    if warnings > 0 {
        out.line(format_args!("Warnings: {warnings}."));
    }
    match report.faults {
        0 => out.line(
            "No faults. Reads cannot show that the car takes commands: that needs Tessie's virtual key.",
        ),
        faults => out.line(format_args!("Faults: {faults}. Correct them and check again.")),
    }
}
