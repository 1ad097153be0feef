//! JSON Schemas of payload types.

use once_cell::sync::OnceCell;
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
            // Our bytes must not change when a host turns on serde_json's `preserve_order`.
            schema.sort_all_objects();
            schema
        })
    }
}

/// The draft 2020-12 schema of `T`, without schemars' Rust-isms.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(tidy));
    let generator = settings.into_generator();
    generator.into_root_schema_for::<T>().to_value()
}

fn tidy(schema: &mut Schema) {
    let Some(node) = schema.as_object_mut() else {
        return;
    };
    drop_null(node);
    join_documented_variants(node);
    if matches!(type_of(node), Some("integer" | "number")) {
        node.remove("format");
    }
    if type_of(node) == Some("object") {
        node.entry("properties").or_insert(json!({}));
    }
    if let Some(Value::String(text)) = node.get_mut("description") {
        *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

/// An `Option` is an absent field, never a `null`.
fn drop_null(node: &mut Map<String, Value>) {
    if let Some(Value::Array(types)) = node.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            node["type"] = only.clone();
        }
    }
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some([Value::Object(some), none]) = list(node, "anyOf")
        && none["type"] == "null"
    {
        let some = some.clone();
        node.remove("anyOf");
        for (keyword, value) in some {
            node.entry(keyword).or_insert(value);
        }
    }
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
    root.pointer(node["$ref"].as_str()?.strip_prefix('#')?)
}
