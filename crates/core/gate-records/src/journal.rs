//! The command journal: proof that a request id has been used, and later the command's receipt.

use charge_types::{Code, Digest, EpochMs, Hex32, Limit, Result, Vin};
use serde_json::json;
use strict_json::{Fault, Object};

use crate::record::{Format, Record};

const FORMAT: Format =
    Format { version: 1, unsupported: Code::JournalVersion, invalid: Code::JournalInvalid };

/// One command. It is written before the POST and never removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    /// The stored fields do not contain what the name is a digest of.
    name: String,
    binding: Digest,
    receipt: Option<Receipt>,
}

/// Tessie's answer to a command.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receipt {
    /// The HTTP status.
    pub status: u32,
    /// The `result` of a 2xx answer; `None` for any other status.
    pub result: Option<bool>,
    /// The time just before the POST.
    pub dispatched_at: EpochMs,
}

impl Receipt {
    /// When the command was dispatched, if Tessie accepted it.
    pub fn acceptance(self) -> Option<EpochMs> {
        (self.result == Some(true)).then_some(self.dispatched_at)
    }
}

impl Journal {
    /// The journal of a command that is about to be sent.
    pub fn intent(chat: &str, request_id: &Hex32, vin: &Vin, percent: Limit) -> Self {
        Self {
            name: format!("{}{}.json", Self::PREFIX, Digest::of_array(&json!([chat, request_id]))),
            binding: Digest::of_array(&json!([chat, request_id, vin, percent])),
            receipt: None,
        }
    }

    /// The journal once Tessie has answered.
    #[must_use]
    pub fn completed(&self, receipt: Receipt) -> Self {
        Self { receipt: Some(receipt), ..self.clone() }
    }

    /// Tessie's answer, if there was one. Refuses a journal that is not for the same command as `intent`.
    pub fn receipt_for(&self, intent: &Self) -> Result<Option<Receipt>> {
        if self.binding != intent.binding {
            return Err(FORMAT
                .invalid
                .at(format_args!("{}: it is bound to another command", self.name)));
        }
        Ok(self.receipt)
    }
}

impl Record for Journal {
    const PREFIX: &str = "command-";

    fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        FORMAT.parse(name, bytes, |object| read(name, object))
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn to_bytes(&self) -> Vec<u8> {
        strict_json::to_bytes(&match self.receipt {
            None => {
                json!({ "schema_version": FORMAT.version, "binding": self.binding, "outcome": "uncertain" })
            }
            Some(receipt) => json!({
                "schema_version": FORMAT.version,
                "binding": self.binding,
                "outcome": "complete",
                "reply": {
                    "schema_version": FORMAT.version,
                    "status": receipt.status,
                    "data": receipt.result.map(|result| json!({ "result": result })),
                    "dispatched_at_epoch": strict_json::number(receipt.dispatched_at.get() / 1000.0),
                },
            }),
        })
    }
}

fn read(name: &str, object: &Object<'_>) -> Result<Journal, Fault> {
    let is_complete = object.get("outcome")?.word(&[("complete", true), ("uncertain", false)])?;
    let receipt = if is_complete {
        Some(object.get("reply")?.object()?.exactly(read_receipt)?)
    } else {
        None
    };
    Ok(Journal {
        name: name.to_owned(),
        binding: object.get("binding")?.text(Digest::RULE, Digest::parse)?,
        receipt,
    })
}

fn read_receipt(object: &Object<'_>) -> Result<Receipt, Fault> {
    object.get("schema_version")?.whole(FORMAT.version..=FORMAT.version)?;
    let in_millis = |seconds: f64| EpochMs::new((seconds * 1000.0).round());
    let data = object.get("data")?;
    let receipt = Receipt {
        status: object.get("status")?.whole(100..=999)?,
        result: data
            .nullable(|data| data.object()?.exactly(|data| data.get("result")?.boolean()))?,
        dispatched_at: object
            .get("dispatched_at_epoch")?
            .number("must be nonnegative epoch seconds", in_millis)?,
    };
    if receipt.result.is_some() != (200..300).contains(&receipt.status) {
        return Err(data.fault("must hold a result exactly when the status is 2xx"));
    }
    Ok(receipt)
}
