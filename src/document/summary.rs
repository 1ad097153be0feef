//! What the documents say of one action, apart from its fields.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_with_macros::skip_serializing_none;

use crate::{
    descriptor::{
        Access, Action, Availability, Capability, Flag, Method, OlderKeys, Privacy, RouteSource,
        SchemaSource, Scope,
    },
    i18n::Catalogue,
};

/// One action in the discovery document.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionSummary {
    /// The action's name.
    pub name: &'static str,
    /// What it does.
    #[serde(flatten)]
    pub description: Description,
    /// Its family's name.
    pub domain: &'static str,
    /// Its family's flag.
    pub rollout_flag: Flag,
    /// Whether hosts serve it today.
    pub availability: Availability,
    /// How to call it.
    pub execution: Execution,
    /// What it requires.
    pub access: &'static Access,
    #[serde(flatten)]
    restated: RestatedAccess,
    /// What its output never holds.
    pub privacy: Option<PrivacySummary>,
    /// Where its records are defined.
    pub schema_source: Option<SchemaSource>,
}

/// A description, with what a client needs to translate it again.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The text in the contract's language.
    #[serde(rename = "description")]
    pub text: String,
    /// Its published key.
    #[serde(rename = "descriptionKey")]
    pub key: String,
    /// The text in en-GB.
    #[serde(rename = "descriptionDefault")]
    pub default: String,
}

/// How to call an action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Execution {
    /// The HTTP method.
    pub method: Method,
    /// The path template.
    pub path: &'static str,
    /// For each placeholder in the path, the input that fills it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub path_parameters: BTreeMap<&'static str, &'static str>,
    /// What stands behind the route.
    pub source: RouteSource,
    /// How the host carries the action out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// A privacy promise, with its explanation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PrivacySummary {
    /// The promise.
    #[serde(flatten)]
    pub privacy: &'static Privacy,
    /// What it means for a caller.
    pub notes: Vec<String>,
}

/// [`Access`] under the keys that older clients read.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RestatedAccess {
    required_capability: Option<Capability>,
    required_token_scopes: Option<&'static [Scope]>,
    oauth_scopes: Option<&'static [Scope]>,
}

impl RestatedAccess {
    pub(super) fn new(keys: OlderKeys, access: &Access) -> Self {
        let scopes_if = |wanted| (keys == wanted).then_some(access.oauth_scopes);
        let capability = access.capabilities.first().copied();
        Self {
            required_capability: capability.filter(|_| keys != OlderKeys::None),
            required_token_scopes: scopes_if(OlderKeys::CapabilityAndTokenScopes),
            oauth_scopes: scopes_if(OlderKeys::CapabilityAndOauthScopes),
        }
    }
}

impl Description {
    pub(super) fn new(key: String, catalogue: &Catalogue) -> Self {
        Self {
            text: catalogue.text(&key),
            default: catalogue.default_text(&key),
            key,
        }
    }
}

impl ActionSummary {
    pub(super) fn new(action: &Action, catalogue: &Catalogue) -> Self {
        let route = action.route;
        Self {
            name: action.name,
            description: Description::new(action.description_key(), catalogue),
            domain: action.domain.name,
            rollout_flag: action.domain.rollout_flag,
            availability: route.availability(),
            execution: Execution {
                method: route.method,
                path: route.path,
                path_parameters: route.path_parameters().collect(),
                source: route.source,
                notes: Vec::from_iter(action.note_key().map(|key| catalogue.text(&key))),
            },
            access: action.access,
            restated: RestatedAccess::new(action.domain.older_keys, action.access),
            privacy: action.privacy.map(|privacy| PrivacySummary {
                privacy,
                notes: vec![catalogue.text(&privacy.note_key())],
            }),
            schema_source: action.schema_source,
        }
    }
}
