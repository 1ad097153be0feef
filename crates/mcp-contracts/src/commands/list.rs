use anyhow::Result;
use clap::Args;
use mcp_admin_contracts::registry::DOMAINS;

use super::Outcome;
use crate::{
    operations::{self, Operation},
    output::{self, Format},
    suggest,
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts list --domain featureFlags
  mcp-contracts list --format json")]
pub(crate) struct List {
    /// Only this family's operations
    #[arg(long, value_name = "NAME")]
    domain: Option<String>,
    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl List {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut listed = operations::all()?;
        if let Some(domain) = &self.domain {
            let families = DOMAINS.iter().map(|family| family.name);
            let known = families.chain(listed.iter().map(|one| one.domain));
            if !known.clone().any(|name| name == domain) {
                return Err(suggest::unknown("domain", domain, known));
            }
            listed.retain(|operation| operation.domain == domain);
        }
        match self.format {
            Format::Json => output::print(&output::pretty(&listed)?)?,
            Format::Text => output::print_lines(table(&listed))?,
        }
        Ok(Outcome::Clean)
    }
}

fn table(listed: &[Operation]) -> impl Iterator<Item = String> {
    let widest = |cell: fn(&Operation) -> usize| listed.iter().map(cell).max().unwrap_or(0);
    let (names, domains) = (widest(|one| one.name.len()), widest(|one| one.domain.len()));
    listed.iter().map(move |one| {
        format!(
            "{:names$}  {:domains$}  {:9}  {} {}",
            one.name, one.domain, one.mode, one.method, one.path
        )
    })
}
