//! The named schemas, gathered from each action's own `$defs`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Components(BTreeMap<String, Value>);

impl Components {
    /// `root`, with its definitions moved here. One whose name is taken by another shape, as
    /// happens with generics, gets `owner` in front.
    pub(super) fn adopt(&mut self, owner: &str, root: &Value) -> Value {
        let mut schema = root.clone();
        if let Some(keywords) = schema.as_object_mut() {
            keywords.retain(|name, _| !["$defs", "$schema", "title"].contains(&name.as_str()));
        }
        self.relink(&mut schema, owner, &root["$defs"]);
        schema
    }

    /// Stores `schema` under `name`, and returns a reference to it.
    pub(super) fn add(&mut self, name: String, schema: Value) -> Value {
        let reference = json!({ "$ref": format!("#/components/schemas/{name}") });
        self.0.insert(name, schema);
        reference
    }

    pub(super) fn into_schemas(self) -> BTreeMap<String, Value> {
        self.0
    }

    fn relink(&mut self, node: &mut Value, owner: &str, definitions: &Value) {
        match node {
            Value::Array(all) => all
                .iter_mut()
                .for_each(|one| self.relink(one, owner, definitions)),
            Value::Object(all) => all
                .values_mut()
                .for_each(|one| self.relink(one, owner, definitions)),
            _ => {}
        }
        let Some(name) = node["$ref"]
            .as_str()
            .and_then(|to| to.strip_prefix("#/$defs/"))
        else {
            return;
        };
        let mut target = definitions[name].clone();
        self.relink(&mut target, owner, definitions);
        let is_taken = self.0.get(name).is_some_and(|other| *other != target);
        let prefix = if is_taken { owner } else { "" };
        let mut reference = self.add(format!("{prefix}{name}"), target);
        match node.as_object_mut() {
            // Generators drop the fields that stand beside a `$ref`.
            Some(keywords) if keywords.contains_key("properties") => {
                keywords.remove("$ref");
                *node = json!({ "allOf": [reference, node.take()] });
            }
            _ => node["$ref"] = reference["$ref"].take(),
        }
    }
}
