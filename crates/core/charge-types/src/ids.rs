//! Identifiers and the charge limit. Holding one proves that it has the contract's format.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use sha2::{Digest as _, Sha256};

macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $rule:literal, $is_valid:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(String);

        impl $name {
            /// The format, worded for a refusal.
            pub const RULE: &str = $rule;

            /// `None` unless the text has the format.
            pub fn parse(text: &str) -> Option<Self> {
                let is_valid: fn(&str) -> bool = $is_valid;
                is_valid(text).then(|| Self(text.to_owned()))
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

fn is_lower_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
}

checked_text!(
    /// A vehicle identification number.
    Vin,
    "must be a VIN: 17 digits and capital letters, without I, O or Q",
    |text| text.len() == 17
        && text.bytes().all(|b| matches!(b, b'A'..=b'H' | b'J'..=b'N' | b'P' | b'R'..=b'Z' | b'0'..=b'9'))
);
checked_text!(
    /// An enrollment epoch or a request identity.
    Hex32,
    "must be 32 lowercase hex digits",
    |text| is_lower_hex(text, 32)
);
checked_text!(
    /// A SHA-256 in hex.
    Digest,
    "must be 64 lowercase hex digits",
    |text| is_lower_hex(text, 64)
);
checked_text!(
    /// A Calendar event's id, which is also safe in a URL path.
    EventId,
    "must be 1 to 512 letters, digits, `_` or `-`",
    |text| (1..=512).contains(&text.len())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-'))
);
checked_text!(
    /// A drive's logical identity, which survives the re-creation of its calendar block.
    LegKey,
    "must be 1 to 1000 UTF-16 units",
    |text| crate::text::fits(text, 1000)
);

/// The source of random identities.
pub trait Ids {
    /// An identity that has never been used.
    fn fresh(&self) -> crate::Result<Hex32>;
}

impl From<[u8; 16]> for Hex32 {
    fn from(bytes: [u8; 16]) -> Self {
        Self(hex::encode(bytes))
    }
}

impl Digest {
    /// The digest of some bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }

    /// The digest of an array as JavaScript's `JSON.stringify` writes it.
    pub fn of_array(array: &serde_json::Value) -> Self {
        Self::of_bytes(&strict_json::to_bytes(array))
    }
}

/// A charge limit that a car accepts: a whole percentage from 50 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Limit(u8);

impl Limit {
    /// The format, worded for a refusal.
    pub const RULE: &str = "must be a whole number from 50 to 100";
    /// The highest limit.
    pub const FULL: Self = Self(100);

    /// `None` unless whole and in range. It never clamps.
    pub fn new(percent: impl Into<f64>) -> Option<Self> {
        let percent = percent.into();
        (percent.fract() == 0.0 && (50.0..=100.0).contains(&percent)).then_some(Self(percent as u8))
    }

    /// The percentage.
    pub fn get(self) -> u32 {
        self.0.into()
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).ok_or_else(|| D::Error::custom(Self::RULE))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn digests_match_node() {
        let state =
            json!(["tg:-1001234567890", "5YJ3E1EA7KF000001", "0123456789abcdef0123456789abcdef"]);
        assert_eq!(
            Digest::of_array(&state).as_str(),
            "ecf9796c66083598101605249149eda9cebc4a5f8f60f6567e1e7827f6203d49"
        );
        assert_eq!(
            Digest::of_array(&json!(["tg:\"é/\\ 車😀", "2028-02-29"])).as_str(),
            "858686903869676fe39b4a3ec2e761b114450a7a76f72fee33bde9286df4bc53"
        );
    }

    #[test]
    fn a_limit_is_never_clamped_or_rounded() {
        let accepted = [49.0, 50.0, 80.5, 100.0, 101.0, f64::NAN].map(|n| Limit::new(n).is_some());
        assert_eq!(accepted, [false, true, false, true, false, false]);
    }
}
