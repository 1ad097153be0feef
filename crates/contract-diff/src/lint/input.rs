//! The rules for input schemas. They read a schema as it is written, as a client does.

use serde_json::Value;

use super::{LONGEST_NAME, Log, is_portable, rules};
use crate::{
    contract::Role,
    text::{descend, step},
};

const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
const DEFINITIONS: [&str; 2] = ["$defs", "definitions"];
const CONDITIONS: [&str; 6] = ["contains", "else", "if", "not", "propertyNames", "then"];

pub(super) fn check(log: &mut Log, root: &Value, role: Role) {
    if root["type"] != "object" {
        log.add(
            rules::INPUT_ROOT,
            "input",
            "The root must have `type: object`.",
        );
    }
    for keyword in COMBINATORS
        .into_iter()
        .filter(|keyword| root.get(keyword).is_some())
    {
        let message = format!("The root has `{keyword}`; state that rule in the description.");
        log.add(rules::INPUT_ROOT, "input", message);
    }
    // No client sees an action's field shapes as they stand, only their keys and descriptions.
    walk(log, root, "input", role != Role::Action);
}

/// `declares` is false where a schema only adds conditions to what another one declares.
fn walk(log: &mut Log, schema: &Value, path: &str, declares: bool) {
    if !schema.is_object() {
        return;
    }
    log.prose(path, &schema["description"]);
    for keyword in DEFINITIONS.into_iter().chain(["$ref"]) {
        if schema.get(keyword).is_some() {
            log.add(
                rules::INPUT_REF,
                path,
                format!("It has `{keyword}`; write the schema in place."),
            );
        }
    }
    if declares {
        check_container(log, schema, path);
    }
    for (key, property) in members(schema, "properties") {
        let path = descend(path, &step(key));
        check_property(log, key, property, &path, declares);
        walk(log, property, &path, declares);
    }
    walk_children(log, schema, path, declares);
}

fn walk_children(log: &mut Log, schema: &Value, path: &str, declares: bool) {
    let mut visit = |child, step: &str, declares| walk(log, child, &descend(path, step), declares);
    let list = |keyword| schema[keyword].as_array().into_iter().flatten();
    for (keyword, step) in [
        ("items", "[]"),
        ("additionalItems", "[]"),
        ("additionalProperties", "{}"),
    ] {
        visit(&schema[keyword], step, declares);
    }
    for (index, item) in list("prefixItems").chain(list("items")).enumerate() {
        visit(item, &format!("[{index}]"), declares);
    }
    let stands_alone = schema.get("properties").or(schema.get("items")).is_none();
    for variant in COMBINATORS.into_iter().flat_map(list) {
        visit(variant, "", declares && stands_alone);
    }
    for (_, value) in members(schema, "patternProperties") {
        visit(value, "{}", declares);
    }
    let dependents = members(schema, "dependentSchemas").chain(members(schema, "dependencies"));
    for condition in dependents
        .map(|(_, value)| value)
        .chain(CONDITIONS.map(|key| &schema[key]))
    {
        visit(condition, "", false);
    }
    for keyword in DEFINITIONS {
        for (name, definition) in members(schema, keyword) {
            visit(definition, &format!(".{keyword}{}", step(name)), declares);
        }
    }
}

fn members<'a>(schema: &'a Value, keyword: &str) -> impl Iterator<Item = (&'a String, &'a Value)> {
    schema[keyword].as_object().into_iter().flatten()
}

fn check_container(log: &mut Log, schema: &Value, path: &str) {
    let types = &schema["type"];
    let is = |name| {
        types == name
            || types
                .as_array()
                .is_some_and(|all| all.iter().any(|t| t == name))
    };
    if is("array") && !schema["items"].is_object() {
        log.add(
            rules::ARRAY_ITEMS,
            path,
            "The array needs one `items` schema.",
        );
    }
    if is("object") && !schema["properties"].is_object() {
        log.add(
            rules::OBJECT_PROPERTIES,
            path,
            "The object needs `properties`, even if empty.",
        );
    }
    if is("object") && schema["additionalProperties"] != false {
        log.add(
            rules::OPEN_OBJECT,
            path,
            "The object allows undeclared fields.",
        );
    }
}

fn check_property(log: &mut Log, key: &str, property: &Value, path: &str, declares: bool) {
    if !is_portable(key, "_-.") {
        let message = format!("Use 1 to {LONGEST_NAME} ASCII letters, digits, `_`, `-` and `.`.");
        log.add(rules::PROPERTY_KEY, path, message);
    }
    match &property["type"] {
        _ if !declares || property.get("$ref").is_some() => {}
        Value::String(_) => {}
        Value::Array(_) => log.add(
            rules::PROPERTY_TYPE,
            path,
            "The property needs one `type`, not a list.",
        ),
        _ if is_typed_union(property) => log.add(
            rules::PROPERTY_UNION,
            path,
            "The property is a union, with no `type` of its own.",
        ),
        _ => log.add(rules::PROPERTY_TYPE, path, "The property needs a `type`."),
    }
}

fn is_typed_union(schema: &Value) -> bool {
    let is_typed = |variant: &Value| {
        variant["type"].is_string() || variant.get("$ref").is_some() || is_typed_union(variant)
    };
    let variants = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
    variants.is_some_and(|all| !all.is_empty() && all.iter().all(is_typed))
}
