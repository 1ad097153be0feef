//! A call at a REST route.

use std::sync::Arc;

use axum::{Json, extract::Request, http::request::Parts};
use mcp_admin_contracts::api::Fulfilment;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use crate::{Caller, Refusal, audit::Audit, call::Context, operation::Operation, served::Served};

/// `sharing` has every operation of the route: one, unless they say that they share it.
pub(crate) async fn answer(
    served: Arc<Served>,
    sharing: Arc<[Arc<Operation>]>,
    request: Request,
) -> Result<Json<Value>, Refusal> {
    let (request, body) = request.into_parts();
    let audit = Audit::begin("rest").of(sharing[0].definition.name);
    let caller = served.door.admit(&request, audit).await?;
    let permit = |it: &Operation| {
        served
            .permit(&caller, it, audit)
            .map_err(|(_, refusal)| refusal)
    };
    if !sharing.iter().any(|it| may_call(&caller, it)) {
        permit(&sharing[0])?;
    }
    let body = served.door.read(body, &caller, audit).await?;
    let operation = meant(&sharing, &caller, &request, &body).clone();
    permit(&operation)?;
    let input = input(&operation, &request, &body);

    // In a task of its own, for this future is dropped when the client goes.
    let context = Context::new(caller, CancellationToken::new());
    let waiting = context.cancellation.clone().drop_guard();
    let call = async move { operation.run(&context, input, audit).await };
    let output = tokio::spawn(call.in_current_span()).await;
    waiting.disarm();
    output
        .unwrap_or_else(|_| Err(Refusal::unavailable("the host is stopping")))
        .map(Json)
}

fn may_call(caller: &Caller, operation: &Operation) -> bool {
    caller.lack(&operation.definition.access).is_none()
}

/// The operation that the input fits. Of several, or none, the one most likely to answer.
fn meant<'a>(
    sharing: &'a [Arc<Operation>],
    caller: &Caller,
    request: &Parts,
    body: &[u8],
) -> &'a Arc<Operation> {
    let [first, _, ..] = sharing else {
        return &sharing[0];
    };
    let drawbacks = |it: &&Arc<Operation>| {
        let fits = input(it, request, body).is_ok_and(|input| it.fits(&input));
        let borrows_route = matches!(it.definition.fulfilment, Fulfilment::Host);
        (
            !fits,
            !may_call(caller, it),
            !it.is_handled(),
            borrows_route,
        )
    };
    sharing.iter().min_by_key(drawbacks).unwrap_or(first)
}

fn input(operation: &Operation, request: &Parts, body: &[u8]) -> Result<Value, Refusal> {
    let (definition, uri) = (&operation.definition, &request.uri);
    let path = definition
        .rest_route()
        .and_then(|it| it.captures(uri.path()));
    let path = path.ok_or_else(|| Refusal::invalid("a part of the path is empty, or not UTF-8"))?;
    let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    Ok(definition.read_request(&path, &Vec::from_iter(query.into_owned()), body)?)
}
