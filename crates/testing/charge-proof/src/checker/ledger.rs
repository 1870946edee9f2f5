//! What the checker remembers, apart from anything that the product stores.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use charge_sim::Spot;
use charge_types::Timestamp;

use super::Operation;
use super::commands::Post;
use super::holds::Hold;
use super::liveness::Duty;

#[derive(Clone, Debug, Default)]
pub(super) struct CarLedger {
    /// Its true limit when last looked at.
    pub(super) limit: u32,
    /// The epoch whose raise set that limit, if one did.
    pub(super) raised_in: Option<String>,
    /// The hold that the latest calm poll left it in.
    pub(super) hold: Option<Hold>,
    /// By epoch.
    pub(super) accounts: BTreeMap<String, Account>,
}

impl CarLedger {
    pub(super) fn account(&mut self, epoch: &str) -> &mut Account {
        self.accounts.entry(epoch.to_owned()).or_default()
    }

    pub(super) fn excuse_overrides(&mut self) {
        self.accounts.values_mut().for_each(|account| account.has_foreign_change = true);
    }
}

/// One car in one epoch.
#[derive(Clone, Debug, Default)]
pub(super) struct Account {
    pub(super) override_seen: bool,
    /// Whether anyone but this epoch's polls has really touched the limit.
    pub(super) has_foreign_change: bool,
    /// The percent of a command that has not been both accepted and read back.
    pub(super) unsettled: Option<Unsettled>,
    /// The drives that the limit is up for: each leg key with its block's id.
    pub(super) drives: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Unsettled {
    pub(super) percent: u32,
    pub(super) was_accepted: bool,
}

/// What really became of a request id.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attempt {
    pub(super) was_sent: bool,
    /// The `result` of a 2xx answer.
    pub(super) result: Option<bool>,
    /// Its run crashed, or may have been unable to write.
    pub(super) was_crippled: bool,
    /// Its run met a full disk, which can cost a receipt but not the witness.
    pub(super) met_full_disk: bool,
}

/// The run in progress.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub(super) operation: Operation,
    pub(super) began: Duration,
    pub(super) began_at: Timestamp,
    /// No fault of any kind stood or struck.
    pub(super) is_calm: bool,
    /// The machine itself failed, so a due write may have been impossible.
    pub(super) is_interrupted: bool,
    pub(super) met_error: bool,
    /// A signal ended it.
    pub(super) was_stopped: bool,
    /// An error struck on top of another fault.
    pub(super) is_crippled: bool,
    pub(super) meets_damage: bool,
    pub(super) made_request: bool,
    /// The epoch that had authority when the next fence became due.
    pub(super) granted: Option<String>,
    /// The command that is on its way.
    pub(super) post: Option<Post>,
    pub(super) ids: Vec<String>,
    /// The files whose latest read failed.
    pub(super) unread: BTreeSet<String>,
    /// Whether each car sleeps, as Tessie said.
    pub(super) asleep: BTreeMap<usize, bool>,
    /// The limit in each car's latest usable state.
    pub(super) shown: BTreeMap<usize, u32>,
    /// The cars whose limit was read since their intent was written.
    pub(super) rechecked: BTreeSet<usize>,
    /// Each car that showed a changed limit, with the epoch.
    pub(super) overrides: BTreeSet<(usize, String)>,
    pub(super) seen_at_home: BTreeSet<usize>,
    pub(super) commanded: BTreeSet<usize>,
    /// The origin and destination of each road that exists and that Maps denied.
    pub(super) denied_roads: Vec<(Spot, Spot)>,
    pub(super) duties: Vec<(usize, Duty)>,
    /// The cars that were driving when it began.
    pub(super) moving: BTreeSet<usize>,
    /// The highest limit that each car's true driving could justify, in a calm run.
    pub(super) most_needed: BTreeMap<usize, u32>,
    pub(super) slot_was_spent: bool,
}
