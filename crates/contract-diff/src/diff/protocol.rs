//! Judges MCP's own keys by the specification.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{log::Log, rest};
use crate::{
    contract::facts::Facts,
    rules,
    text::{join, quote},
};

pub(super) fn entry(log: &mut Log, old: &Facts<'_>, new: &Facts<'_>) {
    let path = "execution.taskSupport";
    match (old.calls, new.calls) {
        ([true, _], [false, _]) => log.add(
            rules::TASKS_NARROWED,
            path,
            "It must now be called as a task.",
        ),
        ([_, true], [_, false]) => log.add(
            rules::TASKS_NARROWED,
            path,
            "It can no longer be called as a task.",
        ),
        (was, is) if was != is => log.add(
            rules::TASKS_WIDENED,
            path,
            "It now takes plain calls and tasks.",
        ),
        _ => {}
    }
    let path = "_meta.ui.visibility";
    for (index, caller) in ["The model", "An app's view"].into_iter().enumerate() {
        match (old.callers[index], new.callers[index]) {
            (true, false) => log.add(
                rules::VISIBILITY_NARROWED,
                path,
                format!("{caller} can no longer call it."),
            ),
            (false, true) => log.add(
                rules::VISIBILITY_WIDENED,
                path,
                format!("{caller} can now call it."),
            ),
            _ => {}
        }
    }
    if old.view != new.view {
        let [was, is] = [old.view, new.view].map(|view| view.map_or("absent".into(), quote));
        log.add(
            rules::VIEW_CHANGED,
            "_meta.ui.resourceUri",
            format!("Its view was {was}, and is now {is}."),
        );
    }
}

pub(super) fn capabilities(log: &mut Log, old: &Value, new: &Value) {
    for key in keys(old, new) {
        let path = join("capabilities", key);
        if key == "experimental" || key == "extensions" {
            extensions(log, &path, &old[key], &new[key]);
        } else {
            capability(log, &path, &old[key], &new[key]);
        }
    }
}

/// Each is offered or not. Its settings are its own affair.
fn extensions(log: &mut Log, path: &str, old: &Value, new: &Value) {
    for name in keys(old, new) {
        let (path, old, new) = (join(path, name), &old[name], &new[name]);
        if is_offered(old) && is_offered(new) {
            rest::report(log, rules::UNKNOWN_CHANGE, &path, old, new);
        } else {
            capability(log, &path, old, new);
        }
    }
}

fn capability(log: &mut Log, path: &str, old: &Value, new: &Value) {
    match (is_offered(old), is_offered(new)) {
        (false, false) => {}
        (false, true) => log.add(
            rules::SERVER_CAPABILITY_ADDED,
            path,
            "The server now offers this.",
        ),
        (true, false) if path.ends_with(".listChanged") => {
            log.add(
                rules::LIST_NOTICES_REMOVED,
                path,
                "The server no longer tells when this list changes.",
            );
        }
        (true, false) => log.add(
            rules::SERVER_CAPABILITY_REMOVED,
            path,
            "The server no longer offers this.",
        ),
        (true, true) if old.is_object() && new.is_object() => {
            for key in keys(old, new) {
                capability(log, &join(path, key), &old[key], &new[key]);
            }
        }
        (true, true) => rest::report(log, rules::UNKNOWN_CHANGE, path, old, new),
    }
}

fn is_offered(capability: &Value) -> bool {
    !matches!(capability, Value::Null | Value::Bool(false))
}

fn keys<'a>(old: &'a Value, new: &'a Value) -> BTreeSet<&'a String> {
    [old, new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|it| it.keys())
        .collect()
}
