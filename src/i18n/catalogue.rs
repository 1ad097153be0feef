//! The texts of one language.

use std::{collections::BTreeMap, sync::Arc};

use unic_langid::LanguageIdentifier;

use super::{Drift, Finding, ftl::Messages};

/// What a registry says in words: its keys, and their en-GB Fluent source.
#[derive(Default)]
pub(crate) struct Texts<'a> {
    pub(crate) source: &'a str,
    pub(crate) keys: Vec<String>,
    /// Keys whose text the registry holds too, with that text.
    pub(crate) canonical: Vec<(String, &'a str)>,
}

/// Every description, by its published key, in one language.
///
/// ```
/// use mcp_admin_contracts::Catalogue;
///
/// let key = "mcpAdminContracts.action.getFeatureFlag.description";
/// let ftl = "mcpAdminContracts-action-getFeatureFlag-description = Lit un indicateur.";
/// let french = Catalogue::en_gb()?.translated("fr".parse()?, ftl)?;
///
/// assert_eq!(french.get(key), Some("Lit un indicateur."));
/// assert_eq!(french.get("no.such.key"), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Catalogue {
    locale: LanguageIdentifier,
    texts: BTreeMap<Arc<str>, Text>,
    gaps: Vec<Finding>,
}

#[derive(Debug, Clone)]
struct Text {
    en_gb: Arc<str>,
    local: Arc<str>,
}

impl Catalogue {
    /// An en-GB catalogue in which keys and messages agree exactly.
    pub(crate) fn of<'a>(all: impl IntoIterator<Item = Texts<'a>>) -> Result<Self, Drift> {
        let empty = Self {
            locale: en_gb(),
            texts: BTreeMap::new(),
            gaps: Vec::new(),
        };
        empty.extended(all)
    }

    pub(crate) fn extended<'a>(
        mut self,
        all: impl IntoIterator<Item = Texts<'a>>,
    ) -> Result<Self, Drift> {
        let findings = all.into_iter().flat_map(|texts| self.add(texts)).collect();
        Drift::unless_empty(findings).map(|()| self)
    }

    fn add(&mut self, wanted: Texts<'_>) -> Vec<Finding> {
        let Messages { mut texts, errors } = Messages::read(&en_gb(), wanted.source);
        let mut findings = errors;
        for (key, canonical) in wanted.canonical {
            if texts.get(&key).is_some_and(|text| text != canonical) {
                findings.push(Finding::NotCanonical(key));
            }
        }
        for key in wanted.keys {
            match texts.remove(&key).map(Arc::<str>::from) {
                _ if self.texts.contains_key(&*key) => findings.push(Finding::DuplicateKey(key)),
                None => findings.push(Finding::MissingMessage(key)),
                Some(en_gb) => {
                    let local = en_gb.clone();
                    self.texts.insert(key.into(), Text { en_gb, local });
                }
            }
        }
        findings.extend(texts.into_keys().map(Finding::UnknownKey));
        findings
    }

    /// This catalogue in another language. What `ftl` lacks keeps the text that it has here, so
    /// `fr-CA` can build on `fr`; [`Self::gaps`] lists it.
    ///
    /// # Errors
    /// On a Fluent error, a source over 1 MiB, a text over 16 KiB, or a message that opens over
    /// 100 brackets.
    pub fn translated(&self, locale: LanguageIdentifier, ftl: &str) -> Result<Self, Drift> {
        let Messages { mut texts, errors } = Messages::read(&locale, ftl);
        Drift::unless_empty(errors)?;
        let mut translation = Self {
            locale,
            texts: self.texts.clone(),
            gaps: Vec::new(),
        };
        for (key, text) in &mut translation.texts {
            match texts.remove(&**key) {
                Some(local) => text.local = local.into(),
                None => (translation.gaps).push(Finding::MissingMessage(key.to_string())),
            }
        }
        (translation.gaps).extend(texts.into_keys().map(Finding::UnknownKey));
        Ok(translation)
    }

    /// The catalogue's language.
    pub fn locale(&self) -> &LanguageIdentifier {
        &self.locale
    }

    /// The text for a published key, or `None` for an unknown one.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.texts.get(key).map(|text| &*text.local)
    }

    /// Every key with its text, sorted by key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts.iter().map(|(key, text)| (&**key, &*text.local))
    }

    /// The keys that a translation's source lacks, and its messages that match no key.
    pub fn gaps(&self) -> &[Finding] {
        &self.gaps
    }

    /// The text for a key that the drift check has vouched for.
    pub(crate) fn text(&self, key: &str) -> String {
        self.texts[key].local.to_string()
    }

    /// The same, in en-GB.
    pub(crate) fn default_text(&self, key: &str) -> String {
        self.texts[key].en_gb.to_string()
    }
}

fn en_gb() -> LanguageIdentifier {
    "en-GB".parse().expect("a well-formed language tag")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drift(source: &str, keys: &[&str], canonical: &[(&str, &str)]) -> Vec<Finding> {
        let texts = Texts {
            source,
            keys: keys.iter().map(ToString::to_string).collect(),
            canonical: canonical
                .iter()
                .map(|&(k, text)| (k.into(), text))
                .collect(),
        };
        Catalogue::of([texts]).unwrap_err().findings().to_vec()
    }

    #[test]
    fn a_key_without_a_message_is_drift() {
        let found = drift("a-b = One", &["a.b", "a.c"], &[]);
        assert_eq!(found, [Finding::MissingMessage("a.c".into())]);
    }

    #[test]
    fn a_message_without_a_key_is_drift() {
        let found = drift("a-b = One\na-c = Two", &["a.b"], &[]);
        assert_eq!(found, [Finding::UnknownKey("a.c".into())]);
    }

    #[test]
    fn a_fluent_error_is_drift() {
        let found = drift("a-b = { $name }", &["a.b"], &[]);
        assert!(matches!(&found[..], [Finding::Fluent(text)] if text.contains("$name")));
    }

    #[test]
    fn a_message_that_differs_from_its_canonical_text_is_drift() {
        let found = drift("a-b = One", &["a.b"], &[("a.b", "Uno")]);
        assert_eq!(found, [Finding::NotCanonical("a.b".into())]);
    }

    #[test]
    fn every_finding_is_listed() {
        let found = drift("a-b = One\na-x = Two\n???", &["a.b", "a.b", "a.c"], &[]);
        assert_eq!(found.len(), 4, "{found:?}");
    }
}
