//! Verdicts on the releases of the two real contracts.

use std::{collections::BTreeMap, fs, path::Path};

use contract_diff::{Contract, Diff, Severity};
use serde_json::Value;

fn shared(file: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared")
        .join(file);
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

fn release(old: &str, new: &str) -> Diff {
    crate::diff(&shared(old), &shared(new))
}

fn breaking(report: &Diff) -> Vec<String> {
    let changes = report
        .changes
        .iter()
        .filter(|change| change.severity == Severity::Breaking);
    changes
        .map(|change| format!("{} {}", change.tool, change.path))
        .collect()
}

fn counts(report: &Diff) -> Vec<(&str, usize)> {
    let mut counts = BTreeMap::new();
    for change in &report.changes {
        *counts.entry(change.rule).or_default() += 1;
    }
    counts.into_iter().collect()
}

#[test]
#[ignore = "needs ../shared"]
fn each_reference_pair_gets_its_verdict() {
    let cases = shared("diff-cases.json");
    for case in cases.as_array().unwrap() {
        let report = crate::diff(&case["old"], &case["new"]);
        let verdict = report.worst().map(|worst| worst.to_string());
        assert_eq!(
            verdict.as_deref(),
            case["verdict"].as_str(),
            "{}: {report:#?}",
            case["name"]
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn pulse_6_0_put_the_findings_behind_another_scope() {
    let report = release(
        "pulse/history/manifest-6.0.0-rc.5.json",
        "pulse/history/manifest-6.0.0.json",
    );
    let tools = [
        "acknowledge_finding",
        "dismiss_finding",
        "list_findings",
        "resolve_finding",
        "snooze_finding",
    ];
    assert_eq!(
        breaking(&report),
        tools.map(|tool| format!(r#"{tool} access.scopes["ai:execute"]"#))
    );
}

#[test]
#[ignore = "needs ../shared"]
fn pulse_6_1_moved_three_tools_to_new_scopes() {
    let report = release(
        "pulse/history/manifest-6.0.0.json",
        "pulse/history/manifest-6.1.0.json",
    );
    assert_eq!(
        breaking(&report),
        [
            r#"decide_action access.scopes["actions:approve"]"#,
            r#"execute_action access.scopes["actions:execute"]"#,
            r#"plan_action access.scopes["actions:plan"]"#,
        ]
    );
    assert_eq!(
        report
            .changes
            .iter()
            .filter(|change| change.security)
            .count(),
        6
    );
}

#[test]
#[ignore = "needs ../shared"]
fn pulse_6_3_added_fields_and_error_codes() {
    let report = release("pulse/history/manifest-6.1.0.json", "pulse/manifest.json");
    assert_eq!(
        counts(&report),
        [
            ("error-code-added", 9),
            ("field-added", 6),
            ("prose-changed", 2)
        ]
    );
    assert_eq!(report.worst(), Some(Severity::Review));
}

#[test]
#[ignore = "needs ../shared"]
fn the_admin_contract_only_grew() {
    let (first, second) = (
        "admin/history/schema-0.3.1.json",
        "admin/history/schema-0.4.0.json",
    );
    assert_eq!(
        counts(&release(first, second)),
        [("metadata-changed", 1), ("tool-added", 4)]
    );
    assert_eq!(
        counts(&release(second, "admin/schema.json")),
        [
            ("metadata-changed", 1),
            ("required-field-added", 1),
            ("resource-added", 5),
            ("tool-added", 14),
            ("unknown-change", 1),
        ]
    );
    assert_eq!(
        breaking(&release("admin/schema.json", first)).len(),
        1 + 5 + 14 + 4
    );
}

/// New wording everywhere, so that no part of the real schemas can be skipped as identical.
#[test]
#[ignore = "needs ../shared"]
fn rewording_the_whole_admin_contract_is_only_prose() {
    fn reword(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(reword),
            Value::Object(members) => {
                members.values_mut().for_each(reword);
                if members
                    .get("type")
                    .is_some_and(|kind| kind.is_string() && kind != "oauth2")
                {
                    members.insert("description".into(), "Reworded.".into());
                }
            }
            _ => {}
        }
    }
    let old = shared("admin/schema.json");
    let mut new = old.clone();
    reword(&mut new);
    let report = crate::diff(&old, &new);
    assert!(
        matches!(counts(&report)[..], [("prose-changed", 1_000..)]),
        "{:?}",
        counts(&report)
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_lint_finds_the_known_faults() {
    let tools_with = |file, rule| {
        let problems = contract_diff::lint(&Contract::read(&shared(file)).unwrap()).problems;
        problems
            .into_iter()
            .filter(|problem| problem.rule == rule)
            .map(|problem| problem.tool)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        tools_with("pulse/manifest.json", "input-root"),
        ["add_node", "test_node_credentials"]
    );
    assert_eq!(
        tools_with("admin/schema.json", "unbound-placeholder").len(),
        7
    );
}
