//! A poll's survey and decisions, without its effects.

use charge_planner::{
    CarFacts, Command, Context, Decision, HomeTime, Item, Need, NoticeContent, NoticeState,
    Outcome, Verdict, Wait, decide,
};
use charge_survey::{Authority, Sources, Survey, recovered};
use charge_types::{CarState, Code, Day, HomeZone, Limit, Refusal, Result, Timestamp, Vin, limits};
use gate_records::{Action, ChargeRecord};
use serde::Serialize;

use crate::LegReport;
use crate::outlook::{OutlookDay, outlook};
use crate::read_once::ReadOnce;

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
    /// What it would say.
    pub notice_text: Option<String>,
    /// The days ahead, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlook: Option<Vec<OutlookDay>>,
    /// The zone to show times in.
    #[serde(skip)]
    pub home: HomeZone,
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
    /// Its legs of today and tomorrow.
    pub legs: Vec<LegReport>,
    /// How tomorrow's need was worked out.
    pub arithmetic: Option<Arithmetic>,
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

/// From tomorrow's kilometres to the limit that they need.
#[derive(Serialize)]
pub struct Arithmetic {
    /// Tomorrow's driving.
    pub distance_km: f64,
    /// The measured consumption.
    pub consumption_kwh_per_km: f64,
    /// The margin.
    pub multiplier: f64,
    /// Whether the trip's speed or cold set that, and not the allowances alone.
    #[serde(skip)]
    pub is_above_allowances: bool,
    /// The product of those three.
    pub energy_kwh: f64,
    /// The measured capacity.
    pub capacity_kwh: f64,
    /// The energy as a share of that.
    pub trip_percent: f64,
    /// The charge to arrive with.
    pub reserve_percent: f64,
    /// What today's remaining driving will use.
    pub today_percent: f64,
    /// The usable charge that is left after it.
    pub on_hand_percent: f64,
    /// The limit that covers it all.
    pub target_percent: u32,
}

/// Plans as a poll would at `now` if the evening had begun.
pub fn plan(sources: &Sources<'_>, now: Timestamp) -> Result<Plan> {
    let (authority, gates) = Authority::with_gates(sources)?;
    let records = recovered(sources.store(), &authority, &gates)?;
    let time = HomeTime::new(now, authority.enrollment());
    let deadline = sources.clock.monotonic() + limits::PLANNING;
    let survey = Survey::take(sources, &authority, &records, time.as_evening(), deadline)?;

    let (mut items, mut outcomes) = (Vec::new(), Vec::new());
    for car in &survey.cars {
        let decision = decide(&survey.context, car);
        let outcome = Outcome::expected(car, &decision);
        items.push(item(&survey.context, time, car, &decision, &outcome));
        outcomes.push(outcome);
    }
    let content = NoticeContent::new(&survey.context, survey.cars.iter().zip(&outcomes));
    let legs = survey.agenda.iter().flat_map(|agenda| &agenda.legs);
    let hold = |refusal: Refusal| PlanHold { code: refusal.code, message: format!("{refusal:#}") };
    Ok(Plan {
        day: time.today,
        evening: time.evening,
        items,
        unassigned_legs: legs.filter(|leg| leg.vin.is_none()).map(LegReport::unassigned).collect(),
        hold: survey.hold.map(hold),
        notice: NoticeState::of(content.as_ref(), gates.is_spent(time.today)),
        notice_text: content.as_ref().map(notice_text::render),
        outlook: None,
        home: time.home,
        evening_hour: authority.enrollment().evening_hour,
    })
}

/// The same and, with `days`, what today and that many days ahead will need.
pub fn plan_with_outlook(sources: &Sources<'_>, now: Timestamp, days: Option<u32>) -> Result<Plan> {
    let Some(days) = days else { return plan(sources, now) };
    let sources = &Sources { network: &ReadOnce::new(sources.network), ..*sources };
    let mut plan = plan(sources, now)?;
    plan.outlook = match outlook(sources, now, days) {
        // The plan already says that the calendar or the fleet cannot be read.
        Err(refusal) if plan.hold.as_ref().is_some_and(|hold| hold.code == refusal.code) => None,
        days => Some(days?),
    };
    Ok(plan)
}

fn item(
    evening: &Context<'_>,
    time: HomeTime,
    car: &CarFacts,
    decision: &Decision,
    outcome: &Outcome,
) -> PlanItem {
    let is_watched = car.record.as_ref().is_some_and(|record| CarFacts::is_watched(record, &time));
    let right_now =
        (time.evening || is_watched).then(|| decide(&Context { time, ..*evening }, car));
    PlanItem {
        item: Item::new(evening, car, outcome),
        vin: car.vehicle.vin.clone(),
        decision: explain(decision),
        command: command(decision),
        next_poll_command: right_now.as_ref().and_then(command),
        legs: car.itinerary.legs().iter().map(LegReport::of).collect(),
        arithmetic: decision.need.as_ref().map(arithmetic),
        state: car.observation.as_ref().ok().map(|observation| observation.state),
        baseline: decision.record.as_ref().map(ChargeRecord::baseline),
    }
}

fn arithmetic(need: &Need) -> Arithmetic {
    Arithmetic {
        distance_km: need.tomorrow.distance.0,
        consumption_kwh_per_km: need.consumption.0,
        multiplier: need.tomorrow.multiplier,
        is_above_allowances: need.tomorrow.is_hard,
        energy_kwh: need.tomorrow.energy.0,
        capacity_kwh: need.capacity.0,
        trip_percent: need.tomorrow.trip.0,
        reserve_percent: need.tomorrow.reserve.0,
        today_percent: need.today.0,
        on_hand_percent: need.on_hand.0,
        target_percent: need.target,
    }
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
        Verdict::NoDrive => "Nothing to do: it has no drive tomorrow.".into(),
        Verdict::Covered => "Nothing to do: its charge or its limit is enough, or the limit is 100% already.".into(),
        Verdict::Unplugged => "No command: it is short and unplugged. A raise that it needs follows once it is plugged in, or at the end of the evening unless it sleeps away from home.".into(),
        Verdict::Waiting(Wait::Drives) => "Keep the raised limit: its drives have not ended.".into(),
        Verdict::Waiting(Wait::Away) => "Keep the raised limit: it is not proven to be parked at home.".into(),
        Verdict::Waiting(Wait::NextTrip) => "Keep the raised limit: its next drives need more than the daily limit too.".into(),
        Verdict::Overridden => Code::OwnerOverride.message().into(),
        Verdict::Held(code) => format!("Hold ({code}). {}", code.message()),
    }
}
