use serde_json::{Value, json};

use crate::{input, output, same, schema_diff, with};

fn variant(kind: &str, most: u8) -> Value {
    json!({"type": "object", "required": ["kind"], "properties": {"kind": {"const": kind}, "size": {"maximum": most}}})
}

#[test]
fn tagged_variants_are_paired_by_their_tag() {
    let pets = json!({"oneOf": [variant("cat", 5), variant("dog", 9)]});
    same(
        &pets,
        &json!({"anyOf": [variant("dog", 9), variant("cat", 5)]}),
    );

    let smaller = json!({"oneOf": [variant("dog", 7), variant("cat", 5)]});
    input(
        &pets,
        &smaller,
        &["breaking bound-tightened input(kind=dog).size"],
    );

    let cat = variant("cat", 5);
    input(&cat, &pets, &["compatible variant-added input"]);
    output(&cat, &pets, &["breaking variant-added output"]);
    input(&pets, &cat, &["breaking variant-removed input"]);
    output(&pets, &cat, &["compatible variant-removed output"]);
    assert_eq!(
        schema_diff("input", &pets, &cat).changes[0].message,
        "The variant `kind=dog` is gone."
    );
}

#[test]
fn a_new_variant_that_overlaps_is_breaking() {
    let one_of = |names: &[&str]| {
        let variants: Vec<_> = names
            .iter()
            .map(|name| json!({"required": [name]}))
            .collect();
        json!({"type": "object", "oneOf": variants})
    };
    same(&one_of(&["a", "b"]), &one_of(&["b", "a"]));
    let report = schema_diff("input", &one_of(&["a", "b"]), &one_of(&["a", "b", "c"]));
    assert_eq!(crate::lines(&report)[0], "breaking condition-added input");
}

#[test]
fn a_changed_field_does_not_pass_as_new_to_a_smaller_variant() {
    let union = |kind| {
        json!({"anyOf": [
            {"type": "object", "properties": {"id": {}}, "additionalProperties": false},
            {"type": "object", "properties": {"id": {}, "x": {"type": kind}}, "additionalProperties": false},
        ]})
    };
    output(
        &union("string"),
        &union("integer"),
        &["breaking type-changed output.x"],
    );
}

#[test]
fn shared_fields_may_move_out_of_the_variants() {
    let tag = |kind| json!({"properties": {"kind": {"const": kind}}});
    let hoisted = json!({"type": "object", "required": ["kind"], "properties": {"size": {"maximum": 5}}, "oneOf": [tag("cat"), tag("dog")]});
    same(
        &json!({"oneOf": [variant("cat", 5), variant("dog", 5)]}),
        &hoisted,
    );
}

#[test]
fn nesting_does_not_matter() {
    same(
        &json!({"anyOf": [{"anyOf": [{"const": "a"}, {"type": "integer"}]}, {"const": "b"}, {"type": "null"}]}),
        &json!({"anyOf": [{"enum": ["b", "a", null]}, {"type": "integer"}]}),
    );
}

#[test]
fn a_variant_that_contradicts_its_object_is_still_itself() {
    let schema = |title| json!({"title": title, "properties": {"kind": {"const": "cat"}}, "anyOf": [variant("cat", 5), variant("dog", 5)]});
    input(
        &schema("a"),
        &schema("b"),
        &["compatible prose-changed input"],
    );
}

#[test]
fn an_optional_tag_does_not_keep_variants_apart() {
    let variant = |kind| json!({"type": "object", "properties": {"kind": {"const": kind}}});
    // `{}` matched one variant, and now matches two.
    let report = schema_diff(
        "input",
        &variant("cat"),
        &json!({"oneOf": [variant("cat"), variant("dog")]}),
    );
    assert_eq!(
        crate::lines(&report)[0],
        "breaking condition-added input(kind=cat)"
    );
}

#[test]
fn a_choice_between_fields_makes_neither_required() {
    let plain = json!({"type": "object", "properties": {"a": {}, "b": {}, "c": {}}});
    let either = with(
        &plain,
        "/anyOf",
        json!([{"required": ["a", "c"]}, {"required": ["b", "c"]}]),
    );
    input(
        &plain,
        &either,
        &[
            "breaking no-variant-fits input",
            "breaking field-became-required input.c",
        ],
    );
    output(
        &either,
        &plain,
        &[
            "breaking no-variant-fits output",
            "breaking field-became-optional output.c",
        ],
    );
}

#[test]
fn prose_is_blamed_on_its_own_variant() {
    let union = |text| {
        let variant = |kind, text| json!({"type": "object", "properties": {"kind": {"const": kind}, "n": {"description": text}}});
        json!({"oneOf": [variant("cat", text), variant("dog", "Legs.")]})
    };
    input(
        &union("Legs."),
        &union("Lives."),
        &["compatible prose-changed input(kind=cat).n"],
    );
}
