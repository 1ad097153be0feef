//! One method on one path.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use mcp_admin_contracts::{
    Catalogue,
    descriptor::{Action, Fulfilment, Method},
};
use serde_json::{Value, json};

use super::Components;

/// An action, with its schemas in the document.
struct Member<'a> {
    action: &'a Action,
    description: &'a str,
    /// The input, less what the path carries.
    sent: Value,
    input: Value,
    output: Value,
}

/// `actions` share a route, and there is at least one.
pub(super) fn of(actions: &[&Action], texts: &Catalogue, components: &mut Components) -> Value {
    let members = actions
        .iter()
        .map(|one| Member::new(one, texts, components));
    let members: Vec<_> = members.collect();
    let first = actions[0];
    let mut parameters = path_parameters(first);
    let mut operation = json!({
        "operationId": first.name,
        "summary": each(&members, |one| one.action.name).join(", "),
        "description": each(&members, Member::paragraph).join("\n\n"),
        "tags": distinct(each(&members, |one| one.action.domain.name)),
        "security": distinct(each(&members, |one| json!({ "oauth": one.action.access.oauth_scopes }))),
        "responses": {
            "200": success(&members),
            "4XX": { "description": "The host refused. The contract leaves the body to it." },
        },
        "x-actions": each(&members, Member::extension),
    });
    if first.route.method == Method::Get {
        parameters.extend(query_parameters(&members));
    } else {
        let required = members
            .iter()
            .all(|one| one.sent["required"][0].is_string());
        let schema = any_of(each(&members, |one| one.sent.clone()));
        operation["requestBody"] = json!({ "required": required, "content": as_json(schema) });
    }
    operation["parameters"] = parameters.into();
    operation
}

impl<'a> Member<'a> {
    fn new(action: &'a Action, texts: &'a Catalogue, components: &mut Components) -> Self {
        let name = action.name.to_upper_camel_case();
        let input = components.adopt(&name, action.input_schema());
        let output = components.adopt(&name, action.output_schema());
        let mut sent = input.clone();
        for (_, in_path) in action.route.path_parameters() {
            if let Some(Value::Object(fields)) = sent.get_mut("properties") {
                fields.remove(in_path);
            }
            if let Some(Value::Array(required)) = sent.get_mut("required") {
                required.retain(|field| field != in_path);
            }
        }
        Self {
            action,
            description: texts.get(&action.description_key()).unwrap_or_default(),
            sent,
            input: components.add(format!("{name}Input"), input),
            output: components.add(format!("{name}Output"), output),
        }
    }

    fn paragraph(&self) -> String {
        let caveat = match self.action.fulfilment {
            Fulfilment::Request => "",
            Fulfilment::Local(_) => " Its output is a whitelist in the schema document.",
            _ => " The host translates this action, so the route's own fields may differ.",
        };
        format!("`{}`: {}{caveat}", self.action.name, self.description)
    }

    fn extension(&self) -> Value {
        json!({
            "name": self.action.name,
            "availability": self.action.route.availability(),
            "access": self.action.access,
            "input": self.input,
            "output": self.output,
        })
    }

    fn requires(&self, field: &str) -> bool {
        let mut required = self.sent["required"].as_array().into_iter().flatten();
        required.any(|name| name == field)
    }
}

fn path_parameters(action: &Action) -> Vec<Value> {
    let fields = &action.input_schema()["properties"];
    let bound = action.route.path_parameters();
    bound
        .map(|(name, field)| parameter(name, "path", true, &fields[field]))
        .collect()
}

/// OpenAPI's default style repeats a list's key and flattens an object, as the contract does.
fn query_parameters(members: &[Member<'_>]) -> Vec<Value> {
    let fields = members
        .iter()
        .filter_map(|one| one.sent["properties"].as_object());
    let fields: BTreeMap<_, _> = fields.flatten().collect();
    let required = |name| members.iter().all(|one| one.requires(name));
    (fields.into_iter())
        .map(|(name, schema)| parameter(name, "query", required(name), schema))
        .collect()
}

fn parameter(name: &str, place: &str, required: bool, schema: &Value) -> Value {
    json!({
        "name": name,
        "in": place,
        "required": required,
        "description": schema["description"],
        "schema": schema,
    })
}

fn success(members: &[Member<'_>]) -> Value {
    if let Fulfilment::Local(_) = members[0].action.fulfilment {
        let document = json!({ "type": "object", "additionalProperties": true });
        return json!({ "description": "The schema document.", "content": as_json(document) });
    }
    let schema = any_of(each(members, |one| one.output.clone()));
    json!({ "description": "The action's output.", "content": as_json(schema) })
}

fn each<'a, T>(members: &[Member<'a>], part: impl Fn(&Member<'a>) -> T) -> Vec<T> {
    members.iter().map(part).collect()
}

fn distinct<T: PartialEq>(mut neighbours: Vec<T>) -> Vec<T> {
    neighbours.dedup();
    neighbours
}

fn any_of(schemas: Vec<Value>) -> Value {
    match <[_; 1]>::try_from(schemas) {
        Ok([only]) => only,
        Err(several) => json!({ "anyOf": several }),
    }
}

fn as_json(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}
