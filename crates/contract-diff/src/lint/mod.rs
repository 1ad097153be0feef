//! Finds valid MCP that real clients or model APIs refuse.

mod input;
mod rules;

use std::{cmp::Reverse, collections::HashSet};

use serde_json::Value;

use crate::{
    Contract, Kind, Lint, Problem, ToolSize,
    contract::{Entry, Role, facts::Facts},
    text::{join, quote},
};
use rules::Rule;

const LONGEST_NAME: usize = 64;
const LONGEST_SAFE_NAME: usize = 40;
const DESCRIPTION_LIMIT: usize = 2048;

/// Checks each tool for portability and unbound path placeholders, and measures it.
pub fn lint(contract: &Contract<'_>) -> Lint {
    let mut log = Log::default();
    log.prose("instructions", &contract.document["instructions"]);
    let mut sizes = Vec::new();
    let mut names = HashSet::new();
    let is_tool = |entry: &&Entry| matches!(entry.role, Role::Tool | Role::Action);
    for entry in contract.entries.iter().filter(is_tool) {
        log.tool = entry.label();
        if !names.insert(entry.name) {
            log.add(
                rules::DUPLICATE_NAME,
                "name",
                "Another tool has the same name.",
            );
        }
        check_tool(&mut log, entry, contract.kind());
        let bytes = entry.value.to_string().len();
        sizes.push(ToolSize {
            tool: entry.label(),
            bytes,
        });
    }
    let mut problems = log.problems;
    problems.sort_unstable_by(|a, b| order(a).cmp(&order(b)));
    problems.dedup();
    sizes.sort_unstable_by(|a, b| (b.bytes, &a.tool).cmp(&(a.bytes, &b.tool)));
    Lint { problems, sizes }
}

fn order(problem: &Problem) -> impl Ord {
    (
        Reverse(problem.severity),
        &problem.tool,
        &problem.path,
        problem.rule,
        &problem.message,
    )
}

#[derive(Default)]
struct Log {
    problems: Vec<Problem>,
    tool: String,
}

impl Log {
    fn add(&mut self, rule: &Rule, path: &str, message: impl Into<String>) {
        self.problems.push(Problem {
            severity: rule.level,
            rule: rule.id,
            tool: self.tool.clone(),
            path: path.into(),
            message: message.into(),
        });
    }

    fn prose(&mut self, path: &str, text: &Value) {
        let length = text.as_str().map_or(0, |text| text.chars().count());
        if length >= DESCRIPTION_LIMIT {
            let message =
                format!("The text has {length} characters; keep it under {DESCRIPTION_LIMIT}.");
            self.add(rules::LONG_DESCRIPTION, path, message);
        }
    }
}

fn is_portable(name: &str, punctuation: &str) -> bool {
    let allowed = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(allowed)
}

fn check_tool(log: &mut Log, entry: &Entry<'_>, kind: Kind) {
    let facts = Facts::of(entry);
    check_name(log, entry.name);
    log.prose("description", &entry.value["description"]);
    check_placeholders(log, &facts);
    match facts.input.as_deref() {
        Some(schema) => input::check(log, schema, entry.role),
        // Pulse's adapter makes a schema for a capability that has none.
        None if kind == Kind::PulseManifest || entry.role == Role::Action => {}
        None => log.add(rules::INPUT_ROOT, "input", "The tool has no `inputSchema`."),
    }
    if facts
        .output
        .is_some_and(|schema| schema["type"] != "object")
    {
        log.add(
            rules::OUTPUT_ROOT,
            "output",
            "The root must have `type: object`.",
        );
    }
}

fn check_name(log: &mut Log, name: &str) {
    if !is_portable(name, "_-") {
        let message = format!("Use 1 to {LONGEST_NAME} ASCII letters, digits, `_` and `-`.");
        log.add(rules::TOOL_NAME, "name", message);
    } else if name.len() > LONGEST_SAFE_NAME {
        let length = name.len();
        let message = format!(
            "It has {length} characters, and a client's prefix may take it over {LONGEST_NAME}."
        );
        log.add(rules::LONG_NAME, "name", message);
    }
}

fn check_placeholders(log: &mut Log, facts: &Facts<'_>) {
    let placeholders = facts.route.iter().flat_map(|route| route.placeholders());
    for (placeholder, input) in placeholders.filter(|(_, input)| !facts.takes(input)) {
        let message = format!(
            "There is no input {} to fill this placeholder.",
            quote(input)
        );
        log.add(
            rules::UNBOUND_PLACEHOLDER,
            &join("route", placeholder),
            message,
        );
    }
}
