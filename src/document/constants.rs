//! The constants under their published names, for hosts in other languages.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    descriptor::{Capability, Flag, Scope},
    registry::{analytics, assets, feedback, models, surface, token_reporting, users},
};

macro_rules! by_name {
    ($($name:ident: $value:expr,)+) => {
        BTreeMap::from([$((stringify!($name), json!($value))),+])
    };
}

/// Every published flag, capability, scope, whitelist and limit, by its published name.
#[expect(deprecated, reason = "the variables' names are still published")]
pub fn constants() -> BTreeMap<&'static str, Value> {
    let model_capabilities = by_name! {
        catalogConfirm: Capability::CATALOG_CONFIRM,
        catalogRequest: Capability::CATALOG_REQUEST,
        catalogReview: Capability::CATALOG_REVIEW,
        pipelineManage: Capability::PIPELINE_MANAGE,
        sourceManage: Capability::SOURCE_MANAGE,
    };
    by_name! {
        ECONOMY_ADMIN_HISTORY_FLAG_ID: Flag::ADMIN_HISTORY,
        ECONOMY_FINANCE_OPERATIONS_VIEW_CAPABILITY: Capability::FINANCE_VIEW,
        ECONOMY_OWNER_ADJUSTMENTS_FLAG_ID: Flag::OWNER_ADJUSTMENTS,
        MCP_ACCESS_SCOPE: Scope::MCP_ACCESS,
        MCP_ADMIN_ANALYTICS_DIMENSIONS: analytics::AnalyticsDimension::ALL,
        MCP_ADMIN_ANALYTICS_FLAG_ID: Flag::ANALYTICS,
        MCP_ADMIN_ANALYTICS_METRICS: analytics::AnalyticsMetric::ALL,
        MCP_ADMIN_ANALYTICS_PRESETS: analytics::AnalyticsPreset::ALL,
        MCP_ADMIN_BASE_OAUTH_SCOPE: Scope::MCP_ACCESS,
        MCP_ADMIN_CONTRACT_VERSION: surface::CONTRACT_VERSION,
        MCP_ADMIN_ECONOMY_ADJUSTMENTS_FLAG_ID: Flag::ECONOMY_ADJUSTMENTS,
        MCP_ADMIN_ECONOMY_HISTORY_FLAG_ID: Flag::ECONOMY_HISTORY,
        MCP_ADMIN_ECONOMY_READ_CAPABILITY: Capability::ECONOMY_READ,
        MCP_ADMIN_FEEDBACK_ALERT_WINDOWS: feedback::AlertWindow::ALL,
        MCP_ADMIN_FEEDBACK_BUG_HEALTH_WINDOWS: feedback::BugHealthWindow::ALL,
        MCP_ADMIN_FEEDBACK_ENTRY_WINDOWS: feedback::EntryWindow::ALL,
        MCP_ADMIN_FEEDBACK_FLAG_ID: Flag::FEEDBACK,
        MCP_ADMIN_FEEDBACK_HOST_DEFAULT_ENABLED: feedback::HOST_DEFAULT_ENABLED,
        MCP_ADMIN_FEEDBACK_MAX_CURSOR_LENGTH: feedback::MAX_CURSOR_LENGTH,
        MCP_ADMIN_FEEDBACK_MAX_PAGE_SIZE: feedback::MAX_PAGE_SIZE,
        MCP_ADMIN_FEEDBACK_PACKET_TYPES: feedback::PacketType::ALL,
        MCP_ADMIN_FEEDBACK_PRIVACY_EXCLUSIONS: feedback::PRIVACY_EXCLUSIONS,
        MCP_ADMIN_FEEDBACK_PROCESSORS: feedback::Processor::ALL,
        MCP_ADMIN_FEEDBACK_READ_CAPABILITY: Capability::FEEDBACK_READ,
        MCP_ADMIN_FEEDBACK_READ_OAUTH_SCOPE: Scope::FEEDBACK_READ,
        MCP_ADMIN_FEEDBACK_REPORT_TYPES: feedback::ReportType::ALL,
        MCP_ADMIN_FEEDBACK_REQUIRED_OAUTH_SCOPES: feedback::READ.oauth_scopes,
        MCP_ADMIN_FEEDBACK_SATISFACTION_WINDOWS: feedback::SatisfactionWindow::ALL,
        MCP_ADMIN_FEEDBACK_SCHEMA_CONTRACT_VERSION: feedback::SCHEMA_CONTRACT_VERSION,
        MCP_ADMIN_FEEDBACK_SCHEMA_PACKAGE: feedback::SCHEMA_PACKAGE,
        MCP_ADMIN_FEEDBACK_WINDOWS: feedback::FeedbackWindow::ALL,
        MCP_ADMIN_FOUNDATION_DISABLED_CODE: surface::FOUNDATION_DISABLED_CODE,
        MCP_ADMIN_FOUNDATION_ENV_VAR: surface::FOUNDATION_ENV_VAR,
        MCP_ADMIN_FOUNDATION_FLAG_ID: Flag::FOUNDATION,
        MCP_ADMIN_LIVEOPS_FLAG_ID: Flag::LIVEOPS,
        MCP_ADMIN_MODEL_CAPABILITIES: model_capabilities,
        MCP_ADMIN_MODEL_OAUTH_SCOPES: models::OAUTH_SCOPES,
        MCP_ADMIN_MODEL_REGISTRY_SOURCE: models::SOURCE_OF_TRUTH,
        MCP_ADMIN_MODEL_RESOLUTION_CONTRACT_VERSION: models::RESOLUTION_CONTRACT_VERSION,
        MCP_ADMIN_MODEL_TOOL_CONTRACT_VERSION: models::TOOL_CONTRACT_VERSION,
        MCP_ADMIN_PRODUCTION_READINESS_ENV_VAR: surface::PRODUCTION_READINESS_ENV_VAR,
        MCP_ADMIN_PRODUCTION_READINESS_FLAG_ID: Flag::PRODUCTION_READINESS,
        MCP_ADMIN_REGISTRY_SOURCE: surface::SOURCE_OF_TRUTH,
        MCP_ADMIN_TOKEN_ACTIVITY_SORTS: token_reporting::ActivitySort::ALL,
        MCP_ADMIN_TOKEN_ACTIVITY_SOURCES: token_reporting::ActivitySource::ALL,
        MCP_ADMIN_TOKEN_ACTIVITY_STATUSES: token_reporting::ActivityStatus::ALL,
        MCP_ADMIN_TOKEN_ACTIVITY_TYPES: token_reporting::ActivityType::ALL,
        MCP_ADMIN_TOKEN_WALLET_COMPONENTS: token_reporting::WalletComponent::ALL,
        MCP_ADMIN_TOKEN_WALLET_SORTS: token_reporting::WalletSort::ALL,
        MCP_ADMIN_TOKEN_WALLET_STATUSES: token_reporting::WalletStatus::ALL,
        MCP_ADMIN_USER_AGGREGATION_DIMENSIONS: users::AggregationDimension::ALL,
        MCP_ADMIN_USER_AGGREGATION_METRICS: users::AggregationMetric::ALL,
        MCP_ADMIN_USER_AGGREGATION_PRESETS: users::AggregationPreset::ALL,
        MCP_ASSET_CATALOG_CONFIRM_CAPABILITY: Capability::CATALOG_CONFIRM,
        MCP_ASSET_CATALOG_REQUEST_CAPABILITY: Capability::CATALOG_REQUEST,
        MCP_ASSET_CATALOG_REVIEW_CAPABILITY: Capability::CATALOG_REVIEW,
        MCP_ASSET_EXTERNAL_HARVEST_FLAG_ID: Flag::EXTERNAL_HARVEST,
        MCP_ASSET_PIPELINE_FLAG_ID: Flag::ASSET_PIPELINE,
        MCP_ASSET_PIPELINE_MANAGE_CAPABILITY: Capability::PIPELINE_MANAGE,
        MCP_ASSET_PROCESSING_OPERATIONS: assets::ProcessingOperation::ALL,
        MCP_ASSET_PVOX_FLAG_ID: Flag::PVOX,
        MCP_ASSET_REVIEW_KINDS: assets::ReviewKind::ALL,
        MCP_ASSET_SOURCE_ADAPTERS: assets::SourceAdapter::ALL,
        MCP_ASSET_SOURCE_MANAGE_CAPABILITY: Capability::SOURCE_MANAGE,
        MCP_ASSET_SOURCE_TIERS: assets::SourceTier::ALL,
        MCP_ECONOMY_FINANCE_ADJUST_CAPABILITY: Capability::FINANCE_ADJUST,
        MCP_ECONOMY_FINANCE_APPROVE_CAPABILITY: Capability::FINANCE_APPROVE,
        MCP_ECONOMY_FINANCE_VIEW_CAPABILITY: Capability::FINANCE_VIEW,
    }
}
