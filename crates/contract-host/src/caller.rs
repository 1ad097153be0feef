//! Who calls, and what they hold.

use std::{
    fmt::{Display, Write},
    ops::Range,
};

use axum::http::Extensions;

/// What a [`Gate`](crate::Gate) knows of a caller. A new one holds nothing.
#[derive(Debug, Clone)]
#[must_use]
pub struct Caller {
    id: String,
    pub(crate) scopes: Names,
    pub(crate) capabilities: Names,
    pub(crate) flags: Names,
    extensions: Extensions,
}

impl Caller {
    /// A caller by the name that the log gives them, so it must be no secret.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            scopes: Names::default(),
            capabilities: Names::default(),
            flags: Names::default(),
            extensions: Extensions::new(),
        }
    }

    /// Adds scopes that their token carries.
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item: Display>) -> Self {
        self.scopes.extend(scopes);
        self
    }

    /// Adds capabilities that they hold.
    pub fn with_capabilities(mut self, capabilities: impl IntoIterator<Item: Display>) -> Self {
        self.capabilities.extend(capabilities);
        self
    }

    /// Adds flags that are on for them.
    pub fn with_flags(mut self, flags: impl IntoIterator<Item: Display>) -> Self {
        self.flags.extend(flags);
        self
    }

    /// Adds a value for handlers, such as a tenant. There is one of each type.
    pub fn with<T: Clone + Send + Sync + 'static>(mut self, value: T) -> Self {
        self.extensions.insert(value);
        self
    }

    /// Their name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The value of that type, if the gate added one.
    pub fn get<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.extensions.get()
    }
}

/// A set of names in one buffer, for a gate builds three on every request.
#[derive(Debug, Clone, Default)]
pub(crate) struct Names {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Names {
    fn extend(&mut self, names: impl IntoIterator<Item: Display>) {
        let names = names.into_iter();
        self.spans.reserve(names.size_hint().0);
        self.text.reserve(names.size_hint().0 * 32);
        for name in names {
            let start = self.text.len();
            if write!(self.text, "{name}").is_ok() {
                self.spans.push(start..self.text.len());
            }
        }
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.spans
            .iter()
            .any(|span| self.text[span.clone()] == *name)
    }
}
