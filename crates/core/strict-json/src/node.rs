//! Typed, exact access to a document.

use std::cell::Cell;
use std::collections::HashSet;
use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::fault::{Fault, Faults, Path};
use crate::tree::{Member, Value};

/// A whole JSON text.
pub struct Document<'a>(Value<'a>);

impl<'a> Document<'a> {
    /// Parses UTF-8 JSON. A fault gives the line and column, and quotes nothing.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let text =
            str::from_utf8(bytes).map_err(|_| Fault("not UTF-8; save it as UTF-8".into()))?;
        // Every value is accepted, so the error is one of syntax and has a fixed text.
        serde_json::from_str(text).map(Self).map_err(|error| Fault(format!("not JSON: {error}")))
    }

    /// The top-level value.
    pub fn root(&self) -> Node<'_> {
        Node { value: &self.0, path: Path::Root }
    }
}

/// A value and its place in the document.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    value: &'a Value<'a>,
    path: Path<'a>,
}

impl<'a> Node<'a> {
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
            Value::Object(members) => Ok(Object::new(members, self.path)),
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

    /// An object used as a map, whose keys must pass `is_key`. Its keys are the writer's data, so a
    /// fault gives the entry's position instead.
    pub fn map<T>(
        self,
        max_entries: usize,
        key_rule: impl fmt::Display,
        is_key: impl Fn(&str) -> bool,
        mut read: impl FnMut(Node<'_>) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, Fault> {
        let members = self.object()?.members;
        if members.len() > max_entries {
            return Err(self.fault(format_args!("must have at most {max_entries} entries")));
        }
        self.distinct("key", members.iter().map(|(key, _)| key))?;
        let entry = |(index, (key, value)): (usize, &Member<'_>)| {
            let node = Node { value, path: Path::Item(&self.path, index) };
            if !is_key(key) {
                return Err(node.fault(format_args!("its key {key_rule}")));
            }
            Ok((key.to_string(), read(node)?))
        };
        members.iter().enumerate().map(entry).collect()
    }
}

/// The most faults that one message lists.
const MOST_FAULTS: usize = 20;

/// An object, which remembers which of its fields have been asked for.
pub struct Object<'a> {
    members: &'a [Member<'a>],
    was_asked: Vec<Cell<bool>>,
    path: Path<'a>,
}

impl<'a> Object<'a> {
    fn new(members: &'a [Member<'a>], path: Path<'a>) -> Self {
        Self { members, was_asked: vec![Cell::new(false); members.len()], path }
    }

    /// A field that must be present, once.
    pub fn get<'s>(&'s self, name: &'s str) -> Result<Node<'s>, Fault> {
        let path = Path::Field(&self.path, name);
        let mut found = self
            .members
            .iter()
            .zip(&self.was_asked)
            .filter(|((key, _), _)| key == name)
            .inspect(|(_, was_asked)| was_asked.set(true));
        match (found.next(), found.count()) {
            (Some(((_, value), _)), 0) => Ok(Node { value, path }),
            (Some(_), _) => Err(path.fault("is a duplicate key; give it once")),
            (None, _) => Err(path.fault("is required")),
        }
    }

    /// Runs `read`, and then refuses any field that has not been asked for.
    pub fn exactly<T>(&self, read: impl FnOnce(&Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let value = read(self)?;
        self.finish(Faults::default(), Some(value))
    }

    /// Ends a reading that has asked for every known field. It returns `value`, or else one fault
    /// that lists the unknown fields and then the gathered `faults`.
    pub fn finish<T>(&self, faults: Faults, value: Option<T>) -> Result<T, Fault> {
        let unknown = self
            .members
            .iter()
            .zip(&self.was_asked)
            .filter(|(_, was_asked)| !was_asked.get())
            .map(|((key, _), _)| Path::Field(&self.path, key).fault("is not a known field"));
        let all: Vec<_> = unknown.chain(faults.0).take(MOST_FAULTS).map(|fault| fault.0).collect();
        match value {
            Some(value) if all.is_empty() => Ok(value),
            _ => Err(Fault(all.join("; "))),
        }
    }
}
