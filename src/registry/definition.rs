//! An admin action as a definition.

use serde_json::{Map, json};

use super::{models, surface::CONTRACT_VERSION};
use crate::{
    api::{Definition, Input, Spec, define},
    descriptor::{Action, Fulfilment, Operation},
};

/// The built-in contract, whose name gives the published prefix of its keys.
pub(crate) static SPEC: Spec = Spec::new("mcp-admin-contracts", CONTRACT_VERSION)
    .in_locale("en-GB")
    .with_mcp_at(models::ROUTE.path);

impl<T: Operation> Input for T {
    type Output = <T as Operation>::Output;

    fn definition() -> Definition {
        T::action().definition()
    }
}

impl Action {
    /// The action as an operation of an [`Api`](crate::Api).
    pub fn definition(&self) -> Definition {
        let (route, access) = (self.route, self.access);
        let facts = [
            ("domain", self.domain.name.to_owned()),
            ("route", format!("{} {}", route.method, route.path)),
            ("requiredScope", joined(access.oauth_scopes)),
            ("requiredCapability", joined(access.capabilities)),
            ("requiredFlag", joined(access.rollout_flags)),
            ("mode", access.mode.to_string()),
        ];
        let mut definition = define(self.name, access)
            .group(self.domain.name)
            .route(route)
            .sharing_route()
            .fulfilled_by(self.fulfilment)
            .with_facts("adminAction", facts)
            .with_meta(Map::from_iter([("admin.action".to_owned(), self.meta())]));
        definition.annotations.idempotent_hint |= self.is_idempotent;
        (self.with_payloads)(definition)
    }

    fn meta(&self) -> serde_json::Value {
        let route = self.route;
        let mut meta = json!({
            "name": self.name,
            "domain": self.domain.name,
            "availability": route.availability(),
            "route": { "method": route.method, "path": route.path },
            "access": self.access,
            "fulfilment": match self.fulfilment {
                Fulfilment::Request => "request",
                Fulfilment::Local(_) => "local",
                Fulfilment::Host => "host",
            },
        });
        if route
            .path_parameters()
            .any(|(placeholder, input)| placeholder != input)
        {
            meta["route"]["pathParameters"] = route.path_parameters().collect();
        }
        meta
    }
}

fn joined(all: &[impl ToString]) -> String {
    Vec::from_iter(all.iter().map(ToString::to_string)).join(", ")
}
