//! Every built-in operation, of whichever registry, in one form.

use anyhow::Result;
use mcp_admin_contracts::{Contract, descriptor::Action};
use serde::Serialize;
use serde_json::Value;

use crate::suggest;

/// What `list`, `show` and `validate` know of an operation.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Operation {
    pub(crate) name: String,
    pub(crate) domain: &'static str,
    pub(crate) description: String,
    pub(crate) method: String,
    pub(crate) path: String,
    pub(crate) mode: &'static str,
    pub(crate) availability: &'static str,
    pub(crate) scopes: Vec<String>,
    pub(crate) capabilities: Vec<String>,
    pub(crate) flags: Vec<String>,
    #[serde(skip)]
    pub(crate) input_schema: Value,
    #[serde(skip)]
    pub(crate) output_schema: Value,
}

pub(crate) fn all() -> Result<Vec<Operation>> {
    let contract = Contract::en_gb()?;
    Ok(contract
        .actions()
        .map(|one| of_action(one, contract))
        .collect())
}

pub(crate) fn named(name: &str) -> Result<Operation> {
    let mut all = all()?;
    match all.iter().position(|operation| operation.name == name) {
        Some(at) => Ok(all.swap_remove(at)),
        None => Err(suggest::unknown(
            "operation",
            name,
            all.iter().map(|one| &*one.name),
        )),
    }
}

fn of_action(action: &Action, contract: &Contract) -> Operation {
    let description = contract.catalogue().get(&action.description_key());
    Operation {
        name: action.name.into(),
        domain: action.domain.name,
        description: description.unwrap_or_default().into(),
        method: action.route.method.to_string(),
        path: action.route.path.into(),
        mode: action.access.mode.as_str(),
        availability: action.route.availability().as_str(),
        scopes: names(action.access.oauth_scopes),
        capabilities: names(action.access.capabilities),
        flags: names(action.access.rollout_flags),
        input_schema: action.input_schema().clone(),
        output_schema: action.output_schema().clone(),
    }
}

fn names(all: &[impl ToString]) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}
