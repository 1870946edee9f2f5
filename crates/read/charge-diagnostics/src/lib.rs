//! The operator's questions, each answered with a typed report. It never has any effect, and never
//! knows a terminal: `charge-status` prints the reports.
//!
//! | Question | Function |
//! |---|---|
//! | Where does each car stand? | [`status`], and [`metrics`] for Prometheus |
//! | What did past polls do? | [`history`] |
//! | What will this evening's poll do, and why? | [`plan`], and [`plan_with_outlook`] for the days ahead |
//! | What would stop a poll? | [`check`] |
//! | What should the enrollment say? | [`draft`] |
//! | What will one trip take? | [`estimate`] |
//! | How well would the plan have done on this car's past? | [`backtest`] |

mod backtest;
mod check;
mod draft;
mod drive_log;
mod history;
mod home_rate;
mod last_seen;
mod metrics;
mod outlook;
mod plan;
mod plan_charge;
mod plan_leg;
mod read_once;
mod status;
mod usual_car;

pub use backtest::{Backtest, BacktestDay, BacktestSummary, ParkedLossSummary, backtest};
pub use charge_survey::{Estimate, Question, estimate};
pub use check::{CheckReport, Finding, Status, check, home_warnings};
pub use draft::{Assignment, Draft, DraftCar, assign, draft, draft_for, present_epochs};
pub use history::{HistoryReport, PollRun, history};
pub use last_seen::LastSeen;
pub use metrics::{Gauge, Metrics, metrics};
pub use outlook::OutlookDay;
pub use plan::{Plan, PlanHold, PlanItem, PlannedCommand, plan, plan_with_outlook};
pub use plan_charge::{Arithmetic, ChargeLine, ChargePoint};
pub use plan_leg::{LegReport, WayReport};
pub use read_once::ReadOnce;
pub use status::{Attention, CarStatus, StatusReport, status};
pub use usual_car::{named_or_usual_car, usual_car_choices};
