//! An admin action as a tool.

use serde_json::{Map, json};

use super::{Convention, Dispatch, Endpoint, Tool, describe, portable};
use crate::{
    descriptor::{Action, Annotations, Fulfilment, Mode, USUAL_TIME_LIMIT},
    i18n::Catalogue,
};

/// A host's own action that cannot be made a tool.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{name} cannot be a tool: {reason}")]
#[non_exhaustive]
pub struct Unportable {
    /// The action's name.
    pub name: &'static str,
    /// What clients would refuse.
    pub reason: String,
}

impl Tool {
    pub(crate) fn of_action(action: &Action, catalogue: &Catalogue) -> Result<Self, Unportable> {
        let description = catalogue.get(&action.description_key());
        build(action, description.unwrap_or_default()).map_err(|reason| Unportable {
            name: action.name,
            reason,
        })
    }
}

fn build(action: &Action, description: &str) -> Result<Tool, String> {
    let Action {
        name,
        route,
        access,
        ..
    } = action;
    let input = portable::input(action.input_schema().clone())?;
    let facts = [
        ("domain", action.domain.name.to_owned()),
        ("route", format!("{} {}", route.method, route.path)),
        ("required scope", names(access.oauth_scopes).join(", ")),
        ("required capability", names(access.capabilities).join(", ")),
        ("required flag", names(access.rollout_flags).join(", ")),
        ("mode", access.mode.to_string()),
    ];
    let mut meta = json!({
        "name": name,
        "domain": action.domain.name,
        "availability": route.availability(),
        "route": { "method": route.method, "path": route.path },
        "access": access,
        "fulfilment": match action.fulfilment {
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
    meta.sort_all_objects();
    let only_reads = access.mode == Mode::ReadOnly;
    Ok(Tool {
        name: portable::name(name)?,
        title: describe::title(name),
        description: describe::description(&[description, &input.rule], "Admin action", &facts),
        input_schema: input.schema,
        output_schema: portable::output(action.output_schema().clone()),
        annotations: Annotations {
            open_world_hint: false,
            ..Annotations::new(only_reads, !only_reads)
        },
        meta: Map::from_iter([("admin.action".to_owned(), meta)]),
        category: action.domain.name.to_owned(),
        scopes: names(access.oauth_scopes),
        dispatch: dispatch(action)?,
    })
}

fn dispatch(action: &Action) -> Result<Dispatch, String> {
    let route = action.route;
    Ok(match action.fulfilment {
        Fulfilment::Local(output) => Dispatch::Local(output()),
        Fulfilment::Host => Dispatch::Host,
        Fulfilment::Request => Dispatch::Request(Endpoint::new(
            Convention::Admin,
            route.method,
            route.path,
            route.path_parameters(),
            USUAL_TIME_LIMIT,
        )?),
    })
}

fn names(all: &[impl ToString]) -> Vec<String> {
    all.iter().map(ToString::to_string).collect()
}
