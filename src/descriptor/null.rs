//! Where `null` says no more than a field's absence, and a schema need not offer it.

use std::collections::BTreeSet;

use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    probe::{self, Step},
    schema::{pointer_of, requires},
};

/// A schemars transform, for a type whose optional fields are absent and never `null`.
pub(crate) fn never(schema: &mut Schema) {
    let required = schema.get("required").cloned().unwrap_or_default();
    let required = required.as_array().map_or(&[][..], Vec::as_slice);
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for (name, property) in properties {
            if !required.iter().any(|listed| listed == name) {
                remove_from(property);
            }
        }
    }
}

/// `schema`, which is `T`'s, without the `null` of each optional field that is a plain `Option`.
pub(crate) fn without_redundant<T: DeserializeOwned>(mut schema: Value) -> Value {
    let mut search = Search {
        root: &schema,
        is_plain_option: probe::is_plain_option::<T>,
        path: Vec::new(),
        entered: BTreeSet::from([String::new()]),
        found: Vec::new(),
    };
    search.visit(&schema, "");
    // Inner fields come first, since removing a `null` may move what stands below it.
    for pointer in search.found {
        schema.pointer_mut(&pointer).map(remove_from);
    }
    schema.sort_all_objects();
    schema
}

struct Search<'a> {
    root: &'a Value,
    is_plain_option: fn(&[Step<'_>]) -> bool,
    path: Vec<Step<'a>>,
    entered: BTreeSet<String>,
    found: Vec<String>,
}

impl<'a> Search<'a> {
    /// It enters no enum, where serde buffers its input and shows no field's type.
    fn visit(&mut self, node: &'a Value, pointer: &str) {
        if let Some(target) = pointer_of(node)
            && let Some(referent) = self.root.pointer(&target)
            && self.entered.insert(target.to_string())
        {
            self.visit(referent, &target);
        }
        if node["anyOf"][1]["type"] == "null" {
            self.visit(&node["anyOf"][0], &format!("{pointer}/anyOf/0"));
        }
        for keyword in ["items", "additionalProperties"] {
            if let Some(element) = node.get(keyword) {
                self.path.push(Step::Element);
                self.visit(element, &format!("{pointer}/{keyword}"));
                self.path.pop();
            }
        }
        for (name, field) in node["properties"].as_object().into_iter().flatten() {
            let escaped = name.replace('~', "~0").replace('/', "~1");
            let pointer = format!("{pointer}/properties/{escaped}");
            self.path.push(Step::Field(name));
            self.visit(field, &pointer);
            let defaults_to_none = !requires(node, name) && field["default"].is_null();
            if defaults_to_none && offers(field) && (self.is_plain_option)(&self.path) {
                self.found.push(pointer);
            }
            self.path.pop();
        }
    }
}

fn offers(node: &Value) -> bool {
    let all = |keyword| node[keyword].as_array().into_iter().flatten();
    all("type").any(|name| name == "null") || all("anyOf").any(|it| it["type"] == "null")
}

/// What can only be `null` stays so, since an empty list of types or values is no schema.
fn remove_from(node: &mut Value) {
    let is_all = |keyword: &str, is_null: fn(&Value) -> bool| {
        (node[keyword].as_array()).is_some_and(|all| all.iter().all(is_null))
    };
    if is_all("type", |it| it == "null")
        || is_all("enum", Value::is_null)
        || is_all("anyOf", |it| it["type"] == "null")
    {
        return;
    }
    let Value::Object(node) = node else {
        return;
    };
    if let Some(Value::Array(types)) = node.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            node["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    node.retain(|keyword, value| keyword != "default" || !value.is_null());
    if let Some(Value::Array(variants)) = node.get_mut("anyOf") {
        variants.retain(|variant| variant["type"] != "null");
        if let [Value::Object(only)] = variants.as_mut_slice() {
            let only = std::mem::take(only);
            node.remove("anyOf");
            for (keyword, value) in only {
                node.entry(keyword).or_insert(value);
            }
        }
    }
}
