//! The discovery surface as a whole: its version, paths and sign-in scopes.

use crate::descriptor::Scope;

/// The version of the published contract that these registries state.
pub const CONTRACT_VERSION: &str = "2026-08-31.v9";

/// The contract's name, which documents carry as `sourceOfTruth`.
pub const SOURCE_OF_TRUTH: &str = "@plasius/mcp-admin-contracts";

/// Where a host serves the plugin manifest.
pub const MANIFEST_PATH: &str = "/api/.well-known/ai-plugin.json";

/// Where a host serves the discovery document.
pub const ACTIONS_PATH: &str = "/api/mcp/actions";

/// Where a host serves the schema document.
pub const SCHEMA_PATH: &str = "/api/mcp/schema";

/// Where a host serves the context document.
pub const CONTEXT_PATH: &str = "/api/mcp/context";

/// What the plugin manifest asks for. A client asks for an operation's other scopes only when it
/// needs them.
pub const SIGN_IN_SCOPES: &[Scope] = &[
    Scope::OPENID,
    Scope::EMAIL,
    Scope::PROFILE,
    Scope::MCP_ACCESS,
];

/// The error code with which a host answers while the foundation flag is off.
pub const FOUNDATION_DISABLED_CODE: &str = "MCP_ADMIN_FOUNDATION_DISABLED";

/// An environment variable's name, which older clients look for in the context.
#[deprecated(note = "it controls nothing: the stored `Flag::FOUNDATION` does")]
pub const FOUNDATION_ENV_VAR: &str = "MCP_ADMIN_FOUNDATION_ENABLED";

/// An environment variable's name, which older hosts may still set.
#[deprecated(note = "it controls nothing: the stored `Flag::PRODUCTION_READINESS` does")]
pub const PRODUCTION_READINESS_ENV_VAR: &str = "MCP_ADMIN_PRODUCTION_READINESS_ENABLED";

pub(super) const AUDIT_EVENTS_PATH: &str = "/api/ops/audit/events";

pub(crate) const DESCRIPTION_KEY: &str = "mcpAdminContracts.manifest.description";
pub(crate) const FOR_MODEL_KEY: &str = "mcpAdminContracts.manifest.descriptionForModel";
pub(crate) const SIGN_IN_KEY: &str = "mcpAdminContracts.manifest.authInstructions";
pub(crate) const EXTENSION_NOTE_KEY: &str = "mcpAdminContracts.extensionRules.note";

pub(super) const KEYS: [&str; 4] = [
    DESCRIPTION_KEY,
    FOR_MODEL_KEY,
    SIGN_IN_KEY,
    EXTENSION_NOTE_KEY,
];
