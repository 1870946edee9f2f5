//! Reading the parts of a reply that we use, so that an odd value spoils only its own field.
//! Nothing here builds a tree of the whole reply, which could take a hundred times its size.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// The most bytes of JSON in one string. Google cuts a property at 1,024 characters, each of which
/// may be escaped in six bytes.
const LONGEST_STRING: usize = 8 << 10;

/// A field that should hold a `T`. Give its struct `#[serde(default)]`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Loose<T> {
    /// It is absent or null.
    #[default]
    Missing,
    /// It holds something else.
    Odd,
    /// It holds a `T`.
    Value(T),
}

impl<T> Loose<T> {
    /// The value, if there is one.
    pub fn get(self) -> Option<T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Missing | Self::Odd => None,
        }
    }

    /// A reference to the value, if there is one.
    pub fn as_ref(&self) -> Option<&T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Missing | Self::Odd => None,
        }
    }

    /// Whether it holds something other than a `T` or null.
    pub fn is_odd(&self) -> bool {
        matches!(self, Self::Odd)
    }
}

impl Loose<String> {
    /// The text, if there is any.
    pub fn text(&self) -> Option<&str> {
        self.as_ref().map(String::as_str)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Loose<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Item(<&RawValue>::deserialize(deserializer)?).read())
    }
}

/// One item of a [`List`], not yet read.
#[derive(Clone, Copy)]
pub struct Item<'a>(&'a RawValue);

impl<'a> Item<'a> {
    /// Reads it as a `T`, which must not be an array.
    pub fn read<T: Deserialize<'a>>(self) -> Loose<T> {
        let json = self.json();
        let is_too_long = json.starts_with('"') && json.len() > LONGEST_STRING;
        if json == "null" {
            Loose::Missing
        } else if json.starts_with('[') || is_too_long {
            // serde would fill a struct from an array, by position.
            Loose::Odd
        } else {
            serde_json::from_str(json).map_or(Loose::Odd, Loose::Value)
        }
    }

    /// Its JSON text.
    pub fn json(self) -> &'a str {
        self.0.get()
    }
}

/// A field that should hold an array, not yet read.
#[derive(Clone, Copy, Deserialize)]
pub struct List<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> List<'a> {
    /// Visits the items one at a time. `None` when this is no array.
    pub fn for_each(self, visit: impl FnMut(Item<'a>)) -> Option<()> {
        // serde's error would quote a string that stands here, at up to six times its size.
        let json = Some(self.0.get()).filter(|json| json.starts_with('['))?;
        serde_json::Deserializer::from_str(json).deserialize_seq(EachItem(visit)).ok()
    }

    /// Its item, if it is an array of exactly one.
    pub fn only(self) -> Option<Item<'a>> {
        let (mut last, mut count) = (None, 0);
        self.for_each(|item| (last, count) = (Some(item), count + 1))?;
        last.filter(|_| count == 1)
    }
}

struct EachItem<F>(F);

impl<'de, F: FnMut(Item<'de>)> Visitor<'de> for EachItem<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            (self.0)(Item(item));
        }
        Ok(())
    }
}
