//! Compares two contracts.

mod document;
mod entry;
mod log;
mod pairing;
mod portability;
mod protocol;
mod rest;

use crate::{
    Contract, Diff, Error, Kind, Severity,
    contract::{Listed, Role},
    rules::{self, Rule},
    text::quote,
};
use log::Log;
use pairing::Fate;

/// Finds each change from `old` to `new`. What cannot be judged is [`crate::Severity::Review`].
///
/// # Errors
/// When the contracts are of different kinds.
pub fn diff(old: &Contract<'_>, new: &Contract<'_>) -> Result<Diff, Error> {
    if old.kind() != new.kind() {
        let (old, new) = (old.kind(), new.kind());
        return Err(Error::DifferentKinds { old, new });
    }
    let mut log = Log::default();
    log.labels = old.kind().labels();
    document::compare(&mut log, old, new);
    let offered = old.offered_tools().zip(new.offered_tools());
    for fate in pairing::pair(&old.entries, &new.entries, trial) {
        record(&mut log, fate, old.kind());
        let (Fate::Kept(before, _), Some((was, is))) = (fate, &offered) else {
            continue;
        };
        log.tool = before.label();
        match (
            before.role,
            was.contains(&*before.name),
            is.contains(&*before.name),
        ) {
            (Role::Tool, true, false) => {
                log.add(rules::TOOL_REMOVED, "", "It is no longer offered over MCP.")
            }
            (Role::Tool, false, true) => {
                log.add(rules::TOOL_ADDED, "", "It is now offered over MCP.")
            }
            _ => {}
        }
    }
    let mut changes = log.changes;
    changes.sort_by(|a, b| a.order().cmp(&b.order()));
    changes.dedup();
    Ok(Diff {
        changes,
        ..Diff::default()
    })
}

fn record(log: &mut Log, fate: Fate<'_>, kind: Kind) {
    let (before, after) = match fate {
        Fate::Kept(before, after) if before.is_written_as(after) => return,
        Fate::Kept(before, after) => {
            log.tool = before.label();
            let (before, after) = (before.load(), after.load());
            if before.value == after.value {
                return;
            }
            entry::compare(log, &before, &after);
            (Some(before), after)
        }
        Fate::Gone(entry) => {
            log.tool = entry.label();
            return log.add(
                presence_rules(entry.role).1,
                "",
                format!("The {} is gone.", noun(entry)),
            );
        }
        Fate::RepeatGone(entry, worst) => {
            log.tool = entry.label();
            let (rule, which) = match worst {
                Some(Severity::Review | Severity::Breaking) => {
                    (rules::NAME_REPEATED, "differs from it")
                }
                _ => (rules::REPEAT_REMOVED, "serves its callers"),
            };
            return log.add(
                rule,
                "",
                format!(
                    "One {} of this name is gone, and what is left {which}.",
                    noun(entry)
                ),
            );
        }
        Fate::New(entry) => {
            log.tool = entry.label();
            log.add(
                presence_rules(entry.role).0,
                "",
                format!("The {} is new.", noun(entry)),
            );
            (None, entry.load())
        }
        Fate::Repeat(entry) => {
            log.tool = entry.label();
            log.add(
                rules::NAME_REPEATED,
                "",
                format!("Another {} has this name.", noun(entry)),
            );
            (None, entry.load())
        }
    };
    // No client gets the other kinds as they stand.
    if kind == Kind::ToolList && after.role == Role::Tool {
        portability::compare(log, before.as_ref(), &after);
    }
}

/// How far apart two entries are: the worst change from one to the other, and the number of them.
fn trial(before: &Listed<'_>, after: &Listed<'_>) -> pairing::Distance {
    let mut log = Log::for_a_trial();
    entry::compare(&mut log, &before.load(), &after.load());
    (
        log.changes.iter().map(|change| change.severity).max(),
        log.changes.len(),
    )
}

fn noun(entry: &Listed<'_>) -> String {
    match (entry.role, &entry.uri) {
        (Role::Tool | Role::Action, _) => "tool".into(),
        (Role::Prompt, _) => "prompt".into(),
        (Role::Resource, None) => "resource".into(),
        (Role::Resource, Some(uri)) => format!("resource {}", quote(uri)),
    }
}

fn presence_rules(role: Role) -> (&'static Rule, &'static Rule) {
    match role {
        Role::Tool | Role::Action => (rules::TOOL_ADDED, rules::TOOL_REMOVED),
        Role::Resource => (rules::RESOURCE_ADDED, rules::RESOURCE_REMOVED),
        Role::Prompt => (rules::PROMPT_ADDED, rules::PROMPT_REMOVED),
    }
}
