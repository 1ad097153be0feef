//! A gate for JWT access tokens (RFC 9068).

mod issuer;
mod keys;

use std::{fmt, sync::Arc};

use axum::http::request::Parts;
use jsonwebtoken::{
    AlgorithmFamily, Header, Validation,
    crypto::{CryptoProvider, rust_crypto},
    errors::{Error, ErrorKind},
};
use serde_json::{Map, Value};

use self::{
    issuer::Issuer,
    keys::{Key, KeyCache},
};
use crate::{Caller, Gate, Refusal, SetupError};

/// How far the issuer's clock may be ahead of ours, in seconds. Expiry gets no such allowance.
const CLOCK_SKEW: u64 = 60;

/// Admits the bearers of an issuer's JWT access tokens. The caller's id is the token's `sub`, and
/// their scopes are its `scope` or `scp`.
///
/// It grants no capability and no flag. To add those, call it from a gate of your own, and read
/// the caller's [`Claims`].
#[derive(Clone)]
pub struct JwtGate {
    issuer: String,
    audience: String,
    keys: Arc<KeyCache>,
}

/// Every claim of a caller's token, from [`Caller::get`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claims(pub Map<String, Value>);

impl JwtGate {
    /// A gate for the tokens that `issuer` makes for `audience`, which is the URL of the host's MCP
    /// endpoint. The issuer is not asked for its keys until the first token comes.
    ///
    /// # Errors
    /// When `issuer` is neither https nor on loopback, or the system has no trusted certificates.
    pub fn new(issuer: &str, audience: &str) -> Result<Self, SetupError> {
        // jsonwebtoken panics if another crate turns its second provider on and none is chosen.
        if CryptoProvider::try_get_default().is_none() {
            let _ = rust_crypto::DEFAULT_PROVIDER.install_default();
        }
        Ok(Self {
            keys: Arc::new(KeyCache::new(Issuer::new(issuer).map_err(SetupError::new)?)),
            issuer: issuer.to_owned(),
            audience: audience.to_owned(),
        })
    }

    fn verify(&self, token: &str, header: &Header, key: &Key) -> Result<Claims, Error> {
        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["iss", "aud", "exp", "sub"]);
        rules.set_issuer(&[&self.issuer]);
        rules.set_audience(&[&self.audience]);
        rules.validate_nbf = true;
        (rules.leeway, rules.reject_tokens_expiring_in_less_than) = (CLOCK_SKEW, CLOCK_SKEW);
        jsonwebtoken::decode(token, &key.decoding, &rules).map(|it| Claims(it.claims))
    }
}

impl Gate for JwtGate {
    async fn admit(&self, token: &str, _: &Parts) -> Result<Caller, Refusal> {
        let header = signed_header(token).map_err(Refusal::unauthenticated)?;
        let mut fault = "no key of the issuer signed the token";
        for key in self.keys.fitting(&header).await? {
            match self.verify(token, &header, &key) {
                Ok(claims) => return caller(claims).map_err(Refusal::unauthenticated),
                Err(error) => fault = described(error.kind()).unwrap_or(fault),
            }
        }
        Err(Refusal::unauthenticated(fault))
    }

    fn issuers(&self) -> Vec<String> {
        vec![self.issuer.clone()]
    }
}

impl fmt::Debug for JwtGate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("JwtGate").field("issuer", &self.issuer))
            .field("audience", &self.audience)
            .finish_non_exhaustive()
    }
}

fn signed_header(token: &str) -> Result<Header, &'static str> {
    let header = jsonwebtoken::decode_header(token).map_err(|_| "the token is no signed JWT")?;
    let kind = header.typ.as_deref().unwrap_or("jwt").to_ascii_lowercase();
    if header.alg.family() == AlgorithmFamily::Hmac {
        Err("the token must be signed with a key that the issuer publishes")
    } else if !matches!(kind.trim_start_matches("application/"), "jwt" | "at+jwt") {
        Err("the token is no access token")
    } else if header.crit.is_some() {
        Err("the token has a critical header that this host does not know")
    } else {
        Ok(header)
    }
}

fn caller(claims: Claims) -> Result<Caller, &'static str> {
    if claims.0.contains_key("cnf") {
        return Err("the token is bound to a key, and this host takes only bearer tokens");
    }
    let id = claims.0.get("sub").and_then(Value::as_str);
    let caller = Caller::new(
        id.filter(|it| !it.is_empty())
            .ok_or("the token has no sub")?,
    );
    let caller = match claims.0.get("scope").or_else(|| claims.0.get("scp")) {
        Some(Value::String(spaced)) => caller.with_scopes(spaced.split(' ')),
        Some(Value::Array(all)) => caller.with_scopes(all.iter().filter_map(Value::as_str)),
        _ => caller,
    };
    Ok(caller.with(claims))
}

/// A fault of the claims. Any other means that this key did not sign the token.
fn described(fault: &ErrorKind) -> Option<&'static str> {
    Some(match fault {
        ErrorKind::ExpiredSignature => "the token has expired",
        ErrorKind::ImmatureSignature => "the token is not valid yet",
        ErrorKind::InvalidAudience => "the token is for another audience",
        ErrorKind::InvalidIssuer => "the token is from another issuer",
        ErrorKind::MissingRequiredClaim(_) | ErrorKind::InvalidClaimFormat(_) => {
            "the token needs a well-formed iss, aud, exp and sub"
        }
        ErrorKind::InvalidToken => "the token is malformed",
        _ => return None,
    })
}
