use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use contract_diff::Level;

use super::contract_file::{ContractFile, Format};
use crate::{commands::Outcome, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts lint tools.json
  curl -s http://localhost:7655/api/agent/capabilities | mcp-contracts lint - --format json

Errors exit 1; warnings do not.")]
pub(crate) struct Lint {
    /// An MCP tool list, a folder with one tool a file, a Pulse manifest or an admin schema
    /// document
    file: PathBuf,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Lint {
    pub(super) fn run(self) -> Result<Outcome> {
        let report = contract_diff::lint(&ContractFile::read(&self.file)?.contract()?);
        output::print(&report.render(self.format.into()))?;
        Ok(Outcome::failing_if(report.worst() == Some(Level::Error)))
    }
}
