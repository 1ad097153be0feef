//! Writes, browses and checks the admin contract's JSON, and compares or lints any MCP tool
//! contract.

mod commands;
mod files;
mod openapi;
mod operations;
mod output;
mod suggest;

use std::process::ExitCode;

use clap::Parser;
use commands::{Command, Outcome};

const EXAMPLES: &str = "\
Examples:
  mcp-contracts generate --origin https://admin.example --out schemas
  mcp-contracts list --domain feedback
  mcp-contracts show proposeTokenCredit
  mcp-contracts translate mcpAdminContracts.action.getFeatureFlag.description
  mcp-contracts check --locale fr --ftl fr.ftl
  mcp-contracts diff old.json new.json

Exits 0 when all is well, 1 for a finding, and 2 for a wrong call or unreadable input.
A FILE of `-` is standard input.";

/// Writes, browses and checks the admin contract's JSON, and compares or lints any MCP tool
/// contract.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            output::message(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
