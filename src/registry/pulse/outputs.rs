//! What Pulse answers. These schemas stay as open as Pulse declares them.

use serde_json::{Map, Value, json};

pub(super) fn resource_context() -> Value {
    let required = [
        ("canonicalId", text()),
        ("resourceType", text()),
        ("resourceName", text()),
        ("activeFindings", list_of(record())),
        ("pendingApprovals", list_of(record())),
        ("recentActions", list_of(record())),
        ("contextSections", list_of(record())),
        ("generatedAt", time()),
    ];
    let optional = [("operatorState", record()), ("technology", text())];
    object(&required, &optional)
}

pub(super) fn resource_capabilities() -> Value {
    let required = [
        ("resourceId", text()),
        ("capabilities", list_of(record())),
        ("generatedAt", time()),
    ];
    object(&required, &[])
}

pub(super) fn fleet_context() -> Value {
    let required = [("resources", list_of(record())), ("generatedAt", time())];
    object(&required, &[])
}

pub(super) fn patrol_status() -> Value {
    let progress = || {
        choice(&[
            "not_started",
            "in_progress",
            "governed_decision_recorded",
            "verified_needs_mcp",
            "verified",
        ])
    };
    let required = [
        (
            "nextAction",
            choice(&[
                "run_patrol",
                "review_findings",
                "open_assistant",
                "review_approvals",
                "open_mcp",
                "complete",
            ]),
        ),
        ("progressLabel", text()),
        ("steps", list_of(record())),
        ("patrolEvidenceCount", count()),
        ("patrolIssueEvidenceCount", count()),
        ("activeFindingCount", count()),
        ("pendingApprovalCount", count()),
        ("governedActionCount", count()),
        ("approvedDecisionCount", count()),
        ("rejectedDecisionCount", count()),
        ("verifiedOutcomeCount", count()),
        ("operationsLoopStarterCount", count()),
        ("assistantOperationsLoopStarterCount", count()),
        ("patrolOperationsLoopStarterCount", count()),
        ("patrolControlOperationsLoopStarterCount", count()),
        ("patrolControlCompletedOperationsLoopCount", count()),
        ("patrolControlResolvedOperationsLoopCount", count()),
        ("patrolControlValueState", progress()),
        ("patrolAutonomyOperationsLoopStarterCount", count()),
        ("patrolAutonomyCompletedOperationsLoopCount", count()),
        ("patrolAutonomyResolvedOperationsLoopCount", count()),
        ("patrolAutonomyValueState", progress()),
        ("proActivationOperationsLoopStarterCount", count()),
        ("proActivationCompletedOperationsLoopCount", count()),
        ("proActivationResolvedOperationsLoopCount", count()),
        ("proActivationValueProofState", progress()),
        ("mcpOperationsLoopStarterCount", count()),
        ("externalAgentReady", flag()),
        ("windowStart", time()),
        ("generatedAt", time()),
    ];
    object(&required, &[])
}

/// Pulse answers a bare array; this is its wrapping as structured content.
pub(super) fn list() -> Value {
    let required = [("items", list_of(record())), ("count", count())];
    object(&required, &[])
}

pub(super) fn node_added() -> Value {
    let optional = [
        ("message", text()),
        ("status", choice(&["success"])),
        ("success", flag()),
    ];
    object(&[], &optional)
}

pub(super) fn node_changed() -> Value {
    let required = [("status", choice(&["success"]))];
    let optional = [("message", text()), ("success", flag())];
    object(&required, &optional)
}

pub(super) fn node_tested() -> Value {
    let required = [
        ("status", choice(&["success", "error"])),
        ("message", text()),
    ];
    let optional = [
        ("clusterNodeCount", count()),
        ("datastoreCount", count()),
        ("isCluster", flag()),
        ("latency", count()),
        ("nodeCount", count()),
        ("release", text()),
        ("version", text()),
        ("warnings", list_of(text())),
    ];
    object(&required, &optional)
}

pub(super) fn cluster_refreshed() -> Value {
    let required = [
        ("status", choice(&["success"])),
        ("clusterName", text()),
        ("oldNodeCount", count()),
        ("newNodeCount", count()),
        ("nodesAdded", count()),
        ("clusterNodes", list_of(record())),
    ];
    object(&required, &[])
}

pub(super) fn discovery() -> Value {
    let required = [
        ("servers", or_null(list_of(record()))),
        ("errors", or_null(list_of(text()))),
        ("structured_errors", or_null(list_of(record()))),
        ("environment", or_null(record())),
        ("cached", flag()),
    ];
    let optional = [
        ("age", number()),
        ("scanning", flag()),
        ("updated", count()),
    ];
    object(&required, &optional)
}

pub(super) fn operator_state() -> Value {
    let required = [
        ("canonicalId", text()),
        ("intentionallyOffline", flag()),
        ("neverAutoRemediate", flag()),
        ("setAt", time()),
    ];
    let optional = [
        ("criticality", text()),
        ("lifecycleState", choice(&["active", "retired"])),
        ("maintenanceEndAt", time()),
        ("maintenanceReason", text()),
        ("maintenanceStartAt", time()),
        ("maintenanceWindowActive", flag()),
        (
            "monitoringMode",
            choice(&["normal", "expected_offline", "muted"]),
        ),
        ("note", text()),
        ("setBy", text()),
    ];
    object(&required, &optional)
}

pub(super) fn finding_handled() -> Value {
    let required = [("success", flag()), ("message", text())];
    object(&required, &[])
}

pub(super) fn plan() -> Value {
    let required = [
        ("actionId", text()),
        ("requestId", text()),
        ("allowed", flag()),
        ("requiresApproval", flag()),
        ("approvalPolicy", text()),
        ("rollbackAvailable", flag()),
        ("plannedAt", time()),
        ("expiresAt", time()),
        ("resourceVersion", text()),
        ("policyVersion", text()),
        ("planHash", text()),
    ];
    let optional = [
        ("message", text()),
        ("predictedBlastRadius", list_of(text())),
        ("preflight", record()),
    ];
    object(&required, &optional)
}

pub(super) fn decision() -> Value {
    let required = [
        ("actionId", text()),
        ("state", text()),
        ("approval", record()),
        ("audit", record()),
    ];
    object(&required, &[])
}

pub(super) fn execution() -> Value {
    let required = [("actionId", text()), ("state", text()), ("audit", record())];
    let optional = [("result", record())];
    object(&required, &optional)
}

fn object(required: &[(&str, Value)], optional: &[(&str, Value)]) -> Value {
    let fields = required.iter().chain(optional);
    let fields = fields.map(|(name, schema)| (name.to_string(), schema.clone()));
    let mut object = record();
    object["properties"] = Map::from_iter(fields).into();
    if !required.is_empty() {
        object["required"] = required.iter().map(|(name, _)| *name).collect();
    }
    object
}

fn record() -> Value {
    json!({ "type": "object", "additionalProperties": true })
}

fn list_of(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn or_null(schema: Value) -> Value {
    json!({ "oneOf": [schema, { "type": "null" }] })
}

fn choice(values: &[&str]) -> Value {
    json!({ "type": "string", "enum": values })
}

fn text() -> Value {
    json!({ "type": "string" })
}

fn time() -> Value {
    json!({ "type": "string", "format": "date-time" })
}

fn flag() -> Value {
    json!({ "type": "boolean" })
}

fn count() -> Value {
    json!({ "type": "integer", "minimum": 0 })
}

fn number() -> Value {
    json!({ "type": "number" })
}
