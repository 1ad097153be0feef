//! The registries' keys, and the en-GB catalogue that must agree with them.

use std::collections::BTreeSet;

use once_cell::sync::Lazy;

use super::{ACTION_SETS, surface};
use crate::{
    descriptor::{Action, Privacy, Verification},
    i18n::{Catalogue, Drift, Texts, key, phrases},
};

impl Catalogue {
    /// The built-in catalogue, checked against the registries once.
    ///
    /// # Errors
    /// When keys and messages have drifted apart, which this crate's tests rule out for a release.
    pub fn en_gb() -> Result<&'static Self, Drift> {
        static EN_GB: Lazy<Result<Catalogue, Drift>> = Lazy::new(|| Catalogue::of(all_texts()));
        EN_GB.as_ref().map_err(Drift::clone)
    }
}

fn all_texts() -> impl Iterator<Item = Texts<'static>> {
    let surface = Texts {
        source: include_str!("../../i18n/en-GB/surface.ftl"),
        keys: surface::KEYS.map(String::from).into(),
        ..Texts::default()
    };
    let actions =
        (ACTION_SETS.iter()).map(|&(actions, source)| action_texts(actions, source, |_| false));
    actions.chain([surface, super::models::texts(), super::pulse::texts()])
}

/// Several actions may share a verification or a privacy note, whose key may be `known` already.
pub(crate) fn action_texts<'a>(
    actions: &[&Action],
    source: &'a str,
    known: impl Fn(&str) -> bool,
) -> Texts<'a> {
    let shared = |action: &&Action| {
        let verification = action.verification.map(Verification::description_key);
        [verification, action.privacy.map(Privacy::note_key)]
    };
    let mut shared: BTreeSet<_> = actions.iter().flat_map(shared).flatten().collect();
    shared.retain(|key| !known(key));
    let descriptions = actions.iter().map(|action| action.description_key());
    let notes = actions.iter().filter_map(|action| action.note_key());
    let title = |it: &&Action| (key::of("action", it.name, "title"), phrases::title(it.name));
    Texts {
        source,
        keys: descriptions.chain(notes).chain(shared).collect(),
        optional: actions.iter().map(title).collect(),
        ..Texts::default()
    }
}

impl Action {
    /// The key of the action's description, for a [`Catalogue`].
    pub fn description_key(&self) -> String {
        key::of("action", self.name, "description")
    }

    pub(crate) fn note_key(&self) -> Option<String> {
        self.has_note.then(|| key::of("action", self.name, "note"))
    }
}

impl Privacy {
    pub(crate) fn note_key(&self) -> String {
        key::of("privacy", self.classification, "note")
    }
}

impl Verification {
    /// The key of the verification's description, for a [`Catalogue`].
    pub fn description_key(&self) -> String {
        key::of("verification", self.name, "description")
    }
}
