//! Compares two JSON Schemas.

use serde_json::Value;

use crate::rules::{self, Direction, Rule};

#[derive(Default)]
pub(crate) struct Reserve {}

pub(crate) struct Note {
    pub(crate) rule: &'static Rule,
    pub(crate) message: String,
}

impl Note {
    pub(crate) fn new(rule: &'static Rule, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { rule, message }
    }
}

pub(crate) fn compare(
    old: &Value,
    new: &Value,
    _: Direction,
    _: &mut Reserve,
) -> Vec<(String, Note)> {
    let changed = || {
        (
            String::new(),
            Note::new(rules::UNKNOWN_CHANGE, "The schema changed."),
        )
    };
    (old != new).then(changed).into_iter().collect()
}

pub(crate) fn declares(schema: &Value, name: &str) -> bool {
    schema["properties"].get(name).is_some()
}
