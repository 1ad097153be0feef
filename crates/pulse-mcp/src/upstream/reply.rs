//! What an answer means. The body decides what is JSON: Pulse's `Content-Type` is often wrong.

use reqwest::{Response, StatusCode};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::{Request, Upstream};
use crate::{
    failure::{Code, Failure},
    log::one_line,
};

const EXCERPT_CHARS: usize = 400;

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) request_id: Option<String>,
    pub(crate) body: String,
    pub(crate) shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Empty,
    Object,
    Array { count: usize },
    Scalar,
}

impl Reply {
    /// The body without what may surround JSON.
    pub(crate) fn json(&self) -> &str {
        trimmed(&self.body)
    }
}

fn trimmed(body: &str) -> &str {
    body.trim_start_matches('\u{feff}').trim_ascii()
}

impl Shape {
    fn of(json: &str) -> serde_json::Result<Self> {
        let checked = |shape| serde_json::from_str(json).map(|IgnoredAny| shape);
        match json.bytes().next() {
            None => Ok(Self::Empty),
            Some(b'[') => serde_json::from_str::<Vec<IgnoredAny>>(json)
                .map(|items| Self::Array { count: items.len() }),
            Some(b'{') => checked(Self::Object),
            Some(_) => checked(Self::Scalar),
        }
    }
}

/// The status and the headers that matter.
pub(super) struct Head {
    status: StatusCode,
    request_id: Option<String>,
    retry_after: Option<String>,
    location: Option<String>,
}

impl Head {
    pub(super) fn of(response: &Response) -> Self {
        let header = |name| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        Self {
            status: response.status(),
            request_id: header("x-request-id"),
            retry_after: header("retry-after"),
            location: header("location"),
        }
    }

    pub(super) fn mark(&self, mut failure: Failure) -> Failure {
        failure.status = Some(self.status.as_u16());
        failure.request_id.clone_from(&self.request_id);
        match &self.retry_after {
            Some(wait) => {
                let seconds = wait.parse::<u64>().map(Value::from);
                failure.with("retryAfter", seconds.unwrap_or(wait.as_str().into()))
            }
            None => failure,
        }
    }
}

impl Upstream {
    pub(super) fn success(
        &self,
        request: &Request,
        head: Head,
        body: Vec<u8>,
    ) -> Result<Reply, Failure> {
        if body.len() > request.byte_limit {
            let message = format!("The answer is over {} bytes.", request.byte_limit);
            return Err(head.mark(Failure::new(Code::ResultTooLarge, message)));
        }
        let body = String::from_utf8(body)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let Ok(shape) = Shape::of(trimmed(&body)) else {
            let message = format!(
                "{} answered {} with something other than JSON: {}. Check the path in --base-url, \
                 and whether a sign-in page stands before the server (see --header-env).",
                self.address,
                head.status,
                excerpt(&self.credentials.mask(&body)),
            );
            let failure = Failure::new(Code::UnexpectedReply, message);
            return Err(head.mark(request.unanswered(failure)));
        };
        Ok(Reply {
            status: head.status.as_u16(),
            request_id: head.request_id,
            body,
            shape,
        })
    }

    /// The failure that a status other than 2xx stands for.
    pub(super) fn refusal(&self, request: &Request, head: &Head, body: &[u8]) -> Failure {
        if head.status.is_redirection() {
            return head.mark(self.redirection(request, head));
        }
        let body = self.credentials.mask(&String::from_utf8_lossy(body));
        let members: Map<String, Value> = serde_json::from_str(trimmed(&body)).unwrap_or_default();
        let text = |name| members.get(name).and_then(Value::as_str);
        if text("error") == Some(Code::MissingScope.as_str()) && text("message").is_none() {
            return head.mark(self.missing_scope(&members));
        }
        let said = text("message").or(text("error")).unwrap_or(&body);
        let message = format!("The server answered {}: {}.", head.status, excerpt(said));
        let mut failure = head.mark(Failure::new(code_of(head.status), message));
        if let Some(advice) = self.advice(request, head) {
            failure = failure.and(&advice);
        }
        if text("error").is_some() && text("message").is_some() {
            return failure.with_verbatim(body);
        }
        if !members.is_empty() {
            failure = failure.with("details", members);
        }
        // A gateway that gave up does not know what became of the request.
        match head.status.as_u16() {
            502 | 504 | 520 | 524 => request.unanswered(failure),
            _ => failure,
        }
    }

    fn advice(&self, request: &Request, head: &Head) -> Option<String> {
        let path = request.target.split('?').next().unwrap_or_default();
        Some(match (head.status.as_u16(), &head.retry_after) {
            (401, _) if path.contains("..") => {
                "Pulse refuses any id with two dots in a row, whatever the token.".to_owned()
            }
            (401 | 403, _) if request.public => {
                "This route needs no token, so something before the server wants a login: \
                 see --header-env."
                    .to_owned()
            }
            (401, _) => format!("Check the token in {}.", self.token_variable),
            (404, _) if request.public => {
                "Check --base-url; Pulse has had this API since version 6.".to_owned()
            }
            (_, Some(wait)) => format!("Wait before trying again (Retry-After: {wait})."),
            (429, None) => "Wait before trying again.".to_owned(),
            _ => return None,
        })
    }

    fn missing_scope(&self, members: &Map<String, Value>) -> Failure {
        let stated = ["requiredScope", "requiredScopes"].map(|name| (name, members.get(name)));
        let stated = stated
            .into_iter()
            .filter_map(|(name, it)| Some((name, it?)));
        let scopes: Vec<_> = stated
            .clone()
            .flat_map(|(_, it)| {
                it.as_array()
                    .map_or(std::slice::from_ref(it), Vec::as_slice)
            })
            .filter_map(Value::as_str)
            .collect();
        let message = format!(
            "The token in {} lacks the scope {}. The operator must issue a token that has it.",
            self.token_variable,
            scopes.join(" or "),
        );
        stated.fold(
            Failure::new(Code::MissingScope, message),
            |failure, (name, scopes)| failure.with(name, scopes.clone()),
        )
    }

    fn redirection(&self, request: &Request, head: &Head) -> Failure {
        let answered = format!("{} answered {}", self.address, head.status);
        let location = self
            .credentials
            .mask(head.location.as_deref().unwrap_or(""));
        let target = head.location.as_ref();
        let target = target.and_then(|_| self.address.redirect(&request.target, &location));
        let Some((url, base)) = target else {
            return Failure::new(Code::Redirected, format!("{answered}, with no target."));
        };
        let advice = match base {
            Some(base) => format!("If you trust that address, use --base-url {base}"),
            None => "If that is a sign-in page, pass its credentials with --header-env; \
                     otherwise correct --base-url."
                .to_owned(),
        };
        let message = format!("{answered}, pointing to {url}. No redirect is followed. {advice}");
        Failure::new(Code::Redirected, message).with("location", url.as_str())
    }
}

fn code_of(status: StatusCode) -> Code {
    match status.as_u16() {
        401 => Code::Unauthorized,
        403 => Code::Forbidden,
        404 => Code::NotFound,
        429 => Code::RateLimited,
        400..500 => Code::BadRequest,
        _ => Code::ServerError,
    }
}

/// Enough of a body to recognise it by.
fn excerpt(body: &str) -> String {
    match trimmed(body).trim_end_matches('.') {
        "" => "no explanation".to_owned(),
        page if page.starts_with('<') => "a web page".to_owned(),
        text => one_line(&text.chars().take(EXCERPT_CHARS).collect::<String>()),
    }
}
