use anyhow::Result;
use clap::Args;
use contract_diff::{Level, Problem};
use mcp_admin_contracts::{Catalogue, Contract, i18n::Finding, tool::pulse::Manifest};

use super::{
    Outcome,
    translation::{Source, Translation},
};
use crate::output;

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts check
  mcp-contracts check --locale fr --ftl fr.ftl --partial")]
pub(crate) struct Check {
    #[command(flatten)]
    translation: Translation,
    /// Accept a translation that lacks messages, since those fall back to en-GB
    #[arg(long, requires = "ftl")]
    partial: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<Outcome> {
        let source = self.translation.read()?;
        match (Contract::en_gb(), source) {
            (Err(drift), _) => output::print_lines(drift.findings()).map(|()| Outcome::Findings),
            (Ok(contract), Some(source)) => {
                check_translation(contract.catalogue(), source, self.partial)
            }
            (Ok(contract), None) => check_built_in(contract),
        }
    }
}

/// Lints the registries as MCP clients get them. The published documents keep forms that some
/// clients refuse, which is why that view exists.
fn check_built_in(contract: &Contract) -> Result<Outcome> {
    let mut tools = contract.tools()?;
    tools.extend(Manifest::built_in()?.offering().tools);
    let listed = serde_json::to_value(&tools)?;
    let mut errors = contract_diff::lint(&contract_diff::Contract::read(&listed)?).problems;
    errors.retain(|problem| problem.severity == Level::Error);
    let line = |it: &Problem| format!("{} {}: {} ({})", it.tool, it.path, it.message, it.rule);
    output::print_lines(errors.iter().map(line))?;
    let (keys, tools, found) = (
        contract.catalogue().iter().count(),
        tools.len(),
        errors.len(),
    );
    output::message(format_args!(
        "{keys} keys and {tools} tools checked, findings: {found}"
    ));
    Ok(Outcome::failing_if(found > 0))
}

fn check_translation(en_gb: &Catalogue, source: Source, partial: bool) -> Result<Outcome> {
    let translated = en_gb.translated(source.locale, &source.text);
    let findings = match &translated {
        Ok(catalogue) => catalogue.gaps(),
        Err(drift) => drift.findings(),
    };
    let accepted = |finding: &Finding| partial && matches!(finding, Finding::MissingMessage(_));
    let findings: Vec<_> = findings.iter().filter(|one| !accepted(one)).collect();
    let file = source.file_name;
    output::print_lines(findings.iter().map(|finding| format!("{file}: {finding}")))?;
    let (keys, found) = (en_gb.iter().count(), findings.len());
    output::message(format_args!(
        "{file}: {keys} keys checked, findings: {found}"
    ));
    Ok(Outcome::failing_if(found > 0))
}
