//! Compares two JSON Schemas by what they accept, however they are written.
//!
//! Each schema is brought to one form ([`form`]): a list of alternatives, each of one JSON type,
//! with `$ref` and `allOf` merged in. Every pair of subschemas that meet is compared once
//! ([`compare`]), which gives a graph that recursion makes cyclic. [`graph`] settles how bad each
//! pair is, picks the best partner for each variant of a union, and gives the changes their paths.

mod alternative;
mod budget;
mod compare;
mod condition;
mod containers;
mod form;
mod graph;
mod range;
mod remarks;
mod source;
mod values;
mod variants;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::rules::{self, Direction, Rule};
use budget::Budget;
pub(crate) use budget::Reserve;
use source::Source;

/// A change that has no place yet.
#[derive(Clone)]
pub(crate) struct Note {
    pub(crate) rule: &'static Rule,
    pub(crate) message: String,
}

impl Note {
    pub(crate) fn new(rule: &'static Rule, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { rule, message }
    }
}

/// The changes, each with its path from the root.
pub(crate) fn compare(
    old: &Value,
    new: &Value,
    direction: Direction,
    reserve: &mut Reserve,
) -> Vec<(String, Note)> {
    if old == new {
        return Vec::new();
    }
    let budget = Budget::new(&[old, new], reserve);
    let (old, new) = (Source::new(old, &budget), Source::new(new, &budget));
    let changes = compare::graph(&old, &new, direction).and_then(|graph| graph.changes(&budget));
    budget.settle(reserve);
    changes.unwrap_or_else(|_| {
        let message = "The schema changed, and is too complex to compare.";
        vec![(String::new(), Note::new(rules::TOO_COMPLEX, message))]
    })
}

/// The top-level fields that the schema declares, in any of its variants.
pub(crate) fn field_names(schema: &Value) -> BTreeSet<String> {
    let budget = Budget::new(&[schema], &Reserve::EMPTY);
    let form = form::Form::of(&Source::new(schema, &budget), &[schema]);
    let alternatives = form.into_iter().flat_map(|form| form.alternatives);
    let parts = alternatives
        .flat_map(|alternative| alternative.parts)
        .chain([schema]);
    let declared = parts.filter_map(|part| part["properties"].as_object());
    let names: BTreeSet<_> = declared.flat_map(|fields| fields.keys()).collect();
    names.into_iter().cloned().collect()
}
