//! The options by which `translate` and `check` take a translation.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use mcp_admin_contracts::i18n::LanguageIdentifier;

use crate::files;

#[derive(Args)]
pub(super) struct Translation {
    /// The translation's language, such as fr or pt-BR
    #[arg(long, value_name = "TAG", requires = "ftl")]
    locale: Option<LanguageIdentifier>,
    /// The translation's Fluent file
    #[arg(long, value_name = "FILE", requires = "locale")]
    ftl: Option<PathBuf>,
}

pub(super) struct Source {
    pub(super) locale: LanguageIdentifier,
    pub(super) file_name: String,
    pub(super) text: String,
}

impl Translation {
    pub(super) fn read(self) -> Result<Option<Source>> {
        let read = |(locale, path): (_, PathBuf)| {
            Ok(Source {
                locale,
                file_name: files::name(&path),
                text: files::read_text(&path)?,
            })
        };
        self.locale.zip(self.ftl).map(read).transpose()
    }
}
