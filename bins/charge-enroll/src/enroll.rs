//! Finding the enrollment that the operator means, and writing it.

use charge_cli::{Exit, Live};
use charge_diagnostics::{Assignment, Draft, ReadOnce, assign, draft_for, usual_car_choices};
use charge_survey::Sources;
use charge_types::{Hex32, Limit, Result};
use enrollment::Enrollment;
use gate_store::WritableDir;
use nanoclaw_host::Config;
use policy_writer::{Overrules, PresentPolicy, Proposal};
use serde::Serialize;

use crate::args::Args;
use crate::operator::Operator;
use crate::{editor, summary};

#[derive(Serialize)]
struct Enrolled<'a> {
    enrollment_id: &'a Hex32,
    new_epoch: bool,
    /// The old policy's new name in the store, or `None` if nothing had to be written.
    old_policy: Option<String>,
    will_hold: bool,
}

pub(crate) fn run(
    args: &Args,
    config: &Config,
    overrules: Overrules,
    operator: &Operator<'_>,
) -> Result<Exit> {
    let live = &Live::open(config, args.verbose)?;
    let present = PresentPolicy::read(live.sources().store())?;
    // The draft, the checks and the preview share their reads.
    let sources = &Sources { network: &ReadOnce::new(&live.tunnel), ..live.sources() };
    let write = |proposal, draft| ask_and_write(args, live, operator, &proposal, draft);
    if let Some(file) = &args.from {
        let (name, bytes) = (file.to_string_lossy(), editor::read(file)?);
        return write(Proposal::new(sources, present, &name, &bytes, overrules)?, None);
    }
    if !args.assign.is_empty() {
        let assignments = args.assign.iter().map(|(id, vehicle)| Assignment {
            id,
            vehicle: Some(vehicle.as_str()).filter(|vehicle| !vehicle.is_empty()),
        });
        let (enrollment, warnings) = assign(sources, &assignments.collect::<Vec<_>>())?;
        operator.warn(&warnings)?;
        let text = text_of(&enrollment);
        return write(
            Proposal::new(sources, present, "--assign", text.as_bytes(), overrules)?,
            None,
        );
    }
    if args.edit {
        let text = match present.enrollment_text() {
            Some(text) => text,
            None => text_of(&draft(args, live, sources, operator)?.enrollment),
        };
        return editor::edit(operator, &text, |name, bytes| {
            // Editing takes a while, so the cars are read afresh.
            let sources = &Sources { network: &ReadOnce::new(&live.tunnel), ..live.sources() };
            write(Proposal::new(sources, present, name, bytes, overrules)?, None)
        });
    }
    let draft = draft(args, live, sources, operator)?;
    let text = text_of(&draft.enrollment);
    write(Proposal::new(sources, present, "the draft", text.as_bytes(), overrules)?, Some(&draft))
}

fn text_of(enrollment: &Enrollment) -> String {
    format!("{:#}\n", enrollment.to_json())
}

fn draft(
    args: &Args,
    live: &Live,
    sources: &Sources<'_>,
    operator: &Operator<'_>,
) -> Result<Draft> {
    let usual_car = match usual_car_choices(sources)? {
        Some(fleet) => operator.choose_usual_car(&fleet)?,
        None => None,
    };
    let daily_limit = args.daily_limit.and_then(Limit::new);
    let draft = draft_for(sources, &live.system, daily_limit, usual_car.as_ref())?;
    operator.warn(&draft.warnings)?;
    Ok(draft)
}

fn ask_and_write(
    args: &Args,
    live: &Live,
    operator: &Operator<'_>,
    proposal: &Proposal,
    draft: Option<&Draft>,
) -> Result<Exit> {
    let mut enrolled = Enrolled {
        enrollment_id: &proposal.enrollment.enrollment_id,
        new_epoch: proposal.is_new_epoch,
        old_policy: None,
        will_hold: summary::will_hold(proposal),
    };
    if !proposal.changes_nothing() {
        operator.tell(summary::lines(proposal, draft))?;
        if !args.yes {
            operator.confirm("Has the owner decided on this? Type yes to enroll:")?;
        }
        let disk = WritableDir::new(&live.disk);
        enrolled.old_policy = Some(proposal.commit(&live.sources(), &disk, operator.signals)?);
    }
    operator.output.answer(&enrolled, |enrolled, out| match &enrolled.old_policy {
        None => out.line("That is the enrollment in force, so nothing was written."),
        Some(name) => {
            out.line(format_args!("Enrolled. The old policy is kept beside the new one, as {name}."));
            if enrolled.will_hold {
                out.line("Something is still held, as shown above. `charge-status plan` shows when that has cleared.");
            }
        }
    })?;
    Ok(if enrolled.will_hold && enrolled.old_policy.is_some() { Exit::Held } else { Exit::Done })
}
