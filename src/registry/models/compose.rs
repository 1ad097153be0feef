//! Small functions from which the model tools' schemas are composed.

use schemars::{Schema, transform::Transform};
use serde_json::{Map, Value};

/// An object's fields, each with its schema.
pub(super) type Fields = Vec<(&'static str, Value)>;

/// Adds to a schema.
pub(super) trait Compose: Sized {
    /// Sets one keyword.
    fn with(self, keyword: &str, value: impl Into<Value>) -> Value;

    /// Describes a field that an object may lack.
    fn optional(self, name: &str, schema: Value) -> Value;

    /// Says what the value means.
    fn about(self, description: &str) -> Value {
        self.with("description", description)
    }
}

impl Compose for Value {
    fn with(mut self, keyword: &str, value: impl Into<Value>) -> Value {
        self[keyword] = value.into();
        self
    }

    fn optional(mut self, name: &str, schema: Value) -> Value {
        self["properties"][name] = schema;
        self
    }
}

pub(super) fn anything() -> Value {
    Map::new().into()
}

pub(super) fn typed(name: &str) -> Value {
    anything().with("type", name)
}

pub(super) fn is(value: impl Into<Value>) -> Value {
    anything().with("const", value)
}

pub(super) fn among(values: &[&str]) -> Value {
    anything().with("enum", values)
}

pub(super) fn not(schema: Value) -> Value {
    anything().with("not", schema)
}

pub(super) fn all_of(schemas: Vec<Value>) -> Value {
    anything().with("allOf", schemas)
}

pub(super) fn any_of(schemas: Vec<Value>) -> Value {
    anything().with("anyOf", schemas)
}

pub(super) fn one_of(schemas: Vec<Value>) -> Value {
    anything().with("oneOf", schemas)
}

pub(super) fn when(condition: Value, then: Value) -> Value {
    anything().with("if", condition).with("then", then)
}

pub(super) fn integer(minimum: u64, maximum: u64) -> Value {
    (typed("integer").with("minimum", minimum)).with("maximum", maximum)
}

/// A number above zero, in the published spelling: no less than the epsilon of an `f64`.
pub(super) fn positive() -> Value {
    typed("number").with("minimum", f64::EPSILON)
}

pub(super) fn list(item: Value, max_items: usize) -> Value {
    (typed("array").with("items", item)).with("maxItems", max_items)
}

pub(super) fn set(item: Value, max_items: usize) -> Value {
    list(item, max_items).with("uniqueItems", true)
}

pub(super) fn non_empty() -> Value {
    typed("array").with("minItems", 1)
}

pub(super) fn containing(value: &str) -> Value {
    typed("array").with("contains", is(value))
}

pub(super) fn tuple(items: Vec<Value>) -> Value {
    let exact = list(false.into(), items.len()).with("minItems", items.len());
    exact.with("prefixItems", items)
}

/// An object that has these fields, and may have others.
pub(super) fn has_all(fields: Fields) -> Value {
    let names: Vec<&str> = fields.iter().map(|(name, _)| *name).collect();
    let object = typed("object").with("required", names);
    (fields.into_iter()).fold(object, |object, (name, schema)| {
        object.optional(name, schema)
    })
}

pub(super) fn has(name: &'static str, schema: Value) -> Value {
    has_all(vec![(name, schema)])
}

/// An object in which this field, if it is there, fits `schema`.
pub(super) fn may_have(name: &str, schema: Value) -> Value {
    typed("object").optional(name, schema)
}

/// An object that has these fields and no others.
pub(super) fn record(fields: Fields) -> Value {
    has_all(fields).with("additionalProperties", false)
}

/// A reference that carries its definition along, until [`root`] gathers them all.
pub(super) fn shared(name: &str, schema: Value) -> Value {
    let reference = anything().with("$ref", format!("#/$defs/{name}"));
    reference.with("$defs", anything().with(name, schema))
}

/// A whole schema, with each [`shared`] definition that it uses stated once.
pub(super) fn root(title: &str, mut schema: Value) -> Value {
    let mut definitions = Map::new();
    gather(&mut schema, &mut definitions);
    if !definitions.is_empty() {
        schema["$defs"] = definitions.into();
    }
    (schema.with("title", title)).with("$schema", schemars::consts::meta_schemas::DRAFT2020_12)
}

fn gather(node: &mut Value, definitions: &mut Map<String, Value>) {
    match node {
        Value::Array(items) => items.iter_mut().for_each(|item| gather(item, definitions)),
        Value::Object(keywords) => {
            (keywords.values_mut()).for_each(|value| gather(value, definitions));
            if let Some(Value::Object(carried)) = keywords.remove("$defs") {
                definitions.extend(carried);
            }
        }
        _ => {}
    }
}

/// Gives an input's field the keywords of a composed schema, so that inputs and outputs state a
/// bound once: `#[schemars(transform = Like(identifier()))]`.
pub(super) struct Like(pub(super) Value);

impl Transform for Like {
    fn transform(&mut self, schema: &mut Schema) {
        if let Value::Object(keywords) = self.0.take() {
            schema.ensure_object().extend(keywords);
        }
    }
}

/// Spells a fixed string as `const`, as the model contract does; actions use a one-value `enum`.
pub(super) fn as_const(schema: &mut Schema) {
    if let Some(mut values) = schema.remove("enum") {
        schema.insert("const".into(), values[0].take());
    }
}
