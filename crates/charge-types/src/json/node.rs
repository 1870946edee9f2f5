//! Typed, exact access to a document.

use std::collections::HashSet;
use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::tree::{Member, Value};
use crate::{Day, EpochMs, HomeZone, Limit, text};

/// A broken rule and the field that broke it. It never holds the field's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl Fault {
    pub(super) fn whole(rule: impl Into<String>) -> Self {
        Self(rule.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Gathers faults, so that a person can correct all of a file's mistakes at once.
#[derive(Default)]
pub struct Faults(Vec<String>);

impl Faults {
    const MOST: usize = 20;

    /// The value, or `None` once its fault is noted.
    pub fn keep<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.0.extend((self.0.len() < Self::MOST).then_some(fault.0))).ok()
    }

    /// The value that was built from the kept parts, unless there was any fault.
    pub fn or<T>(self, value: Option<T>) -> Result<T, Fault> {
        value.filter(|_| self.0.is_empty()).ok_or_else(|| Fault(self.0.join("; ")))
    }
}

/// The way from the root, as a list on the stack: it costs nothing until there is a fault.
#[derive(Clone, Copy)]
enum Path<'a> {
    Root,
    Field(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl Path<'_> {
    fn fault(&self, rule: impl fmt::Display) -> Fault {
        match self {
            Self::Root => Fault(rule.to_string()),
            _ => Fault(format!("{self}: {rule}")),
        }
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Field(Self::Root, name) => write!(f, "{name:.60}"),
            Self::Field(parent, name) => write!(f, "{parent}.{name:.60}"),
            Self::Item(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// A value and its place in the document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    value: &'a Value<'a>,
    path: Path<'a>,
}

/// An object, whose fields are all required.
pub struct Object<'a> {
    members: &'a [Member<'a>],
    path: Path<'a>,
}

impl<'a> Node<'a> {
    pub(super) fn root(value: &'a Value<'a>) -> Self {
        Self { value, path: Path::Root }
    }

    /// A fault at this place.
    pub fn fault(&self, rule: impl fmt::Display) -> Fault {
        self.path.fault(rule)
    }

    /// Reads the value, unless it is null.
    pub fn nullable<T>(
        self,
        read: impl FnOnce(Self) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        if matches!(self.value, Value::Null) { Ok(None) } else { read(self).map(Some) }
    }

    /// An object whose fields have not been checked yet, so that its version can come first.
    pub fn object(self) -> Result<Object<'a>, Fault> {
        match self.value {
            Value::Object(members) => Ok(Object { members, path: self.path }),
            _ => Err(self.fault("must be an object")),
        }
    }

    /// True or false.
    pub fn boolean(self) -> Result<bool, Fault> {
        match self.value {
            Value::Bool(value) => Ok(*value),
            _ => Err(self.fault("must be true or false, without quotes")),
        }
    }

    /// A string that `parse` accepts.
    pub fn text<T>(
        self,
        rule: impl fmt::Display,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Fault> {
        match self.value {
            Value::Text(text) => parse(text).ok_or_else(|| self.fault(rule)),
            _ => Err(self.fault(format_args!("{rule}, as a string"))),
        }
    }

    /// One of a few fixed words.
    pub fn word<T: Copy>(self, words: &[(&str, T)]) -> Result<T, Fault> {
        let listed = fmt::from_fn(|f| {
            write!(
                f,
                "must be {}",
                words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" or ")
            )
        });
        self.text(listed, |text| {
            words.iter().find(|(word, _)| *word == text).map(|(_, value)| *value)
        })
    }

    /// A number that `accept` accepts.
    pub fn number<T>(
        self,
        rule: impl fmt::Display,
        accept: impl FnOnce(f64) -> Option<T>,
    ) -> Result<T, Fault> {
        match self.value {
            Value::Number(number) => accept(*number).ok_or_else(|| self.fault(rule)),
            Value::Text(_) => Err(self.fault(format_args!("{rule}, without quotes"))),
            _ => Err(self.fault(rule)),
        }
    }

    /// A number in a range.
    pub fn within(self, range: RangeInclusive<f64>) -> Result<f64, Fault> {
        let rule = format_args!("must be a number from {} to {}", range.start(), range.end());
        self.number(rule, |n| range.contains(&n).then_some(n))
    }

    /// A whole number in a range. As in JavaScript, `80.0` is whole.
    pub fn whole(self, range: RangeInclusive<u32>) -> Result<u32, Fault> {
        let (low, high) = (*range.start(), *range.end());
        let rule = fmt::from_fn(|f| match low == high {
            true => write!(f, "must be {low}"),
            false => write!(f, "must be a whole number from {low} to {high}"),
        });
        self.number(rule, |n| {
            (f64::from(n as u32) == n && range.contains(&(n as u32))).then_some(n as u32)
        })
    }

    /// A charge limit.
    pub fn limit(self) -> Result<Limit, Fault> {
        self.number(Limit::RULE, Limit::new)
    }

    /// Epoch milliseconds.
    pub fn epoch_ms(self) -> Result<EpochMs, Fault> {
        self.number("must be a nonnegative epoch time", EpochMs::new)
    }

    /// A date.
    pub fn day(self) -> Result<Day, Fault> {
        self.text("must be a real date as YYYY-MM-DD", Day::parse)
    }

    /// A zone name.
    pub fn zone(self) -> Result<HomeZone, Fault> {
        self.text("must be an exact IANA zone name such as America/Chicago", HomeZone::parse)
    }

    /// A nonempty string of bounded length.
    pub fn bounded(self, max_units: usize) -> Result<String, Fault> {
        let rule = format_args!("must be 1 to {max_units} UTF-16 units");
        self.text(rule, |text| text::fits(text, max_units).then(|| text.to_owned()))
    }

    /// Enrollment text: see [`text::is_plain`].
    pub fn plain(self, max_units: usize) -> Result<String, Fault> {
        self.text(plain_rule(max_units), |text| {
            text::is_plain(text, max_units).then(|| text.to_owned())
        })
    }

    /// An array of bounded length.
    pub fn list<T>(
        self,
        length: RangeInclusive<usize>,
        mut read: impl FnMut(Node<'_>) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let Value::List(items) = self.value else { return Err(self.fault("must be an array")) };
        if !length.contains(&items.len()) {
            return Err(self.fault(format_args!(
                "must have {} to {} items",
                length.start(),
                length.end()
            )));
        }
        let node = |(index, value)| Node { value, path: Path::Item(&self.path, index) };
        items.iter().enumerate().map(node).map(&mut read).collect()
    }

    /// Refuses a repeat among values that were read from this node.
    pub fn distinct<T: Eq + Hash>(
        self,
        what: &str,
        values: impl IntoIterator<Item = T>,
    ) -> Result<(), Fault> {
        let mut seen = HashSet::new();
        match values.into_iter().position(|value| !seen.insert(value)) {
            Some(index) => {
                Err(Path::Item(&self.path, index).fault(format_args!("repeats an earlier {what}")))
            }
            None => Ok(()),
        }
    }

    /// An object used as a map, with enrollment text for keys. Its keys are the owner's data,
    /// so a fault gives the entry's position instead.
    pub fn map<T>(
        self,
        max_entries: usize,
        max_key_units: usize,
        mut read: impl FnMut(Node<'_>) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, Fault> {
        let members = self.object()?.members;
        if members.len() > max_entries {
            return Err(self.fault(format_args!("must have at most {max_entries} entries")));
        }
        self.distinct("key", members.iter().map(|(key, _)| key))?;
        let entry = |(index, (key, value)): (usize, &Member<'_>)| {
            let node = Node { value, path: Path::Item(&self.path, index) };
            if !text::is_plain(key, max_key_units) {
                return Err(node.fault(format_args!("its key {}", plain_rule(max_key_units))));
            }
            Ok((key.to_string(), read(node)?))
        };
        members.iter().enumerate().map(entry).collect()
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

impl Object<'_> {
    /// A field that must be present, once.
    pub fn get<'s>(&'s self, name: &'s str) -> Result<Node<'s>, Fault> {
        let path = Path::Field(&self.path, name);
        let mut found = self.members.iter().filter(|(key, _)| key == name);
        match (found.next(), found.next()) {
            (Some((_, value)), None) => Ok(Node { value, path }),
            (Some(_), Some(_)) => Err(path.fault("is a duplicate key; give it once")),
            (None, _) => Err(path.fault("is required")),
        }
    }

    /// Exactly these fields, in the order asked for.
    pub fn exactly<'s, const N: usize>(
        &'s self,
        names: [&'s str; N],
    ) -> Result<[Node<'s>; N], Fault> {
        let (mut faults, mut nodes) = (Faults::default(), [Node::root(&Value::Null); N]);
        for (unknown, _) in self.members.iter().filter(|(key, _)| !names.contains(&&**key)) {
            faults.keep::<()>(Err(Path::Field(&self.path, unknown).fault("is not a known field")));
        }
        for (node, name) in nodes.iter_mut().zip(names) {
            *node = faults.keep(self.get(name)).unwrap_or(*node);
        }
        faults.or(Some(nodes))
    }
}
