//! The MCP endpoint: rmcp's streamable HTTP, without sessions.
//!
//! Access is judged inside rmcp's handler, on the very request that it then runs, so no second
//! reading of a body can disagree with the first.

mod listing;
mod methods;
mod results;

use std::sync::{Arc, OnceLock};

use axum::{
    body::Body,
    extract::Request,
    http::header,
    response::{IntoResponse, Response},
    routing::{MethodRouter, any},
};
use mcp_admin_contracts::Api;
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use self::methods::Methods;
use crate::{Caller, Refusal, audit::Audit, served::Served};

type Transport = StreamableHttpService<Arc<Methods>, NeverSessionManager>;

/// One request that has passed the door.
struct Visit {
    caller: Arc<Caller>,
    audit: Audit,
    /// What answers in place of rmcp's reply, for its handlers cannot set an HTTP status.
    challenge: OnceLock<Refusal>,
}

pub(crate) fn route(served: &Arc<Served>) -> MethodRouter {
    // The door has checked Host, Origin and size, as it does for REST.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts()
        .with_max_request_body_bytes(served.door.body_limit);
    let transport = |api: &Api| {
        let methods = Arc::new(Methods::new(served.clone(), api.clone()));
        Transport::new(move || Ok(methods.clone()), Arc::default(), config.clone())
    };
    let by_language = Vec::from_iter(served.editions.iter().map(transport));
    let shared = Arc::new((served.clone(), by_language));
    any(async move |request: Request| {
        let (served, by_language) = &*shared;
        answer(
            served,
            &by_language[served.language(request.headers())],
            request,
        )
        .await
    })
}

async fn answer(
    served: &Served,
    transport: &Transport,
    request: Request,
) -> Result<Response, Refusal> {
    let (audit, (mut request, body)) = (Audit::begin("mcp"), request.into_parts());
    let caller = served.door.admit(&request, audit).await?;
    let body = served.door.read(body, &caller, audit).await?;
    let visit = Arc::new(Visit {
        caller,
        audit,
        challenge: OnceLock::new(),
    });
    request.headers.remove(header::AUTHORIZATION);
    request.extensions.insert(visit.clone());
    let request = Request::from_parts(request, Body::from(body));
    let reply = transport.handle(request).await;
    match visit.challenge.get() {
        Some(refusal) => Err(refusal.clone()),
        None => Ok(reply.into_response()),
    }
}
