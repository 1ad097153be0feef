//! An example product with a contract of its own.

mod contract;
#[expect(dead_code, reason = "only schemas are made of these")]
mod types;

use std::process::ExitCode;

use clap::Parser;

/// An example help desk
#[derive(Parser)]
enum Cli {
    Contracts(mcp_contracts::Commands),
}

fn main() -> anyhow::Result<ExitCode> {
    let Cli::Contracts(commands) = Cli::parse();
    Ok(commands.run(&contract::api()?))
}
