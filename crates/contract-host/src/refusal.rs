//! A no, with a stable code.

use std::fmt;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use mcp_admin_contracts::tool::ArgumentError;
use serde_json::{Value, json};

pub(crate) const NOT_CACHED: HeaderValue = HeaderValue::from_static("private, no-store");

/// Why a call fails. The caller gets `{"error": code, "message": message}`: over REST as the body,
/// with the status, and over MCP as the text of a result with `isError`.
///
/// The message goes to the caller, and never to the log.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
    challenge: Option<HeaderValue>,
}

impl Refusal {
    /// A refusal with a code of your own. A status that is no error becomes 500.
    pub fn new(status: StatusCode, code: &'static str, message: impl ToString) -> Self {
        let is_error = status.is_client_error() || status.is_server_error();
        Self {
            status: if is_error {
                status
            } else {
                StatusCode::INTERNAL_SERVER_ERROR
            },
            code,
            message: message.to_string(),
            challenge: None,
        }
    }

    /// 400 `invalid_input`.
    pub fn invalid(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "invalid_input", message)
    }

    /// 401 `unauthenticated`. From a gate, it gets the challenge that sends a client to sign in.
    pub fn unauthenticated(message: impl ToString) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthenticated", message)
    }

    /// 403, with a code of your own.
    pub fn forbidden(code: &'static str, message: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, code, message)
    }

    /// 404 `not_found`.
    pub fn not_found(message: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    /// 409, with a code of your own.
    pub fn conflict(code: &'static str, message: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, code, message)
    }

    /// 500 `internal`.
    pub fn internal(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", message)
    }

    /// 503 `unavailable`.
    pub fn unavailable(message: impl ToString) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message)
    }

    /// The status over REST.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// The code that programs match on.
    pub fn code(&self) -> &'static str {
        self.code
    }

    pub(crate) fn challenging(mut self, challenge: HeaderValue) -> Self {
        self.challenge = Some(challenge);
        self
    }

    pub(crate) fn recoded(mut self, code: &'static str) -> Self {
        self.code = code;
        self
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn body(&self) -> Value {
        json!({ "error": self.code, "message": self.message })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Refusal {}

impl From<ArgumentError> for Refusal {
    fn from(error: ArgumentError) -> Self {
        Self::invalid(error)
    }
}

/// A 500 that leaves out serde's words, which may quote a value.
impl From<serde_json::Error> for Refusal {
    fn from(_: serde_json::Error) -> Self {
        Self::internal("the host could not convert a value to or from JSON")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = Json(self.body());
        let challenge = self.challenge.map(|it| [(header::WWW_AUTHENTICATE, it)]);
        let uncached = [(header::CACHE_CONTROL, NOT_CACHED)];
        (self.status, uncached, challenge, body).into_response()
    }
}
