//! What all payload types share.
//!
//! Inputs share fields through small `with_…` macros, never `#[serde(flatten)]`, under which an
//! error no longer names its field.

macro_rules_attribute::attribute_alias! {
    // A payload that tolerates unknown fields.
    #[apply(open!)] =
        #[::serde_with_macros::skip_serializing_none]
        #[derive(Debug, Clone, PartialEq, ::bon::Builder)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        #[builder(on(String, into), on(Secret, into))]
        #[serde(rename_all = "camelCase")]
        #[schemars(transform = crate::descriptor::null::never)]
        #[non_exhaustive];

    // A payload that refuses them: every input, and what the contract closes.
    #[apply(closed!)] =
        #[::macro_rules_attribute::apply($crate::descriptor::payload::open!)]
        #[serde(deny_unknown_fields)];

    // One of several payloads. The enum names its tag with `#[serde(tag = "…")]`.
    #[apply(variants!)] =
        #[derive(Debug, Clone, PartialEq)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        #[non_exhaustive];
}

/// Declares an element type that the contract publishes by name only.
macro_rules! named_row {
    ($(#[$doc:meta])+ $name:ident) => {
        $(#[$doc])+
        #[derive(Debug, Clone, Default, PartialEq)]
        #[derive(::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        pub struct $name(pub ::serde_json::Map<String, ::serde_json::Value>);

        impl $name {
            /// Holds a record of the host's own, since the contract leaves the fields open.
            ///
            /// # Errors
            /// When the record does not serialise to a JSON object.
            pub fn of(record: impl ::serde::Serialize) -> ::serde_json::Result<Self> {
                ::serde_json::from_value(::serde_json::to_value(record)?)
            }
        }
    };
}

/// Gives a type a schema that stands in place, never in `$defs`.
macro_rules! inline_schema {
    ($name:ident, $schema:expr) => {
        impl ::schemars::JsonSchema for $name {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut ::schemars::SchemaGenerator) -> ::schemars::Schema {
                $schema
            }
        }
    };
}

/// Makes a type travel as a JSON string, by its `Display` and `FromStr`, with the given schema
/// keywords.
macro_rules! travels_as_text {
    ($name:ident, { $($keywords:tt)* }) => {
        impl ::serde::Serialize for $name {
            fn serialize<S: ::serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> ::serde::Deserialize<'de> for $name {
            fn deserialize<D: ::serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let text = <String as ::serde::Deserialize>::deserialize(from)?;
                text.parse().map_err(::serde::de::Error::custom)
            }
        }

        $crate::descriptor::payload::inline_schema!(
            $name,
            ::schemars::json_schema!({ "type": "string", $($keywords)* })
        );
    };
}

pub(crate) use {inline_schema, named_row, travels_as_text};

/// Text that is no value of the type asked for. It says what was expected, and never repeats the
/// text, which may be a secret in the wrong place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}")]
pub struct ParseError {
    expected: String,
}

impl ParseError {
    pub(crate) fn expected(expected: impl Into<String>) -> Self {
        Self {
            expected: expected.into(),
        }
    }
}

pub(crate) fn position_in(names: &[&str], text: &str) -> Result<usize, ParseError> {
    let position = names.iter().position(|name| *name == text);
    position.ok_or_else(|| ParseError::expected(format!("one of {}", names.join(", "))))
}
