//! The steps up to the POST, as types. A POST consumes a [`ReadyToPost`], which cannot be copied, and
//! which only a journal on disk, an open connection and a passed fence can produce.

use charge_types::{Clock, Code, EpochMs, Hex32, Limit, Result, Vin};
use gate_records::{Journal, Receipt};
use gate_store::{Stored, Writer};
use gateway::{Connection, Loose};
use serde::Deserialize;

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

/// A journaled command whose connection is open.
pub(crate) struct Connected<'a> {
    command: Journaled,
    connection: Box<dyn Connection + 'a>,
}

/// A connected command that has passed the fence.
pub(crate) struct ReadyToPost<'a>(Connected<'a>);

/// A command that has crossed the boundary.
pub(crate) struct Posted {
    pub(crate) answer: Answer,
    /// Whether the answer, if there was a readable one, could be written to the journal.
    pub(crate) journaled: Result<()>,
}

impl Journaled {
    /// Creation is exclusive, so a request id that was ever used refuses here.
    pub(crate) fn write(
        writer: &Writer<'_>,
        fence: &dyn Fn() -> Result<()>,
        owner_chat: &str,
        request_id: &Hex32,
        vin: &Vin,
        percent: Limit,
    ) -> Result<Self> {
        let journal =
            writer.create(Journal::intent(owner_chat, request_id, vin, percent), fence)?;
        let query = [
            ("percent", &*percent.to_string()),
            ("wait_for_completion", "true"),
            ("max_attempts", "1"),
        ];
        let route = format!("{}/{vin}/command/set_charge_limit", tessie_client::BASE);
        Ok(Self { journal, url: gateway::url(&route, &query) })
    }

    pub(crate) fn on<'a>(
        self,
        mut connection: Box<dyn Connection + 'a>,
    ) -> Result<Connected<'a>, Code> {
        connection.check_open()?;
        Ok(Connected { command: self, connection })
    }
}

impl<'a> Connected<'a> {
    pub(crate) fn pass_fence(self, fence: &dyn Fn() -> Result<()>) -> Result<ReadyToPost<'a>> {
        fence()?;
        Ok(ReadyToPost(self))
    }
}

impl ReadyToPost<'_> {
    /// Sends the command, and journals the answer if there is a readable one.
    pub(crate) fn post(self, writer: &Writer<'_>, clock: &dyn Clock) -> Posted {
        #[derive(Deserialize)]
        struct Body {
            result: Loose<bool>,
        }
        const UNANSWERED: Posted = Posted { answer: Answer::Uncertain, journaled: Ok(()) };
        let Connected { command: Journaled { mut journal, url }, connection } = self.0;
        let dispatched_at = clock.now().into();
        let Ok(reply) = connection.post(&url) else { return UNANSWERED };
        let result = reply.object().and_then(|Body { result }| result.get());
        let (answer, result) = match (reply.status, result) {
            (200..300, Some(true)) => (Answer::Accepted(dispatched_at), Some(true)),
            (200..300, Some(false)) => (Answer::Refused, Some(false)),
            (200..300, None) => return UNANSWERED,
            _ => (Answer::Uncertain, None),
        };
        let completed =
            journal.completed(Receipt { status: reply.status.into(), result, dispatched_at });
        Posted { answer, journaled: writer.replace(&mut journal, completed, Writer::UNFENCED) }
    }
}
