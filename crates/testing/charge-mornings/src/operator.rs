//! What the operator does: enrolls, hears of a stop, and resumes some days later. Both go through
//! the code behind `charge-enroll`.

use charge_diagnostics::draft;
use charge_types::{Code, Limit, Result};
use charge_workflow::Report;
use chrono::TimeDelta;
use policy_writer::{Overrules, PresentPolicy, Proposal};

use crate::chance::Chance;
use crate::year::Year;

impl Year<'_> {
    pub(crate) fn enroll(&self) -> Result<()> {
        let charge_rate_kw = self.habits.is_power_enrolled.then(|| self.home_kw());
        self.machine.run(&self.shared, |sources, effects| {
            let daily = Limit::new(self.habits.daily_limit);
            let mut enrollment = draft(sources, effects.ids, daily)?.enrollment;
            enrollment.charge_rate_kw = charge_rate_kw;
            enrollment.default_vehicle = Some(self.world().cars[0].vin.clone());
            let (present, json) = (PresentPolicy::read(sources.store())?, enrollment.to_json());
            let bytes = json.to_string().into_bytes();
            let proposal = Proposal::new(sources, present, "draft", &bytes, Overrules::default())?;
            proposal.commit(sources, effects.disk, effects.signals).map(drop)
        })
    }

    /// The operator gets each poll's holds and overrides by mail.
    pub(crate) fn read_mail(&mut self, report: &Report) {
        let (Some(item), now) = (report.items.first(), self.now()) else { return };
        let is_stopped = match item.code {
            Some(Code::OwnerOverride | Code::Uncertain | Code::Refused) => true,
            // These may clear by themselves, and are a stop only when they last.
            Some(
                Code::Unconfirmed
                | Code::BaselineMismatch
                | Code::EarlierEpochRaised
                | Code::LegUnknown,
            ) => now - *self.held_since.get_or_insert(now) > TimeDelta::days(1),
            Some(_) => return,
            None => {
                self.held_since = None;
                return self.judge.automation_runs();
            }
        };
        if is_stopped && self.judge.automation_stops(now) {
            let at = now + self.rng.minutes(12 * 60..6 * 24 * 60);
            self.at(at, Self::resume);
        }
    }

    fn resume(&mut self) {
        if !self.judge.is_stopped() {
            return;
        }
        self.move_slider(self.habits.daily_limit);
        let now = self.now();
        self.apply_outages();
        match self.enroll() {
            Ok(()) => {
                self.held_since = None;
                self.judge.resumed(now);
            }
            Err(_) => self.at(now + TimeDelta::days(1), Self::resume),
        }
    }
}
