//! The tools that find, fetch or make a 3D model, and the `mcp://models/…` resources.
//!
//! They are called by JSON-RPC, so they stand beside the REST actions, never among them. Their
//! inputs are types; their outputs, which are mostly conditions between fields, are schemas only.
//!
//! ```
//! use mcp_admin_contracts::registry::models::{self, ModelInput, ModelRequest, SearchModelCatalog};
//!
//! let request = ModelRequest::builder().query("cast iron street lamp").build();
//! let arguments = serde_json::to_value(SearchModelCatalog::builder().request(request).build())?;
//! assert_eq!(arguments["request"]["contractVersion"], models::RESOLUTION_CONTRACT_VERSION);
//!
//! let tool = SearchModelCatalog::tool();
//! assert_eq!(tool.name, "search_model_catalog");
//! assert!(tool.annotations.read_only_hint);
//! # Ok::<(), serde_json::Error>(())
//! ```

mod compose;
mod definition;
mod input;
pub(crate) mod meta;
mod output;
mod resource;
mod results;
mod strings;
mod tool;
mod tools;

pub use definition::*;
pub use input::*;
pub use resource::*;
pub use results::{PvoxResultContract, ResolutionState, ReviewResult, ViewKind};
pub use tool::{ModelInput, ModelTool};
pub use tools::*;

use crate::{descriptor::prelude::*, i18n::Texts};

/// The `models` family. It has no action, so it is not among [`DOMAINS`](super::DOMAINS).
pub static DOMAIN: Domain = Domain::new("models", Flag::ASSET_PIPELINE);

/// The name of the contract that defines these tools.
pub const SOURCE_OF_TRUTH: &str = "@plasius/asset-mcp";

/// The version of the tools' descriptors.
pub const TOOL_CONTRACT_VERSION: &str = "2026-07-13.v1";

/// The version of the requests and results, which they carry as `contractVersion`.
pub const RESOLUTION_CONTRACT_VERSION: &str = "2026-07-12.v1";

/// Where a host takes calls of these tools.
pub const ROUTE: Route = Route::post("/api/mcp").near_future();

/// The protocol spoken at [`ROUTE`].
pub const PROTOCOL: &str = "json-rpc-2.0";

/// The JSON-RPC method that calls a tool.
pub const RPC_METHOD: &str = "tools/call";

/// Every scope that the model contract names, whether or not a tool needs it.
pub const OAUTH_SCOPES: &[Scope] = &[
    Scope::MCP_ACCESS,
    Scope::CATALOG_REQUEST,
    Scope::CATALOG_CONFIRM,
    Scope::CATALOG_REVIEW,
    Scope::SOURCE_MANAGE,
    Scope::PIPELINE_MANAGE,
];

/// Every flag that some tool needs only on one of its paths.
pub const CONDITIONAL_FLAGS: &[Flag] =
    &[Flag::PVOX, Flag::EXTERNAL_HARVEST, Flag::MODEL_GENERATION];

const FLAGS: &[Flag] = &[DOMAIN.rollout_flag];

const READ: Access = Access::read_only(
    &[Scope::MCP_ACCESS, Scope::CATALOG_REQUEST],
    &[Capability::CATALOG_REQUEST],
    FLAGS,
);

const REQUEST: Access = READ.mutating();

const CONFIRM: Access = Access::mutation(
    &[Scope::MCP_ACCESS, Scope::CATALOG_CONFIRM],
    &[Capability::CATALOG_CONFIRM],
    FLAGS,
);

const MANAGE: Access = Access::mutation(
    &[Scope::MCP_ACCESS, Scope::PIPELINE_MANAGE],
    &[Capability::PIPELINE_MANAGE],
    FLAGS,
);

/// The model tool of that name.
pub fn tool(name: &str) -> Option<&'static ModelTool> {
    TOOLS.iter().copied().find(|tool| tool.name == name)
}

pub(super) fn texts() -> Texts<'static> {
    let of_tools = (TOOLS.iter()).flat_map(|tool| {
        [
            tool.title_key(),
            tool.description_key(),
            tool.verification_key(),
        ]
    });
    let of_resources =
        (RESOURCES.iter()).flat_map(|resource| [resource.title_key(), resource.description_key()]);
    Texts {
        source: include_str!("../../../i18n/en-GB/models.ftl"),
        keys: of_tools.chain(of_resources).collect(),
        canonical: (TOOLS
            .iter()
            .map(|tool| (tool.description_key(), tool.description)))
        .collect(),
        ..Texts::default()
    }
}
