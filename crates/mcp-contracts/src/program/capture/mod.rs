//! Lists a live server with rmcp's client.

mod endpoint;
mod http;
mod listing;
mod process;
mod recorder;
mod stdio;

use std::{ffi::OsString, time::Duration};

use anyhow::{Context, Result, anyhow};
use contract_diff::Contract;
use futures_util::{FutureExt, future::LocalBoxFuture};
use rmcp::{model::ProtocolVersion, service::ClientLifecycleMode};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::{files, output};
pub(super) use endpoint::Endpoint;
use listing::Failure;
use process::Process;
use recorder::Recorder;

pub(super) enum Server {
    Stdio(Vec<OsString>),
    Http(Endpoint),
}

/// The server's contract as JSON text, and a line that counts what it holds.
pub(super) fn capture(server: &Server, limit: Duration) -> Result<(String, String)> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let document = runtime.block_on(in_either_era(server, limit));
    // A name that is still being looked up must not hold up the exit.
    runtime.shutdown_background();
    let document = document.map_err(|error| {
        let text = format!("{error:#}");
        let text = if let Server::Http(endpoint) = server {
            endpoint.redacted(text)
        } else {
            text
        };
        anyhow!(printable(&text))
    })?;
    let text = output::pretty(&document)?;
    files::check_size(text.len() as u64).context("cannot keep the server's contract")?;
    Contract::parse(&text).context("the server's lists are no contract")?;
    Ok((text, listing::summary(&document)))
}

/// The handshake comes first. A probe for the newer era stops some older servers, and is given up
/// after a fixed time, so that a slow start would change the result.
async fn in_either_era(server: &Server, limit: Duration) -> Result<Value> {
    let deadline = (Instant::now() + limit, limit);
    let refusal = match attempt(server, ClientLifecycleMode::Initialize, deadline).await {
        Err(Failure::Refused(refusal)) => refusal,
        other => return other.map_err(Failure::into_error),
    };
    let preferred_versions = vec![ProtocolVersion::LATEST];
    match attempt(
        server,
        ClientLifecycleMode::Discover { preferred_versions },
        deadline,
    )
    .await
    {
        Err(Failure::Refused(_)) => Err(refusal),
        other => other.map_err(Failure::into_error),
    }
}

async fn attempt(
    server: &Server,
    mode: ClientLifecycleMode,
    (end, limit): (Instant, Duration),
) -> Result<Value, Failure> {
    let recorder = Recorder::default();
    let interruption = interruption()?;
    let bounded = async |listing: LocalBoxFuture<'_, Result<Value, Failure>>| {
        let late = || {
            anyhow!(
                "the server did not finish within {} s; --timeout sets that limit",
                limit.as_secs()
            )
        };
        tokio::select! {
            listed = timeout_at(end, listing) => listed.unwrap_or_else(|_| Err(late().into())),
            () = interruption => Err(anyhow!("interrupted").into()),
        }
    };
    match server {
        Server::Http(endpoint) => {
            let transport = http::transport(endpoint, &recorder)?;
            bounded(listing::list(transport, mode, &recorder).boxed_local()).await
        }
        Server::Stdio(command) => {
            let (process, pipes) = Process::start(command)?;
            let transport = stdio::Stdio::new(pipes, recorder.clone());
            let outcome = bounded(listing::list(transport, mode, &recorder).boxed_local()).await;
            let last_words = process.stop().await;
            outcome.map_err(|failure| failure.followed_by(&last_words))
        }
    }
}

/// The server has a process group of its own, which no signal to ours reaches.
#[cfg(unix)]
fn interruption() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn interruption() -> Result<impl Future<Output = ()>> {
    Ok(tokio::signal::ctrl_c().map(drop))
}

/// A server's words cannot steer a terminal, or start a line, where CI runners look for commands.
fn printable(text: &str) -> String {
    let lines = text
        .lines()
        .map(|line| line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}"));
    Vec::from_iter(lines).join("\n  | ")
}
