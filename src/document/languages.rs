//! One contract for each language that a host speaks.

use fluent_langneg::{NegotiationStrategy, negotiate_languages};

use super::Contract;
use crate::i18n::{Drift, LanguageIdentifier};

/// More than any real client lists, and a bound on what a header can cost.
const MAX_REQUESTED: usize = 32;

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
    default: Contract,
    translations: Vec<Contract>,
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
        sources.sort_by_cached_key(|(locale, _)| locale.to_string().matches('-').count());
        let mut translations: Vec<Contract> = Vec::new();
        for (locale, ftl) in sources {
            let covers = |wider: &&Contract| wider.catalogue.locale().matches(&locale, true, false);
            let base = translations.iter().rfind(covers).unwrap_or(default);
            translations.push(base.translated(locale, ftl)?);
        }
        Ok(Self {
            default: default.clone(),
            translations,
        })
    }

    /// The contract that best fits an `Accept-Language` value, or a single tag; else the default.
    pub fn negotiate(&self, accept_language: &str) -> &Contract {
        // A later source for a locale builds on an earlier one, so it comes first here.
        let all = || self.translations.iter().rev().chain([&self.default]);
        let available: Vec<_> = all().map(|one| one.catalogue.locale()).collect();
        let requested = by_preference(accept_language);
        let fits = negotiate_languages(&requested, &available, None, NegotiationStrategy::Matching);
        let best = all().find(|one| fits.first() == Some(&&one.catalogue.locale()));
        best.unwrap_or(&self.default)
    }
}

/// fluent-langneg's own parser ignores the weights.
fn by_preference(accept_language: &str) -> Vec<LanguageIdentifier> {
    let weighted = |range: &str| {
        let (tag, weight) = range.split_once(';').unwrap_or((range, "q=1"));
        let weight: f32 = weight
            .trim()
            .strip_prefix(['q', 'Q'])?
            .strip_prefix('=')?
            .parse()
            .ok()?;
        (weight > 0.0).then_some((tag.trim().parse().ok()?, weight))
    };
    let ranges = accept_language.split(',').take(MAX_REQUESTED);
    let mut ranges: Vec<_> = ranges.filter_map(weighted).collect();
    ranges.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranges.into_iter().map(|(tag, _)| tag).collect()
}
