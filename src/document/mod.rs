//! The published documents, projected from the registries. Start at [`Contract`].

mod constants;
mod context;
mod context_text;
mod contract;
mod discovery;
mod extend;
mod field_shape;
mod languages;
mod listed;
mod models;
mod plugin_manifest;
mod prebuilt;
mod schema;
mod summary;
mod surface;
mod tools;

pub use constants::constants;
pub use context::*;
pub use contract::Contract;
pub use discovery::Discovery;
pub use extend::ExtendError;
pub use field_shape::{FieldShape, Fields};
pub use languages::Languages;
pub use models::{
    ModelResolution, ModelResourceSummary, ModelRollout, ModelToolMeta, ModelToolSchema,
    ModelToolSummary, RpcExecution, SecurityScheme,
};
pub use plugin_manifest::{PluginAuth, PluginManifest};
pub use schema::{ActionSchema, SchemaDocument, VerificationSummary};
pub use summary::{ActionSummary, Description, Execution, PrivacySummary};
pub use surface::Surface;
