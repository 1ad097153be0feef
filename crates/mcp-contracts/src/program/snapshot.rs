use std::{ffi::OsString, path::PathBuf};

use anyhow::Result;
use clap::{ArgGroup, Args};

use crate::commands::Outcome;

#[derive(Args)]
#[command(group = ArgGroup::new("server").required(true), override_usage = "\
mcp-contracts snapshot [OPTIONS] -- <COMMAND>...
       mcp-contracts snapshot [OPTIONS] --url <URL>", after_help = "\
Examples:
  mcp-contracts snapshot --out contract.json -- npx my-server
  mcp-contracts snapshot --out contract.json --url https://mcp.example/mcp --header-env Authorization=MCP_AUTH

It only lists: no tool is called, and no resource is read.")]
pub(crate) struct Snapshot {
    /// The file to write, which stays as it is on any failure; standard output by default
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The server's streamable HTTP endpoint
    #[arg(long, group = "server")]
    url: Option<String>,
    /// Send HEADER with the value of the environment variable VAR; repeat it for several
    #[arg(long, value_name = "HEADER=VAR", conflicts_with = "command")]
    header_env: Vec<String>,
    /// How long all of it may take, the server's start included
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// The command that runs the server on stdio
    #[arg(last = true, group = "server")]
    command: Vec<OsString>,
}

impl Snapshot {
    #[cfg(feature = "capture")]
    pub(super) fn run(self) -> Result<Outcome> {
        use super::capture::{Endpoint, Server, capture};
        use crate::{files, output};

        let server = match &self.url {
            Some(url) => Server::Http(Endpoint::new(url, &self.header_env)?),
            None => Server::Stdio(self.command),
        };
        let (text, summary) =
            capture(&server, std::time::Duration::from_secs(self.timeout.into()))?;
        match self.out.filter(|path| !files::is_stdin(path)) {
            Some(path) => files::replace(&path, &text)?,
            None => output::print(&text)?,
        }
        output::message(summary);
        Ok(Outcome::Clean)
    }

    #[cfg(not(feature = "capture"))]
    pub(super) fn run(self) -> Result<Outcome> {
        anyhow::bail!(
            "this build lacks the feature `capture`; in a clone, use `cargo run -p mcp-contracts -- snapshot`"
        )
    }
}
