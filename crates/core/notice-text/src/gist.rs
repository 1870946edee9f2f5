//! Each line in a few English words, for the operator, who may not read Russian.

use charge_planner::{CarNews, Leaving, Line, NoCharge, NoticeContent, Obstacle};
use charge_types::Vin;

/// One line of a notice.
#[derive(Clone, Debug, PartialEq)]
pub struct Gist {
    /// The car that it is about, with its name. A held plan's line has none.
    pub car: Option<(Vin, String)>,
    /// The kind of line. These names are stored in the history, so they never change.
    pub kind: &'static str,
    /// What it says.
    pub english: String,
    /// Whether somebody must hear of it even when the day's notice has gone: it is urgent, or says
    /// that a car is not charging or is held.
    pub is_trouble: bool,
}

/// Every line of a notice, in its order.
pub fn gists(content: &NoticeContent) -> Vec<Gist> {
    let plan_hold = content.plan_hold.map(|code| Gist {
        car: None,
        kind: "plan_held",
        english: format!("tomorrow could not be planned ({code})"),
        is_trouble: true,
    });
    let lines =
        content.cars.iter().flat_map(|car| car.lines.iter().map(move |line| gist(car, *line)));
    plan_hold.into_iter().chain(lines).collect()
}

fn gist(car: &CarNews, line: Line) -> Gist {
    let trouble = |kind, english: String| (kind, english, true);
    let news = |kind, english: String| (kind, english, false);
    let (kind, english, is_trouble) = match line {
        Line::PlugIn { .. } => trouble("plug_in", "it is short and unplugged".into()),
        Line::RaiseFailed { to, is_refused, .. } => {
            let fate = if is_refused { "was refused" } else { "may not have worked" };
            trouble("raise_failed", format!("the raise to {to}% {fate}"))
        }
        Line::LimitTooLow { target, obstacle } => {
            let why = if obstacle == Obstacle::AutomationOff {
                "its automation is off"
            } else {
                "it is held"
            };
            trouble("limit_too_low", format!("it needs a limit of {target}%, but {why}"))
        }
        Line::ScheduleLate { .. } | Line::ScheduleAimsLater { .. } => {
            trouble("schedule_late", "it is short, and its charging schedule is too late".into())
        }
        Line::NotCharging(how) => {
            let how = match how {
                NoCharge::NoPower => "has no power",
                NoCharge::Stopped => "has stopped charging",
                NoCharge::NotResumed => "has not resumed charging",
                NoCharge::PlugUnknown => "does not say whether it is plugged in",
            };
            trouble("not_charging", format!("it is short, and {how}"))
        }
        Line::Unplanned { cause, .. } => {
            trouble("unplanned", format!("its drive could not be planned ({cause})"))
        }
        Line::RaiseUnconfirmed { to, .. } => {
            news("raise_unconfirmed", format!("the raise to {to}% has not shown yet"))
        }
        Line::NotOurs => {
            news("not_ours", "it has too little for a drive that is not assigned to it".into())
        }
        Line::LeavesShort { with, stops, is_tight, .. } => {
            let charge = match with {
                Leaving::Expected(percent) => format!("about {percent}%"),
                Leaving::AtMost(percent) | Leaving::AtMostAtRate { percent, .. } => {
                    format!("at most {percent}%")
                }
            };
            let result =
                if is_tight { "which is tight".into() } else { format!("charging stops: {stops}") };
            news("leaves_short", format!("it leaves with {charge}, {result}"))
        }
        Line::Raised { to, baseline } => {
            news("raised", format!("raised to {to}%, and back to {baseline}% after the trip"))
        }
        Line::SecondDriver { is_counted } => {
            let which = if is_counted { "all of them were" } else { "only the longer was" };
            news("second_driver", format!("drives overlap, and {which} put on it"))
        }
        Line::TripMoved { to, limit } => news(
            "trip_moved",
            format!("its trip has moved to {to}, and its limit stays at {limit}%"),
        ),
        Line::StillRaised { limit, .. } | Line::EarlierEpochRaised { limit, .. } => {
            news("still_raised", format!("its limit is still {limit}% after its trip"))
        }
        Line::NeverConfirmed { .. } => {
            news("never_confirmed", "its last command never showed".into())
        }
        // This line is urgent only in the poll that turns the automation off.
        Line::AutomationOff { .. } => {
            ("automation_off", "its automation is off".into(), car.is_urgent)
        }
    };
    Gist { car: Some((car.vin.clone(), car.name.clone())), kind, english, is_trouble }
}
