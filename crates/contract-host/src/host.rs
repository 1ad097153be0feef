//! Setting a host up.

use std::{fmt, sync::Arc};

use axum::Router;
use mcp_admin_contracts::{
    Api,
    api::{Input, Scope},
    document::Languages,
};

use crate::{
    Call, Gate, Refusal, SetupError,
    address::Addresses,
    door::{Door, USUAL_BODY_LIMIT},
    gate::AnyGate,
    handlers::{Added, operations},
    oauth::Resource,
    operation::Operation,
    routes::{self, Layout},
    served::{Admin, Served, Source},
};

/// A contract, a gate and handlers, on their way to a router. `S` is the state that handlers share.
#[must_use]
pub struct Host<S> {
    source: Source,
    origin: String,
    gate: Box<dyn AnyGate>,
    issuers: Vec<String>,
    handlers: Vec<Added<S>>,
    step_up_from: Option<Vec<Scope>>,
    other_hosts: Vec<String>,
    other_origins: Vec<String>,
    body_limit: usize,
    documents_under: String,
    answers_unhandled: bool,
}

impl<S: Send + Sync + 'static> Host<S> {
    /// A host for `api`, which clients reach at `origin`, such as `https://api.example`. MCP is at
    /// the path that the contract's `Spec` fixes, or else at `/mcp`.
    pub fn new(api: Api, origin: &str, gate: impl Gate) -> Self {
        Self::of(Source::Own(api), origin, gate)
    }

    /// A host for the built-in contract, with its four published documents.
    ///
    /// Three need the foundation flag to be on for the caller. The plugin manifest needs no token,
    /// so `is_discoverable` says whether that flag is on for anyone.
    pub fn admin(
        languages: Languages,
        origin: &str,
        gate: impl Gate,
        is_discoverable: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Self {
        let admin = Admin {
            languages,
            is_discoverable: Box::new(is_discoverable),
        };
        Self::of(Source::Admin(Arc::new(admin)), origin, gate)
    }

    fn of(source: Source, origin: &str, gate: impl Gate) -> Self {
        Self {
            source,
            origin: origin.to_owned(),
            issuers: gate.issuers(),
            gate: Box::new(gate),
            handlers: Vec::new(),
            step_up_from: None,
            other_hosts: Vec::new(),
            other_origins: Vec::new(),
            body_limit: USUAL_BODY_LIMIT,
            documents_under: String::new(),
            answers_unhandled: false,
        }
    }

    /// Answers the operation or resource template that takes `I`, at its route and over MCP.
    ///
    /// A handler compiles only with that operation's output:
    ///
    /// ```compile_fail,E0271
    /// # use contract_host::{Call, Host, Refusal};
    /// # use mcp_admin_contracts::registry::feature_flags::{FeatureFlagList, GetFeatureFlag};
    /// async fn get(_: Call<()>, _: GetFeatureFlag) -> Result<FeatureFlagList, Refusal> {
    ///     Err(Refusal::not_found("there is no such flag"))
    /// }
    /// # fn wrong(host: Host<()>) -> Host<()> {
    /// host.handle(get)
    /// # }
    /// ```
    pub fn handle<I, F, Reply>(mut self, handler: F) -> Self
    where
        I: Input + Send + 'static,
        F: Fn(Call<S>, I) -> Reply + Send + Sync + 'static,
        Reply: Future<Output = Result<I::Output, Refusal>> + Send + 'static,
    {
        self.handlers.push(Added::new(handler, true));
        self
    }

    /// As [`Self::handle`], but over MCP alone: the product serves the route itself.
    pub fn handle_tool<I, F, Reply>(mut self, handler: F) -> Self
    where
        I: Input + Send + 'static,
        F: Fn(Call<S>, I) -> Reply + Send + Sync + 'static,
        Reply: Future<Output = Result<I::Output, Refusal>> + Send + 'static,
    {
        self.handlers.push(Added::new(handler, false));
        self
    }

    /// Has clients sign in for these scopes alone, and lists what more scopes would allow. A call
    /// to one of those is answered with the challenge to ask for them.
    pub fn offer_step_up(mut self, sign_in_scopes: &[Scope]) -> Self {
        self.step_up_from = Some(sign_in_scopes.to_vec());
        self
    }

    /// Accepts this name in the `Host` header too, such as the one that a proxy sends.
    pub fn allow_host(mut self, name: &str) -> Self {
        self.other_hosts.push(name.to_owned());
        self
    }

    /// Accepts calls from the pages of this origin too. CORS headers are the product's to add.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.other_origins.push(origin.to_owned());
        self
    }

    /// Sets the largest body, which is otherwise 1 MiB.
    pub fn body_limit(mut self, bytes: usize) -> Self {
        self.body_limit = bytes;
        self
    }

    /// Serves `/discovery.json` and `/openapi.json` under a path such as `/contract`.
    pub fn documents_under(mut self, path: &str) -> Self {
        path.trim_end_matches('/')
            .clone_into(&mut self.documents_under);
        self
    }

    /// Takes the routes that have no handler too, and answers 501 to whoever may call them.
    pub fn answer_unhandled(mut self) -> Self {
        self.answers_unhandled = true;
        self
    }

    /// The router, to serve or to merge into the product's own. It has no fallback.
    ///
    /// # Errors
    /// When an origin, path or scope is malformed, an operation has two handlers or a route that
    /// the host needs, or a handler's operation is not the contract's.
    pub fn router(self, state: impl Into<Arc<S>>) -> Result<Router, SetupError> {
        let editions = self.source.editions()?;
        let api = &editions[0];
        let layout = Layout::new(api, self.documents_under, self.answers_unhandled)?;
        let operations = operations(api, self.handlers, &state.into())?;
        let addresses = Addresses::new(&self.origin, &self.other_hosts, &self.other_origins)?;
        let handled = operations.iter().filter(|it| it.is_handled());
        let scopes = handled.flat_map(|it| it.definition.access.oauth_scopes);
        let resource = Resource::new(
            (api.spec().name, &addresses.origin, layout.mcp_path),
            &self.issuers,
            scopes.copied().collect(),
            self.step_up_from.as_deref(),
        )?;
        let named = |it: &Arc<Operation>| (it.definition.name, it.clone());
        let served = Served {
            door: Door {
                addresses,
                resource,
                gate: self.gate,
                body_limit: self.body_limit,
            },
            source: self.source,
            by_name: operations.iter().map(named).collect(),
            offers_step_up: self.step_up_from.is_some(),
            editions,
            operations,
        };
        routes::router(&Arc::new(served), &layout)
    }
}

impl<S> fmt::Debug for Host<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let handled = Vec::from_iter(self.handlers.iter().map(|it| it.definition.name));
        (f.debug_struct("Host").field("handled", &handled)).finish_non_exhaustive()
    }
}
