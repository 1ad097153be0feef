//! An example host for `mcp-admin-contracts`. It keeps everything in memory, listens on loopback
//! and has fixed, public tokens: learn from it, and do not deploy it.

mod callers;
mod discovery;
mod finance;
mod flags;
mod host;
mod refusal;
mod routes;

use std::{net::Ipv4Addr, sync::Arc};

use clap::Parser;
use tokio::net::TcpListener;

/// An example admin host, in memory and on loopback. Its bearer tokens are `owner-a`, `owner-b`
/// and `support`.
#[derive(Parser)]
struct Cli {
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 8787)]
    port: u16,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, Cli::parse().port)).await?;
    let origin = format!("http://{}", listener.local_addr()?);
    let host = Arc::new(host::Host::new(&origin)?);
    eprintln!("This is an example: its tokens are public, and it forgets everything on exit.");
    println!("{origin}");
    Ok(axum::serve(listener, routes::router().with_state(host)).await?)
}
