//! The steps from a schema to a place in its values. Written out, they are a report's path.

use std::fmt;

use crate::text;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Here,
    Field(String),
    /// One item of a tuple.
    Item(usize),
    /// The items from this index on.
    Items(usize),
    /// The values of a map.
    Values,
    Keys,
    Variant(Tag),
    /// A variant that one side lacks, which is reported at its union.
    LoneVariant(Tag),
}

/// The constant that marks a variant.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Tag {
    pub(crate) field: String,
    /// As canonical text.
    pub(crate) value: String,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Here | Self::LoneVariant(_) => Ok(()),
            Self::Field(name) => f.write_str(&text::step(name)),
            Self::Item(index) => write!(f, "[{index}]"),
            Self::Items(_) => f.write_str("[]"),
            Self::Values => f.write_str("{}"),
            Self::Keys => f.write_str("{key}"),
            Self::Variant(tag) => write!(f, "({tag})"),
        }
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::shorten(&format!(
            "{}={}",
            self.field,
            self.value.trim_matches('"')
        )))
    }
}
