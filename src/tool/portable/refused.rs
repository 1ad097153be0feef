//! Moves into words what some model API refuses a whole request for: a pattern with lookaround or
//! a Unicode class, and an enum that holds `""` or a number.

use serde_json::Value;

use super::{Node, Role, children, in_json};
use crate::i18n::Phrases;

/// Keywords that go together with the first of them, in which a pattern cannot simply be dropped.
const RULES: [&[&str]; 4] = [
    &["not"],
    &["if", "then", "else"],
    &["contains", "minContains", "maxContains"],
    &[
        "patternProperties",
        "additionalProperties",
        "unevaluatedProperties",
    ],
];

/// Each node below `root` tells in its description what it lost. Returns what `root` lost.
pub(super) fn move_into_words(root: &mut Node, phrases: Phrases<'_>) -> Vec<String> {
    soften(root, phrases).0
}

/// What `node` lost, and whether it or any part of it now accepts more.
fn soften(node: &mut Node, phrases: Phrases<'_>) -> (Vec<String>, bool) {
    let mut sentences = Vec::new();
    if let Some(Value::String(pattern)) = take_if(node, "pattern", is_refused_pattern) {
        sentences.push(format!("{} {pattern}", phrases.get("matchesPattern")));
    }
    if let Some(Value::Array(values)) = take_if(node, "enum", is_refused_enum) {
        let values: Vec<_> = values.iter().map(Value::to_string).collect();
        sentences.push(format!("{} {}.", phrases.get("choices"), values.join(", ")));
    }
    let rules = take_rules(node);
    sentences.extend((!rules.is_empty()).then(|| in_json(rules.into(), phrases)));
    let mut is_wider = !sentences.is_empty();
    for (role, child) in children(node) {
        if let (false, Value::Object(child)) = (role == Role::Test, child) {
            let (lost, is_child_wider) = soften(child, phrases);
            describe(child, lost);
            is_wider |= is_child_wider;
        }
    }
    // Two variants may now both match.
    if is_wider && let Some(variants) = node.remove("oneOf") {
        node.entry("anyOf").or_insert(variants);
    }
    (sentences, is_wider)
}

/// Takes out each rule that rests on something refused.
pub(super) fn take_rules(node: &mut Node) -> Node {
    let mut taken = Node::new();
    for keywords in RULES {
        let is_refused = match node.get(keywords[0]) {
            Some(Value::Object(patterns)) if keywords[0] == "patternProperties" => {
                patterns.keys().any(|it| has_refused_syntax(it))
            }
            test => test.is_some_and(holds_refused),
        };
        if is_refused {
            taken.extend(keywords.iter().filter_map(|it| node.remove_entry(*it)));
        }
    }
    taken
}

fn take_if(node: &mut Node, keyword: &str, is_refused: fn(&Value) -> bool) -> Option<Value> {
    node.get(keyword).filter(|it| is_refused(it))?;
    node.remove(keyword)
}

pub(super) fn describe(node: &mut Node, mut sentences: Vec<String>) {
    if !sentences.is_empty() {
        let said = node.get("description").and_then(Value::as_str);
        sentences.splice(..0, said.map(str::to_owned));
        node.insert("description".to_owned(), sentences.join(" ").into());
    }
}

fn holds_refused(schema: &Value) -> bool {
    match schema {
        Value::Object(node) => {
            is_refused_pattern(&schema["pattern"])
                || is_refused_enum(&schema["enum"])
                || node.values().any(holds_refused)
        }
        Value::Array(all) => all.iter().any(holds_refused),
        _ => false,
    }
}

fn is_refused_pattern(pattern: &Value) -> bool {
    pattern.as_str().is_some_and(has_refused_syntax)
}

fn has_refused_syntax(pattern: &str) -> bool {
    let refused = ["(?=", "(?!", "(?<=", "(?<!", r"\p{", r"\P{"];
    refused.iter().any(|syntax| pattern.contains(syntax))
}

fn is_refused_enum(values: &Value) -> bool {
    let mut values = values.as_array().into_iter().flatten();
    values.any(|value| value == "" || value.is_number())
}
