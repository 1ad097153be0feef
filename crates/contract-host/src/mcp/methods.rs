//! MCP's methods. rmcp shapes their results for each protocol revision.

use std::sync::Arc;

use axum::http::request::Parts;
use mcp_admin_contracts::api::{Api, Binding, Route};
use rmcp::{RoleServer, ServerHandler, model::*, service::RequestContext};
use serde_json::Value;

use super::{Visit, listing::Listing, results};
use crate::{Refusal, access::Lack, call::Context, operation::Operation, served::Served};

type Request = RequestContext<RoleServer>;
type Paging = Option<PaginatedRequestParams>;
type Captures = Vec<(String, String)>;
type Answer<T> = Result<T, ErrorData>;

/// The methods in one language.
pub(super) struct Methods {
    served: Arc<Served>,
    api: Api,
    listing: Listing,
}

/// A whole list, which only its caller may cache.
macro_rules! list {
    ($methods:ident, $paging:ident, $request:ident, $entries:ident as $result:ident) => {{
        if $paging.is_some_and(|it| it.cursor.is_some()) {
            return Err(ErrorData::invalid_params("this list has no cursors", None));
        }
        let (entries, caller) = (&$methods.listing.$entries, &visit(&$request)?.caller);
        let mut list = $result::with_all_items(entries.shown(&$methods.served, caller));
        list.cache_scope = Some(CacheScope::Private);
        Ok(list)
    }};
}

impl Methods {
    pub(super) fn new(served: Arc<Served>, api: Api) -> Self {
        let listing = Listing::new(&served, &api);
        Self {
            served,
            api,
            listing,
        }
    }

    /// Logs a refusal. What the caller may not know of is refused as if it did not exist.
    fn permit<'a>(&self, visit: &Visit, found: Option<&'a Operation>) -> Option<&'a Operation> {
        let caller = &*visit.caller;
        let Some(operation) = found else {
            visit.audit.end(Some(caller), "not_found");
            return None;
        };
        let Err((lack, refusal)) = self.served.permit(caller, operation, visit.audit) else {
            return Some(operation);
        };
        if lack == Lack::Scopes {
            visit.challenge.get_or_init(|| refusal);
        }
        None
    }

    /// The template that fits `uri` with the fewest placeholders, its media type, and their values.
    fn resource(&self, uri: &str) -> Option<(&Operation, &'static str, Captures)> {
        let handled = self.served.operations.iter().filter(|it| it.is_handled());
        let fitting = handled.filter_map(|it| match it.definition.binding {
            Binding::Resource {
                uri_template,
                mime_type,
                ..
            } => Some((&**it, mime_type, Route::get(uri_template).captures(uri)?)),
            _ => None,
        });
        fitting.min_by_key(|(_, _, captures)| captures.len())
    }
}

impl ServerHandler for Methods {
    fn get_info(&self) -> ServerConfig {
        let api = &self.api;
        // It has no prompts and sends no log, but the conformance suite requires both methods.
        #[expect(deprecated, reason = "the revisions up to 2025-11-25 have logging")]
        let capabilities = ServerCapabilities::builder()
            .enable_logging()
            .enable_prompts()
            .enable_resources()
            .enable_tools()
            .build();
        let mut info = ServerConfig::new(capabilities)
            .with_server_info(Implementation::new(api.spec().name, api.spec().version));
        info.instructions = api.description().map(str::to_owned);
        info
    }

    #[expect(deprecated, reason = "the revisions up to 2025-11-25 have logging")]
    async fn set_level(&self, _: SetLevelRequestParams, _: Request) -> Answer<()> {
        Ok(())
    }

    async fn list_prompts(&self, _: Paging, _: Request) -> Answer<ListPromptsResult> {
        Ok(ListPromptsResult::default())
    }

    async fn list_tools(&self, paging: Paging, request: Request) -> Answer<ListToolsResult> {
        list!(self, paging, request, tools as ListToolsResult)
    }

    async fn list_resources(
        &self,
        paging: Paging,
        request: Request,
    ) -> Answer<ListResourcesResult> {
        list!(self, paging, request, resources as ListResourcesResult)
    }

    async fn list_resource_templates(
        &self,
        paging: Paging,
        request: Request,
    ) -> Answer<ListResourceTemplatesResult> {
        list!(
            self,
            paging,
            request,
            templates as ListResourceTemplatesResult
        )
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: Request,
    ) -> Answer<CallToolResponse> {
        let visit = visit(&request)?;
        let tool = self.api.tool(&call.name);
        let found = self.served.by_name.get(&*call.name).map(Arc::as_ref);
        let found = found.filter(|it| it.is_handled() && tool.is_some());
        let Some((operation, tool)) = self.permit(visit, found).zip(tool) else {
            return Err(ErrorData::invalid_params("there is no such tool", None));
        };
        let arguments = Value::Object(call.arguments.unwrap_or_default());
        let input = operation.definition.read_arguments(arguments);
        let context = Context::new(visit.caller.clone(), request.ct.child_token());
        let result = match operation.run(&context, Ok(input), visit.audit).await {
            Ok(output) => results::of_tool(tool.structured_content(output), context.take_images()),
            Err(refusal) => results::of_refused_tool(&refusal),
        };
        Ok(result.into())
    }

    async fn read_resource(
        &self,
        read: ReadResourceRequestParams,
        request: Request,
    ) -> Answer<ReadResourceResponse> {
        let (visit, uri) = (visit(&request)?, read.uri.as_str());
        let refused = |refusal| results::of_refused_resource(uri, &refusal);
        let found = self.resource(uri);
        let permitted = self.permit(visit, found.as_ref().map(|it| it.0));
        let Some((operation, mime_type, captures)) = permitted.and(found) else {
            return Err(refused(Refusal::not_found("there is no such resource")));
        };
        let input = operation.definition.read_request(&captures, &[], b"");
        let context = Context::new(visit.caller.clone(), request.ct.child_token());
        let output = operation.run(&context, input.map_err(Refusal::from), visit.audit);
        let output = output.await.map_err(refused)?;
        let contents = results::of_resource((uri, mime_type), output, context.take_images());
        let mut result = ReadResourceResult::new(contents);
        result.cache_scope = Some(CacheScope::Private);
        Ok(result.into())
    }

    /// rmcp takes a method as unknown when it cannot read its parameters.
    async fn on_custom_request(
        &self,
        unread: CustomRequest,
        request: Request,
    ) -> Answer<CustomResult> {
        let needed = match unread.method.as_str() {
            "initialize" if request.meta.protocol_version().is_none() => {
                "initialize takes protocolVersion, capabilities and clientInfo"
            }
            "tools/call" => "tools/call takes one name, and any arguments as one object",
            "resources/read" => "resources/read takes one uri",
            _ => {
                let code = ErrorCode::METHOD_NOT_FOUND;
                return Err(ErrorData::new(code, "there is no such method", None));
            }
        };
        let visit = visit(&request)?;
        visit.audit.end(Some(&visit.caller), "invalid_input");
        Err(ErrorData::invalid_params(needed, None))
    }
}

fn visit(request: &Request) -> Answer<&Visit> {
    let parts = request.extensions.get::<Parts>();
    let found = parts.and_then(|it| it.extensions.get::<Arc<Visit>>().map(Arc::as_ref));
    found.ok_or_else(|| ErrorData::internal_error("the request has no caller", None))
}
