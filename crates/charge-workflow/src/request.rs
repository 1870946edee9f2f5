//! The host's `tessie_charge_request` task. Nothing in it is authority.

use charge_survey::Question;
use charge_types::json::{Document, Fault, Object};
use charge_types::{Code, Hex32, Refusal, Result};

/// An operation that the main group asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// One poll.
    Poll,
    /// The counts.
    Status,
    /// A forecast.
    Estimate(Question),
}

fn invalid(fault: Fault) -> Refusal {
    Code::RequestInvalid.at(fault)
}

impl Request {
    /// The largest envelope that is read.
    pub const MAX_BYTES: usize = 64 << 10;

    /// Reads a task envelope, whose fields and payload must be exact.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(Code::RequestInvalid.at("over 64 KiB"));
        }
        let document = Document::parse(bytes).map_err(invalid)?;
        let envelope = document.root().object().map_err(invalid)?;
        let payload = Self::open(&envelope).map_err(invalid)?;
        let version = payload.get("schema_version").map_err(invalid)?;
        version.whole(1..=1).map_err(|fault| Code::RequestVersion.at(fault))?;
        Self::read(&payload).map_err(invalid)?
    }

    fn open<'a>(envelope: &'a Object<'_>) -> Result<Object<'a>, Fault> {
        let [kind, id, session, payload] =
            envelope.exactly(["type", "requestId", "sessionName", "payload"])?;
        kind.word(&[("tessie_charge_request", ())])?;
        id.text(Hex32::RULE, Hex32::parse)?;
        session.word(&[("default", ()), ("maintenance", ())])?;
        payload.object()
    }

    fn read(payload: &Object<'_>) -> Result<Result<Self>, Fault> {
        let operation = payload.get("operation")?;
        let plain = match operation.text("must be an operation", Some)? {
            "poll" => Self::Poll,
            "status" => Self::Status,
            "estimate" => {
                let [_, _, vehicle, distance, departure] = payload.exactly([
                    "schema_version",
                    "operation",
                    "vehicle",
                    "distance_km",
                    "departure",
                ])?;
                let (km, time) = (
                    distance.number("must be a number", Some)?,
                    departure.text("must be a time", Some)?,
                );
                return Ok(Question::new(&vehicle.bounded(200)?, km, time).map(Self::Estimate));
            }
            _ => return Err(operation.fault("must be poll, status or estimate")),
        };
        payload.exactly(["schema_version", "operation"]).map(|_| Ok(plain))
    }
}
