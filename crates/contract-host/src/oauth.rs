//! What tells a client where to get a token, and for which scopes: RFC 9728 and RFC 6750.

use std::collections::BTreeSet;

use axum::http::HeaderValue;
use mcp_admin_contracts::api::Scope;
use serde_json::{Value, json};

use crate::SetupError;

pub(crate) const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

#[derive(Debug)]
pub(crate) struct Resource {
    pub(crate) metadata: Value,
    metadata_url: String,
    sign_in: Vec<Scope>,
}

impl Resource {
    /// Without step-up a client sees only what its token allows, so it signs in for every scope.
    pub(crate) fn new(
        (name, origin, mcp_path): (&str, &str, &str),
        issuers: &[String],
        mut scopes: BTreeSet<Scope>,
        step_up_from: Option<&[Scope]>,
    ) -> Result<Self, SetupError> {
        scopes.extend(step_up_from.unwrap_or_default());
        let is_allowed = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'\\');
        let is_token = |text: &str| !text.is_empty() && text.bytes().all(is_allowed);
        if let Some(odd) = scopes.iter().find(|it| !is_token(it.as_str())) {
            return Err(SetupError::new(format!(
                "{:?} cannot be an OAuth scope, which is ASCII without spaces or quotes",
                odd.as_str()
            )));
        }
        let mut metadata = json!({
            "resource": format!("{origin}{mcp_path}"),
            "resource_name": name,
            "scopes_supported": scopes,
            "bearer_methods_supported": ["header"],
        });
        if !issuers.is_empty() {
            metadata["authorization_servers"] = issuers.into();
        }
        Ok(Self {
            metadata,
            metadata_url: format!("{origin}{}", metadata_path(mcp_path)),
            sign_in: step_up_from.map_or_else(|| Vec::from_iter(scopes), <[Scope]>::to_vec),
        })
    }

    pub(crate) fn sign_in(&self, had_token: bool) -> HeaderValue {
        self.challenge(had_token.then_some("invalid_token"), &self.sign_in)
    }

    pub(crate) fn step_up(&self, needed: &[Scope]) -> HeaderValue {
        self.challenge(Some("insufficient_scope"), needed)
    }

    fn challenge(&self, error: Option<&str>, scopes: &[Scope]) -> HeaderValue {
        let parameters = [
            error.map(|error| format!("error=\"{error}\"")),
            Some(format!("resource_metadata=\"{}\"", self.metadata_url)),
            (!scopes.is_empty()).then(|| format!("scope=\"{}\"", spaced(scopes))),
        ];
        let parameters = Vec::from_iter(parameters.into_iter().flatten()).join(", ");
        let challenge = HeaderValue::try_from(format!("Bearer {parameters}"));
        challenge.expect("the origin, path and scopes were checked at set-up")
    }
}

pub(crate) fn metadata_path(mcp_path: &str) -> String {
    format!("{METADATA_PATH}{}", mcp_path.trim_end_matches('/'))
}

pub(crate) fn spaced(scopes: &[Scope]) -> String {
    Vec::from_iter(scopes.iter().map(|it| it.as_str())).join(" ")
}
