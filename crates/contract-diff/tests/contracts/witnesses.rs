//! The values that prove a break.

use contract_diff::Severity;
use serde_json::{Value, json};

use crate::{input, is_valid, lines, schema_diff};

/// The schema as the field `v`, in arguments that need much else.
fn arguments(schema: &Value) -> Value {
    json!({"type": "object", "additionalProperties": false, "required": ["id", "when", "tags"], "properties": {
        "id": {"type": "string", "pattern": r"^[A-Z]{2}-\d+$", "minLength": 8},
        "when": {"type": "string", "format": "date-time"},
        "tags": {"type": "array", "minItems": 3, "uniqueItems": true, "items": {"type": "integer", "multipleOf": 5}},
        "v": schema,
    }})
}

/// Each change has a true witness, as an input and the other way round as an output.
#[track_caller]
fn proven(wide: Value, narrow: Value) -> Vec<Value> {
    let (wide, narrow) = (arguments(&wide), arguments(&narrow));
    let mut found = Vec::new();
    for report in [
        schema_diff("output", &narrow, &wide),
        schema_diff("input", &wide, &narrow),
    ] {
        assert_eq!(
            report.worst(),
            Some(Severity::Breaking),
            "{:?}",
            lines(&report)
        );
        found.clear();
        for change in report
            .changes
            .iter()
            .filter(|it| it.severity == Severity::Breaking)
        {
            let witness = change
                .witness
                .as_ref()
                .unwrap_or_else(|| panic!("{change:?}"));
            assert!(
                is_valid(&wide, witness) && !is_valid(&narrow, witness),
                "{witness}"
            );
            found.push(witness["v"].clone());
        }
    }
    found
}

#[test]
fn each_change_has_a_witness_of_its_own() {
    let range = |least, most| json!({"type": "integer", "minimum": least, "maximum": most});
    let found = proven(range(0, 10), range(1, 9));
    assert_eq!(found, [10, 0]);
    assert_eq!(
        proven(
            json!({"enum": ["a", "b", "c"]}),
            json!({"enum": ["a", "c"]})
        ),
        ["b"]
    );
    assert_eq!(
        proven(
            json!({"type": ["string", "null"]}),
            json!({"type": "string"})
        ),
        [Value::Null]
    );
    assert_eq!(
        proven(
            json!({"maximum": u64::MAX}),
            json!({"maximum": u64::MAX - 1})
        ),
        [u64::MAX]
    );
}

#[test]
fn plain_breaks() {
    let typed = |kind, mut rest: Value| {
        rest["type"] = json!(kind);
        rest
    };
    for (kind, wide, narrow) in [
        ("string", json!({}), json!({"maxLength": 65_536})),
        (
            "string",
            json!({"pattern": "^[a-f]+$"}),
            json!({"pattern": "^[a-f]+$", "maxLength": 40}),
        ),
        ("string", json!({}), json!({"format": "uuid"})),
        ("number", json!({"maximum": 0.3}), json!({"maximum": 0.2})),
        (
            "array",
            json!({}),
            json!({"uniqueItems": true, "maxItems": 100}),
        ),
        (
            "array",
            json!({"items": {"minimum": 0}}),
            json!({"items": {"minimum": 1}}),
        ),
        (
            "object",
            json!({}),
            json!({"additionalProperties": {"type": "string"}}),
        ),
        (
            "object",
            json!({}),
            json!({"propertyNames": {"maxLength": 3}}),
        ),
        (
            "object",
            json!({"properties": {"a/b": {}}}),
            json!({"properties": {"a/b": {}}, "required": ["a/b"]}),
        ),
    ] {
        proven(typed(kind, wide), typed(kind, narrow));
    }
}

#[test]
fn a_witness_finds_its_variant_among_many() {
    let union = |count: u16, most| {
        let variant = |n: u16| {
            json!({"type": "object", "required": ["kind"], "properties": {
                "kind": {"const": n}, "size": {"maximum": if n == 17 { most } else { 9 }},
            }})
        };
        json!({"oneOf": (0..count).map(variant).collect::<Value>()})
    };
    assert_eq!(
        proven(union(60, 9), union(59, 8)),
        [json!({"kind": 59}), json!({"kind": 17, "size": 9})]
    );
}

#[test]
fn a_witness_decides_what_was_for_review() {
    let text = |pattern| json!({"type": "string", "pattern": pattern});
    proven(text(r"^[a-z0-9_-]+$"), text(r"^[a-z0-9-]+$"));
    proven(text("^(main|dev|test)$"), text("^(main|dev)$"));
    proven(
        json!({"not": {"const": 1}}),
        json!({"not": {"enum": [1, "zz"]}}),
    );
    proven(json!({"format": "date"}), json!({"format": "date-time"}));
    proven(
        json!({}),
        json!({"if": {"properties": {"a": {"const": "q"}}, "required": ["a"]}, "then": {"required": ["b"]}}),
    );
    proven(json!({}), json!({"dependentRequired": {"a": ["b"]}}));
}

#[test]
fn a_witness_decides_what_is_too_complex() {
    let schema = |most| {
        let next = |n| format!("#/$defs/{}", n + 1);
        let link = |n: u8| {
            (
                n.to_string(),
                json!({"anyOf": [{"$ref": next(n)}, {"$ref": next(n), "minimum": n}]}),
            )
        };
        let last = ("12".into(), json!({"type": "integer", "maximum": most}));
        json!({"properties": {"v": {"$ref": "#/$defs/0"}}, "$defs": (0..12).map(link).chain([last]).collect::<Value>()})
    };
    let report = schema_diff("input", &schema(100), &schema(99));
    assert_eq!(lines(&report), ["breaking too-complex input.v"]);
    assert_eq!(report.changes[0].witness, Some(json!({"v": 100})));
}

#[test]
fn another_changes_witness_decides_nothing() {
    let old = json!({"properties": {"v": {"pattern": "^a$"}, "mode": {"default": 1}}});
    let new = json!({"properties": {"v": {"pattern": "^[ab]$"}, "mode": {"default": 1}}, "required": ["mode"]});
    input(
        &old,
        &new,
        &[
            "review required-with-default input.mode",
            "review pattern-changed input.v",
        ],
    );
}

#[test]
fn a_break_without_a_witness_is_still_a_break() {
    let report = schema_diff(
        "input",
        &json!({"properties": {"a": {}}}),
        &json!({"properties": {}}),
    );
    assert_eq!(lines(&report), ["breaking field-removed input.a"]);
    assert_eq!(report.changes[0].witness, None);
}

#[test]
fn a_pattern_that_the_validator_gives_up_on_proves_nothing() {
    let long = json!({"const": "a".repeat(40)});
    let mut narrow = long.clone();
    narrow["pattern"] = r"^(?:(a*)*\1b|a+)$".into();
    input(&long, &narrow, &["review pattern-changed input"]);
}
