//! One capability of a manifest as a tool.

use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Map, Value, json};

use super::manifest::{elements, text_in};
use crate::{
    descriptor::{Annotations, Facts, Method, ParseError, USUAL_TIME_LIMIT, null, placeholders},
    i18n::{Catalogue, Phrases, key, phrases},
    registry::pulse::{ActionMode, ApprovalPolicy, Capability, WARNING, capability},
    tool::{Convention, Dispatch, Draft, Endpoint, Tool},
};

/// The tool for `stated`, or why there can be none.
pub(super) fn tool(mut stated: Value, catalogue: &Catalogue) -> Result<Tool, String> {
    let (declared, output) = (stated["inputSchema"].take(), stated["outputSchema"].take());
    if text_in(&stated["responseShape"]).starts_with("text/event-stream") {
        return Err("it is a stream, not a request".to_owned());
    }
    let method = method_of(&stated).map_err(|error| format!("its method is unknown; {error}"))?;
    let (entry, known) = (Entry::new(&stated, method), known(&stated));
    let (name, path) = (entry.text("name"), entry.text("path"));
    let phrases = Phrases {
        catalogue,
        prefix: key::BUILT_IN,
    };
    let warning = known.and_then(|known| catalogue.get(&known.key(WARNING)));
    let time_limit = capability(name).map_or(USUAL_TIME_LIMIT, |known| known.time_limit);
    let bindings = placeholders(path).map(|name| (name, name));
    let endpoint = Endpoint::new(Convention::Pulse, method, path, bindings, time_limit)?;
    let facts = entry.facts();
    let draft = Draft {
        name,
        title: match entry.text("title") {
            "" => phrases::title(name),
            title => title.to_owned(),
        },
        prose: vec![entry.text("description"), warning.unwrap_or_default()],
        facts: Some(&facts),
        input: entry.input_schema(declared, known, phrases)?,
        output: Some(output)
            .filter(|it| it["type"] == "object")
            .unwrap_or_default(),
        annotations: entry.annotations(),
        meta: entry.meta(),
        category: entry.text("category"),
        scopes: entry
            .text("scope")
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
        dispatch: Dispatch::Request(endpoint),
    };
    let tool = draft.finish(phrases)?;
    match placeholders(path).find(|it| tool.input_schema["properties"][it].is_null()) {
        Some(name) => Err(format!("no input fills {{{name}}} in its path")),
        None => Ok(tool),
    }
}

/// The built-in capability of the same name and route. What we know is true of one handler.
pub(super) fn known(stated: &Value) -> Option<&'static Capability> {
    let route = (method_of(stated).ok()?, text_in(&stated["path"]));
    capability(text_in(&stated["name"])).filter(|it| (it.route.method, it.route.path) == route)
}

fn method_of(stated: &Value) -> Result<Method, ParseError> {
    text_in(&stated["method"]).to_ascii_uppercase().parse()
}

/// Pulse reads an optional field that is `null` or `""` as it reads an absent one.
fn without_zero_values(schema: &mut Schema) {
    null::never(schema);
    let required = schema.get("required").cloned().unwrap_or_default();
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, property) in properties.into_iter().flatten() {
        if let Some(Value::Array(values)) = property.get_mut("enum")
            && values.iter().any(|value| value != "")
            && elements(&required).all(|listed| listed != name)
        {
            values.retain(|value| value != "");
        }
    }
}

pub(super) struct Entry<'a> {
    entry: &'a Value,
    method: Method,
    mode: ActionMode,
    policy: &'a str,
    error_codes: Vec<&'a str>,
}

impl<'a> Entry<'a> {
    pub(super) fn new(entry: &'a Value, method: Method) -> Self {
        let mode = text_in(&entry["actionMode"]).parse();
        let codes = elements(&entry["errorCodes"]).map(text_in);
        Self {
            entry,
            method,
            mode: mode.unwrap_or(ActionMode::usual_for(method)),
            policy: match text_in(&entry["approvalPolicy"]) {
                "" => ApprovalPolicy::ScopeOnly.as_str(),
                policy => policy,
            },
            error_codes: codes.filter(|code| !code.is_empty()).collect(),
        }
    }

    pub(super) fn annotations(&self) -> Annotations {
        Annotations::new(
            self.mode == ActionMode::Read,
            self.mode == ActionMode::Write,
        )
    }

    fn text(&self, field: &str) -> &'a str {
        text_in(&self.entry[field])
    }

    /// The declared schema, or an open one, with each placeholder and each undeclared input in it.
    fn input_schema(
        &self,
        declared: Value,
        known: Option<&Capability>,
        phrases: Phrases<'_>,
    ) -> Result<Value, String> {
        let mut schema = match declared {
            Value::Object(declared) => declared,
            Value::Null => self.open_schema(phrases),
            _ => return Err("its input schema is not an object".to_owned()),
        };
        let built_in = |name: &str| known?.input_schema()["properties"].get(name).cloned();
        let in_path: Vec<_> = placeholders(self.text("path")).collect();
        let undeclared = known.map_or(&[][..], |known| known.undeclared);
        if let Value::Object(properties) = schema.entry("properties").or_insert(json!({})) {
            for name in in_path.iter().chain(undeclared) {
                let property = || built_in(name).unwrap_or(json!({ "type": "string" }));
                properties.entry(*name).or_insert_with(property);
            }
        }
        for name in in_path {
            if let Value::Array(required) = schema.entry("required").or_insert(json!([]))
                && !required.iter().any(|it| it == name)
            {
                required.push(name.into());
            }
        }
        let mut schema = Schema::from(schema);
        RecursiveTransform(without_zero_values).transform(&mut schema);
        Ok(schema.into())
    }

    fn open_schema(&self, phrases: Phrases<'_>) -> Map<String, Value> {
        let mut schema = Map::from_iter([("additionalProperties".to_owned(), true.into())]);
        if Convention::Pulse.has_body(self.method) {
            let body = json!({ "type": "object", "description": phrases.get("jsonBody") });
            schema.insert("properties".to_owned(), json!({ "body": body }));
        }
        schema
    }

    pub(super) fn facts(&self) -> Facts {
        let lines = vec![
            ("category", self.text("category").to_owned()),
            ("route", format!("{} {}", self.method, self.text("path"))),
            ("requiredScope", self.text("scope").to_owned()),
            ("actionMode", self.mode.to_string()),
            ("approvalPolicy", self.policy.to_owned()),
            ("requestBody", self.text("requestBodyShape").to_owned()),
            ("response", self.text("responseShape").to_owned()),
            ("errorCodes", self.error_codes.join(", ")),
        ];
        let heading = "pulseCapability";
        Facts { heading, lines }
    }

    pub(super) fn meta(&self) -> Map<String, Value> {
        let summary = match (self.mode, self.policy.parse()) {
            (ActionMode::Read, _) => "It only reads, so it needs no approval.",
            (_, Ok(ApprovalPolicy::ScopeOnly)) => "The token's scope is all that it needs.",
            _ => "It needs the scope, and whatever approval Pulse's plan demands.",
        };
        let meta = without_blanks(json!({
            "name": self.text("name"),
            "category": self.text("category"),
            "scope": self.text("scope"),
            "requestBodyShape": self.text("requestBodyShape"),
            "responseShape": self.text("responseShape"),
            "errorCodes": self.error_codes,
            "route": { "method": self.method, "path": self.text("path") },
            "governance": {
                "actionMode": self.mode,
                "approvalPolicy": self.policy,
                "approvalSummary": summary,
            },
        }));
        Map::from_iter([("pulse.capability".to_owned(), meta)])
    }
}

/// Pulse leaves out a member that is empty.
pub(super) fn without_blanks(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null() && value != "" && *value != json!([]));
    }
    object
}
