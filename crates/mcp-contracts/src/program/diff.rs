use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use contract_diff::{IgnoreList, Severity};

use super::contract_file::{ContractFile, Format};
use crate::{commands::Outcome, files, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts diff old.json new.json
  git show v1.0.0:tools.json | mcp-contracts diff - tools.json --format markdown
  mcp-contracts diff old/ new/ --fail-on review --ignore accepted.json")]
pub(crate) struct Diff {
    /// The earlier contract: an MCP tool list, a folder with one tool a file, a Pulse manifest or
    /// an admin schema document
    old: PathBuf,
    /// The later contract, of the same kind
    new: PathBuf,
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The least severity that exits 1
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    fail_on: FailOn,
    /// Accept the changes that this file names: {"ignore": [{"rule", "tool", "path", "reason"}]}
    #[arg(long, value_name = "FILE")]
    ignore: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum FailOn {
    /// Callers break
    #[default]
    Breaking,
    /// Also when a permission is dropped, or a change cannot be judged
    Review,
}

impl Diff {
    pub(super) fn run(self) -> Result<Outcome> {
        let paths = [&self.old, &self.new].into_iter().chain(&self.ignore);
        let from_stdin = paths.filter(|path| files::is_stdin(path)).count();
        ensure!(from_stdin <= 1, "only one file can be standard input");

        let accepted = self.ignore.as_deref().map(read_ignore_list).transpose()?;
        let (old, new) = (
            ContractFile::read(&self.old)?,
            ContractFile::read(&self.new)?,
        );
        let mut report = contract_diff::diff(&old.contract()?, &new.contract()?)?;
        report.ignore(&accepted.unwrap_or_default());
        output::print(&report.render(self.format.into()))?;

        let threshold = match self.fail_on {
            FailOn::Breaking => Severity::Breaking,
            FailOn::Review => Severity::Review,
        };
        Ok(Outcome::failing_if(report.worst() >= Some(threshold)))
    }
}

fn read_ignore_list(path: &Path) -> Result<IgnoreList> {
    IgnoreList::read(&files::read_json(path)?)
        .with_context(|| format!("cannot read {} as an ignore list", files::name(path)))
}
