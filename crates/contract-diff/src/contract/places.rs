//! Where the formats state each fact of an entry.

/// The keys that lead from an entry to one of its values.
pub(crate) type Place = &'static [&'static str];

/// The keys under which `pulse-mcp` restates an operation's facts in a tool's `_meta`.
const PULSE: &str = "pulse.capability";
const ADMIN: &str = "admin.action";

pub(super) const SCOPES: &[Place] = &[
    &["access", "oauthScopes"],
    &["oauthScopes"],
    &["requiredTokenScopes"],
    &["requiredOAuthScopes"],
    &["scope"],
    &["_meta", PULSE, "scope"],
    &["_meta", ADMIN, "access", "oauthScopes"],
];
pub(super) const SECURITY_SCHEMES: &[Place] =
    &[&["securitySchemes"], &["_meta", "securitySchemes"]];
pub(super) const CAPABILITIES: &[Place] = &[
    &["access", "capabilities"],
    &["requiredCapability"],
    &["_meta", "plasius/requiredCapability"],
    &["_meta", ADMIN, "access", "capabilities"],
];
pub(super) const FLAGS: &[Place] = &[
    &["access", "rolloutFlags"],
    &["rolloutFlag"],
    &["rollout", "requiredFeatureFlag"],
    &["_meta", "plasius/rollout", "requiredFeatureFlag"],
    &["_meta", ADMIN, "access", "rolloutFlags"],
];
pub(super) const MODE: &[Place] = &[
    &["access", "mode"],
    &["actionMode"],
    &["_meta", PULSE, "governance", "actionMode"],
    &["_meta", ADMIN, "access", "mode"],
];
pub(super) const APPROVAL: &[Place] = &[
    &["approvalPolicy"],
    &["_meta", PULSE, "governance", "approvalPolicy"],
];
pub(super) const IDENTITY_RESOLUTION: &[Place] = &[
    &["access", "identityResolution"],
    &["_meta", ADMIN, "access", "identityResolution"],
];
pub(super) const ERROR_CODES: &[Place] = &[&["errorCodes"], &["_meta", PULSE, "errorCodes"]];
pub(super) const METHOD: &[Place] = &[
    &["execution", "method"],
    &["method"],
    &["_meta", PULSE, "route", "method"],
    &["_meta", ADMIN, "route", "method"],
];
pub(super) const PATH: &[Place] = &[
    &["execution", "path"],
    &["path"],
    &["uriTemplate"],
    &["uri"],
    &["_meta", PULSE, "route", "path"],
    &["_meta", ADMIN, "route", "path"],
];
pub(super) const BINDINGS: &[Place] = &[
    &["execution", "pathParameters"],
    &["_meta", ADMIN, "route", "pathParameters"],
];

pub(super) const AVAILABILITY: &[Place] = &[&["availability"], &["_meta", ADMIN, "availability"]];

pub(super) const TASK_SUPPORT: &[Place] = &[&["execution", "taskSupport"]];
pub(super) const VISIBILITY: &[Place] = &[&["_meta", "ui", "visibility"]];
pub(super) const VIEW: &[Place] = &[
    &["_meta", "ui", "resourceUri"],
    &["_meta", "ui/resourceUri"],
];
