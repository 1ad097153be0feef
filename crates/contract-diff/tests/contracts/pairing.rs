//! Which old entry is which new one.

use serde_json::{Value, json};

use crate::{diff, lines};

fn tool(fields: &[&str]) -> Value {
    let properties: Value = fields
        .iter()
        .map(|name| (*name, json!({"type": "string"})))
        .collect();
    json!({"name": "t", "inputSchema": {"type": "object", "properties": properties}})
}

/// Also with either list reversed.
#[track_caller]
fn pairs(section: &str, old: &[Value], new: &[Value], expected: &[&str]) {
    let both_ways = |list: &[Value]| [list.to_vec(), list.iter().rev().cloned().collect()];
    for old in both_ways(old) {
        for new in both_ways(new) {
            assert_eq!(
                lines(&diff(&json!({section: old}), &json!({section: new}))),
                expected
            );
        }
    }
}

#[test]
fn tools_of_one_name_are_paired_by_content() {
    let (small, large) = (tool(&["a"]), tool(&["a", "b", "c", "d"]));
    let both = [small.clone(), large.clone()];
    pairs("tools", &both, &both, &[]);
    let changed = [tool(&["a", "x"]), tool(&["a", "b", "c"])];
    pairs(
        "tools",
        &both,
        &changed,
        &[
            "breaking field-removed input.d",
            "compatible field-added input.x",
        ],
    );
    pairs("tools", &both, &both[1..], &["compatible repeat-removed"]);
    pairs("tools", &both, &both[..1], &["review name-repeated"]);
    pairs("tools", &both[..1], &both, &["review name-repeated"]);
    pairs("tools", &both, &[], &["breaking tool-removed"]);
}

#[test]
fn many_tools_of_one_name_need_no_order() {
    let many: Vec<_> = (0..300).map(|n| tool(&[&format!("f{n}")])).collect();
    pairs("tools", &many, &many, &[]);
}

#[test]
fn a_resource_is_its_uri() {
    let at = |name, uri| json!({"name": name, "uri": uri});
    let old = [at("notes", "x://a"), at("notes", "x://b")];
    pairs("resources", &old, &old, &[]);
    pairs(
        "resources",
        &old,
        &[at("A", "x://a"), at("notes", "x://b")],
        &["compatible metadata-changed name"],
    );
    pairs("resources", &old[..1], &old, &["compatible resource-added"]);
    pairs("resources", &old, &old[1..], &["breaking resource-removed"]);
    pairs(
        "resources",
        &old[..1],
        &old[1..],
        &["breaking route-changed route"],
    );
}
