//! OpenAPI 3.1 for the operations that have a route.
//!
//! OpenAPI allows one operation for each method and path. Ours that share both share an operation,
//! whose `x-actions` lists each with its own access and schemas.

mod components;
mod member;
mod operation;

use std::collections::BTreeMap;

use components::Components;
use member::Member;
use serde_json::{Value, json};

use super::Api;
use crate::i18n::Phrases;

impl Api {
    /// OpenAPI 3.1 for the listed operations that have a route. Its one security scheme, `oauth`,
    /// is a bearer token. It names no server: set `servers` for a deployment.
    pub fn openapi(&self) -> Value {
        let prefix = self.spec().prefix();
        let phrases = Phrases {
            catalogue: self.catalogue(),
            prefix: &prefix,
        };
        let routed = || {
            self.operations()
                .filter_map(|it| Some((it.rest_route()?, it)))
        };
        let mut by_route: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (route, definition) in routed() {
            let sharing = by_route.entry((route.path, route.method)).or_default();
            sharing.push((route, definition));
        }
        let mut components = Components::reserving(routed().map(|(_, it)| it.name));
        let mut paths = json!({});
        for ((path, method), sharing) in by_route {
            let member = |(route, it)| Member::new(self, it, route, &mut components);
            let members: Vec<_> = sharing.into_iter().map(member).collect();
            paths[path][method.as_str().to_lowercase()] = operation::of(&members, phrases);
        }
        let mut document = json!({
            "openapi": "3.1.0",
            "info": { "title": self.spec().name, "version": self.spec().version },
            "paths": paths,
            "components": {
                "schemas": components.into_schemas(),
                "securitySchemes": { "oauth": { "type": "http", "scheme": "bearer" } },
            },
        });
        if let Some(description) = self.description() {
            document["info"]["description"] = description.into();
        }
        document.sort_all_objects();
        document
    }
}
