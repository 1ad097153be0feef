//! Reads all of an entry's text, as building its tree would, and keeps only the top.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// The value's keys, with their values where those are strings, and null for all others. It fails
/// wherever parsing the whole would, which `IgnoredAny` does not.
pub(super) fn outline(text: &str) -> Result<Value, serde_json::Error> {
    Keep::Members.deserialize(&mut serde_json::Deserializer::from_str(text))
}

#[derive(Clone, Copy, PartialEq)]
enum Keep {
    Members,
    Text,
    Nothing,
}

impl<'de> DeserializeSeed<'de> for Keep {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Keep {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        if self != Self::Members {
            while map.next_entry_seed(Self::Nothing, Self::Nothing)?.is_some() {}
            return Ok(Value::Null);
        }
        let mut members = Map::new();
        while let Some(Value::String(key)) = map.next_key_seed(Self::Text)? {
            members.insert(key, map.next_value_seed(Self::Text)?);
        }
        Ok(members.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        while items.next_element_seed(Self::Nothing)?.is_some() {}
        Ok(Value::Null)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        if text.starts_with("$serde_json::private") {
            return Err(E::custom("a key that serde_json reads in a way of its own"));
        }
        Ok((self == Self::Text).then_some(text).into())
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }
}
