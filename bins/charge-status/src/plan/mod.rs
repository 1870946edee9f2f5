//! A poll's survey and decisions, without its effects.

mod json;
mod text;

use charge_cli::{Exit, Output};
use charge_planner::{
    CarFacts, Command, Context, Decision, HomeTime, Leg, LegRoute, NoticeContent, Outcome, Verdict,
    Wait, decide,
};
use charge_survey::{Authority, Sources, Survey, recovered};
use charge_types::{Refusal, Result, limits};
use serde::Serialize;

use crate::terminal::with_progress;

/// What an evening poll would make of the present facts.
pub(crate) struct Preview<'a> {
    survey: Survey<'a>,
    /// In the order of the survey's cars.
    decisions: Vec<(Decision, Outcome)>,
    /// The real moment, which may be before the evening.
    time: HomeTime,
    notice: NoticeState,
    notice_text: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum NoticeState {
    None,
    Spent,
    Waiting,
    Due,
}

pub(crate) fn run(sources: &Sources<'_>, output: Output) -> Result<Exit> {
    let authority = Authority::establish(sources)?;
    let preview = with_progress("Reading the calendar, the cars and the routes", || {
        Preview::new(sources, &authority)
    })?;
    output.answer(&json::of(&preview), |_| text::present(&preview));
    Ok(if preview.hold().is_some() { Exit::Refused } else { Exit::Done })
}

impl<'a> Preview<'a> {
    pub(crate) fn new(sources: &Sources<'_>, authority: &'a Authority) -> Result<Self> {
        let gates = sources.store().inventory(authority.binding())?;
        let records = recovered(sources.store(), authority, &gates)?;
        let time = HomeTime::new(sources.clock.now(), authority.enrollment());
        let survey = Survey::take(
            sources,
            authority,
            &records,
            time.as_evening(),
            sources.clock.monotonic() + limits::PLANNING,
        )?;
        let judge = |car| {
            let decision = decide(&survey.context, car);
            let outcome = Outcome::expected(car, &decision);
            (decision, outcome)
        };
        let decisions: Vec<_> = survey.cars.iter().map(judge).collect();
        let content = NoticeContent::new(
            &survey.context,
            survey.cars.iter().zip(decisions.iter().map(|(_, outcome)| outcome)),
        );
        let notice = match &content {
            None => NoticeState::None,
            Some(content) if gates.is_spent(content.day) => NoticeState::Spent,
            Some(content) if content.waiting => NoticeState::Waiting,
            Some(_) => NoticeState::Due,
        };
        Ok(Self {
            survey,
            decisions,
            time,
            notice,
            notice_text: content.as_ref().map(notice_text::render),
        })
    }

    /// Why the whole plan is held.
    pub(crate) fn hold(&self) -> Option<&Refusal> {
        self.survey.agenda.as_ref()?.as_ref().err()
    }

    pub(crate) fn cars(&self) -> impl Iterator<Item = (&CarFacts, &Decision, &Outcome)> {
        self.survey
            .cars
            .iter()
            .zip(&self.decisions)
            .map(|(car, (decision, outcome))| (car, decision, outcome))
    }

    fn nobodys_legs(&self) -> impl Iterator<Item = &Leg> {
        self.survey
            .agenda
            .iter()
            .flatten()
            .flat_map(|agenda| &agenda.legs)
            .filter(|leg| leg.vin.is_none())
    }

    /// The limit that a poll at this very moment would send, evening or not.
    fn next_command(&self, car: &CarFacts) -> Option<(&'static str, u32)> {
        let decision = decide(&Context { time: self.time, ..self.survey.context }, car);
        let is_asked = self.time.evening || car.record.as_ref().is_some_and(CarFacts::is_under_way);
        command(&decision).filter(|_| is_asked)
    }
}

fn command(decision: &Decision) -> Option<(&'static str, u32)> {
    match &decision.verdict {
        Verdict::Send(Command::Raise(to, ..)) => Some(("raise", to.get())),
        Verdict::Send(Command::Restore) => {
            Some(("restore", decision.record.as_ref()?.baseline().get()))
        }
        _ => None,
    }
}

/// The decision and its reason, in a sentence.
fn explain(decision: &Decision) -> String {
    let percent = command(decision).map_or(0, |(_, percent)| percent);
    match &decision.verdict {
        Verdict::Send(Command::Raise(..)) => format!("Raise the limit to {percent}%."),
        Verdict::Send(Command::Restore) => format!("Restore the limit to {percent}%: its drives are over or cancelled."),
        Verdict::NoDrive => "Nothing to do: it has no drive tomorrow.".into(),
        Verdict::Covered => "Nothing to do: its charge or its limit is enough, or the limit is 100% already.".into(),
        Verdict::Unplugged => "No command: it is short and unplugged. A raise that it needs follows once it is plugged in, or from 23:30.".into(),
        Verdict::Waiting(Wait::Drives) => "Keep the raised limit: its drives have not ended.".into(),
        Verdict::Waiting(Wait::Away) => "Keep the raised limit: it is not proven to be parked at home.".into(),
        Verdict::Waiting(Wait::NextTrip) => "Keep the raised limit: its next drives need more than the baseline too.".into(),
        Verdict::Overridden => charge_types::Code::OwnerOverride.message().into(),
        Verdict::Held(code) => format!("Hold ({code}). {}", code.message()),
    }
}

/// Why a leg is left out, if it is. `None` stands for a leg that is nobody's.
fn left_out(route: Option<LegRoute>) -> Option<String> {
    match route {
        None => Some("no mapping or default_vehicle gives it a car".into()),
        Some(LegRoute::NoRoad) => {
            Some("no road leads to its start from where the car will be".into())
        }
        Some(LegRoute::TooFar(km)) => {
            Some(format!("it starts {:.0} km from where the car will be", km.0))
        }
        Some(LegRoute::Unrouted | LegRoute::Routed(_) | LegRoute::Failed(_)) => None,
    }
}
