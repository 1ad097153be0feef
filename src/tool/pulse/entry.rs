//! One capability of a manifest as a tool.

use serde_json::{Map, Value, json};

use super::manifest::{elements, text_in};
use crate::{
    descriptor::{Annotations, Method, USUAL_TIME_LIMIT, placeholders},
    i18n::Catalogue,
    registry::pulse::{ActionMode, ApprovalPolicy, Capability, capability},
    tool::{Convention, Dispatch, Endpoint, Tool, describe, portable},
};

/// The tool for `entry`, or why there can be none.
pub(super) fn tool(mut entry: Value, catalogue: &Catalogue) -> Result<Tool, String> {
    let (declared, output) = (entry["inputSchema"].take(), entry["outputSchema"].take());
    let facts = Facts::of(&entry)?;
    let (name, method, path) = (facts.text("name"), facts.method, facts.text("path"));
    let known = capability(name);
    let time_limit = known.map_or(USUAL_TIME_LIMIT, |known| known.time_limit);
    // A trap is a fact about one handler.
    let known = known.filter(|known| (known.route.method, known.route.path) == (method, path));
    let trap = known.filter(|known| known.has_trap);
    let trap = trap.map(|known| catalogue.text(&known.key("trap")));
    let input = portable::input(facts.input_schema(declared, known)?)?;
    if let Some(name) = placeholders(path).find(|it| input.schema["properties"][it].is_null()) {
        return Err(format!("no input fills {{{name}}} in its path"));
    }
    let bindings = placeholders(path).map(|name| (name, name));
    let prose = [
        facts.text("description"),
        &trap.unwrap_or_default(),
        &input.rule,
    ];
    Ok(Tool {
        name: portable::name(name)?,
        title: match facts.text("title") {
            "" => describe::title(name),
            title => title.to_owned(),
        },
        description: describe::description(&prose, "Pulse capability", &facts.lines()),
        input_schema: input.schema,
        output_schema: portable::output(output),
        annotations: Annotations::new(
            facts.mode == ActionMode::Read,
            facts.mode == ActionMode::Write,
        ),
        meta: Map::from_iter([("pulse.capability".to_owned(), facts.meta())]),
        category: facts.text("category").to_owned(),
        scopes: facts
            .text("scope")
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
        dispatch: Dispatch::Request(Endpoint::new(
            Convention::Pulse,
            method,
            path,
            bindings,
            time_limit,
        )?),
    })
}

struct Facts<'a> {
    entry: &'a Value,
    method: Method,
    mode: ActionMode,
    policy: &'a str,
    error_codes: Vec<&'a str>,
}

impl<'a> Facts<'a> {
    fn of(entry: &'a Value) -> Result<Self, String> {
        if text_in(&entry["responseShape"]).starts_with("text/event-stream") {
            return Err("it is a stream, not a request".to_owned());
        }
        let method = text_in(&entry["method"]).to_ascii_uppercase().parse();
        let method = method.map_err(|error| format!("its method is unknown; {error}"))?;
        let mode = text_in(&entry["actionMode"]).parse();
        let codes = elements(&entry["errorCodes"]).map(text_in);
        Ok(Self {
            entry,
            method,
            mode: mode.unwrap_or(ActionMode::usual_for(method)),
            policy: match text_in(&entry["approvalPolicy"]) {
                "" => ApprovalPolicy::ScopeOnly.as_str(),
                policy => policy,
            },
            error_codes: codes.filter(|code| !code.is_empty()).collect(),
        })
    }

    fn text(&self, field: &str) -> &'a str {
        text_in(&self.entry[field])
    }

    /// The declared schema, or an open one, with each placeholder and each undeclared input in it.
    fn input_schema(&self, declared: Value, known: Option<&Capability>) -> Result<Value, String> {
        let mut schema = match declared {
            Value::Object(declared) => declared,
            Value::Null => self.open_schema(),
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
        Ok(schema.into())
    }

    fn open_schema(&self) -> Map<String, Value> {
        let mut schema = Map::from_iter([("additionalProperties".to_owned(), true.into())]);
        if Convention::Pulse.has_body(self.method) {
            let body = json!({ "type": "object", "description": "The request's JSON body." });
            schema.insert("properties".to_owned(), json!({ "body": body }));
        }
        schema
    }

    fn lines(&self) -> [(&'static str, String); 8] {
        [
            ("category", self.text("category").to_owned()),
            ("route", format!("{} {}", self.method, self.text("path"))),
            ("required scope", self.text("scope").to_owned()),
            ("action mode", self.mode.to_string()),
            ("approval policy", self.policy.to_owned()),
            ("request body", self.text("requestBodyShape").to_owned()),
            ("response", self.text("responseShape").to_owned()),
            ("stable error codes", self.error_codes.join(", ")),
        ]
    }

    fn meta(&self) -> Value {
        let summary = match (self.mode, self.policy.parse()) {
            (ActionMode::Read, _) => "It only reads, so it needs no approval.",
            (_, Ok(ApprovalPolicy::ScopeOnly)) => "The token's scope is all that it needs.",
            _ => "It needs the scope, and whatever approval Pulse's plan demands.",
        };
        let mut meta = without_blanks(json!({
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
        meta.sort_all_objects();
        meta
    }
}

/// Pulse leaves out a member that is empty.
pub(super) fn without_blanks(mut object: Value) -> Value {
    if let Some(members) = object.as_object_mut() {
        members.retain(|_, value| !value.is_null() && value != "" && *value != json!([]));
    }
    object
}
