//! One tool, resource or prompt.

use std::borrow::Cow;

use serde_json::Value;

use super::{lazy::Json, spelling};
use crate::text;

/// What an entry is, which decides how it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Tool,
    /// An admin action, which has field shapes in place of JSON Schemas.
    Action,
    Resource,
    Prompt,
}

impl Role {
    /// What keeps a prompt or resource apart from a tool of the same name.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Tool | Self::Action => "",
            Self::Resource => "resource:",
            Self::Prompt => "prompt:",
        }
    }
}

/// An entry as a contract keeps it.
#[derive(Debug, Clone)]
pub(crate) struct Listed<'a> {
    pub(crate) role: Role,
    pub(crate) name: Box<str>,
    /// A resource's URI or template.
    pub(crate) uri: Option<Box<str>>,
    pub(super) json: Json<'a>,
    /// Whether it has the Python SDK's keys.
    pub(super) is_snake_case: bool,
}

/// An entry whose JSON is at hand.
pub(crate) struct Entry<'a> {
    pub(crate) role: Role,
    pub(crate) name: &'a str,
    pub(crate) value: Cow<'a, Value>,
}

impl Listed<'_> {
    pub(crate) fn label(&self) -> String {
        format!("{}{}", self.role.prefix(), text::shorten(&self.name))
    }

    pub(crate) fn is_written_as(&self, other: &Listed<'_>) -> bool {
        self.json.is_written_as(other.json)
    }

    pub(crate) fn load(&self) -> Entry<'_> {
        let mut value = self
            .json
            .value()
            .expect("it was parsed when the contract was read");
        if self.is_snake_case {
            spelling::restore(value.to_mut());
        }
        Entry {
            role: self.role,
            name: &self.name,
            value,
        }
    }
}
