//! Random schemas, edits and values, from a universe so small that they often meet.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const KEYS: [&str; 3] = ["a", "b", "c"];
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "null", "array", "object",
];
const STRINGS: [&str; 6] = ["", "a", "b", "ab", "abc", "2026-01-02"];
const NUMBERS: [f64; 9] = [-1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0];
const STRING: &[&str] = &["minLength", "maxLength", "pattern", "format"];
const NUMBER: &[&str] = &[
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
];
const ARRAY: &[&str] = &[
    "items",
    "items",
    "prefixItems",
    "minItems",
    "maxItems",
    "uniqueItems",
    "contains",
    "maxContains",
    "unevaluatedItems",
];
const OBJECT: &[&str] = &[
    "properties",
    "properties",
    "properties",
    "required",
    "required",
    "additionalProperties",
    "additionalProperties",
    "minProperties",
    "maxProperties",
    "patternProperties",
    "propertyNames",
    "dependentRequired",
    "dependentSchemas",
    "unevaluatedProperties",
];
const ANY: &[&str] = &[
    "type", "enum", "const", "anyOf", "anyOf", "oneOf", "oneOf", "allOf", "not", "if", "then",
    "else",
];

pub(crate) struct Random(pub(crate) Rng);

impl Random {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())]
    }

    fn several(&mut self, mut make: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.0.usize(1..=3)).map(|_| make(self)).collect()
    }

    fn some(&mut self, names: &[&'static str]) -> Vec<&'static str> {
        let count = self.0.usize(1..=2);
        self.0.choose_multiple(names.iter().copied(), count)
    }

    fn keyed(&mut self, names: &[&'static str], mut make: impl FnMut(&mut Self) -> Value) -> Value {
        self.some(names)
            .into_iter()
            .map(|name| (name, make(self)))
            .collect()
    }

    pub(crate) fn value(&mut self, depth: u8) -> Value {
        match self.0.u8(..if depth == 0 { 6 } else { 12 }) {
            0 => self.pick(&[None, Some(true), Some(false)]).into(),
            1 | 2 => self.pick(&STRINGS).into(),
            3 => self.pick(&NUMBERS).into(),
            4 => self.0.i8(-1..5).into(),
            5 => [json!([]), json!({}), json!("a")][self.0.usize(..3)].clone(),
            6 | 7 => self.several(|random| random.value(depth - 1)),
            8 => KEYS.iter().map(|&key| (key, self.value(0))).collect(),
            _ => self.keyed(&KEYS, |random| random.value(depth - 1)),
        }
    }

    /// A schema with one definition, which may refer to itself and to the root.
    pub(crate) fn document(&mut self) -> Value {
        let mut root = match self.0.u8(..8) {
            0 => self.combination("oneOf", |random| random.tagged(0)),
            1 => self.combination("allOf", Self::record),
            2 => self.combination("allOf", Self::interval),
            _ => self.object_schema(2),
        };
        if self.0.u8(..4) == 0 {
            root.insert("$ref".into(), "#/$defs/d".into());
        }
        root.insert("$defs".into(), json!({"d": self.object_schema(1)}));
        root.into()
    }

    /// The keywords that act on each other, which chance alone would seldom bring together.
    fn combination(
        &mut self,
        keyword: &str,
        mut member: impl FnMut(&mut Self) -> Value,
    ) -> Map<String, Value> {
        Map::from_iter([(keyword.into(), json!([member(self), member(self)]))])
    }

    fn record(&mut self) -> Value {
        let properties = self.keyed(&KEYS, |_| json!({}));
        json!({"properties": properties, "additionalProperties": self.schema(0)})
    }

    fn interval(&mut self) -> Value {
        json!({"type": self.pick(&["integer", "number"]), self.pick(NUMBER): self.pick(&[0.5, 1.0, 2.0])})
    }

    fn object_schema(&mut self, depth: u8) -> Map<String, Value> {
        let (kind, keywords) = self.pick(&[
            ("string", STRING),
            ("number", NUMBER),
            ("integer", NUMBER),
            ("array", ARRAY),
            ("object", OBJECT),
            ("object", OBJECT),
            ("object", OBJECT),
            ("", OBJECT),
            ("", ANY),
            ("", ANY),
            ("", ANY),
        ]);
        let mut schema = Map::new();
        if !kind.is_empty() {
            schema.insert("type".into(), kind.into());
        }
        for _ in 0..self.0.u8(1..=3) {
            let from = self.pick(&[keywords, keywords, keywords, keywords, ANY]);
            let keyword = self.pick(from);
            schema.insert(keyword.into(), self.argument(keyword, depth));
        }
        schema
    }

    fn schema(&mut self, depth: u8) -> Value {
        match self.0.u8(..12) {
            0 => self.0.bool().into(),
            1 => json!({"const": self.pick(&STRINGS)}),
            _ if depth == 0 => json!({"type": self.pick(&TYPES)}),
            2 | 3 => self.tagged(depth - 1),
            _ => self.object_schema(depth - 1).into(),
        }
    }

    fn tagged(&mut self, depth: u8) -> Value {
        let properties = json!({"a": {"const": self.pick(&["a", "b"])}, "b": self.child(depth)});
        json!({"type": "object", "properties": properties, "required": self.some(&KEYS)})
    }

    /// The schema of a field or item. Only there may a reference stand, so every cycle descends.
    fn child(&mut self, depth: u8) -> Value {
        match self.0.u8(..10) {
            0 => json!({"$ref": "#"}),
            1 => json!({"$ref": "#/$defs/d"}),
            2 => json!({"anyOf": [{"$ref": "#/$defs/d"}, self.schema(depth)]}),
            _ => self.schema(depth),
        }
    }

    fn argument(&mut self, keyword: &str, depth: u8) -> Value {
        match keyword {
            "type" => self.some(&TYPES).into(),
            "const" => self.value(0),
            "enum" => self.several(|random| random.value(0)),
            "pattern" => self.pick(&["^a", "b$"]).into(),
            "format" => self.pick(&["date", "email"]).into(),
            "multipleOf" => self.pick(&[0.5, 1.0, 2.0, 4.0]).into(),
            "uniqueItems" => self.0.bool().into(),
            "required" => self.some(&KEYS).into(),
            "properties" => self.keyed(&KEYS, |random| random.child(depth)),
            "patternProperties" => self.keyed(&["^a", "[bc]"], |random| random.child(depth)),
            "dependentRequired" => self.keyed(&KEYS, |random| random.some(&KEYS).into()),
            "dependentSchemas" => self.keyed(&KEYS, |random| random.schema(depth)),
            "propertyNames" => json!({"enum": self.some(&KEYS)}),
            "prefixItems" => self.several(|random| random.child(depth)),
            "anyOf" | "oneOf" | "allOf" => self.several(|random| random.schema(depth)),
            "not" | "if" | "then" | "else" => self.schema(depth),
            _ if NUMBER.contains(&keyword) => self.pick(&NUMBERS).into(),
            _ if keyword.starts_with("min") || keyword.starts_with("max") => self.0.u8(..4).into(),
            _ if self.0.u8(..3) == 0 => false.into(),
            _ => self.child(depth),
        }
    }

    /// Changes one thing in one subschema.
    pub(crate) fn edit(&mut self, document: &mut Value) {
        // Declaring a field in one part of an `allOf` frees it from that part's other rules.
        let first_part = document.pointer_mut("/allOf/0/properties");
        if let Some(fields) = first_part.filter(|_| self.0.bool()) {
            fields[self.pick(&KEYS)] = json!({});
            return;
        }
        let schema = self.subschema(document);
        let present: Vec<_> = schema
            .keys()
            .filter(|key| !key.starts_with('$'))
            .cloned()
            .collect();
        let Some(keyword) = self.0.choice(present).filter(|_| self.0.u8(..4) > 0) else {
            let from = self.pick(&[STRING, NUMBER, ARRAY, OBJECT, ANY]);
            let keyword = self.pick(from);
            schema.insert(keyword.into(), self.argument(keyword, 1));
            return;
        };
        let (old, fresh) = (schema.remove(&keyword).unwrap(), self.argument(&keyword, 1));
        let is_list =
            ["anyOf", "oneOf", "allOf", "enum", "prefixItems"].contains(&keyword.as_str());
        let (keyword, value) = match (self.0.u8(..4), old) {
            (0, _) => return,
            (1, old) if keyword == "minimum" => ("exclusiveMinimum".into(), old),
            (1, old) if keyword == "exclusiveMaximum" => ("maximum".into(), old),
            (1, old) if keyword == "anyOf" => ("oneOf".into(), old),
            (1, old) if keyword == "oneOf" => ("anyOf".into(), old),
            (2, Value::Array(old)) if is_list => {
                (keyword, [&old[..], &[fresh[0].clone()]].concat().into())
            }
            _ => (keyword, fresh),
        };
        schema.insert(keyword, value);
    }

    /// Writes one subschema in another way that means the same.
    pub(crate) fn respell(&mut self, document: &mut Value) {
        let schema = self.subschema(document);
        if let Some(Value::Array(values)) = schema.get_mut("enum") {
            values.reverse();
        }
        let Some(Value::Object(fields)) = schema.get_mut("properties") else {
            return;
        };
        let field = fields.values_mut().next().unwrap();
        let moved = std::mem::replace(field, json!({"allOf": [{"$ref": "#/$defs/moved"}]}));
        document["$defs"]["moved"] = moved;
    }

    pub(crate) fn subschema<'v>(&mut self, document: &'v mut Value) -> &'v mut Map<String, Value> {
        let mut places = Vec::new();
        find_subschemas(document, "", &mut places);
        document
            .pointer_mut(&self.0.choice(places).unwrap())
            .unwrap()
            .as_object_mut()
            .unwrap()
    }
}

fn find_subschemas(schema: &Value, place: &str, places: &mut Vec<String>) {
    let Some(keywords) = schema.as_object() else {
        return;
    };
    places.push(place.into());
    for (keyword, value) in keywords {
        let mut visit = |child, step: String| {
            find_subschemas(child, &format!("{place}/{keyword}{step}"), places)
        };
        match (keyword.as_str(), value) {
            ("const" | "enum" | "dependentRequired", _) => {}
            (
                "properties" | "patternProperties" | "dependentSchemas" | "$defs",
                Value::Object(members),
            ) => {
                members
                    .iter()
                    .for_each(|(key, child)| visit(child, format!("/{key}")));
            }
            (_, Value::Array(items)) => items
                .iter()
                .enumerate()
                .for_each(|(index, child)| visit(child, format!("/{index}"))),
            _ => visit(value, String::new()),
        }
    }
}
