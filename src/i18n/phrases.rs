//! The words that we add to a description, and the titles that we make up.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;

use super::{Catalogue, catalogue::en_gb, ftl::Messages, key};

/// The phrases that any contract's documents may hold.
const GENERAL: [&str; 9] = [
    "exactlyOne",
    "atLeastOne",
    "and",
    "alsoMatches",
    "matchesPattern",
    "choices",
    "recurs",
    "output",
    "refusal",
];

static ENGLISH: Lazy<BTreeMap<String, String>> =
    Lazy::new(|| Messages::read(&en_gb(), include_str!("../../i18n/en-GB/phrases.ftl")).texts);

/// One contract's phrases, in one language.
#[derive(Clone, Copy)]
pub(crate) struct Phrases<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(crate) prefix: &'a str,
}

impl<'a> Phrases<'a> {
    pub(crate) fn get(self, name: &str) -> &'a str {
        let own = self.catalogue.get(&key_of(self.prefix, name));
        own.unwrap_or_else(|| english(name))
    }
}

pub(crate) fn key_of(prefix: &str, name: &str) -> String {
    format!("{prefix}.phrase.{name}")
}

fn english(name: &str) -> &'static str {
    let text = ENGLISH.get(&key_of(key::BUILT_IN, name));
    text.map_or("", String::as_str)
}

/// Every built-in phrase, by its key.
pub(crate) fn built_in() -> Vec<(String, String)> {
    ENGLISH.clone().into_iter().collect()
}

/// The phrases that any contract has, by their keys under `prefix`.
pub(crate) fn general(prefix: &str) -> impl Iterator<Item = (String, String)> {
    let phrase = move |name| (key_of(prefix, name), english(name).to_owned());
    GENERAL.into_iter().map(phrase)
}

/// `get_fleet_context` and `getFleetContext` are both "Get fleet context".
pub(crate) fn title(name: &str) -> String {
    let mut title = String::new();
    for c in name.chars() {
        match c {
            _ if title.is_empty() => title.push(c.to_ascii_uppercase()),
            '_' => title.push(' '),
            'A'..='Z' => title.extend([' ', c.to_ascii_lowercase()]),
            _ => title.push(c),
        }
    }
    title
}
