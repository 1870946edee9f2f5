//! The host's `tessie_charge_request` task. Nothing in it is authority.

use charge_survey::Question;
use charge_types::{Code, Hex32, JsonField, Refusal, Result};
use strict_json::{Document, Fault, Object};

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
        let payload = envelope.get("payload").map_err(invalid)?;
        envelope.exactly(check_envelope).map_err(invalid)?;
        let payload = payload.object().map_err(invalid)?;
        let version = payload.get("schema_version").map_err(invalid)?;
        version.whole(1..=1).map_err(|fault| Code::RequestVersion.at(fault))?;
        Ok(match payload.exactly(read_payload).map_err(invalid)? {
            Payload::Poll => Self::Poll,
            Payload::Status => Self::Status,
            Payload::Estimate { vehicle, distance_km, departure } => {
                Self::Estimate(Question::new(&vehicle, distance_km, &departure)?)
            }
        })
    }
}

/// A payload whose fields have the right types. An estimate's ranges have their own codes, and
/// are checked afterwards.
enum Payload {
    Poll,
    Status,
    Estimate { vehicle: String, distance_km: f64, departure: String },
}

fn check_envelope(envelope: &Object<'_>) -> Result<(), Fault> {
    envelope.get("type")?.word(&[("tessie_charge_request", ())])?;
    envelope.get("requestId")?.text(Hex32::RULE, Hex32::parse)?;
    envelope.get("sessionName")?.word(&[("default", ()), ("maintenance", ())])
}

fn read_payload(payload: &Object<'_>) -> Result<Payload, Fault> {
    let operation = payload.get("operation")?;
    match operation.text("must be an operation", Some)? {
        "poll" => Ok(Payload::Poll),
        "status" => Ok(Payload::Status),
        "estimate" => Ok(Payload::Estimate {
            vehicle: payload.get("vehicle")?.bounded(200)?,
            distance_km: payload.get("distance_km")?.number("must be a number", Some)?,
            departure: payload.get("departure")?.text("must be a time", Some)?.to_owned(),
        }),
        _ => Err(operation.fault("must be poll, status or estimate")),
    }
}
