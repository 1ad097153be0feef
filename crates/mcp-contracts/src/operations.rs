//! Every built-in operation, of whichever registry, in one form.

use anyhow::Result;
use mcp_admin_contracts::{
    Catalogue,
    descriptor::{Availability, Capability, Flag, Listing, Method, Mode, Route, Scope},
    registry::{self, models, pulse},
    tool::pulse::Manifest,
};
use serde::Serialize;
use serde_json::{Value, json};

use crate::suggest;

/// The one domain under which Pulse's tools are listed.
pub(crate) const PULSE: &str = "pulse";

/// What `list`, `show` and `validate` know of an operation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Operation {
    pub(crate) name: &'static str,
    pub(crate) domain: &'static str,
    pub(crate) description: &'static str,
    pub(crate) method: Method,
    pub(crate) path: &'static str,
    pub(crate) mode: Mode,
    pub(crate) availability: Availability,
    pub(crate) scopes: &'static [Scope],
    pub(crate) capabilities: &'static [Capability],
    pub(crate) flags: &'static [Flag],
    #[serde(skip)]
    pub(crate) input_schema: &'static Value,
    #[serde(skip)]
    pub(crate) output_schema: Value,
}

pub(crate) fn all() -> Result<Vec<Operation>> {
    let texts = Catalogue::en_gb()?;
    let text = |key: String| texts.get(&key).unwrap_or_default();
    let actions = registry::actions().map(|action| {
        let schemas = (action.input_schema(), action.output_schema());
        Operation::admin(
            action.listing(),
            action.route,
            text(action.description_key()),
            schemas,
        )
    });
    let models = models::TOOLS.iter().map(|tool| {
        let schemas = (tool.input_schema(), tool.output_schema());
        Operation::admin(tool.listing(), models::ROUTE, tool.description, schemas)
    });
    let served = Manifest::built_in()?.offering().tools;
    let pulse = pulse::CAPABILITIES.iter().map(|capability| {
        let tool = served.iter().find(|tool| tool.name == capability.name);
        let output = tool.and_then(|tool| tool.output_schema.clone());
        Operation::pulse(capability, text(capability.description_key()), output)
    });
    Ok(actions.chain(models).chain(pulse).collect())
}

pub(crate) fn named(name: &str) -> Result<Operation> {
    let mut all = all()?;
    match all.iter().position(|operation| operation.name == name) {
        Some(at) => Ok(all.swap_remove(at)),
        None => Err(suggest::unknown(
            "operation",
            name,
            all.iter().map(|one| one.name),
        )),
    }
}

impl Operation {
    fn admin(
        listing: Listing,
        route: Route,
        description: &'static str,
        (input, output): (&'static Value, &Value),
    ) -> Self {
        Self {
            name: listing.name,
            domain: listing.domain.name,
            description,
            method: route.method,
            path: route.path,
            mode: listing.access.mode,
            availability: listing.availability,
            scopes: listing.access.oauth_scopes,
            capabilities: listing.access.capabilities,
            flags: listing.access.rollout_flags,
            input_schema: input,
            output_schema: output.clone(),
        }
    }

    /// Where Pulse declares no output, any is valid.
    fn pulse(
        capability: &'static pulse::Capability,
        description: &'static str,
        output: Option<Value>,
    ) -> Self {
        Self {
            name: capability.name,
            domain: PULSE,
            description,
            method: capability.route.method,
            path: capability.route.path,
            mode: match capability.mode {
                pulse::ActionMode::Read => Mode::ReadOnly,
                _ => Mode::Mutation,
            },
            availability: capability.route.availability(),
            scopes: std::slice::from_ref(&capability.scope),
            capabilities: &[],
            flags: &[],
            input_schema: capability.input_schema(),
            output_schema: output.unwrap_or(json!({})),
        }
    }
}
