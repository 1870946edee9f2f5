//! The POST boundary. A POST consumes a [`Cleared`], which only a durable journal and a passed
//! fence can produce, and which cannot be copied.

use charge_types::{EpochMs, Hex32, Limit, Result, Vin};
use gate_records::{Journal, Receipt};
use gate_store::{Stored, Writer};
use serde::Deserialize;

use crate::Broker;

/// What Tessie made of a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// It accepted the command that was dispatched at this time.
    Accepted(EpochMs),
    /// It answered 2xx with `result: false`.
    Refused,
    /// Anything else. The car may or may not have obeyed.
    Uncertain,
}

/// A command whose journal is on disk.
pub(crate) struct Journaled {
    journal: Stored<Journal>,
    url: String,
}

/// A journaled command that has passed the fence.
pub(crate) struct Cleared(Journaled);

impl Journaled {
    /// Creation is exclusive, so a request id that was ever used refuses here.
    pub(crate) fn write(
        broker: &Broker<'_>,
        request_id: &Hex32,
        vin: &Vin,
        percent: Limit,
    ) -> Result<Self> {
        let journal = Journal::intent(&broker.authority.main().jid, request_id, vin, percent);
        let query = [
            ("percent", &*percent.to_string()),
            ("wait_for_completion", "true"),
            ("max_attempts", "1"),
        ];
        Ok(Self {
            journal: broker.writer.create(journal, &|| broker.fence())?,
            url: gateway::url(
                &format!("{}/{vin}/command/set_charge_limit", tessie_client::BASE),
                &query,
            ),
        })
    }

    pub(crate) fn pass_fence(self, broker: &Broker<'_>) -> Result<Cleared> {
        broker.fence().map(|()| Cleared(self))
    }
}

impl Cleared {
    /// Sends the command, and journals the answer if there is a readable one.
    pub(crate) fn post(self, broker: &Broker<'_>) -> (Answer, Result<()>) {
        #[derive(Deserialize)]
        struct Body {
            result: bool,
        }
        let Journaled { mut journal, url } = self.0;
        let dispatched_at = broker.sources.clock.now().into();
        let Ok(reply) = broker.commands.post(&url) else { return (Answer::Uncertain, Ok(())) };
        let (answer, result) = match (reply.status, reply.object()) {
            (200..300, Some(Body { result: true })) => {
                (Answer::Accepted(dispatched_at), Some(true))
            }
            (200..300, Some(Body { result: false })) => (Answer::Refused, Some(false)),
            (200..300, None) => return (Answer::Uncertain, Ok(())),
            _ => (Answer::Uncertain, None),
        };
        let completed =
            journal.completed(Receipt { status: reply.status.into(), result, dispatched_at });
        (answer, broker.writer.replace(&mut journal, completed, Writer::UNFENCED))
    }
}
