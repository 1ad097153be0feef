//! Each handler, on the route that its input type's action declares.

use std::sync::Arc;

use axum::{
    Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::{HeaderMap, Method, StatusCode, Uri, header::CACHE_CONTROL},
    middleware::map_response,
    response::Response,
    routing::{MethodFilter, get, on},
};
use mcp_admin_contracts::{
    Operation,
    descriptor::Action,
    registry::{self, surface},
    tool::read_input,
};

use crate::{
    callers::{Caller, authenticate},
    discovery, finance, flags,
    host::{Data, Host},
    refusal::Refusal,
};

type Router = axum::Router<Arc<Host>>;
type Pairs = Vec<(String, String)>;

/// The compiler holds a handler to the output that its input's action advertises.
type Handler<T> = fn(&mut Data, &Caller, T) -> Result<<T as Operation>::Output, Refusal>;

pub(crate) fn router() -> Router {
    Router::new()
        .route(surface::MANIFEST_PATH, get(discovery::manifest))
        .route(surface::ACTIONS_PATH, get(discovery::actions))
        .route(surface::SCHEMA_PATH, get(discovery::schema))
        .route(surface::CONTEXT_PATH, get(discovery::context))
        .merge(serve(flags::list))
        .merge(serve(flags::get))
        .merge(serve(flags::update))
        .merge(serve(flags::enable))
        .merge(serve(flags::disable))
        .merge(serve(flags::history))
        .merge(serve(finance::wallet))
        .merge(serve(finance::list))
        .merge(serve(finance::propose))
        .merge(serve(finance::approve))
        .merge(serve(finance::reject))
        .fallback(not_in_this_example)
        .layer(map_response(async |response: Response| {
            ([(CACHE_CONTROL, "private, no-store")], response)
        }))
}

fn serve<T: Operation + 'static>(handler: Handler<T>) -> Router {
    let action = T::action();
    let validator = jsonschema::validator_for(action.input_schema()).expect("a valid schema");
    let validator = Arc::new(validator);
    let call = async move |State(host): State<Arc<Host>>,
                           Path(path): Path<Pairs>,
                           Query(query): Query<Pairs>,
                           headers: HeaderMap,
                           body: Bytes| {
        let (caller, mut data) = (authenticate(&headers)?, host.data());
        data.permit(caller, action.access)?;
        let input: T = read_input(&path, &query, &body).map_err(Refusal::invalid)?;
        if let Err(fault) = validator.validate(&serde_json::to_value(&input)?) {
            let place = fault.instance_path();
            return Err(Refusal::invalid(format!("{place}: {}", fault.masked())));
        }
        Ok(Json(serde_json::to_value(handler(
            &mut data, caller, input,
        )?)?))
    };
    Router::new().route(action.route.path, on(method_of(action), call))
}

fn method_of(action: &Action) -> MethodFilter {
    let method: Method = action
        .route
        .method
        .as_str()
        .parse()
        .expect("an HTTP method");
    method.try_into().expect("a method that axum routes")
}

async fn not_in_this_example(
    State(host): State<Arc<Host>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<(), Refusal> {
    let fits = |action: &&Action| {
        method == action.route.method.as_str() && action.route.captures(uri.path()).is_some()
    };
    let action = registry::actions().find(fits);
    let action = action.ok_or_else(|| Refusal::not_found("there is no such route"))?;
    host.data().permit(authenticate(&headers)?, action.access)?;
    let message = format!("this example does not implement {}", action.name);
    Err(Refusal::new(
        StatusCode::NOT_IMPLEMENTED,
        "not_implemented",
        message,
    ))
}
