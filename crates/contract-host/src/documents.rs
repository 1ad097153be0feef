//! The contract's documents, as each caller may see them.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json,
    http::{StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get},
};
use mcp_admin_contracts::{
    Api, Contract,
    api::{Access, Flag},
    document::{AuthenticatedUser, Rollout, Surface},
    i18n::Catalogue,
    registry::surface::*,
};
use serde_json::json;

use crate::{
    Caller, Refusal,
    audit::Audit,
    oauth::{METADATA_PATH, metadata_path},
    routes::Layout,
    served::{Admin, Served, Source, accepted_languages},
};

static DISCOVERY: Access = Access::read_only(&[], &[], &[Flag::FOUNDATION]);

pub(crate) fn routes(served: &Arc<Served>, layout: &Layout) -> BTreeMap<String, MethodRouter> {
    let metadata = || {
        public(served, |it, _| {
            Ok(Json(&it.door.resource.metadata).into_response())
        })
    };
    let mut routes = BTreeMap::from([
        (metadata_path(layout.mcp_path), metadata()),
        (METADATA_PATH.to_owned(), metadata()),
    ]);
    match &served.source {
        Source::Own(_) => {
            let under = |name| format!("{}/{name}.json", layout.documents_under);
            routes.insert(
                under("discovery"),
                own(served, |api, _| api.discovery_json()),
            );
            routes.insert(under("openapi"), own(served, openapi));
        }
        Source::Admin(admin) => {
            let published = [
                (MANIFEST_PATH, manifest(served, admin)),
                (
                    ACTIONS_PATH,
                    narrowed(served, admin, |it, _, _| it.discovery_json().into()),
                ),
                (
                    SCHEMA_PATH,
                    narrowed(served, admin, |it, _, _| it.schema_json().into()),
                ),
                (CONTEXT_PATH, narrowed(served, admin, context)),
            ];
            routes.extend(published.map(|(path, route)| (path.to_owned(), route)));
        }
    }
    routes
}

fn public(
    served: &Arc<Served>,
    write: impl Fn(&Served, &Parts) -> Result<Response, Refusal> + Clone + Send + Sync + 'static,
) -> MethodRouter {
    let served = served.clone();
    get(async move |request: Parts| {
        served.door.addresses.check(&request)?;
        write(&served, &request)
    })
}

fn private<Write>(served: &Arc<Served>, write: Write) -> MethodRouter
where
    Write: Fn(&Served, &Parts, &Caller) -> Result<Response, Refusal>,
    Write: Clone + Send + Sync + 'static,
{
    let served = served.clone();
    get(async move |request: Parts| {
        let caller = served.door.admit(&request, Audit::begin("rest")).await?;
        write(&served, &request, &caller)
    })
}

fn own(served: &Arc<Served>, write: fn(&Api, &str) -> String) -> MethodRouter {
    private(served, move |served, request, caller| {
        let api = &served.editions[served.language(&request.headers)];
        let api = api.narrowed(|it| served.shows(caller, &it.access));
        let text = write(&api, &served.door.addresses.origin);
        Ok(document(api.catalogue(), text))
    })
}

fn openapi(api: &Api, origin: &str) -> String {
    let mut document = api.openapi();
    document["servers"] = json!([{ "url": origin }]);
    let text = json!({ "type": "string" });
    let fields = json!({ "error": text, "message": text });
    let refusal =
        json!({ "type": "object", "properties": fields, "required": ["error", "message"] });
    let content = json!({ "application/json": { "schema": refusal } });
    let reply =
        json!({ "description": "A refusal, with a stable code in `error`.", "content": content });
    for route in api.operations().filter_map(|it| it.rest_route()) {
        let replies =
            &mut document["paths"][route.path][route.method.as_str().to_lowercase()]["responses"];
        (replies["4XX"], replies["5XX"]) = (reply.clone(), reply.clone());
    }
    document.to_string()
}

fn manifest(served: &Arc<Served>, admin: &Arc<Admin>) -> MethodRouter {
    let (admin, surface) = (admin.clone(), surface(served));
    public(served, move |_, request| {
        let contract = in_language(&admin, request, (admin.is_discoverable)())?;
        let text = serde_json::to_string(&contract.plugin_manifest(&surface))?;
        Ok(document(contract.catalogue(), text))
    })
}

fn narrowed(
    served: &Arc<Served>,
    admin: &Arc<Admin>,
    write: fn(&Contract, &Surface, &Caller) -> String,
) -> MethodRouter {
    let (admin, surface) = (admin.clone(), surface(served));
    private(served, move |served, request, caller| {
        let contract = in_language(&admin, request, caller.lack(&DISCOVERY).is_none())?;
        let contract = contract.narrowed(|it| served.shows(caller, it.access));
        Ok(document(
            contract.catalogue(),
            write(&contract, &surface, caller),
        ))
    })
}

fn context(contract: &Contract, surface: &Surface, caller: &Caller) -> String {
    let known = caller.get::<AuthenticatedUser>().cloned();
    let user = known.unwrap_or_else(|| AuthenticatedUser::builder().id(caller.id()).build());
    contract.context_json(surface, &user, &Rollout::new(true, "stored"))
}

fn in_language<'a>(
    admin: &'a Admin,
    request: &Parts,
    is_on: bool,
) -> Result<&'a Contract, Refusal> {
    if !is_on {
        let (status, code) = (StatusCode::NOT_FOUND, FOUNDATION_DISABLED_CODE);
        return Err(Refusal::new(status, code, "discovery is turned off"));
    }
    Ok(admin
        .languages
        .negotiate(accepted_languages(&request.headers)))
}

fn surface(served: &Served) -> Arc<Surface> {
    let surface = Surface::at(&served.door.addresses.origin);
    Arc::new(surface.expect("the origin was checked at set-up"))
}

fn document(texts: &Catalogue, json: String) -> Response {
    let language = [(header::CONTENT_LANGUAGE, texts.locale().to_string())];
    ([(header::CONTENT_TYPE, "application/json")], language, json).into_response()
}
