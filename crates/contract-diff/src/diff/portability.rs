//! What clients refuse in a tool now, and did not before.

use std::collections::HashSet;

use serde_json::Value;

use super::log::Log;
use crate::{contract::Entry, json, lint, rules};

pub(super) fn compare(log: &mut Log, before: Option<&Entry<'_>>, after: &Entry<'_>) {
    let was_readable = before.is_none_or(|tool| unreadable(&tool.value).is_none());
    let fault = unreadable(&after.value).filter(|_| was_readable);
    if let Some(fault) = fault {
        let message = format!("Its `inputSchema` {fault}, so clients refuse the whole list.");
        log.add(rules::LIST_UNREADABLE, "input", message);
    }
    let mut errors = lint::errors(after);
    errors.retain(|error| fault.is_none() || error.path != "input");
    if errors.is_empty() {
        return;
    }
    let earlier = before.map(lint::errors).unwrap_or_default();
    let earlier: HashSet<_> = earlier
        .iter()
        .map(|error| (error.rule, &error.path))
        .collect();
    for error in errors
        .iter()
        .filter(|it| !earlier.contains(&(it.rule, &it.path)))
    {
        let message = format!(
            "It now fails the lint's `{}`. {}",
            error.rule, error.message
        );
        log.add(rules::LINT_ERROR_ADDED, &error.path, message);
    }
}

/// How the tool departs from what the protocol's own schema asks of every tool.
fn unreadable(tool: &Value) -> Option<&'static str> {
    let schema = &tool["inputSchema"];
    Some(match schema {
        Value::Null => "is missing",
        _ if schema["type"] != "object" => "lacks `type: object`",
        _ if schema.get("properties").is_some_and(|it| !it.is_object()) => {
            "has `properties` that are no object"
        }
        _ if schema
            .get("required")
            .is_some_and(|it| json::strings(it).is_none()) =>
        {
            "has a `required` that is no list of names"
        }
        _ => return None,
    })
}
