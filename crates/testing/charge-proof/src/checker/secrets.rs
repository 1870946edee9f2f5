//! What no output may carry: guarantee 7.

use charge_sim::{PROSE, TOKEN};

use super::Checker;
use super::Guarantee::NoLeak;

/// The token, the providers' prose, parts of addresses, and the two roads' longitudes.
const SECRETS: [&str; 6] = [TOKEN, PROSE, "Birch", ", km ", "-86.7", "14.4378"];

impl Checker {
    pub(super) fn check_stored(&mut self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let secret = SECRETS.iter().find(|secret| text.contains(**secret));
        self.require(secret.is_none(), NoLeak, format_args!("{secret:?} in {text}"));
    }

    /// Reports and notices hold whole numbers only, so any fraction may be a coordinate.
    pub(super) fn check_output(&mut self, text: &str) {
        self.check_stored(text.as_bytes());
        let is_fraction =
            |at: &[u8]| at[0].is_ascii_digit() && at[1] == b'.' && at[2].is_ascii_digit();
        let is_whole = !text.as_bytes().windows(3).any(is_fraction);
        self.require(is_whole, NoLeak, format_args!("a fraction in {text}"));
    }
}
