//! HTTP to Pulse or an admin host. Every request goes through [`Upstream::open`].

mod address;
mod credentials;
mod reply;
mod tls;

use std::{error::Error, io, iter, time::Duration};

use reqwest::{
    Client, Method, Response,
    header::{ACCEPT, CONTENT_TYPE},
    redirect, retry,
};

pub(crate) use self::{
    address::Address,
    credentials::{missing_token, shown},
    reply::{Reply, Shape},
};
use self::{credentials::Credentials, reply::Head};
use crate::{
    cli::Connection,
    failure::{Code, Failure},
};

const CONNECT_LIMIT: Duration = Duration::from_secs(10);
/// An error's body is read no further.
const ERROR_BYTES: usize = 256 << 10;

pub(crate) struct Request {
    pub(crate) method: Method,
    /// Path and query, already encoded.
    pub(crate) target: String,
    pub(crate) body: Option<String>,
    /// Whether it may change something, so that a lost answer leaves the outcome unknown.
    pub(crate) writes: bool,
    /// Whether it goes without the token.
    pub(crate) public: bool,
    pub(crate) time_limit: Duration,
    pub(crate) byte_limit: usize,
}

impl Request {
    /// A read that the shim makes on its own account.
    pub(crate) fn get(target: &str) -> Self {
        Self {
            method: Method::GET,
            target: target.to_owned(),
            body: None,
            writes: false,
            public: false,
            time_limit: Duration::from_secs(10),
            byte_limit: 8 << 20,
        }
    }

    fn unanswered(&self, failure: Failure) -> Failure {
        match self.writes {
            true => failure.outcome_unknown(),
            false => failure,
        }
    }
}

pub(crate) struct Upstream {
    client: Client,
    address: Address,
    credentials: Credentials,
    token_variable: String,
}

impl Upstream {
    pub(crate) fn new(connection: &Connection) -> anyhow::Result<Self> {
        let address = connection.address()?;
        let credentials = Credentials::from_env(connection, &address)?;
        let mut client = Client::builder()
            .user_agent(concat!("pulse-mcp/", env!("CARGO_PKG_VERSION")))
            .default_headers(credentials.gateway.clone())
            .tls_backend_preconfigured(tls::config(connection, address.is_https())?)
            .connect_timeout(CONNECT_LIMIT)
            .redirect(redirect::Policy::none())
            .retry(retry::never());
        if address.is_loopback() {
            client = client.no_proxy();
        }
        Ok(Self {
            client: client.build()?,
            address,
            credentials,
            token_variable: shown(connection.token_variable()),
        })
    }

    pub(crate) fn address(&self) -> &Address {
        &self.address
    }

    pub(crate) fn has_token(&self) -> bool {
        self.credentials.has_token
    }

    /// Sends `request` once. Success is a 2xx answer that is JSON or empty.
    pub(crate) async fn send(&self, request: &Request) -> Result<Reply, Failure> {
        self.in_time(request, async {
            let mut response = self.open(request, "application/json").await?;
            let head = Head::of(&response);
            let body = read(&mut response, request.byte_limit).await;
            let body = body.map_err(|error| head.mark(self.explain(request, &error)))?;
            self.success(request, head, body)
        })
        .await
    }

    /// Opens an event stream; the time limit ends with its headers.
    pub(crate) async fn stream(&self, request: &Request) -> Result<Response, Failure> {
        let opening = self.open(request, "text/event-stream");
        self.in_time(request, opening).await
    }

    async fn open(&self, request: &Request, accept: &'static str) -> Result<Response, Failure> {
        let url = self.address.locate(&request.target).ok_or_else(|| {
            let message = "The path leads outside --base-url, so nothing was sent.";
            Failure::new(Code::InvalidArguments, message)
        })?;
        let mut builder = self.client.request(request.method.clone(), url);
        if !request.public {
            builder = builder.headers(self.credentials.caller.clone());
        }
        if let Some(body) = &request.body {
            builder = builder.header(CONTENT_TYPE, "application/json");
            builder = builder.body(body.clone());
        }
        let sent = builder.header(ACCEPT, accept).send().await;
        let mut response = sent.map_err(|error| self.explain(request, &error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        // The status is worth reporting even if the body breaks off.
        let body = read(&mut response, ERROR_BYTES).await.unwrap_or_default();
        Err(self.refusal(request, &Head::of(&response), &body))
    }

    async fn in_time<T>(
        &self,
        request: &Request,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let outcome = tokio::time::timeout(request.time_limit, work).await;
        outcome.unwrap_or_else(|_| {
            let (address, seconds) = (&self.address, request.time_limit.as_secs_f64());
            let message = format!("{address} did not answer within {seconds} s.");
            Err(request.unanswered(Failure::new(Code::Timeout, message)))
        })
    }

    fn explain(&self, request: &Request, error: &reqwest::Error) -> Failure {
        let address = &self.address;
        let root = causes(error).last().unwrap_or(error);
        let cause = self.credentials.mask(&root.to_string());
        if !error.is_connect() {
            let message = format!("The connection to {address} broke ({cause}).");
            return request.unanswered(Failure::new(Code::ConnectionLost, message));
        }
        let (code, advice) = match root.downcast_ref::<rustls::Error>() {
            Some(rustls::Error::InvalidCertificate(_) | rustls::Error::General(_)) => (
                Code::TlsFailed,
                "Give the server's certificate, or its authority's, with --ca-file; it must be \
                 in date and name this host.",
            ),
            Some(_) => (
                Code::TlsFailed,
                "If this port speaks plain HTTP, begin --base-url with http://.",
            ),
            None => (
                Code::Unreachable,
                "Check that the server is running, and that --base-url is its address.",
            ),
        };
        let message = format!("Cannot connect to {address} ({cause}). {advice}");
        Failure::new(code, message)
    }
}

/// The chain of causes, also through `io::Error`, whose `source` skips the error that it wraps.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    iter::successors(Some(error), |&error| {
        match error.downcast_ref::<io::Error>() {
            Some(error) => error.get_ref().map(|inner| inner as _),
            None => error.source(),
        }
    })
}

/// Reads until the body ends or has passed `limit`.
async fn read(response: &mut Response, limit: usize) -> reqwest::Result<Vec<u8>> {
    let expected = response.content_length().unwrap_or(0).min(limit as u64);
    let mut body = Vec::with_capacity(expected.min(16 << 20) as usize);
    while body.len() <= limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}
