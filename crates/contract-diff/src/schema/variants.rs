//! Finds the variants of two unions that could stand for each other.

use std::collections::BTreeMap;

use super::{
    Note,
    alternative::{Alternative, Type, Values, listed_values},
    budget::Bounded,
    compare::Comparison,
    containers::Fields,
    graph::{Link, Pair, Variant},
    source::Source,
};
use crate::{
    rules::{self, Direction},
    text::{quote, quote_all, shorten},
};

/// What tells an object variant from the others. Empty for any other type.
#[derive(Default)]
pub(super) struct Outline<'a> {
    fields: Fields<'a>,
    /// The fields that list their values.
    tags: BTreeMap<&'a str, Values<'a>>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(source: &Source<'a>, alternative: &Alternative<'a>) -> Bounded<Self> {
        if alternative.kind != Type::Object {
            return Ok(Self::default());
        }
        let fields = Fields::of(&alternative.parts, source.budget)?;
        let mut tags = BTreeMap::new();
        for (&name, schemas) in &fields.declared {
            let values = listed_values(&source.flatten(schemas)?, source.budget)?;
            // A field that can have no value would set a variant apart even from itself.
            tags.extend(
                values
                    .filter(|values| !values.is_empty())
                    .map(|values| (name, values)),
            );
        }
        Ok(Self { fields, tags })
    }

    /// The steps that holding it against another outline takes.
    pub(super) fn cost(&self) -> usize {
        let values: usize = self.tags.values().map(Values::len).sum();
        1 + (values + self.fields.declared.len() + self.fields.required.len()) / 8
    }

    /// The tags on which the two can never agree.
    fn clashes(&self, other: &Self) -> impl Iterator<Item = &'a str> {
        let clash = |(name, values): &(&&str, &Values)| {
            other
                .tags
                .get(*name)
                .is_some_and(|others| values.keys().all(|text| !others.contains_key(text)))
        };
        self.tags.iter().filter(clash).map(|(name, _)| *name)
    }

    /// Whether no value can match both.
    pub(super) fn excludes(&self, other: &Self) -> bool {
        let (this, that) = (&self.fields, &other.fields);
        let refuses = |closed: &Fields, other: &Fields| {
            closed.is_closed()
                && other
                    .required
                    .iter()
                    .any(|name| !closed.declared.contains_key(name))
        };
        self.clashes(other)
            .any(|tag| this.required.contains(tag) || that.required.contains(tag))
            || refuses(this, that)
            || refuses(that, this)
    }

    fn has_fields_of(&self, other: &Self) -> bool {
        self.fields.declared.keys().eq(other.fields.declared.keys())
    }

    /// A constant that sets it apart from a neighbour, as `kind=cat`.
    fn label(&self, neighbour: &Self) -> Option<String> {
        let tag = self
            .clashes(neighbour)
            .find(|tag| self.tags[tag].len() == 1)?;
        let value = self.tags[tag].keys().next()?;
        Some(shorten(&format!("{tag}={}", value.trim_matches('"'))))
    }
}

/// The variants of one type in one version of a union.
struct Side<'a, 'f> {
    alternatives: &'f [&'f Alternative<'a>],
    outlines: Vec<Outline<'a>>,
}

impl<'a, 'f> Side<'a, 'f> {
    fn new(source: &Source<'a>, alternatives: &'f [&'f Alternative<'a>]) -> Bounded<Self> {
        let outlines = alternatives
            .iter()
            .map(|one| Outline::of(source, one))
            .collect::<Bounded<_>>()?;
        Ok(Self {
            alternatives,
            outlines,
        })
    }

    fn variants(&self, other: &Self, rule: &'static rules::Rule, verdict: &str) -> Vec<Variant> {
        let neighbours = || {
            [self, other]
                .into_iter()
                .flat_map(|side| side.outlines.iter().take(2))
        };
        let variant = |(outline, one): (&Outline<'a>, &&Alternative)| {
            let label = neighbours().find_map(|neighbour| outline.label(neighbour));
            let names = &outline.fields.declared;
            let which = match (&label, &one.values) {
                (Some(label), _) => format!("The variant {}", quote(label)),
                (_, Some(values)) => format!("The variant for {}", quote_all(values.keys())),
                _ if !names.is_empty() => {
                    format!("The variant with the fields {}", quote_all(names.keys()))
                }
                _ => format!("A variant of type {}", one.type_name()),
            };
            Variant {
                step: label.map(|label| format!("({label})")).unwrap_or_default(),
                candidates: Vec::new(),
                alone: Note::new(rule, format!("{which} is {verdict}.")),
            }
        };
        self.outlines
            .iter()
            .zip(self.alternatives)
            .map(variant)
            .collect()
    }

    /// The variants worth comparing with `outline`. One with the very same fields is its other
    /// version, and a changed field must not pass as new to some smaller variant.
    fn rivals(&self, outline: &Outline<'a>) -> Vec<usize> {
        let agrees = |&index: &usize| outline.clashes(&self.outlines[index]).next().is_none();
        let (same, other): (Vec<_>, Vec<_>) = (0..self.outlines.len())
            .filter(agrees)
            .partition(|&index| outline.has_fields_of(&self.outlines[index]));
        if same.is_empty() { other } else { same }
    }
}

impl<'a> Comparison<'a, '_> {
    pub(super) fn variants(
        &mut self,
        pair: &mut Pair,
        old: &[&Alternative<'a>],
        new: &[&Alternative<'a>],
    ) -> Bounded {
        let (old, new) = (Side::new(self.old, old)?, Side::new(self.new, new)?);
        let gone = old.variants(&new, rules::VARIANT_REMOVED, "gone");
        let added = new.variants(&old, rules::VARIANT_ADDED, "new");
        let is_input = self.direction == Direction::Input;
        let ((sent, mut needed), (accepted, mut offered)) = if is_input {
            ((&old, gone), (&new, added))
        } else {
            ((&new, added), (&old, gone))
        };

        for (index, outline) in sent.outlines.iter().enumerate() {
            self.budget
                .spend(accepted.outlines.len() * outline.cost())?;
            for rival in accepted.rivals(outline) {
                let (before, after) = if is_input {
                    (index, rival)
                } else {
                    (rival, index)
                };
                let mut trial = Pair::default();
                self.alternatives(
                    &mut trial,
                    old.alternatives[before],
                    new.alternatives[after],
                )?;
                let id = self.add(trial)?;
                needed[index].candidates.push((rival, id));
                offered[rival].candidates.push((index, id));
            }
        }
        pair.links.push(Link::Union { needed, offered });
        Ok(())
    }
}
