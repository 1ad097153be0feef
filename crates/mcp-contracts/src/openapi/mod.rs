//! OpenAPI 3.1 for the REST actions.
//!
//! OpenAPI allows one operation for each method and path. Actions that share both share an
//! operation, whose `x-actions` lists each with its own access and schemas.

mod components;
mod operation;

use std::collections::BTreeMap;

use components::Components;
use mcp_admin_contracts::{Contract, descriptor::Action, document::Surface, registry::surface};
use serde_json::{Value, json};

pub(crate) fn document(contract: &Contract, at: &Surface) -> Value {
    let mut by_route: BTreeMap<_, Vec<&Action>> = BTreeMap::new();
    for action in contract.actions() {
        let route = (action.route.path, action.route.method);
        by_route.entry(route).or_default().push(action);
    }
    let (mut paths, mut components) = (json!({}), Components::default());
    for ((path, method), actions) in by_route {
        let operation = operation::of(&actions, contract.catalogue(), &mut components);
        paths[path][method.as_str().to_lowercase()] = operation;
    }
    let manifest = contract.plugin_manifest(at);
    let scopes = contract.actions().flat_map(|one| one.access.oauth_scopes);
    let scopes: BTreeMap<_, _> = scopes.map(|scope| (scope, scope)).collect();
    let flow = json!({
        "authorizationUrl": manifest.auth.authorization_url,
        "tokenUrl": manifest.auth.token_url,
        "scopes": scopes,
    });
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {
            "title": manifest.name_for_human,
            "description": manifest.description,
            "version": surface::CONTRACT_VERSION,
        },
        "servers": [{ "url": at.origin }],
        "paths": paths,
        "components": {
            "schemas": components.into_schemas(),
            "securitySchemes": {
                "oauth": { "type": "oauth2", "flows": { "authorizationCode": flow } },
            },
        },
    });
    document.sort_all_objects();
    document
}
