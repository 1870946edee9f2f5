//! A parsed document that keeps duplicate keys, so that they can be refused by name.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{Fault, Node};

pub(super) type Member<'a> = (Cow<'a, str>, Value<'a>);

pub(super) enum Value<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Object(Vec<Member<'a>>),
}

/// A whole JSON text.
pub struct Document<'a>(Value<'a>);

impl<'a> Document<'a> {
    /// Parses UTF-8 JSON. A fault gives the line and column, and quotes nothing.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let text =
            str::from_utf8(bytes).map_err(|_| Fault::whole("not UTF-8; save it as UTF-8"))?;
        // Every value is accepted, so the error is one of syntax and has a fixed text.
        serde_json::from_str(text)
            .map(Self)
            .map_err(|error| Fault::whole(format!("not JSON: {error}")))
    }

    /// The top-level value.
    pub fn root(&self) -> Node<'_> {
        Node::root(&self.0)
    }
}

impl<'de> Deserialize<'de> for Value<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Value::Number(value))
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Self::Value, E> {
        Ok(Value::Text(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(Value::Text(value.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = access.next_entry()? {
            let Value::Text(key) = key else {
                return Err(A::Error::custom("key must be a string"));
            };
            members.push((key, value));
        }
        Ok(Value::Object(members))
    }
}
