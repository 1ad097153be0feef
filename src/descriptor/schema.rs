//! JSON Schemas of payload types.

use std::borrow::Cow;

use once_cell::sync::OnceCell;
use percent_encoding::percent_decode_str;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value, json};

/// A schema that is made on first use.
#[derive(Debug)]
pub(crate) struct LazySchema {
    make: fn() -> Value,
    made: OnceCell<Value>,
}

impl LazySchema {
    pub(crate) const fn new(make: fn() -> Value) -> Self {
        Self {
            make,
            made: OnceCell::new(),
        }
    }

    pub(crate) fn get(&self) -> &Value {
        self.made.get_or_init(|| {
            let mut schema = (self.make)();
            schema.sort_all_objects();
            schema
        })
    }
}

/// The draft 2020-12 schema of what serde reads as a `T`, without schemars' Rust-isms.
pub(crate) fn as_read<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::draft2020_12().for_deserialize())
}

/// The same, of what serde writes.
pub(crate) fn as_written<T: JsonSchema>() -> Value {
    generate::<T>(SchemaSettings::draft2020_12().for_serialize())
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    let generator = (settings.with_transform(RecursiveTransform(tidy))).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    // Our bytes must not change when a host turns on serde_json's `preserve_order`.
    schema.sort_all_objects();
    schema
}

fn tidy(schema: &mut Schema) {
    let Some(node) = schema.as_object_mut() else {
        return;
    };
    join_documented_variants(node);
    if has_type(node, "integer") || has_type(node, "number") {
        node.remove("format");
    }
    if has_type(node, "object") {
        node.entry("properties").or_insert(json!({}));
    }
    if let Some(Value::String(text)) = node.get_mut("description") {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

fn has_type(node: &Map<String, Value>, name: &str) -> bool {
    type_of(node) == Some(name)
        || list(node, "type").is_some_and(|all| all.iter().any(|it| it == name))
}

/// schemars writes an enum with doc comments as a `oneOf` of constants.
fn join_documented_variants(node: &mut Map<String, Value>) {
    let values = |variant: &Value| match (&variant["const"], &variant["enum"]) {
        _ if variant["type"] != "string" => None,
        (one @ Value::String(_), _) => Some(vec![one.clone()]),
        (_, several) => several.as_array().cloned(),
    };
    let variants = list(node, "oneOf");
    if let Some(values) =
        variants.and_then(|all| all.iter().map(values).collect::<Option<Vec<_>>>())
    {
        node.remove("oneOf");
        node.insert("type".into(), "string".into());
        node.insert("enum".into(), values.concat().into());
    }
}

pub(crate) fn type_of(node: &Map<String, Value>) -> Option<&str> {
    node.get("type")?.as_str()
}

pub(crate) fn list<'a>(node: &'a Map<String, Value>, keyword: &str) -> Option<&'a [Value]> {
    node.get(keyword)?.as_array().map(Vec::as_slice)
}

/// What `node` refers to within `root`, if it is a local `$ref`.
pub(crate) fn referent<'a>(node: &Value, root: &'a Value) -> Option<&'a Value> {
    root.pointer(&pointer_of(node)?)
}

/// The JSON Pointer in `node`'s `$ref`, if that is local.
pub(crate) fn pointer_of(node: &Value) -> Option<Cow<'_, str>> {
    let fragment = node["$ref"].as_str()?.strip_prefix('#')?;
    percent_decode_str(fragment).decode_utf8().ok()
}

pub(crate) fn requires(node: &Value, name: &str) -> bool {
    let mut required = node["required"].as_array().into_iter().flatten();
    required.any(|listed| listed == name)
}

/// Calls `visit` on each node that has a `$ref`, the innermost first.
pub(crate) fn each_reference(node: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match node {
        Value::Array(all) => all.iter_mut().for_each(|it| each_reference(it, visit)),
        Value::Object(all) => all.values_mut().for_each(|it| each_reference(it, visit)),
        _ => return,
    }
    if node["$ref"].is_string() {
        visit(node);
    }
}
