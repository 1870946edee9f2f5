//! Reading this crate's values from the fields of a policy or a stored record.

use std::collections::BTreeMap;
use std::fmt;

use strict_json::{Fault, Node};

use crate::{Day, EpochMs, HomeZone, Limit, text};

/// The contract's field formats, as methods of a JSON value.
pub trait JsonField {
    /// A charge limit.
    fn limit(self) -> Result<Limit, Fault>;
    /// Epoch milliseconds.
    fn epoch_ms(self) -> Result<EpochMs, Fault>;
    /// A date.
    fn day(self) -> Result<Day, Fault>;
    /// A zone name.
    fn zone(self) -> Result<HomeZone, Fault>;
    /// A nonempty string of bounded length.
    fn bounded(self, max_units: usize) -> Result<String, Fault>;
    /// Text that may stand in an enrollment: see [`text::is_plain`].
    fn plain(self, max_units: usize) -> Result<String, Fault>;
    /// An object whose keys and values are both such text.
    fn plain_map(
        self,
        max_entries: usize,
        max_key_units: usize,
        max_value_units: usize,
    ) -> Result<BTreeMap<String, String>, Fault>;
}

impl JsonField for Node<'_> {
    fn limit(self) -> Result<Limit, Fault> {
        self.number(Limit::RULE, Limit::new)
    }

    fn epoch_ms(self) -> Result<EpochMs, Fault> {
        self.number("must be a nonnegative epoch time", EpochMs::new)
    }

    fn day(self) -> Result<Day, Fault> {
        self.text("must be a real date as YYYY-MM-DD", Day::parse)
    }

    fn zone(self) -> Result<HomeZone, Fault> {
        self.text("must be an exact IANA zone name such as America/Chicago", HomeZone::parse)
    }

    fn bounded(self, max_units: usize) -> Result<String, Fault> {
        let rule = format_args!("must be 1 to {max_units} UTF-16 units");
        self.text(rule, |text| text::fits(text, max_units).then(|| text.to_owned()))
    }

    fn plain(self, max_units: usize) -> Result<String, Fault> {
        self.text(plain_rule(max_units), |text| {
            text::is_plain(text, max_units).then(|| text.to_owned())
        })
    }

    fn plain_map(
        self,
        max_entries: usize,
        max_key_units: usize,
        max_value_units: usize,
    ) -> Result<BTreeMap<String, String>, Fault> {
        let entries = self.map(
            max_entries,
            plain_rule(max_key_units),
            |key| text::is_plain(key, max_key_units),
            |value| value.plain(max_value_units),
        )?;
        Ok(entries.into_iter().collect())
    }
}

fn plain_rule(max_units: usize) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        write!(
            f,
            "must be 1 to {max_units} UTF-16 units, trimmed, with no control or invisible characters"
        )
    })
}
