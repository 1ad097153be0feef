//! Where the formats state each fact of an entry.

/// The keys that lead from an entry to one of its values.
pub(crate) type Place = &'static [&'static str];

/// The keys under which a served tool's `_meta` restates its operation's facts.
const PULSE: &str = "pulse.capability";
const ADMIN: &str = "admin.action";
const OWN: &str = "contract.operation";

pub(super) const SCOPES: &[Place] = &[
    &["access", "oauthScopes"],
    &["oauthScopes"],
    &["requiredTokenScopes"],
    &["requiredOAuthScopes"],
    &["scope"],
    &["_meta", PULSE, "scope"],
    &["_meta", ADMIN, "access", "oauthScopes"],
    &["_meta", OWN, "access", "oauthScopes"],
];
pub(super) const SECURITY_SCHEMES: &[Place] =
    &[&["securitySchemes"], &["_meta", "securitySchemes"]];
pub(super) const CAPABILITIES: &[Place] = &[
    &["access", "capabilities"],
    &["requiredCapability"],
    &["_meta", "plasius/requiredCapability"],
    &["_meta", ADMIN, "access", "capabilities"],
    &["_meta", OWN, "access", "capabilities"],
];
pub(super) const FLAGS: &[Place] = &[
    &["access", "rolloutFlags"],
    &["rolloutFlag"],
    &["rollout", "requiredFeatureFlag"],
    &["_meta", "plasius/rollout", "requiredFeatureFlag"],
    &["_meta", ADMIN, "access", "rolloutFlags"],
    &["_meta", OWN, "access", "rolloutFlags"],
];
pub(super) const MODE: &[Place] = &[
    &["access", "mode"],
    &["actionMode"],
    &["_meta", PULSE, "governance", "actionMode"],
    &["_meta", ADMIN, "access", "mode"],
    &["_meta", OWN, "access", "mode"],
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
    &["_meta", OWN, "route", "method"],
];
pub(super) const PATH: &[Place] = &[
    &["execution", "path"],
    &["path"],
    &["uriTemplate"],
    &["uri"],
    &["_meta", PULSE, "route", "path"],
    &["_meta", ADMIN, "route", "path"],
    &["_meta", OWN, "route", "path"],
];
pub(super) const BINDINGS: &[Place] = &[
    &["execution", "pathParameters"],
    &["_meta", ADMIN, "route", "pathParameters"],
    &["_meta", OWN, "route", "pathParameters"],
];

pub(super) const AVAILABILITY: &[Place] = &[
    &["availability"],
    &["_meta", ADMIN, "availability"],
    &["_meta", OWN, "availability"],
];

pub(super) const TASK_SUPPORT: &[Place] = &[&["execution", "taskSupport"]];
pub(super) const VISIBILITY: &[Place] = &[&["_meta", "ui", "visibility"]];
pub(super) const VIEW: &[Place] = &[
    &["_meta", "ui", "resourceUri"],
    &["_meta", "ui/resourceUri"],
];
