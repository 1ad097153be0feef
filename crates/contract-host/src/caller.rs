//! Who calls, and what they hold.

use std::collections::BTreeSet;

use axum::http::Extensions;

/// What a [`Gate`](crate::Gate) knows of a caller. A new one holds nothing.
#[derive(Debug, Clone)]
#[must_use]
pub struct Caller {
    id: String,
    pub(crate) scopes: BTreeSet<String>,
    pub(crate) capabilities: BTreeSet<String>,
    pub(crate) flags: BTreeSet<String>,
    extensions: Extensions,
}

impl Caller {
    /// A caller by the name that the log gives them, so it must be no secret.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            scopes: BTreeSet::new(),
            capabilities: BTreeSet::new(),
            flags: BTreeSet::new(),
            extensions: Extensions::new(),
        }
    }

    /// Adds scopes that their token carries.
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item: ToString>) -> Self {
        self.scopes.extend(names(scopes));
        self
    }

    /// Adds capabilities that they hold.
    pub fn with_capabilities(mut self, capabilities: impl IntoIterator<Item: ToString>) -> Self {
        self.capabilities.extend(names(capabilities));
        self
    }

    /// Adds flags that are on for them.
    pub fn with_flags(mut self, flags: impl IntoIterator<Item: ToString>) -> Self {
        self.flags.extend(names(flags));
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

fn names(all: impl IntoIterator<Item: ToString>) -> impl Iterator<Item = String> {
    all.into_iter().map(|one| one.to_string())
}
