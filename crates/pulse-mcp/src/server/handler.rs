//! MCP's methods. rmcp shapes their results for each protocol revision.

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, atomic::Ordering},
};

use futures_util::FutureExt;
use mcp_admin_contracts::registry::pulse;
use rmcp::{
    RoleServer, ServerHandler, Service,
    model::*,
    service::{NotificationContext, SubscriptionContext},
};
use serde_json::{Map, json};

use super::{Context, Server, instructions, notices::Notices, prompts, resources, tools};
use crate::{events, registry::Registry};

type Answer<T> = Result<T, ErrorData>;
type Paging = Option<PaginatedRequestParams>;

/// The methods that take parameters. rmcp takes one as unknown when it cannot read them.
const WITH_PARAMS: [(&str, &str); 6] = [
    ("initialize", "protocolVersion, capabilities and clientInfo"),
    ("prompts/get", "a name, and any arguments as an object"),
    ("resources/read", "a uri"),
    ("resources/subscribe", "a uri"),
    ("resources/unsubscribe", "a uri"),
    ("subscriptions/listen", "notifications"),
];

/// The methods, with what rmcp leaves out: a cancelled request stops, and a panic is answered.
pub(super) struct Session(pub(super) Methods);

impl Service<RoleServer> for Session {
    async fn handle_request(
        &self,
        request: ClientRequest,
        context: Context,
    ) -> Answer<ServerResult> {
        // A client may start a server only to discover it.
        if !matches!(request, ClientRequest::DiscoverRequest(_)) {
            self.0.0.start_events();
        }
        let cancelled = context.ct.clone();
        // Boxed, or every step of spawning this task would copy its kilobytes.
        let answer = Box::pin(self.0.handle_request(request, context));
        let answer = AssertUnwindSafe(answer).catch_unwind();
        let answer = tokio::select! {
            biased;
            // rmcp sends nothing for a cancelled request.
            () = cancelled.cancelled() => None,
            answer = answer => answer.ok(),
        };
        answer.unwrap_or_else(|| Err(ErrorData::internal_error("pulse-mcp failed", None)))
    }

    async fn handle_notification(
        &self,
        notification: ClientNotification,
        context: NotificationContext<RoleServer>,
    ) -> Answer<()> {
        self.0.handle_notification(notification, context).await
    }

    fn get_info(&self) -> ServerConfig {
        ServerHandler::get_info(&self.0)
    }
}

pub(super) struct Methods(pub(super) Arc<Server>);

impl ServerHandler for Methods {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed();
        let mut capabilities = match self.0.choices.registry {
            Registry::Admin => tools.build(),
            Registry::Pulse => {
                let prompts = tools.enable_prompts().enable_prompts_list_changed();
                let all = prompts.enable_resources().enable_resources_list_changed();
                all.build()
            }
        };
        if let Some(resources) = &mut capabilities.resources {
            resources.subscribe = self.0.serving.emit_notifications.then_some(true);
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("pulse-mcp", env!("CARGO_PKG_VERSION")))
            .with_instructions(instructions::of(&self.0.choices))
    }

    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: Context,
    ) -> Answer<InitializeResult> {
        let mut result = self.negotiate_initialize(&request)?;
        if self.0.serving.emit_notifications {
            let kinds = Map::from_iter([("kinds".to_owned(), json!(pulse::EventKind::ALL))]);
            result.capabilities.experimental = Some([("pulseNotifications".into(), kinds)].into());
        }
        request.protocol_version = result.protocol_version.clone();
        context.peer.set_peer_info(request);
        self.0.push_to(context.peer);
        Ok(result)
    }

    async fn list_tools(&self, paging: Paging, _: Context) -> Answer<ListToolsResult> {
        only_page(paging)?;
        let features = self.0.cache.listed().await;
        let listed = features.tools.iter().map(tools::listed);
        Ok(ListToolsResult::with_all_items(listed.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        self.0.call(request, &context).await
    }

    async fn list_prompts(&self, paging: Paging, _: Context) -> Answer<ListPromptsResult> {
        only_page(paging)?;
        let features = self.0.cache.listed().await;
        let listed = features.prompts.iter().map(prompts::listed);
        Ok(ListPromptsResult::with_all_items(listed.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: Context,
    ) -> Answer<GetPromptResponse> {
        self.0.prompt(request).await.map(Into::into)
    }

    async fn list_resources(&self, paging: Paging, _: Context) -> Answer<ListResourcesResult> {
        Box::pin(self.0.resource_page(paging.and_then(|it| it.cursor))).await
    }

    async fn list_resource_templates(
        &self,
        paging: Paging,
        _: Context,
    ) -> Answer<ListResourceTemplatesResult> {
        only_page(paging)?;
        let templates = resources::templates(&*self.0.cache.listed().await);
        Ok(ListResourceTemplatesResult::with_all_items(templates))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Answer<ReadResourceResponse> {
        Box::pin(self.0.resource(&request.uri))
            .await
            .map(Into::into)
    }

    async fn subscribe(&self, request: SubscribeRequestParams, _: Context) -> Answer<()> {
        self.set_subscribed(&request.uri, true)
    }

    async fn unsubscribe(&self, request: UnsubscribeRequestParams, _: Context) -> Answer<()> {
        self.set_subscribed(&request.uri, false)
    }

    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Answer<CustomResult> {
        let CustomRequest { method, .. } = request;
        Err(
            match WITH_PARAMS.iter().find(|(known, _)| *known == method) {
                Some((_, needs)) => {
                    ErrorData::invalid_params(format!("{method} takes {needs}"), None)
                }
                None => ErrorData::new(ErrorCode::METHOD_NOT_FOUND, method, None),
            },
        )
    }

    fn accepted_subscription_filter(
        &self,
        asked: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let mut accepted = asked.clone();
        if let Some(uris) = &mut accepted.resource_subscriptions {
            uris.retain(|uri| self.0.is_events(uri));
        }
        Some(accepted)
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Answer<()> {
        let mut notices = Notices::new(&self.0);
        let relay = async {
            loop {
                // The sink refuses what the client did not ask for.
                let _ = subscription.sink().send(notices.next().await).await;
            }
        };
        self.0.input_ended.run_until_cancelled(relay).await;
        Ok(())
    }
}

/// A list that is never paged gives out no cursor.
fn only_page(paging: Paging) -> Answer<()> {
    match paging.and_then(|it| it.cursor).filter(|it| !it.is_empty()) {
        Some(_) => Err(resources::unknown_cursor()),
        None => Ok(()),
    }
}

impl Methods {
    fn set_subscribed(&self, uri: &str, subscribed: bool) -> Answer<()> {
        if !self.0.is_events(uri) {
            let only = events::URI;
            let message = format!("only {only} sends updates, and only with --emit-notifications");
            return Err(ErrorData::invalid_params(message, None));
        }
        self.0.subscribed.store(subscribed, Ordering::Relaxed);
        Ok(())
    }
}
