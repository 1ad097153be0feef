//! The four discovery documents.

use std::sync::Arc;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use mcp_admin_contracts::{
    Contract,
    descriptor::Flag,
    document::{AuthenticatedUser, Rollout},
    registry::surface::FOUNDATION_DISABLED_CODE,
};

use crate::{callers::authenticate, host::Host, refusal::Refusal};

type Reply = Result<Response, Refusal>;

pub(crate) async fn manifest(State(host): State<Arc<Host>>, headers: HeaderMap) -> Reply {
    let contract = in_callers_language(&host, &headers)?;
    Ok(Json(contract.plugin_manifest(&host.surface)).into_response())
}

pub(crate) async fn actions(State(host): State<Arc<Host>>, headers: HeaderMap) -> Reply {
    Ok(json_text(for_caller(&host, &headers)?.discovery_json()))
}

pub(crate) async fn schema(State(host): State<Arc<Host>>, headers: HeaderMap) -> Reply {
    Ok(json_text(for_caller(&host, &headers)?.schema_json()))
}

pub(crate) async fn context(State(host): State<Arc<Host>>, headers: HeaderMap) -> Reply {
    let contract = for_caller(&host, &headers)?;
    let user = AuthenticatedUser::builder()
        .id(authenticate(&headers)?.id)
        .provider("example")
        .build();
    let rollout = Rollout::new(true, "stored");
    Ok(json_text(contract.context_json(
        &host.surface,
        &user,
        &rollout,
    )))
}

fn for_caller(host: &Host, headers: &HeaderMap) -> Result<Contract, Refusal> {
    let caller = authenticate(headers)?;
    let contract = in_callers_language(host, headers)?;
    let data = host.data();
    Ok(contract.narrowed(|operation| data.permit(caller, operation.access).is_ok()))
}

fn in_callers_language<'a>(host: &'a Host, headers: &HeaderMap) -> Result<&'a Contract, Refusal> {
    if !host.data().flags.is_on(Flag::FOUNDATION) {
        let (status, code) = (StatusCode::NOT_FOUND, FOUNDATION_DISABLED_CODE);
        return Err(Refusal::new(status, code, "discovery is turned off"));
    }
    let wanted = headers.get(header::ACCEPT_LANGUAGE);
    let wanted = wanted.and_then(|value| value.to_str().ok());
    Ok(host.languages.negotiate(wanted.unwrap_or_default()))
}

fn json_text(text: impl Into<String>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text.into()).into_response()
}
