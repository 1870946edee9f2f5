//! What the operator does: enrolls, hears of a stop, and resumes some days later. Both go through
//! the code behind `charge-enroll`, and take whatever it proposes.

use charge_diagnostics::draft_for;
use charge_types::{Code, Result, Timestamp, Vin};
use chrono::TimeDelta;
use fastrand::Rng;
use policy_writer::{Overrules, PresentPolicy, Proposal};

use super::Product;
use crate::car::Car;
use crate::chance::Chance;
use crate::judge::Yardstick;
use crate::year::Tick;

#[derive(Default)]
pub(super) struct Operator {
    has_enrolled: bool,
    /// Since when the mail has told of a hold that may yet clear.
    held_since: Option<Timestamp>,
    resumes_at: Option<Timestamp>,
}

impl<'a> Product<'a> {
    pub(super) fn do_operators_work(&mut self, tick: Tick, cars: &mut [Car<'a>]) {
        let is_due = self.operator.resumes_at.take_if(|at| *at <= tick.now).is_some();
        if self.operator.has_enrolled && !(is_due && self.judge.is_stopped()) {
            return;
        }
        cars[0].set_limit(self.life.habits.daily_limit);
        self.judge.cause_to_stop(tick.now);
        self.update_world(tick, cars);
        if let Err(refusal) = self.enroll() {
            assert!(self.operator.has_enrolled, "seed {}: {refusal:#}", self.life.seed);
            self.operator.resumes_at = Some(tick.now + TimeDelta::days(1));
            return;
        }
        self.operator = Operator { has_enrolled: true, ..Operator::default() };
        self.judge.yardstick = Yardstick::of(&self.rig.machine().host.enrollment);
        self.judge.resumed();
        self.settled = None;
        self.rig.world.lock().log.clear();
    }

    /// The only answer that the operator gives is which car is the usual one.
    fn enroll(&self) -> Result<()> {
        let usual_car = Vin::parse(&self.rig.world.lock().cars[0].vin);
        let enrolled = self.rig.run(|sources, effects| {
            let draft = draft_for(sources, effects.ids, None, usual_car.as_ref())?;
            let bytes = draft.enrollment.to_json().to_string().into_bytes();
            let present = PresentPolicy::read(sources.store())?;
            let proposal = Proposal::new(sources, present, "draft", &bytes, Overrules::default())?;
            proposal.commit(sources, effects.disk, effects.signals).map(drop)
        });
        enrolled.expect("nothing kills the operator's tool")
    }

    /// The operator gets each poll's holds and overrides by mail.
    pub(super) fn read_mail(&mut self, code: Option<Code>, now: Timestamp) {
        let is_stopped = match code {
            Some(Code::OwnerOverride | Code::Uncertain | Code::Refused) => true,
            // These may clear by themselves, and are a stop only when they last.
            Some(
                Code::Unconfirmed
                | Code::BaselineMismatch
                | Code::EarlierEpochRaised
                | Code::LegUnknown,
            ) => now - *self.operator.held_since.get_or_insert(now) > TimeDelta::days(1),
            Some(_) => return,
            None => {
                self.operator.held_since = None;
                return self.judge.automation_runs(now);
            }
        };
        if is_stopped && !self.judge.is_stopped() {
            self.judge.automation_stops(now);
            let mut rng = Rng::with_seed(self.life.seed ^ now.timestamp() as u64).fork();
            self.operator.resumes_at = Some(now + rng.minutes(12 * 60..6 * 24 * 60));
        }
    }
}
