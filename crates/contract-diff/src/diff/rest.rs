//! Compares, as plain JSON, whatever no other part understood. This is where the diff fails closed.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Log;
use crate::{
    contract::places::Place,
    json,
    rules::{self, Rule},
    text::{join, quote_value},
};

const PROSE: &[&str] = &[
    "approvalSummary",
    "description",
    "descriptionDefault",
    "icons",
    "label",
    "notes",
    "requestBodyShape",
    "responseShape",
    "surfaceLabel",
    "title",
    "verificationNotes",
];
const METADATA: &[&[&str]] = &[
    &["_meta", "admin.action", "domain"],
    &["_meta", "pulse.capability", "category"],
    &["categories"],
    &["category"],
    &["contractVersion"],
    &["domain"],
    &["execution", "source"],
    &["presentationKind"],
    &["requiredScopes"],
    &["schemaSource"],
    // What a name's coming or going means is reported on its tool.
    &["surfaceToolContracts", "capabilityNames"],
    &["surfaceToolContracts", "toolNames"],
];
const SECURITY: &[&str] = &[
    "access",
    "actionMode",
    "approvalPolicy",
    "authenticated",
    "oauthScopes",
    "ownership",
    "privacy",
    "requiredCapability",
    "requiredOAuthScopes",
    "requiredTokenScopes",
    "rollout",
    "rolloutFlag",
    "scope",
    "securitySchemes",
];

/// An entry or document, with the places in it that are already compared.
type Side<'a> = (&'a Value, &'a [Place]);

pub(super) fn compare(log: &mut Log, (old, old_known): Side<'_>, (new, new_known): Side<'_>) {
    let mut walk = Walk {
        log,
        known: [old_known, new_known],
        keys: Vec::new(),
    };
    walk.members("", old, new);
}

struct Walk<'a, 'log> {
    log: &'log mut Log,
    known: [&'a [Place]; 2],
    keys: Vec<&'a str>,
}

impl<'a> Walk<'a, '_> {
    fn members(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let objects = [old, new].into_iter().filter_map(Value::as_object);
        let keys: BTreeSet<_> = objects.flat_map(|object| object.keys()).collect();
        for key in keys {
            self.keys.push(key);
            let [old, new] = [(old, self.known[0]), (new, self.known[1])].map(|(parent, known)| {
                let is_known = known.iter().any(|place| **place == *self.keys);
                if is_known { &Value::Null } else { &parent[key] }
            });
            if old != new {
                self.values(&join(path, key), old, new);
            }
            self.keys.pop();
        }
    }

    fn values(&mut self, path: &str, old: &'a Value, new: &'a Value) {
        let rule = self.rule(old.is_null());
        let is_judged = rule.id == rules::PROSE_CHANGED.id || rule.id == rules::METADATA_CHANGED.id;
        match (old, new) {
            _ if is_empty(old) && is_empty(new) => {}
            _ if is_judged => self.report(rule, path, old, new),
            (Value::Object(_), Value::Object(_)) => self.members(path, old, new),
            (Value::Object(_), Value::Null) | (Value::Null, Value::Object(_))
                if self.is_container() =>
            {
                self.members(path, old, new);
            }
            (Value::Array(old), Value::Array(new))
                if old.len() == new.len() && old.iter().chain(new).all(Value::is_object) =>
            {
                for (index, (old, new)) in old.iter().zip(new).enumerate() {
                    self.members(&format!("{path}[{index}]"), old, new);
                }
            }
            _ => self.report(rule, path, old, new),
        }
    }

    /// Whether the object here only groups members that are judged one by one.
    fn is_container(&self) -> bool {
        let mut known = self.known.iter().copied().flatten();
        matches!(
            *self.keys,
            ["_meta" | "access" | "annotations" | "execution"]
        ) || known.any(|place| place.starts_with(&self.keys))
    }

    fn rule(&self, is_new: bool) -> &'static Rule {
        // Nobody can have looked up a translation by a key that was not there.
        let is_new_key = is_new && self.keys.last() == Some(&"descriptionKey");
        if self.keys.last().is_some_and(|key| PROSE.contains(key)) {
            rules::PROSE_CHANGED
        } else if is_new_key || METADATA.iter().any(|place| **place == *self.keys) {
            rules::METADATA_CHANGED
        } else if self.keys.iter().any(|key| SECURITY.contains(key)) {
            rules::ACCESS_CHANGED
        } else {
            rules::UNKNOWN_CHANGE
        }
    }

    fn report(&mut self, rule: &Rule, path: &str, old: &Value, new: &Value) {
        let message = match (old, new) {
            _ if json::canonical(old) == json::canonical(new) || self.is_default(old, new) => {
                return;
            }
            _ if rule.id == rules::PROSE_CHANGED.id => "The wording changed.".into(),
            (Value::Null, _) => format!("It is new, with the value {}.", quote_value(new)),
            (_, Value::Null) => format!("It was {}, and is gone.", quote_value(old)),
            (Value::Array(_), Value::Array(_)) => list_change(old, new),
            _ => format!(
                "It was {}, and is now {}.",
                quote_value(old),
                quote_value(new)
            ),
        };
        self.log.add(rule, path, message);
    }

    /// The SDKs began to write out MCP's default for tasks, which changes nothing.
    fn is_default(&self, old: &Value, new: &Value) -> bool {
        self.keys == ["execution", "taskSupport"]
            && [old, new]
                .iter()
                .all(|value| value.is_null() || **value == "forbidden")
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => value.is_null(),
    }
}

fn list_change(old: &Value, new: &Value) -> String {
    let [old, new]: [BTreeSet<_>; 2] = [old, new].map(|list| {
        list.as_array()
            .into_iter()
            .flatten()
            .map(json::canonical)
            .collect()
    });
    let only = |has: &BTreeSet<String>, lacks| crate::text::quote_all(has.difference(lacks));
    match (only(&new, &old).as_str(), only(&old, &new).as_str()) {
        ("", "") => "The list has the same items in another arrangement.".into(),
        (gained, "") => format!("The list gained {gained}."),
        ("", lost) => format!("The list lost {lost}."),
        (gained, lost) => format!("The list gained {gained}, and lost {lost}."),
    }
}
