//! Puts other people's text into reports so that it stays text.

use std::fmt::Write;

use serde_json::Value;

use crate::json;

const LONGEST_QUOTE: usize = 100;
const LONGEST_LIST: usize = 8;
const LONGEST_PATH: usize = 500;

/// Whether a terminal or a Markdown code span would act on the character, or hide it.
fn is_active(c: char) -> bool {
    c.is_control()
        || matches!(c, '`' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// The text on one line, with active characters written as escapes.
pub(crate) fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) {
            let _ = write!(safe, "{}", c.escape_unicode());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The whole text as a code span, in which Markdown sees no link, mention or markup.
pub(crate) fn code(text: &str) -> String {
    match text {
        "" => "`\"\"`".into(),
        _ => format!("`{}`", inert(text)),
    }
}

/// The start of the text, if it is long.
pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// A short code span. A message holds foreign text only in this form, so it is safe Markdown.
pub(crate) fn quote(text: &str) -> String {
    code(&shorten(text))
}

pub(crate) fn quote_value(value: &Value) -> String {
    quote(&json::canonical(value))
}

/// The first few items, quoted.
pub(crate) fn quote_all(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(LONGEST_LIST);
    let shown: Vec<_> = first.map(|item| quote(item.as_ref())).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The step of a path that leads to a key: `.name`, or `["odd name"]`.
pub(crate) fn step(key: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '$');
    let key = shorten(key);
    if !key.is_empty() && key.chars().all(plain) {
        format!(".{key}")
    } else {
        format!("[{}]", Value::from(key))
    }
}

pub(crate) fn join(path: &str, key: &str) -> String {
    let joined = format!("{path}{}", step(key));
    joined.trim_start_matches('.').into()
}

/// A path with one more step. A chain of `$ref`s can be of any length, so a path has an end.
pub(crate) fn descend(path: &str, step: &str) -> String {
    match path.len() {
        ..LONGEST_PATH => format!("{path}{step}"),
        _ => format!("{}…", path.trim_end_matches('…')),
    }
}
