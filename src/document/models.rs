//! What the documents say of the model tools and their resource templates.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use serde_with_macros::skip_serializing_none;

use super::Description;
use crate::{
    descriptor::{Annotations, Availability, Capability, Flag, Method, Scope},
    i18n::Catalogue,
    registry::models::{
        self, ModelResource, ModelTool, Ownership, PvoxResultContract, ReviewResult,
        meta::{ModelRollout, ModelToolMeta, SecurityScheme},
    },
};

/// One model tool in the discovery document.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelToolSummary {
    /// The tool's name.
    pub name: &'static str,
    /// Its name for people.
    pub title: String,
    /// What it does.
    #[serde(flatten)]
    pub description: Description,
    /// What an MCP client may assume of a call.
    pub annotations: Annotations,
    /// Scopes that the token must carry.
    #[serde(rename = "requiredOAuthScopes")]
    pub required_oauth_scopes: &'static [Scope],
    /// The capability that the user must hold.
    pub required_capability: Capability,
    /// Its required flag, then its conditional ones.
    pub feature_flags: Vec<Flag>,
    /// The same flags, told apart.
    pub rollout: ModelRollout,
    /// The images that come with a review.
    pub review_result: Option<ReviewResult>,
    /// Where results in the PVOX format are defined.
    pub pvox_result_contract: Option<&'static PvoxResultContract>,
    /// Its scopes, as MCP clients read them.
    pub security_schemes: [SecurityScheme; 1],
    /// What to pass on as the tool's `_meta` in `tools/list`.
    #[serde(rename = "_meta")]
    pub meta: ModelToolMeta,
    /// Whether hosts serve it today.
    pub availability: Availability,
    /// How to call it.
    pub execution: RpcExecution,
    /// How to confirm a call.
    pub verification_notes: Vec<String>,
}

/// How to call a model tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RpcExecution {
    /// The protocol of the request's body.
    pub protocol: &'static str,
    /// The HTTP method.
    pub method: Method,
    /// The endpoint's path.
    pub path: &'static str,
    /// The JSON-RPC method.
    pub rpc_method: &'static str,
    /// The `name` among its parameters.
    pub tool_name: &'static str,
}

/// One model tool in the schema document.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelToolSchema {
    /// What discovery says of it.
    #[serde(flatten)]
    pub summary: ModelToolSummary,
    /// Its arguments' JSON Schema.
    pub input_schema: &'static Value,
    /// Its result's JSON Schema.
    pub output_schema: &'static Value,
}

/// One resource template in the discovery and schema documents.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelResourceSummary {
    /// The template's name.
    pub name: &'static str,
    /// Its name for people.
    pub title: String,
    /// What it holds.
    #[serde(flatten)]
    pub description: Description,
    /// The URI, with `{placeholders}`.
    pub uri_template: &'static str,
    /// The media type of its content.
    pub mime_type: &'static str,
    /// Scopes that the token must carry.
    #[serde(rename = "requiredOAuthScopes")]
    pub required_oauth_scopes: &'static [Scope],
    /// The capability that the user must hold.
    pub required_capability: Capability,
    /// Whether a reader must be signed in.
    pub authenticated: bool,
    /// Who may read it.
    pub ownership: Ownership,
    /// An image's width in pixels.
    pub width: Option<u32>,
    /// An image's height in pixels.
    pub height: Option<u32>,
}

/// How to reach the model tools, and which are listed for this caller.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ModelResolution {
    /// The version of the tools' descriptors.
    #[schemars(extend("const" = models::TOOL_CONTRACT_VERSION))]
    pub tool_contract_version: &'static str,
    /// The name of the contract that defines them.
    #[schemars(extend("const" = models::SOURCE_OF_TRUTH))]
    pub source_of_truth: &'static str,
    /// The version that requests and results carry.
    #[schemars(extend("const" = models::RESOLUTION_CONTRACT_VERSION))]
    pub resolution_contract_version: &'static str,
    /// The path to post a call to.
    #[schemars(extend("const" = models::ROUTE.path))]
    pub endpoint: &'static str,
    /// The protocol spoken there.
    #[schemars(extend("const" = models::PROTOCOL))]
    pub protocol: &'static str,
    /// The JSON-RPC method that calls a tool.
    #[schemars(extend("const" = models::RPC_METHOD))]
    pub rpc_method: &'static str,
    /// The flag that every call needs.
    #[schemars(with = "String", extend("const" = models::DOMAIN.rollout_flag))]
    pub required_feature_flag: Flag,
    /// Flags that a call needs only when it takes the path that they guard.
    #[schemars(with = "Vec<String>")]
    pub conditional_feature_flags: &'static [Flag],
    /// The names of the listed tools.
    pub tools: Vec<&'static str>,
    /// The URI templates of the listed resources.
    pub resource_templates: Vec<&'static str>,
}

impl ModelResolution {
    pub(super) fn new(tools: Vec<&'static str>, resource_templates: Vec<&'static str>) -> Self {
        Self {
            tool_contract_version: models::TOOL_CONTRACT_VERSION,
            source_of_truth: models::SOURCE_OF_TRUTH,
            resolution_contract_version: models::RESOLUTION_CONTRACT_VERSION,
            endpoint: models::ROUTE.path,
            protocol: models::PROTOCOL,
            rpc_method: models::RPC_METHOD,
            required_feature_flag: models::DOMAIN.rollout_flag,
            conditional_feature_flags: models::CONDITIONAL_FLAGS,
            tools,
            resource_templates,
        }
    }
}

impl ModelToolSummary {
    pub(super) fn new(tool: &ModelTool, catalogue: &Catalogue) -> Self {
        let meta = ModelToolMeta::new(tool);
        Self {
            name: tool.name,
            title: catalogue.text(&tool.title_key()),
            description: Description::new(tool.description_key(), catalogue),
            annotations: tool.annotations,
            required_oauth_scopes: tool.access.oauth_scopes,
            required_capability: meta.capability,
            feature_flags: meta.flags.clone(),
            rollout: meta.rollout,
            review_result: meta.review,
            pvox_result_contract: meta.pvox,
            security_schemes: meta.security_schemes,
            meta,
            availability: models::ROUTE.availability(),
            execution: RpcExecution {
                protocol: models::PROTOCOL,
                method: models::ROUTE.method,
                path: models::ROUTE.path,
                rpc_method: models::RPC_METHOD,
                tool_name: tool.name,
            },
            verification_notes: vec![catalogue.text(&tool.verification_key())],
        }
    }
}

impl ModelResourceSummary {
    pub(super) fn new(resource: &ModelResource, catalogue: &Catalogue) -> Self {
        Self {
            name: resource.name,
            title: catalogue.text(&resource.title_key()),
            description: Description::new(resource.description_key(), catalogue),
            uri_template: resource.uri_template,
            mime_type: resource.mime_type,
            required_oauth_scopes: resource.access.oauth_scopes,
            required_capability: resource.access.capabilities[0],
            authenticated: true,
            ownership: resource.ownership,
            width: resource.size_px,
            height: resource.size_px,
        }
    }
}
