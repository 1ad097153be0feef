//! Which path leads where.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, header},
    middleware::map_response,
    response::Response,
    routing::{MethodFilter, MethodRouter, on},
};
use mcp_admin_contracts::{
    Api,
    api::Route,
    descriptor::{Method, RouteSource},
};

use crate::{
    SetupError, documents, mcp, operation::Operation, refusal::NOT_CACHED, rest, served::Served,
};

pub(crate) struct Layout {
    pub(crate) mcp_path: &'static str,
    pub(crate) documents_under: String,
    answers_unhandled: bool,
}

impl Layout {
    pub(crate) fn new(
        api: &Api,
        documents_under: String,
        answers_unhandled: bool,
    ) -> Result<Self, SetupError> {
        let mcp_path = api.spec().mcp_path.unwrap_or("/mcp");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-._~".contains(c);
        for path in [mcp_path, &format!("{documents_under}/")] {
            if !(path.starts_with('/') && path.chars().all(is_plain)) {
                return Err(SetupError::new(format!(
                    "the path {path:?} must begin with / and hold only letters, digits and /-._~"
                )));
            }
        }
        Ok(Self {
            mcp_path,
            documents_under,
            answers_unhandled,
        })
    }
}

pub(crate) fn router(served: &Arc<Served>, layout: &Layout) -> Result<Router, SetupError> {
    let mut own: BTreeMap<String, MethodRouter> = documents::routes(served, layout);
    if (own.insert(layout.mcp_path.to_owned(), mcp::route(served))).is_some() {
        let path = layout.mcp_path;
        return Err(SetupError::new(format!(
            "MCP cannot be at {path}, a document's path"
        )));
    }
    // A segment that begins with `*` is plain text in a contract.
    let mut router = Router::new().without_v07_checks();
    for (route, sharing) in rest_routes(served, layout) {
        if own.contains_key(route.path) {
            let (name, path) = (sharing[0].definition.name, route.path);
            let fault = format!("{name}: the host needs {path} for MCP or a document");
            return Err(SetupError::new(fault));
        }
        let (served, sharing) = (served.clone(), Arc::<[_]>::from(sharing));
        let answer = move |request: Request| rest::answer(served, sharing, request);
        router = router.route(route.path, on(filter(route.method), answer));
    }
    for (path, methods) in own {
        router = router.route(&path, methods);
    }
    Ok(router.route_layer(map_response(keep_private)))
}

/// Each route that the host takes, with every operation that is declared at it.
fn rest_routes(served: &Served, layout: &Layout) -> Vec<(Route, Vec<Arc<Operation>>)> {
    let mut routes = BTreeMap::new();
    for operation in &served.operations {
        // A generated route is the document in which a local answer stands.
        let route = operation.definition.rest_route();
        if let Some(route) = route.filter(|it| it.source != RouteSource::RegistryGenerated) {
            let entry = routes.entry((route.path, route.method.as_str()));
            let (_, sharing) = entry.or_insert((route, Vec::new()));
            sharing.push(operation.clone());
        }
    }
    let is_taken = |it: &Arc<Operation>| it.takes_route();
    let is_unhandled = |it: &Arc<Operation>| layout.answers_unhandled && !it.is_handled();
    (routes.into_values())
        .filter(|(_, sharing)| sharing.iter().any(is_taken) || sharing.iter().all(is_unhandled))
        .collect()
}

fn filter(method: Method) -> MethodFilter {
    let method = axum::http::Method::from_bytes(method.as_str().as_bytes());
    let filter = method.ok().and_then(|it| it.try_into().ok());
    filter.expect("axum routes every method of a contract")
}

async fn keep_private(mut response: Response) -> Response {
    let varies = HeaderValue::from_static("Authorization, Accept-Language");
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, NOT_CACHED);
    headers.append(header::VARY, varies);
    response
}
