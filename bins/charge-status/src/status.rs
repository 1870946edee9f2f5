//! The stored records, for a person and for Prometheus.

use charge_cli::Printout;
use charge_diagnostics::{CarStatus, Gauge, Metrics, StatusReport};
use charge_types::HomeZone;
use charge_types::text::printable;
use gate_records::NoticePhase;

use crate::terminal::{cell, coloured, heading, table};

pub(crate) fn show(report: &StatusReport, out: &mut Printout) {
    let counts = report.counts;
    out.line(format_args!(
        "Cars on record: {}. Raised: {}. Held: {}. Owner overrides: {}.",
        counts.states, counts.active, counts.held, counts.owner_overrides
    ));
    if report.cars.is_empty() {
        out.line(
            "A car gets its record at its first evening poll. `charge-status plan` previews that.",
        );
    }
    for car in &report.cars {
        out.line(format_args!("\n{}\n{}", heading(&car.name), about(car, report.home)));
    }
    out.line("");
    out.line(match report.latest_notice {
        None => "No notice has been sent.".to_owned(),
        Some((day, NoticePhase::Submitted)) => format!("Latest notice: {day}, submitted."),
        Some((day, phase)) => format!(
            "Latest notice: {day}, {}: it may not have arrived, and is never resent.",
            phase.name()
        ),
    });
    out.line(match &report.last_poll {
        Ok(None) => "No poll is in the history.".to_owned(),
        Ok(Some(poll)) => {
            let mut troubled = poll.result.items.iter().filter(|item| item.needs_operator());
            let result =
                match (poll.result.code, troubled.find_map(|it| Some((&it.vehicle, it.code?)))) {
                    (Some(code), _) => format!("refused ({code}). {}", code.message()),
                    (None, Some((car, code))) => {
                        format!(
                            "{} was left alone ({code}). `charge-status history` says more.",
                            printable(car)
                        )
                    }
                    (None, None) => "nothing held.".to_owned(),
                };
            format!("Last poll: {}, {result}", report.home.local(poll.last_at).format("%F %R"))
        }
        Err(refusal) => format!("Last poll: unknown. {refusal}"),
    });
}

fn about(car: &CarStatus, home: HomeZone) -> String {
    let known = |percent: Option<String>| percent.map_or("unknown".to_owned(), |it| it + "%");
    let seen = car.seen.at.map(|at| {
        let limit = known(car.seen.limit.map(|limit| limit.to_string()));
        let charge = known(car.seen.charge_percent.map(|charge| charge.to_string()));
        cell(format_args!("{}, limit {limit}, charge {charge}", home.local(at).format("%F %R")))
    });
    let rows = [
        ("Phase", car.phase.map(|phase| coloured(phase, car.attention))),
        ("Daily limit", car.baseline.map(|limit| cell(format_args!("{limit}%")))),
        ("Raise sent", car.managed.map(|limit| cell(format_args!("{limit}%")))),
        ("Last seen", seen),
        ("Next step", Some(cell(&car.next_step))),
    ];
    table(&[], rows.into_iter().filter_map(|(name, value)| Some([cell(name), value?])))
}

pub(crate) fn show_metrics(metrics: &Metrics, out: &mut Printout) {
    for Gauge { name, help, value } in &metrics.gauges {
        let name = format!("nanoclaw_charge_{name}");
        out.line(format_args!("# HELP {name} {help}\n# TYPE {name} gauge\n{name} {value}"));
    }
    if let Some(refusal) = &metrics.refusal {
        out.refusal(refusal);
    }
}
