//! Asks serde for the type of one field. A schema cannot tell: `Option<T>` and `Option<Option<T>>`
//! have the same one, though only the first reads `null` as it reads absence.

use std::{any::type_name, cell::Cell};

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor,
        value::{Error, StrDeserializer},
    },
    forward_to_deserialize_any,
};

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Field(&'a str),
    /// Any element of a list, or value of a map.
    Element,
}

/// Whether the field at `path` is known to be an `Option` of something else. It is not where serde
/// hides the type, as behind `flatten` or `deserialize_with`.
pub(super) fn is_plain_option<T: DeserializeOwned>(path: &[Step<'_>]) -> bool {
    let found = &Cell::new("");
    // The probe holds no value, so this always fails.
    let _ = T::deserialize(Probe { path, found });
    let option = type_name::<Option<()>>().trim_end_matches("()>");
    let inner = found.get().strip_prefix(option);
    inner.is_some_and(|inner| !inner.starts_with(option))
}

/// An input that leads down `path`, and notes the type that is asked for at its end.
struct Probe<'a> {
    path: &'a [Step<'a>],
    found: &'a Cell<&'static str>,
}

impl Probe<'_> {
    fn descend<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        let path = std::mem::take(&mut self.path).get(1..).unwrap_or_default();
        if path.is_empty() {
            self.found.set(type_name::<S::Value>());
            return Err(Error::custom("found"));
        }
        seed.deserialize(Probe { path, ..*self })
    }
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("hidden"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_map(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple tuple_struct enum identifier ignored_any
    }
}

impl<'de> MapAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let key = self.path.first().map(|step| match step {
            Step::Field(name) => *name,
            Step::Element => "",
        });
        key.map(|key| seed.deserialize(StrDeserializer::new(key)))
            .transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.descend(seed)
    }
}

impl<'de> SeqAccess<'de> for Probe<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        (!self.path.is_empty())
            .then(|| self.descend(seed))
            .transpose()
    }
}
