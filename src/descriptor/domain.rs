//! Families of operations, and what a host's predicate sees of one operation.

use super::{Access, Availability, Flag};

/// A family of operations that roll out together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Domain {
    /// The published name, such as `featureFlags`.
    pub name: &'static str,
    /// The flag that rolls the family out. An operation's [`Access`] lists all that it needs.
    pub rollout_flag: Flag,
    pub(crate) older_keys: OlderKeys,
}

/// The keys under which a domain's documents restate [`Access`], for clients that predate it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum OlderKeys {
    None,
    CapabilityAndTokenScopes,
    CapabilityAndOauthScopes,
}

impl Domain {
    /// Declares a domain.
    pub const fn new(name: &'static str, rollout_flag: Flag) -> Self {
        Self {
            name,
            rollout_flag,
            older_keys: OlderKeys::None,
        }
    }

    pub(crate) const fn restating(mut self, older_keys: OlderKeys) -> Self {
        self.older_keys = older_keys;
        self
    }
}

/// An action, model tool or resource template, as a host's predicate sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The published name.
    pub name: &'static str,
    /// Its family.
    pub domain: &'static Domain,
    /// Whether hosts serve it today.
    pub availability: Availability,
    /// What it requires.
    pub access: &'static Access,
}
