//! Gives each property one type, each object its properties and each array its items.

use serde_json::{Value, json};

use super::{COMBINATORS, Node, Role, children, inline::absorb};
use crate::descriptor::schema::{list, type_of};

pub(super) fn declare(node: &mut Node) {
    unwrap_lone_variants(node);
    lower_tuple(node);
    if let Some(kind) = implied_type(node).map(str::to_owned) {
        node.insert("type".to_owned(), kind.into());
    }
    // Otherwise its variants only add conditions to what it declares itself.
    let variants_declare = !node.contains_key("properties") && !node.contains_key("items");
    let container = match type_of(node) {
        Some("object") => Some("properties"),
        Some("array") => Some("items"),
        _ => None,
    };
    if let Some(keyword) = container.filter(|it| !node.get(*it).is_some_and(Value::is_object)) {
        node.insert(keyword.to_owned(), json!({}));
    }
    if let Some(Value::Object(properties)) = node.get_mut("properties") {
        properties.retain(|_, property| *property != false);
    }
    for (role, child) in children(node) {
        match (role, child) {
            (Role::Property, child) => declare_property(child),
            (Role::Element, Value::Object(child)) => declare(child),
            (Role::Variant, Value::Object(child)) if variants_declare => declare(child),
            _ => {}
        }
    }
}

fn declare_property(property: &mut Value) {
    if !property.is_object() {
        *property = json!({});
    }
    if let Value::Object(node) = property {
        declare(node);
        if type_of(node).is_none() {
            node.insert("type".to_owned(), "string".into());
        }
    }
}

/// `anyOf: [X, null]` and `allOf: [X]` are how generators spell an optional or documented `X`.
fn unwrap_lone_variants(node: &mut Node) {
    for keyword in COMBINATORS {
        let Some(Value::Array(variants)) = node.get_mut(keyword) else {
            continue;
        };
        variants.retain(|variant| variant["type"] != "null");
        if variants.len() <= 1 {
            let only = variants.pop().unwrap_or_default();
            node.remove(keyword);
            absorb(node, only);
        }
    }
}

/// One `items` schema in place of a tuple's; their union, if they differ.
pub(super) fn lower_tuple(node: &mut Node) {
    let Some(keyword) = ["prefixItems", "items"]
        .into_iter()
        .find(|it| list(node, it).is_some())
    else {
        return;
    };
    let Some(Value::Array(mut members)) = node.remove(keyword) else {
        return;
    };
    match node.remove("items").or(node.remove("additionalItems")) {
        Some(Value::Bool(false)) => _ = node.entry("maxItems").or_insert(members.len().into()),
        Some(rest @ Value::Object(_)) => members.push(rest),
        _ if node
            .get("maxItems")
            .is_some_and(|most| *most == members.len()) => {}
        _ => members.clear(),
    }
    members.dedup();
    let items = match members.len() {
        0 => json!({}),
        1 => members.remove(0),
        _ => json!({ "anyOf": members }),
    };
    node.insert("items".to_owned(), items);
}

/// The type that `node` states or implies; of several, the first.
fn implied_type(node: &Node) -> Option<&str> {
    let all = |keyword| list(node, keyword).into_iter().flatten();
    let has_any = |keywords: &[&str]| keywords.iter().any(|it| node.contains_key(*it));
    let mut listed = all("type").filter_map(Value::as_str);
    let mut values = node.get("const").into_iter().chain(all("enum"));
    let mut variants = COMBINATORS
        .into_iter()
        .flat_map(all)
        .filter_map(Value::as_object);
    type_of(node)
        .or_else(|| listed.find(|kind| *kind != "null"))
        .or_else(|| values.find_map(type_of_value))
        .or_else(|| has_any(&["properties", "additionalProperties"]).then_some("object"))
        .or_else(|| has_any(&["items"]).then_some("array"))
        .or_else(|| has_any(&["minimum", "maximum"]).then_some("number"))
        .or_else(|| variants.find_map(implied_type))
}

fn type_of_value(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    })
}
