//! The statics, written out as Pulse would write its manifest.

use serde_json::{Value, json};

use super::{Prompt, entry::without_blanks, manifest::SURFACE_ID};
use crate::{
    i18n::Catalogue,
    registry::pulse::{
        ActionMode, ApprovalPolicy, CAPABILITIES, Capability, Category, EVENTS_CAPABILITY,
        EVENTS_PATH, MONITORING_READ, SCOPES, WORKFLOWS, events_key,
    },
};

pub(super) fn document(catalogue: &Catalogue) -> Value {
    let names: Vec<_> = CAPABILITIES.iter().map(|it| it.name).collect();
    let capabilities = CAPABILITIES.iter().map(|it| entry(it, catalogue));
    let affordances =
        json!({ "tools": true, "resources": true, "prompts": true, "capabilityMetadata": true });
    let prompts = WORKFLOWS.iter().map(|workflow| {
        let prompt = Prompt::of(workflow, &Value::Null, catalogue);
        without_blanks(json!({
            "name": prompt.name,
            "label": prompt.title,
            "presentationKind": workflow.presentation_kind,
            "description": prompt.description,
            "arguments": prompt.arguments,
        }))
    });
    let mut document = json!({
        "version": "v1",
        "surfaceContract": { "operatorSurfaces": [
            { "id": SURFACE_ID, "native": false, "externalAdapter": true, "affordances": affordances },
        ]},
        "surfaceToolContracts": [
            { "surfaceId": SURFACE_ID, "toolNames": names, "affordances": affordances },
        ],
        "requiredScopes": SCOPES,
        "categories": Value::from_iter(Category::ALL.iter().map(|id| json!({ "id": id }))),
        "workflowPrompts": Value::from_iter(prompts),
        "capabilities": Value::from_iter(capabilities.chain([events(catalogue)])),
    });
    document.sort_all_objects();
    document
}

fn entry(capability: &Capability, catalogue: &Catalogue) -> Value {
    let mut entry = facts(capability);
    for text in ["title", "description"] {
        entry[text] = catalogue.text(&capability.key(text)).into();
    }
    entry["inputSchema"] = capability
        .publishes_input
        .then(|| published_input(capability))
        .into();
    entry["outputSchema"] = capability.output.map(|schema| schema()).into();
    without_blanks(entry)
}

/// A capability's entry, without its texts and schemas.
pub(super) fn facts(capability: &Capability) -> Value {
    json!({
        "name": capability.name,
        "category": capability.category,
        "method": capability.route.method,
        "path": capability.route.path,
        "scope": capability.scope,
        "actionMode": capability.mode,
        "approvalPolicy": capability.approval_policy,
        "requestBodyShape": capability.request_body_shape,
        "responseShape": capability.response_shape,
        "errorCodes": capability.error_codes,
    })
}

fn published_input(capability: &Capability) -> Value {
    let mut schema = capability.input_schema().clone();
    if let Some(root) = schema.as_object_mut() {
        root.retain(|keyword, _| !["$schema", "title", "description"].contains(&keyword.as_str()));
    }
    if let Some(properties) = schema["properties"].as_object_mut() {
        properties.retain(|name, _| !capability.undeclared.contains(&name.as_str()));
    }
    schema
}

fn events(catalogue: &Catalogue) -> Value {
    json!({
        "name": EVENTS_CAPABILITY,
        "title": "Subscribe events",
        "description": catalogue.text(&events_key()),
        "category": Category::Context,
        "method": "GET",
        "path": EVENTS_PATH,
        "scope": MONITORING_READ,
        "actionMode": ActionMode::Read,
        "approvalPolicy": ApprovalPolicy::ScopeOnly,
        "responseShape": "text/event-stream of AgentEvent",
    })
}
