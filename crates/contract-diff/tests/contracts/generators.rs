//! Changes as zod, pydantic and schemars write them.

use serde_json::{Value, json};

use crate::{input, output, same, with};

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

#[test]
fn every_spelling_of_nullable_is_the_same() {
    same(
        &json!({"type": ["string", "null"], "maxLength": 9}),
        &json!({"anyOf": [{"type": "string", "maxLength": 9}, {"type": "null"}], "default": null}),
    );
    same(
        &json!({"type": ["string", "null"], "enum": ["a", "b", null]}),
        &json!({"oneOf": [{"$ref": "#/definitions/E"}, {"const": null}], "definitions": {"E": {"enum": ["a", "b"]}}}),
    );
}

#[test]
fn zod_3_to_4() {
    let three = json!({"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": {
        "point": {"type": "array", "minItems": 2, "maxItems": 2, "items": [{"type": "number"}, {"type": "number"}]},
        "from": {"type": "string", "minLength": 1},
        "to": {"$ref": "#/properties/from"},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        "mode": {"type": "string", "enum": ["a", "b"]},
        "extra": {"type": "object", "additionalProperties": true},
    }});
    let four = json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "properties": {
        "point": {"type": "array", "minItems": 2, "prefixItems": [{"type": "number"}, {"type": "number"}], "items": false},
        "from": {"type": "string", "minLength": 1},
        "to": {"type": "string", "minLength": 1},
        "labels": {"type": "object", "propertyNames": {"type": "string"}, "additionalProperties": {"type": "string"}},
        "mode": {"anyOf": [{"type": "string", "const": "a"}, {"type": "string", "const": "b"}]},
        "extra": {"type": "object", "properties": {}, "additionalProperties": {}},
    }, "required": []});
    same(&three, &four);
    let whole = with(
        &four,
        "/properties/point/prefixItems/1/type",
        json!("integer"),
    );
    input(&three, &whole, &["breaking type-narrowed input.point[1]"]);
}

#[test]
fn what_zod_4_writes_without_a_change_in_behaviour_is_for_review() {
    let most = (1_i64 << 53) - 1;
    let three = object(
        json!({"n": {"type": "integer"}, "day": {"type": "string", "format": "date"}, "mode": {"default": "a"}}),
    );
    let mut four = with(&three, "/required", json!(["mode"]));
    four["properties"]["n"] = json!({"type": "integer", "minimum": -most, "maximum": most});
    four["properties"]["day"]["pattern"] = "^19".into();
    input(
        &three,
        &four,
        &[
            "review pattern-beside-format input.day",
            "review required-with-default input.mode",
            "review safe-integer-bounds input.n",
        ],
    );
    output(
        &four,
        &three,
        &[
            "breaking field-became-optional output.mode",
            "review pattern-beside-format output.day",
            "review safe-integer-bounds output.n",
        ],
    );
    input(
        &json!({"type": "integer"}),
        &json!({"type": "integer", "maximum": most - 1}),
        &["breaking bound-tightened input"],
    );
}

#[test]
fn pydantic_1_to_2() {
    let address = object(json!({"zip": {"title": "Zip", "type": "string"}}));
    let one = json!({"type": "object", "definitions": {"Address": address}, "properties": {
        "home": {"description": "Where.", "allOf": [{"$ref": "#/definitions/Address"}]},
        "work": {"$ref": "#/definitions/Address"},
    }});
    let two = json!({"type": "object", "$defs": {"Address": address}, "properties": {
        "home": {"description": "Where.", "$ref": "#/$defs/Address"},
        "work": {"anyOf": [{"$ref": "#/$defs/Address"}, {"type": "null"}], "default": null},
    }});
    input(&one, &two, &["compatible type-widened input.work"]);
    output(&one, &two, &["breaking type-widened output.work"]);
}

#[test]
fn pydantic_discriminated_union_gains_a_model() {
    let union = |kinds: &[&str]| {
        let reference = |kind| format!("#/$defs/{kind}");
        let model = |kind| {
            with(
                &object(json!({"kind": {"const": kind, "type": "string"}})),
                "/required",
                json!(["kind"]),
            )
        };
        json!({
            "$defs": kinds.iter().map(|&kind| (kind, model(kind))).collect::<Value>(),
            "oneOf": kinds.iter().map(|&kind| json!({"$ref": reference(kind)})).collect::<Value>(),
            "discriminator": {"propertyName": "kind", "mapping": kinds.iter().map(|&kind| (kind, reference(kind))).collect::<Value>()},
        })
    };
    input(
        &union(&["cat", "dog"]),
        &union(&["ant", "cat", "dog"]),
        &["compatible variant-added input"],
    );
}

#[test]
fn schemars_documents_an_enum_variant() {
    let plain = json!({"type": "string", "enum": ["a", "b", "c"]});
    let documented = json!({"oneOf": [{"type": "string", "enum": ["a", "b"]}, {"type": "string", "const": "c", "description": "C."}]});
    input(&plain, &documented, &["compatible prose-changed input"]);
}

#[test]
fn schemars_externally_tagged_enum() {
    let union = |names: &[&str]| {
        let variant = |&name: &&str| json!({"type": "object", "properties": {name: {"type": "integer"}}, "required": [name], "additionalProperties": false});
        json!({"oneOf": names.iter().map(variant).chain([json!({"type": "string", "const": "Unit"})]).collect::<Value>()})
    };
    let (two, three) = (union(&["A", "B"]), union(&["A", "B", "C"]));
    input(&two, &three, &["compatible variant-added input"]);
    input(&three, &two, &["breaking variant-removed input"]);
    output(&two, &three, &["breaking variant-added output"]);
}

#[test]
fn an_intersection_is_its_merged_object() {
    let (a, b) = (json!({"type": "string"}), json!({"type": "integer"}));
    same(
        &json!({"allOf": [object(json!({"a": a})), object(json!({"b": b}))]}),
        &object(json!({"a": a, "b": b})),
    );
}
