use anyhow::{Context, Result};
use clap::Args;
use mcp_admin_contracts::Catalogue;

use super::{Outcome, translation::Translation};
use crate::{output, suggest};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts translate mcpAdminContracts.manifest.description
  mcp-contracts translate mcpAdminContracts.manifest.description --locale fr --ftl fr.ftl")]
pub(crate) struct Translate {
    /// A published key; what a translation lacks is printed in en-GB
    key: String,
    #[command(flatten)]
    translation: Translation,
}

impl Translate {
    pub(super) fn run(self) -> Result<Outcome> {
        let en_gb = Catalogue::en_gb()?;
        let catalogue = match self.translation.read()? {
            Some(source) => {
                &(en_gb.translated(source.locale, &source.text)).context(source.file_name)?
            }
            None => en_gb,
        };
        let keys = catalogue.iter().map(|(key, _)| key);
        let text = catalogue.get(&self.key);
        output::print_lines([text.ok_or_else(|| suggest::unknown("key", &self.key, keys))?])?;
        Ok(Outcome::Clean)
    }
}
