use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use contract_diff::Level;

use super::report::{Report, locator};
use crate::{commands::Outcome, contract_file::ContractFile, files, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts lint tools.json
  mcp-contracts lint tools.json --client openai --client gemini --ignore accepted.json
  curl -s http://localhost:7655/api/agent/capabilities | mcp-contracts lint - --format json

Errors exit 1; warnings do not.")]
pub(crate) struct Lint {
    /// A snapshot or MCP tool list, a folder with one tool a file, a Pulse manifest or an admin
    /// schema document
    file: PathBuf,
    /// Make an error of what this vendor refuses; repeat it for several
    #[arg(long, value_enum, value_delimiter = ',')]
    client: Vec<Client>,
    #[command(flatten)]
    report: Report,
}

#[derive(Clone, Copy, ValueEnum)]
enum Client {
    Openai,
    Gemini,
    Claude,
}

impl Lint {
    pub(super) fn run(self) -> Result<Outcome> {
        files::check_one_stdin([&self.file].into_iter().chain(&self.report.ignore))?;
        let clients = self.client.iter().map(|client| match client {
            Client::Openai => contract_diff::Client::OpenAi,
            Client::Gemini => contract_diff::Client::Gemini,
            Client::Claude => contract_diff::Client::Claude,
        });
        let accepted = self.report.ignore_list()?;
        let file = ContractFile::read(&self.file)?;
        let contract = file.contract()?;
        let mut report = contract_diff::lint_for(&contract, &Vec::from_iter(clients));
        report.ignore(&accepted);
        output::print(&match self.report.page_format() {
            Some(format) => report.render(format),
            None => report.annotations(locator(&self.file, &file, &contract)),
        })?;
        Ok(Outcome::failing_if(report.worst() == Some(Level::Error)))
    }
}
