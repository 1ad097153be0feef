//! Restates the admin contract's field shapes, and a prompt's arguments, as JSON Schema.

use serde_json::{Value, json};

use crate::json::Object;

/// An object with these fields. What is not understood is carried over, to be compared as it is.
pub(super) fn fields_schema(fields: &Object) -> Object {
    let is_required = |shape: &Value| shape["required"] != false;
    let required = fields.iter().filter(|(_, shape)| is_required(shape));
    let properties = fields
        .iter()
        .map(|(name, shape)| (name.clone(), schema(shape)));
    Object::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties.collect()),
        (
            "required".into(),
            required.map(|(name, _)| name.as_str()).collect(),
        ),
    ])
}

fn schema(shape: &Value) -> Value {
    let Value::Object(members) = shape else {
        return shape.clone();
    };
    let is_array = shape["type"] == "array";
    let mut out = Object::new();
    let mut elements = Vec::new();
    for (key, value) in members {
        match (key.as_str(), value) {
            ("required", Value::Bool(_)) => {}
            ("type", _) if value == "discriminated-union" || value == "any" => {}
            ("properties", Value::Object(fields)) => out.extend(fields_schema(fields)),
            ("constValue", _) => out.extend([("const".into(), value.clone())]),
            ("oneOf", Value::Array(variants)) => {
                out.insert(key.clone(), variants.iter().map(schema).collect());
            }
            ("items", _) => elements.push(schema(value)),
            ("enum", _) if is_array => elements.push(json!({"enum": value})),
            ("itemType", Value::String(name)) => elements.push(element(name, shape)),
            _ => out.extend([(key.clone(), value.clone())]),
        }
    }
    if !elements.is_empty() {
        let all = Object::from_iter([("allOf".into(), elements.into())]);
        out.insert("items".into(), all.into());
    }
    out.into()
}

/// An element that is published by name alone is an open object, and its name is all we know.
fn element(name: &str, array: &Value) -> Value {
    match name {
        "string" | "number" | "integer" | "boolean" | "object" | "array" | "null" => {
            json!({"type": name})
        }
        "any" => json!({}),
        _ if array.get("items").or(array.get("enum")).is_some() => json!({"itemType": name}),
        _ => json!({"type": "object", "itemType": name}),
    }
}

/// A prompt's arguments as fields: each is a string, and optional unless it says otherwise.
pub(super) fn argument_fields(arguments: &Value) -> Option<Object> {
    let field = |argument: &Value| {
        let mut shape = argument.as_object()?.clone();
        shape.retain(|_, value| !value.is_null());
        let name = shape.remove("name")?.as_str()?.to_owned();
        shape.entry("type").or_insert("string".into());
        shape.entry("required").or_insert(false.into());
        Some((name, shape.into()))
    };
    arguments.as_array()?.iter().map(field).collect()
}
