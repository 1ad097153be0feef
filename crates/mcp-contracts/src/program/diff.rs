use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use contract_diff::{Contract, Severity};

use super::{
    git,
    report::{Locator, Report, locator},
};
use crate::{commands::Outcome, contract_file::ContractFile, files, output};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts diff old.json new.json
  mcp-contracts diff --base origin/main contract.json --format github
  mcp-contracts diff old/ new/ --fail-on review --ignore accepted.json")]
pub(crate) struct Diff {
    /// The earlier contract: a snapshot or MCP tool list, a folder with one tool a file, a Pulse
    /// manifest or an admin schema document
    old: PathBuf,
    /// The later contract, of the same kind. With --base it is OLD, unless it has moved
    #[arg(required_unless_present = "base")]
    new: Option<PathBuf>,
    /// Read OLD as it is in this git branch, tag or commit
    #[arg(long, value_name = "REF")]
    base: Option<String>,
    /// The least severity that exits 1
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    fail_on: FailOn,
    #[command(flatten)]
    report: Report,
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
        let paths = [&self.old]
            .into_iter()
            .chain(&self.new)
            .chain(&self.report.ignore);
        files::check_one_stdin(paths)?;

        let accepted = self.report.ignore_list()?;
        let (mut report, locate) = self.compare()?;
        report.ignore(&accepted);
        output::print(&match self.report.page_format() {
            Some(format) => report.render(format),
            None => report.annotations(locate),
        })?;

        let threshold = match self.fail_on {
            FailOn::Breaking => Severity::Breaking,
            FailOn::Review => Severity::Review,
        };
        Ok(Outcome::failing_if(report.worst() >= Some(threshold)))
    }

    /// Both texts are let go before the report is written, which can be as large.
    fn compare(&self) -> Result<(contract_diff::Diff, Locator)> {
        let new_path = self.new.as_ref().unwrap_or(&self.old);
        let (old_file, new_file) = (self.old_file()?, ContractFile::read(new_path)?);
        let old = old_file.as_ref().map(ContractFile::contract).transpose()?;
        let new = new_file.contract()?;
        let report = contract_diff::diff(&old.unwrap_or(Contract::empty(new.kind())), &new)?;
        let locate = match self.report.page_format() {
            Some(_) => Box::new(|_: &str| None),
            None => locator(new_path, &new_file, &new),
        };
        Ok((report, locate))
    }

    /// `None` for a contract that is new since the base.
    fn old_file(&self) -> Result<Option<ContractFile>> {
        let Some(base) = &self.base else {
            return ContractFile::read(&self.old).map(Some);
        };
        ensure!(
            !files::is_stdin(&self.old),
            "--base needs a path to look up in git, not standard input"
        );
        let file = git::read(base, &self.old)?;
        if file.is_none() {
            let absence = format!("{} is not in {base}", self.old.display());
            // A path that is given only for the old side cannot be new.
            ensure!(
                self.new.as_ref().is_none_or(|new| *new == self.old),
                absence
            );
            output::message(format_args!("{absence}, so all of it is new"));
        }
        Ok(file)
    }
}
