//! A poll's survey and decisions, without its effects.

use charge_planner::{
    CarFacts, Command, Context, DaysAhead, Decision, HomeTime, Item, LeftOut, LegRoute,
    NoticeContent, NoticeState, Outcome, Pending, PlannedLeg, PolledCar, Verdict, Wait, WaitsFor,
    bedtime, decide,
};
use charge_survey::{Authority, Sources, Survey, recovered};
use charge_types::{CarState, Code, Day, HomeZone, Limit, Refusal, Result, Timestamp, Vin, limits};
use gate_records::{Action, ChargeRecord};
use serde::Serialize;

use crate::LegReport;
use crate::outlook::{OutlookDay, outlook};
use crate::plan_charge::{Arithmetic, ChargeLine};

/// What an evening poll would make of the present facts.
#[derive(Serialize)]
pub struct Plan {
    /// Today, at home.
    pub day: Day,
    /// Whether the evening has begun.
    pub evening: bool,
    /// Why the whole plan is held.
    pub hold: Option<PlanHold>,
    /// The cars.
    pub items: Vec<PlanItem>,
    /// The drives that have no car.
    pub unassigned_legs: Vec<LegReport>,
    /// Where the notice would stand, if every command were confirmed.
    pub notice: NoticeState,
    /// From when it no longer waits.
    pub bedtime: Timestamp,
    /// What it waits for, in a few words.
    pub notice_waits_for: Option<String>,
    /// What it would say.
    pub notice_text: Option<String>,
    /// The days ahead, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlook: Option<Vec<OutlookDay>>,
    /// The zone to show times in.
    #[serde(skip)]
    pub home: HomeZone,
    /// Whether bedtime has come.
    #[serde(skip)]
    pub is_bedtime: bool,
    /// When the evening starts.
    #[serde(skip)]
    pub evening_hour: u32,
}

/// Why a plan is held.
#[derive(Serialize)]
pub struct PlanHold {
    /// The code.
    pub code: Code,
    /// Its message, with the block or the selector at fault.
    pub message: String,
}

/// One car.
#[derive(Serialize)]
pub struct PlanItem {
    /// A poll's item, as it would be after its command.
    #[serde(flatten)]
    pub item: Item,
    /// The car.
    pub vin: Vin,
    /// The decision and its reason, in a sentence.
    pub decision: String,
    /// What an evening poll would send.
    pub command: Option<PlannedCommand>,
    /// What a poll at this very moment would send, evening or not.
    pub next_poll_command: Option<PlannedCommand>,
    /// Its legs of today and tomorrow, and the later ones of its round trip.
    pub legs: Vec<LegReport>,
    /// How tomorrow's need was worked out.
    pub arithmetic: Option<Arithmetic>,
    /// Its charge from now until it is home again.
    pub timeline: Option<ChargeLine>,
    /// Its cached state.
    #[serde(skip)]
    pub state: Option<CarState>,
    /// The daily limit that it has, or would be given.
    #[serde(skip)]
    pub baseline: Option<Limit>,
}

/// A change of the limit.
#[derive(Clone, Copy, Serialize)]
pub struct PlannedCommand {
    /// `raise` or `restore`.
    pub action: &'static str,
    /// The new limit.
    pub percent: Limit,
}

/// Plans as a poll would at `now` if the evening had begun.
pub fn plan(sources: &Sources<'_>, now: Timestamp) -> Result<Plan> {
    plan_with_outlook(sources, now, None)
}

/// The same and, with `days`, what today and that many days ahead will need.
pub fn plan_with_outlook(sources: &Sources<'_>, now: Timestamp, days: Option<u32>) -> Result<Plan> {
    let (authority, gates) = Authority::with_gates(sources)?;
    let records = recovered(sources.store(), &authority, &gates)?;
    let (time, last) = (HomeTime::new(now, authority.enrollment()), days.map(DaysAhead));
    let deadline = sources.clock.monotonic() + limits::PLANNING;
    let survey = Survey::take(sources, &authority, &records, time.as_evening(), last, deadline)?;

    let context = &survey.context;
    let as_if_confirmed = |car| {
        let decision = decide(context, car);
        PolledCar { car, outcome: Outcome::if_confirmed(car, &decision), decision }
    };
    let cars: Vec<_> = survey.cars.iter().map(as_if_confirmed).collect();
    let (content, bedtime) = (NoticeContent::new(context, &cars), bedtime(context, &survey.cars));
    let legs =
        survey.agenda.iter().filter(|_| survey.hold.is_none()).flat_map(|agenda| &agenda.legs);
    let unassigned = legs.filter(|leg| leg.vin.is_none() && leg.day <= DaysAhead::TOMORROW);
    let hold = |refusal: &Refusal| PlanHold { code: refusal.code, message: format!("{refusal:#}") };
    Ok(Plan {
        day: time.today,
        evening: time.evening,
        items: cars.iter().map(|car| item(context, time, car)).collect(),
        unassigned_legs: unassigned.map(LegReport::unassigned).collect(),
        hold: survey.hold.as_ref().map(hold),
        notice: NoticeState::of(content.as_ref(), gates.is_spent(time.today)),
        bedtime,
        is_bedtime: now >= bedtime,
        notice_waits_for: content.as_ref().and_then(|it| it.waits_for.as_ref()).map(explain_wait),
        notice_text: content.as_ref().map(notice_text::render),
        outlook: last.map(|last| outlook(&survey, last)).transpose()?.flatten(),
        home: time.home,
        evening_hour: authority.enrollment().evening_hour,
    })
}

fn item(evening: &Context<'_>, time: HomeTime, polled: &PolledCar<'_>) -> PlanItem {
    let (PolledCar { car, decision, .. }, facts) = (polled, &polled.car.facts);
    let is_watched =
        facts.record.as_ref().is_some_and(|record| CarFacts::is_watched(record, &time));
    let right_now =
        (time.evening || is_watched).then(|| decide(&Context { time, ..*evening }, car));
    let (own, likely) = (polled.forecast(), polled.likely_forecast());
    let last_day = car.fullest_itinerary().round_trip().last_day();
    let is_shown = |planned: &&PlannedLeg| {
        planned.leg.day <= last_day && planned.route != LegRoute::LeftOut(LeftOut::NotFollowed)
    };
    let legs = car.fullest_itinerary().legs().iter().filter(|_| evening.plan_hold.is_none());
    PlanItem {
        item: Item::new(evening, polled),
        vin: facts.vehicle.vin.clone(),
        decision: explain(decision),
        command: command(decision),
        next_poll_command: right_now.as_ref().and_then(command),
        legs: legs.filter(is_shown).map(LegReport::of).collect(),
        arithmetic: own.as_ref().or(likely.as_ref()).map(Arithmetic::of),
        timeline: match (&own, &likely) {
            (Some(own), _) => Some(ChargeLine::of(own, &own.best_case())),
            (_, likely) => likely.as_ref().map(|likely| ChargeLine::of(likely, &likely.timeline)),
        },
        state: facts.observation.as_ref().ok().map(|observation| observation.state),
        baseline: decision.record.as_ref().map(ChargeRecord::baseline),
    }
}

fn explain_wait(waits_for: &WaitsFor) -> String {
    let (name, pending) = match waits_for {
        WaitsFor::Bedtime => return "nothing in it is urgent".into(),
        WaitsFor::ThePlan => return "the plan is held".into(),
        WaitsFor::TheClock => return "the host's clock is wrong".into(),
        WaitsFor::News(name, pending) => (name, pending),
    };
    let news = match pending {
        Pending::Trouble => "could not be fully planned or commanded",
        Pending::Driving => "has not finished today's driving",
        Pending::FastCharger => "is at a fast charger",
        Pending::PlugUnknown => "does not say whether it is plugged in",
        Pending::Raise => "has yet to show its raise, or to resume charging",
    };
    format!("{name} {news}")
}

fn command(decision: &Decision) -> Option<PlannedCommand> {
    let (action, percent) = match &decision.verdict {
        Verdict::Send(Command::Raise(to, ..)) => (Action::Raise, *to),
        Verdict::Send(Command::Restore) => (Action::Restore, decision.record.as_ref()?.baseline()),
        _ => return None,
    };
    Some(PlannedCommand { action: action.name(), percent })
}

fn explain(decision: &Decision) -> String {
    let to =
        command(decision).map(|command| format!(" to {}%", command.percent)).unwrap_or_default();
    match &decision.verdict {
        Verdict::Send(Command::Raise(..)) => format!("Raise the limit{to}."),
        Verdict::Send(Command::Restore) => format!("Restore the limit{to}: its drives are over or cancelled."),
        Verdict::NoDrive if decision.likely_forecast.is_some() => "No command: these drives start where it stands, but only a mapping gives them to it.".into(),
        Verdict::NoDrive => "Nothing to do: it has no drive tomorrow.".into(),
        Verdict::Covered => "Nothing to do: its charge or its limit is enough, or the limit is 100% already.".into(),
        Verdict::Unplugged => "No command: it is short and unplugged. A raise that it needs follows once it is plugged in, or at the end of the evening unless it sleeps away from home or has no signal.".into(),
        Verdict::Waiting(Wait::Drives) => "Keep the raised limit: its drives have not ended.".into(),
        Verdict::Waiting(Wait::Away) => "Keep the raised limit: it is not proven to be parked at home.".into(),
        Verdict::Waiting(Wait::NextTrip) => "Keep the raised limit: its next drives need more than the daily limit too.".into(),
        Verdict::Overridden => Code::OwnerOverride.message().into(),
        Verdict::Held(code) => format!("Hold ({code}). {}", code.message()),
    }
}
