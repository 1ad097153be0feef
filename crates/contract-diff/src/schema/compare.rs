//! Compares each pair of subschemas that meet, once.

use std::{
    collections::{BTreeSet, HashMap},
    ptr,
};

use serde_json::Value;

use super::{
    Note,
    alternative::{Alternative, Type},
    budget::{Bounded, Budget},
    form::Form,
    graph::{Graph, Link, Pair, PairId},
    source::{Parts, Source, are_identical},
    values,
};
use crate::rules::{self, Direction};

const STEPS_PER_PAIR: usize = 8;

pub(super) fn graph<'a>(
    old: &Source<'a>,
    new: &Source<'a>,
    direction: Direction,
) -> Bounded<Graph> {
    let mut comparison = Comparison {
        old,
        new,
        direction,
        budget: old.budget,
        pairs: Vec::new(),
        known: HashMap::new(),
        pending: Vec::new(),
    };
    comparison.pair_for(&[old.root], &[new.root])?;
    // A work list, not recursion: a chain of `$ref`s can be longer than the stack is deep.
    while let Some((id, before, after)) = comparison.pending.pop() {
        comparison.pairs[id] =
            comparison.forms(&Form::of(old, &before)?, &Form::of(new, &after)?)?;
    }
    Graph::settle(comparison.pairs, direction, old.budget)
}

pub(super) struct Comparison<'a, 's> {
    pub(super) old: &'s Source<'a>,
    pub(super) new: &'s Source<'a>,
    pub(super) direction: Direction,
    pub(super) budget: &'a Budget,
    pairs: Vec<Pair>,
    known: HashMap<[Vec<*const Value>; 2], PairId>,
    pending: Vec<(PairId, Parts<'a>, Parts<'a>)>,
}

impl<'a> Comparison<'a, '_> {
    pub(super) fn add(&mut self, pair: Pair) -> Bounded<PairId> {
        self.budget.spend(STEPS_PER_PAIR)?;
        self.pairs.push(pair);
        Ok(self.pairs.len() - 1)
    }

    fn pair_for(&mut self, old: &[&'a Value], new: &[&'a Value]) -> Bounded<PairId> {
        let (old, new) = (self.old.flatten(old)?, self.new.flatten(new)?);
        let key = [&old, &new].map(|parts| parts.iter().map(|&part| ptr::from_ref(part)).collect());
        if let Some(&id) = self.known.get(&key) {
            return Ok(id);
        }
        let id = self.add(Pair::default())?;
        self.known.insert(key, id);
        self.pending.push((id, old, new));
        Ok(id)
    }

    /// Has two subschemas compared, as a part of `pair` that `step` leads to.
    pub(super) fn descend(
        &mut self,
        pair: &mut Pair,
        step: &str,
        old: &[&'a Value],
        new: &[&'a Value],
    ) -> Bounded {
        let same_dialect = self.old.is_draft_07_or_older == self.new.is_draft_07_or_older;
        let skip = (same_dialect || old.is_empty()) && are_identical(old, new, self.budget)?;
        if !skip {
            pair.links
                .push(Link::Child(step.into(), self.pair_for(old, new)?));
        }
        Ok(())
    }

    fn forms(&mut self, old: &Form<'a>, new: &Form<'a>) -> Bounded<Pair> {
        let mut pair = Pair::default();
        pair.note_all(old.remarks.compare(&new.remarks));
        for kind in Type::ALL {
            match (&old.of_type(kind)[..], &new.of_type(kind)[..]) {
                ([], _) | (_, []) => {}
                ([old], [new]) => self.alternatives(&mut pair, old, new)?,
                (old, new) => self.variants(&mut pair, old, new)?,
            }
        }
        if let Some(whole) = type_change(old, new) {
            // It names all the types, so a note on integers alone would only repeat it.
            pair.notes.retain(|(_, note)| note.rule.id != whole.rule.id);
            pair.note("", whole);
        }
        self.budget.spend(pair.notes.len() * STEPS_PER_PAIR)?;
        Ok(pair)
    }

    /// Compares two alternatives of one type.
    pub(super) fn alternatives(
        &mut self,
        pair: &mut Pair,
        old: &Alternative<'a>,
        new: &Alternative<'a>,
    ) -> Bounded {
        for one in [old, new] {
            self.budget.spend(one.parts.len() + one.conditions.len())?;
            let listed = one.values.iter().flatten().map(|(text, _)| text.as_str());
            let mut texts = listed
                .chain(one.texts("pattern"))
                .chain(one.texts("format"));
            texts.try_for_each(|text| self.budget.spend_on(text))?;
        }
        let [was, is] = [old, new].map(|one| one.stated("multipleOf").count());
        self.budget.spend(was * is)?;
        pair.note_all(values::compare(old, new, self.direction));
        match old.kind {
            Type::Object => self.objects(pair, old, new)?,
            Type::Array => self.arrays(pair, old, new)?,
            _ => {}
        }
        self.conditions(pair, &old.conditions, &new.conditions)
    }
}

fn type_change(old: &Form<'_>, new: &Form<'_>) -> Option<Note> {
    let [before, after]: [BTreeSet<_>; 2] =
        [old, new].map(|form| form.alternatives.iter().map(|one| one.kind).collect());
    let rule = match (before.is_subset(&after), after.is_subset(&before)) {
        (true, true) => return None,
        (true, false) => rules::TYPE_WIDENED,
        (false, true) => rules::TYPE_NARROWED,
        (false, false) => rules::TYPE_CHANGED,
    };
    let names = |form: &Form, kinds: &BTreeSet<Type>| match kinds.len() {
        0 => "none at all".into(),
        6 => "any".into(),
        _ => {
            let name = |&kind: &Type| {
                form.of_type(kind)
                    .into_iter()
                    .map(Alternative::type_name)
                    .max()
            };
            kinds
                .iter()
                .filter_map(name)
                .collect::<Vec<_>>()
                .join(" or ")
        }
    };
    Some(values::type_note(
        rule,
        &names(old, &before),
        &names(new, &after),
    ))
}
