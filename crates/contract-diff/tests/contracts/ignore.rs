use contract_diff::{Diff, IgnoreList};
use serde_json::{Value, json};

use crate::{diff, with};

fn entry() -> Value {
    json!({"rule": "type-narrowed", "tool": "get_user", "path": "input.ids[]", "reason": "Agreed."})
}

fn ignoring(entry: Value) -> Diff {
    let tool = |kind| json!({"name": "get_user", "inputSchema": {"properties": {"ids": {"items": {"type": kind}}}}});
    let mut report = diff(&tool("number"), &tool("integer"));
    report.ignore(&IgnoreList::read(&json!({"ignore": [entry]})).unwrap());
    report
}

#[test]
fn an_entry_accepts_the_changes_that_it_names() {
    for (key, pattern) in [
        ("/tool", json!("get_user")),
        ("/tool", json!(["other", "get_*"])),
        ("/rule", json!("*")),
        ("/path", json!("in*.*s**[]")),
    ] {
        let report = ignoring(with(&entry(), key, pattern));
        assert_eq!((report.worst(), report.unused_ignores.len()), (None, 0));
        assert_eq!(report.ignored[0].reason, "Agreed.");
    }
}

#[test]
fn an_entry_that_matches_nothing_is_reported() {
    for (key, pattern) in [
        ("/tool", "get"),
        ("/tool", "get_u*_user"),
        ("/rule", "type"),
        ("/path", "*ids*input*"),
        ("/path", ""),
    ] {
        let report = ignoring(with(&entry(), key, pattern.into()));
        assert_eq!(
            (report.changes.len(), report.unused_ignores.len()),
            (1, 1),
            "{pattern}"
        );
    }
}

#[test]
fn a_faulty_file_is_refused() {
    let file = |key, value| json!({"ignore": [entry(), with(&entry(), key, value)]});
    for (file, expected) in [
        (file("/reason", json!(" ")), "`ignore[1]` needs a `reason`"),
        (file("/path", Value::Null), "`ignore[1]` needs a `path`"),
        (file("/tool", json!([])), "`ignore[1]` needs a `tool`"),
        (
            file("/tools", json!("a")),
            "`ignore[1]` has the unknown key `tools`",
        ),
        (
            json!({"severity": {"prose": "review"}}),
            "`severity.prose` names no rule",
        ),
        (
            json!({"severity": {"prose-changed": "error"}}),
            "`severity.prose-changed` must be one of `breaking`",
        ),
        (json!([entry()]), "an ignore file must be an object"),
    ] {
        let error = IgnoreList::read(&file).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_rule_can_be_given_another_severity() {
    let tool = |text, most| json!({"name": "t", "description": text, "inputSchema": {"maxProperties": most}});
    let mut report = diff(&tool("a", 2), &tool("b", 1));
    let file = json!({"severity": {"prose-changed": "breaking", "bound-tightened": "review"}});
    report.ignore(&IgnoreList::read(&file).unwrap());
    assert_eq!(
        crate::lines(&report),
        [
            "breaking prose-changed description",
            "review bound-tightened input"
        ]
    );
}

#[test]
fn an_entry_for_a_rule_accepts_its_special_cases() {
    let mut report =
        crate::schema_diff("input", &json!({}), &json!({"maximum": (1_u64 << 53) - 1}));
    let entry =
        json!({"rule": "bound-tightened", "tool": "t", "path": "input", "reason": "Zod 4."});
    report.ignore(&IgnoreList::read(&json!({"ignore": [entry]})).unwrap());
    assert_eq!(report.ignored[0].change.rule, "safe-integer-bounds");
    assert_eq!((report.worst(), report.unused_ignores.len()), (None, 0));
}
