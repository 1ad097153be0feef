//! The named schemas, gathered from each operation's own `$defs`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    descriptor::schema::{each_reference, pointer_of},
    i18n::key::camel_case,
};

/// A definition with all that it refers to, by their pointers. Equal ones are the same type.
type Closure = BTreeMap<String, Value>;

pub(super) struct Components {
    schemas: BTreeMap<String, Value>,
    /// Who has each name. An operation's own input and output have an empty closure.
    owners: BTreeMap<String, Closure>,
}

/// An operation's input or output schema, as the place that references lead into.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) operation: &'a str,
    /// `Input` or `Output`.
    pub(super) side: &'a str,
    pub(super) root: &'a Value,
}

impl Source<'_> {
    fn name(self) -> String {
        type_name(self.operation) + self.side
    }
}

impl Components {
    /// Keeps `<Operation>Input` and `<Operation>Output` for each of `operations`.
    pub(super) fn reserving<'a>(operations: impl Iterator<Item = &'a str>) -> Self {
        let names = operations.flat_map(|it| ["Input", "Output"].map(|side| type_name(it) + side));
        Self {
            schemas: BTreeMap::new(),
            owners: names.map(|name| (name, Closure::new())).collect(),
        }
    }

    /// Stores `source` under its name. Returns a reference to it, and what was stored.
    pub(super) fn adopt(&mut self, source: Source<'_>) -> (Value, Value) {
        let mut schema = Value::Object(source.root.as_object().cloned().unwrap_or_default());
        if let Some(keywords) = schema.as_object_mut() {
            keywords.retain(|name, _| !["$defs", "$schema", "title"].contains(&name.as_str()));
        }
        let schema = self.linked(source, schema);
        self.schemas.insert(source.name(), schema.clone());
        (json!({ "$ref": reference(&source.name()) }), schema)
    }

    /// `part` of `source`, with each reference leading to a component.
    pub(super) fn linked(&mut self, source: Source<'_>, mut part: Value) -> Value {
        each_reference(&mut part, &mut |node| {
            let Some(pointer) = pointer_of(node) else {
                return;
            };
            let target = reference(&self.name_of(source, &pointer));
            match node.as_object_mut() {
                // Generators drop the fields that stand beside a `$ref`.
                Some(keywords) if keywords.contains_key("properties") => {
                    keywords.remove("$ref");
                    *node = json!({ "allOf": [{ "$ref": target }, node.take()] });
                }
                _ => node["$ref"] = target.into(),
            }
        });
        part
    }

    pub(super) fn into_schemas(self) -> BTreeMap<String, Value> {
        self.schemas
    }

    /// A definition whose name is taken by another shape, as happens with generics and with a type
    /// that is written otherwise than it is read, gets its operation's name in front.
    fn name_of(&mut self, source: Source<'_>, pointer: &str) -> String {
        let Some((_, own)) = pointer.rsplit_once('/') else {
            return source.name();
        };
        let own = own.replace(
            |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c),
            "_",
        );
        let mut closure = Closure::new();
        gather(source, pointer, &mut closure);
        let mut name = own.clone();
        for attempt in 1.. {
            match self.owners.get(&name) {
                Some(owner) if *owner == closure => return name,
                Some(_) if attempt == 1 => name = type_name(source.operation) + &own,
                Some(_) => name = format!("{}{own}{attempt}", type_name(source.operation)),
                None => break,
            }
        }
        let definition = closure[pointer].clone();
        // Named before it is linked, so that a recursive type ends.
        self.owners.insert(name.clone(), closure);
        let linked = self.linked(source, definition);
        self.schemas.insert(name.clone(), linked);
        name
    }
}

fn gather(source: Source<'_>, pointer: &str, closure: &mut Closure) {
    if pointer.is_empty() {
        closure.insert(String::new(), source.name().into());
    } else if !closure.contains_key(pointer) {
        let mut definition = source.root.pointer(pointer).cloned().unwrap_or(json!({}));
        closure.insert(pointer.to_owned(), definition.clone());
        each_reference(&mut definition, &mut |node| {
            if let Some(next) = pointer_of(node) {
                gather(source, &next, closure);
            }
        });
    }
}

fn type_name(operation: &str) -> String {
    camel_case(&format!("_{operation}"))
}

fn reference(name: &str) -> String {
    format!("#/components/schemas/{name}")
}
