//! Pairs the entries of two contracts, and gathers their changes.

mod entry;
mod rest;

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use serde_json::Value;

use crate::{
    Change, Contract, Diff, Error, Kind,
    contract::{Entry, Role, facts::Reader},
    rules::{self, Direction, Rule},
    schema,
};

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
    compare_documents(&mut log, old, new);
    compare_entries(&mut log, old, new);

    let mut changes = log.changes;
    changes.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    changes.dedup();
    Ok(Diff {
        changes,
        ..Diff::default()
    })
}

fn order(change: &Change) -> impl Ord {
    let Change {
        severity,
        rule,
        tool,
        path,
        message,
        ..
    } = change;
    (Reverse(severity), tool, path, rule, message)
}

/// The changes so far, and the entry that new ones belong to.
#[derive(Default)]
struct Log {
    changes: Vec<Change>,
    tool: String,
    reserve: schema::Reserve,
}

impl Log {
    fn add(&mut self, rule: &Rule, path: &str, message: impl Into<String>) {
        self.add_directed(rule, Direction::Input, path.into(), message.into());
    }

    fn add_directed(&mut self, rule: &Rule, direction: Direction, path: String, message: String) {
        self.changes.push(Change {
            severity: rule.severity(direction),
            rule: rule.id,
            tool: self.tool.clone(),
            path,
            message,
            security: rule.security,
        });
    }

    fn schemas(
        &mut self,
        root: &str,
        direction: Direction,
        old: Option<&Value>,
        new: Option<&Value>,
    ) {
        let whole = |rule, message| vec![(String::new(), schema::Note::new(rule, message))];
        let notes = match (old, new) {
            (None, None) => return,
            (Some(old), Some(new)) => schema::compare(old, new, direction, &mut self.reserve),
            (None, Some(_)) => whole(
                rules::SCHEMA_ADDED,
                "A schema is declared where there was none.",
            ),
            (Some(_), None) => whole(rules::SCHEMA_REMOVED, "The schema is gone."),
        };
        for (path, note) in notes {
            self.add_directed(note.rule, direction, format!("{root}{path}"), note.message);
        }
    }
}

fn compare_documents(log: &mut Log, old: &Contract<'_>, new: &Contract<'_>) {
    if old.kind() == Kind::ToolList {
        // The rest of a reply is its envelope, and no part of the contract.
        for (age, list) in [("old", old), ("new", new)] {
            if list.document["nextCursor"]
                .as_str()
                .is_some_and(|cursor| !cursor.is_empty())
            {
                let message = format!("The {age} list is one page of a longer one.");
                log.add(rules::LIST_INCOMPLETE, "nextCursor", message);
            }
        }
        return;
    }
    let [(old_context, old_rest), (new_context, new_rest)] = [old, new].map(|contract| {
        let mut reader = Reader::new(contract.document);
        let context = reader.fields(&["contextShape"]);
        let sections = contract.kind().sections().iter();
        reader
            .understood
            .extend(sections.map(|(key, _)| std::slice::from_ref(key)));
        (context, reader.understood)
    });
    log.schemas(
        "contextShape",
        Direction::Output,
        old_context.as_deref(),
        new_context.as_deref(),
    );
    rest::compare(log, (old.document, &old_rest), (new.document, &new_rest));
}

fn compare_entries(log: &mut Log, old: &Contract<'_>, new: &Contract<'_>) {
    // Entries that share a name are paired in their order, so each list is kept last to first.
    let mut unpaired = HashMap::<_, Vec<&Entry>>::with_capacity(new.entries.len());
    for entry in new.entries.iter().rev() {
        unpaired
            .entry((entry.prefix(), entry.name))
            .or_default()
            .push(entry);
    }
    let offered = old.offered_tools().zip(new.offered_tools());
    for before in &old.entries {
        log.tool = before.label();
        let Some(after) = unpaired
            .get_mut(&(before.prefix(), before.name))
            .and_then(Vec::pop)
        else {
            let (noun, _, removed) = presence_rules(before.role);
            log.add(removed, "", format!("The {noun} is gone."));
            continue;
        };
        if before.value != after.value {
            entry::compare(log, before, after);
        }
        if let (Some((was, is)), Role::Tool) = (&offered, before.role) {
            match (was.contains(before.name), is.contains(before.name)) {
                (true, false) => {
                    log.add(rules::TOOL_REMOVED, "", "It is no longer offered over MCP.")
                }
                (false, true) => log.add(rules::TOOL_ADDED, "", "It is now offered over MCP."),
                _ => {}
            }
        }
    }
    let mut taken: HashSet<_> = old
        .entries
        .iter()
        .map(|it| (it.prefix(), it.name))
        .collect();
    for entry in unpaired.into_values().flatten() {
        log.tool = entry.label();
        let (noun, added, _) = presence_rules(entry.role);
        if taken.insert((entry.prefix(), entry.name)) {
            log.add(added, "", format!("The {noun} is new."));
        } else {
            log.add(
                rules::NAME_REPEATED,
                "",
                format!("Another {noun} has this name."),
            );
        }
    }
}

fn presence_rules(role: Role) -> (&'static str, &'static Rule, &'static Rule) {
    match role {
        Role::Tool | Role::Action => ("tool", rules::TOOL_ADDED, rules::TOOL_REMOVED),
        Role::Resource => ("resource", rules::RESOURCE_ADDED, rules::RESOURCE_REMOVED),
        Role::Prompt => ("prompt", rules::PROMPT_ADDED, rules::PROMPT_REMOVED),
    }
}
