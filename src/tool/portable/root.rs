//! Moves the combinators at an input's root into words.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Node, children, inline::absorb};

/// Leaves every variant's properties on `root`, and returns the rules as sentences.
pub(super) fn flatten(root: &mut Node) -> String {
    let mut sentences = Vec::new();
    if let Some(Value::Array(parts)) = root.remove("allOf") {
        for part in parts {
            let Value::Object(mut part) = part else {
                continue;
            };
            let declared = ["type", "properties", "required"].map(|it| part.remove_entry(it));
            absorb(root, declared.into_iter().flatten().collect());
            if !part.is_empty() {
                sentences.push(in_json(part.into()));
            }
        }
    }
    for (keyword, how_many) in [("oneOf", "exactly one"), ("anyOf", "at least one")] {
        if let Some(Value::Array(variants)) = root.remove(keyword) {
            adopt_properties(root, &variants);
            let words = in_words(&variants).map(|sets| format!("Give {how_many} of: {sets}."));
            sentences.push(words.unwrap_or_else(|| in_json(json!({ keyword: variants }))));
        }
    }
    sentences.extend(root.remove("not").map(|it| in_json(json!({ "not": it }))));
    sentences.join(" ")
}

/// A property that variants declare in different ways becomes the union of those.
fn adopt_properties(root: &mut Node, variants: &[Value]) {
    let mut declarations = BTreeMap::<&str, Vec<&Value>>::new();
    for (name, schema) in variants
        .iter()
        .filter_map(|it| it["properties"].as_object())
        .flatten()
    {
        declarations.entry(name).or_default().push(schema);
    }
    if let Value::Object(properties) = root.entry("properties").or_insert(json!({})) {
        for (name, mut schemas) in declarations {
            schemas.dedup();
            properties
                .entry(name)
                .or_insert(json!({ "anyOf": schemas }));
        }
    }
}

/// "a and b; c", if the variants only require properties.
fn in_words(variants: &[Value]) -> Option<String> {
    let set = |variant: &Value| {
        variant.as_object().filter(|keywords| keywords.len() == 1)?;
        let names = variant["required"].as_array()?.iter().map(Value::as_str);
        Some(names.collect::<Option<Vec<_>>>()?.join(" and "))
    };
    Some(
        variants
            .iter()
            .map(set)
            .collect::<Option<Vec<_>>>()?
            .join("; "),
    )
}

fn in_json(mut rule: Value) -> String {
    drop_prose(&mut rule);
    rule.sort_all_objects();
    format!("The input must also match the JSON Schema {rule}.")
}

fn drop_prose(schema: &mut Value) {
    if let Value::Object(node) = schema {
        node.remove("description");
        children(node)
            .into_iter()
            .for_each(|(_, it)| drop_prose(it));
    }
}
