use std::fmt;

use serde_json::Value;

use crate::json::Object;

/// Where a call goes: a method and path, or a resource's URI.
pub(crate) struct Route<'a> {
    pub(crate) method: Option<String>,
    pub(crate) path: &'a str,
    /// From placeholder to input, where the two names differ.
    pub(crate) bindings: Option<&'a Object>,
}

impl<'a> Route<'a> {
    /// The path in pieces: literal text, and the placeholder that follows it.
    fn pieces(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
        self.path.split_inclusive('}').map(|piece| {
            match piece
                .strip_suffix('}')
                .and_then(|open| open.rsplit_once('{'))
            {
                Some((literal, name)) => (literal, Some(name)),
                None => (piece, None),
            }
        })
    }

    /// Whether both build the same requests, whatever their placeholders are called.
    pub(crate) fn has_form_of(&self, other: &Self) -> bool {
        let form = |(literal, name): (_, Option<_>)| (literal, name.is_some());
        self.method == other.method && self.pieces().map(form).eq(other.pieces().map(form))
    }

    /// Each placeholder, with the input that fills it.
    pub(crate) fn placeholders(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let bound = |name| self.bindings?.get(name).and_then(Value::as_str);
        let names = self.pieces().filter_map(|(_, name)| name);
        names.map(move |name| (name, bound(name).unwrap_or(name)))
    }
}

impl fmt::Display for Route<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.method {
            Some(method) => write!(f, "{method} {}", self.path),
            None => f.write_str(self.path),
        }
    }
}
