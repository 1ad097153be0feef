//! Entries that are serialised once, so that a narrowed document only joins their text.

use serde::Serialize;

#[derive(Debug)]
pub(crate) struct Prebuilt<T> {
    pub(crate) value: T,
    pub(crate) json: String,
}

impl<T: Serialize> Prebuilt<T> {
    pub(crate) fn new(value: T) -> Self {
        let json = to_json(&value);
        Self { value, json }
    }
}

pub(crate) fn to_json(document: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(document).expect("documents hold only JSON values under string keys")
}

/// The text of a JSON object, from members that are JSON text already.
pub(crate) fn object<'a>(members: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let members = members.into_iter();
    let members: Vec<_> = members.map(|(key, json)| (to_json(key), json)).collect();
    let pieces = members.iter().map(|(key, json)| [key, ":", json]);
    enclosed("{", pieces, "}")
}

/// The text of a JSON array, from elements that are JSON text already.
pub(crate) fn array<'a>(elements: impl IntoIterator<Item = &'a str>) -> String {
    enclosed("[", elements.into_iter().map(|json| [json]), "]")
}

fn enclosed<'a, const N: usize>(
    open: &'a str,
    entries: impl Iterator<Item = [&'a str; N]>,
    close: &'a str,
) -> String {
    let mut pieces = vec![open];
    for entry in entries {
        if pieces.len() > 1 {
            pieces.push(",");
        }
        pieces.extend(entry);
    }
    pieces.push(close);
    pieces.concat()
}
