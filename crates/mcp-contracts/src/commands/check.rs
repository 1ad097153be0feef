use anyhow::Result;
use clap::Args;
use mcp_admin_contracts::{Catalogue, Contract};

use super::{
    Outcome,
    translation::{Source, Translation},
};
use crate::output;

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts check
  mcp-contracts check --locale fr --ftl fr.ftl")]
pub(crate) struct Check {
    #[command(flatten)]
    translation: Translation,
}

impl Check {
    pub(super) fn run(self) -> Result<Outcome> {
        let source = self.translation.read()?;
        match (Contract::en_gb(), source) {
            (Err(drift), _) => output::print_lines(drift.findings()).map(|()| Outcome::Findings),
            (Ok(contract), Some(source)) => check_translation(contract.catalogue(), source),
            (Ok(contract), None) => check_built_in(contract),
        }
    }
}

fn check_built_in(contract: &Contract) -> Result<Outcome> {
    let keys = contract.catalogue().iter().count();
    output::message(format_args!("en-GB: {keys} keys, no drift"));
    Ok(Outcome::Clean)
}

fn check_translation(en_gb: &Catalogue, source: Source) -> Result<Outcome> {
    let translated = en_gb.translated(source.locale, &source.text);
    let findings = match &translated {
        Ok(catalogue) => catalogue.gaps(),
        Err(drift) => drift.findings(),
    };
    let file = source.file_name;
    output::print_lines(findings.iter().map(|finding| format!("{file}: {finding}")))?;
    let (keys, found) = (en_gb.iter().count(), findings.len());
    output::message(format_args!(
        "{file}: {keys} keys checked, findings: {found}"
    ));
    Ok(Outcome::failing_if(found > 0))
}
