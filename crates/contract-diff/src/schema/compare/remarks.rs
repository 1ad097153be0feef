//! Compares prose, defaults and unknown keywords.

use std::collections::BTreeSet;

use crate::{
    report::Wording,
    rules,
    schema::{form::remarks::Remarks, keywords::PROSE, note::Note},
    text::{quote, quote_all},
};

/// A keyword's values, as canonical text.
type Stated<'a> = Option<&'a BTreeSet<String>>;

pub(super) fn compare(old: &Remarks<'_>, new: &Remarks<'_>) -> Vec<Note> {
    let keywords: BTreeSet<_> = old.0.keys().chain(new.0.keys()).collect();
    let changed = |&keyword: &&str| {
        let (old, new) = (old.0.get(keyword), new.0.get(keyword));
        let values = || format!("was {}, and is now {}", shown(old), shown(new));
        let prose = |message: String| Note::new(rules::PROSE_CHANGED, message);
        Some(match keyword {
            _ if old == new => return None,
            "default" => return default_change(old, new),
            "title" => prose(format!("Its `title` {}.", values())).about("title"),
            "description" | "markdownDescription" => Note {
                wording: Wording::new(only(old, new), only(new, old)),
                ..prose(format!("Its `{keyword}` changed."))
            },
            _ if PROSE.contains(&keyword) => prose(format!("Its `{keyword}` {}.", values())),
            _ => Note::new(
                rules::UNKNOWN_CHANGE,
                format!("The keyword {} {}.", quote(keyword), values()),
            ),
        })
    };
    keywords.into_iter().filter_map(changed).collect()
}

fn shown(values: Stated<'_>) -> String {
    values.map_or("absent".into(), quote_all)
}

/// The texts that only one side has. A union can have one for each variant.
fn only(has: Stated<'_>, lacks: Stated<'_>) -> Option<String> {
    let own = has?
        .iter()
        .filter(|text| lacks.is_none_or(|others| !others.contains(*text)));
    let texts: Vec<String> = own
        .map(|text| serde_json::from_str(text).unwrap_or_else(|_| text.clone()))
        .collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

fn default_change(old: Stated<'_>, new: Stated<'_>) -> Option<Note> {
    let (rule, message) = match (old, new) {
        // Generators differ in whether they write out that an omitted value is null.
        (Some(only), None) | (None, Some(only)) if only.iter().eq(["null"]) => return None,
        (None, Some(only)) if only.iter().eq(["true"]) => (
            rules::DEFAULT_CHANGED,
            "The default is `true`, where an omitted flag usually meant `false`.".into(),
        ),
        (None, _) => (
            rules::DEFAULT_ADDED,
            format!("The default is {}.", shown(new)),
        ),
        _ => (
            rules::DEFAULT_CHANGED,
            format!("The default was {}, and is now {}.", shown(old), shown(new)),
        ),
    };
    Some(Note::new(rule, message))
}
