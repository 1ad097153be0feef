//! One contract for each language that a host speaks.

use super::Contract;
use crate::i18n::{Drift, LanguageIdentifier, negotiate};

/// A contract in several languages.
///
/// ```
/// use mcp_admin_contracts::{Contract, document::Languages};
///
/// let french = "mcpAdminContracts-manifest-description = Administration du site.";
/// let languages = Languages::new(Contract::en_gb()?, [("fr".parse()?, french)])?;
///
/// assert_eq!(languages.negotiate("fr-CH, de;q=0.5").catalogue().locale(), &"fr");
/// assert_eq!(languages.negotiate("ja").catalogue().locale(), &"en-GB");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Languages {
    /// The default comes first.
    contracts: Vec<Contract>,
}

impl Languages {
    /// `default` with its translations, as Fluent sources. What one lacks comes from the next
    /// wider one, as `fr` for `fr-CA`, and then from `default`.
    ///
    /// # Errors
    /// As [`Contract::translated`].
    pub fn new<'a>(
        default: &Contract,
        translations: impl IntoIterator<Item = (LanguageIdentifier, &'a str)>,
    ) -> Result<Self, Drift> {
        let mut sources = Vec::from_iter(translations);
        sources.sort_by_key(|(locale, _)| negotiate::narrowness(locale));
        let contracts = vec![default.clone()];
        let mut languages = Self { contracts };
        for (locale, ftl) in sources {
            let base = negotiate::wider(&locale, &languages.locales()).unwrap_or(0);
            let translated = languages.contracts[base].translated(locale, ftl)?;
            languages.contracts.push(translated);
        }
        Ok(languages)
    }

    /// The contract that best fits an `Accept-Language` value, or a single tag; else the default.
    pub fn negotiate(&self, accept_language: &str) -> &Contract {
        &self.contracts[negotiate::best(accept_language, &self.locales()).unwrap_or(0)]
    }

    /// The contract in each language, the default first.
    pub fn iter(&self) -> impl Iterator<Item = &Contract> {
        self.contracts.iter()
    }

    fn locales(&self) -> Vec<&LanguageIdentifier> {
        self.iter().map(|it| it.catalogue.locale()).collect()
    }
}
