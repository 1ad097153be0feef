//! Reads values by their schema: a query holds only text, and MCP clients send numbers, booleans,
//! lists and objects as text too.

use serde_json::{Number, Value};

use crate::descriptor::schema::referent;

/// The largest magnitude below which every whole `f64` is an exact integer.
const EXACT_FLOATS: f64 = (1u64 << 53) as f64;

/// A place in an input schema.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    node: &'a Value,
    root: &'a Value,
}

impl<'a> Shape<'a> {
    pub(super) fn of(root: &'a Value) -> Self {
        Self { node: root, root }
    }

    fn at(self, node: &'a Value) -> Self {
        let node = referent(node, self.root).unwrap_or(node);
        Self { node, ..self }
    }

    /// This node, and the variants of a union.
    fn alternatives(self) -> impl Iterator<Item = &'a Value> {
        let variants = self.node["oneOf"].as_array().into_iter().flatten();
        std::iter::once(self.node).chain(variants.map(move |variant| self.at(variant).node))
    }

    pub(super) fn kind(self) -> Option<&'a str> {
        self.alternatives().find_map(|node| node["type"].as_str())
    }

    pub(super) fn property(self, name: &str) -> Option<Self> {
        let mut all = self.alternatives();
        let node = all.find_map(|node| node["properties"].get(name))?;
        Some(self.at(node))
    }

    pub(super) fn properties(self) -> impl Iterator<Item = (&'a str, Self)> {
        let all = self.node["properties"].as_object().into_iter().flatten();
        all.map(move |(name, node)| (name.as_str(), self.at(node)))
    }

    /// Gives `value` its declared type where its text spells one. Anything else stays as it is,
    /// for the receiver to refuse.
    pub(super) fn coerce(self, value: &mut Value) {
        let kind = self.kind();
        if let Some(spelt) = value.as_str().and_then(|text| spelt_as(kind?, text)) {
            *value = spelt;
        }
        match value {
            Value::Number(number) if kind == Some("integer") => make_whole(number),
            Value::Array(elements) => {
                let shape = self.at(&self.node["items"]);
                elements.iter_mut().for_each(|each| shape.coerce(each));
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    if let Some(shape) = self.property(name) {
                        shape.coerce(field);
                    }
                }
            }
            _ => {}
        }
    }
}

/// `24.0` becomes `24`.
pub(super) fn make_whole(number: &mut Number) {
    let whole = |float: &f64| float.fract() == 0.0 && float.abs() < EXACT_FLOATS;
    if let Some(float) = number.as_f64().filter(whole) {
        *number = (float as i64).into();
    }
}

fn spelt_as(kind: &str, text: &str) -> Option<Value> {
    let is_kind = match kind {
        "integer" | "number" => Value::is_number,
        "boolean" => Value::is_boolean,
        "array" => Value::is_array,
        "object" => Value::is_object,
        _ => return None,
    };
    serde_json::from_str(text).ok().filter(is_kind)
}
