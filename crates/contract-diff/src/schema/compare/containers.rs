//! Compares the fields of objects and the items of arrays.

use std::{collections::BTreeSet, ptr, sync::LazyLock};

use serde_json::{Value, json};

use super::pairs::Comparison;
use crate::{
    rules::{self, Direction, Rule},
    schema::{
        budget::Bounded,
        form::{alternative::Alternative, fields::Fields},
        graph::Pair,
        keywords::says_nothing,
        note::Note,
        range::{End, tuple},
        source::Parts,
        step::Step,
    },
};

static ANY_STRING: LazyLock<Value> = LazyLock::new(|| json!({"type": "string"}));

impl<'a> Comparison<'a, '_> {
    pub(super) fn objects(
        &mut self,
        pair: &mut Pair,
        before: &Alternative<'a>,
        after: &Alternative<'a>,
    ) -> Bounded {
        let (old, new) = (
            Fields::of(&before.parts, self.budget)?,
            Fields::of(&after.parts, self.budget)?,
        );
        let is_free_form = self.is_free_form(before, &old);
        for name in old.names().chain(new.names()).collect::<BTreeSet<_>>() {
            self.field(pair, name, &old, &new, is_free_form)?;
        }
        match (old.is_closed(), new.is_closed()) {
            (true, true) => {}
            (false, true) => pair.note(
                Step::Here,
                Note::new(rules::OBJECT_CLOSED, "Undeclared fields are now refused."),
            ),
            (true, false) => pair.note(
                Step::Here,
                Note::new(rules::OBJECT_OPENED, "Undeclared fields are now allowed."),
            ),
            (false, false) => self.descend(pair, Step::Values, &old.rest, &new.rest)?,
        }
        let [old_keys, new_keys]: [Parts; 2] = [before, after].map(|one| {
            let stated = one
                .parts
                .iter()
                .filter_map(|part| part.get("propertyNames"));
            stated.chain([&*ANY_STRING]).collect()
        });
        self.descend(pair, Step::Keys, &old_keys, &new_keys)
    }

    fn field(
        &mut self,
        pair: &mut Pair,
        name: &str,
        old: &Fields<'a>,
        new: &Fields<'a>,
        was_free_form: bool,
    ) -> Bounded {
        let step = || Step::Field(name.into());
        let is_new = !old.knows(name) && new.declared.contains_key(name);
        let is_gone = !new.knows(name) && old.declared.contains_key(name);
        let change = match (old.required.contains(name), new.required.contains(name)) {
            (_, true) if is_new => {
                Some((rules::REQUIRED_FIELD_ADDED, "This required field is new."))
            }
            (_, false) if is_new => Some((rules::FIELD_ADDED, "This optional field is new.")),
            (true, _) if is_gone => Some((
                rules::REQUIRED_FIELD_REMOVED,
                "This required field is gone.",
            )),
            (false, _) if is_gone => Some((rules::FIELD_REMOVED, "This optional field is gone.")),
            (false, true) => Some((rules::BECAME_REQUIRED, "The field is now required.")),
            (true, false) => Some((rules::BECAME_OPTIONAL, "The field is now optional.")),
            _ => None,
        };
        if let Some((rule, message)) = change {
            self.budget.spend(4)?;
            let schemas = new.declared.get(name).map_or(&[][..], Vec::as_slice);
            let doubt = match self.direction {
                Direction::Input => self.input_doubt(rule, schemas, was_free_form)?,
                Direction::Output => (is_new && old.is_closed()).then(|| {
                    let message = "This field is new, where undeclared fields were refused.";
                    Note::new(rules::CLOSED_OUTPUT_GREW, message)
                }),
            };
            pair.note(step(), doubt.unwrap_or_else(|| Note::new(rule, message)));
        }
        // Nothing was promised of an undeclared field, unless the object was a map of typed values.
        let was_unpromised = is_new && (old.rest.is_empty() || old.is_closed());
        if was_unpromised || is_gone {
            return Ok(());
        }
        self.descend(pair, step(), old.schemas(name), new.schemas(name))
    }

    /// Whether the old object invited keys of the caller's own. A bare root only takes no arguments.
    fn is_free_form(&self, object: &Alternative<'a>, fields: &Fields<'a>) -> bool {
        let invites = |part: &&Value| part.get("additionalProperties").is_some_and(says_nothing);
        let is_bare =
            |part: &&Value| part.get("properties").is_none() && !ptr::eq(*part, self.old.root);
        fields.rest.is_empty()
            && (object.parts.iter().any(invites) || object.parts.iter().all(is_bare))
    }

    /// The note for a change to an input field that may not be what its plain rule says.
    fn input_doubt(
        &self,
        rule: &Rule,
        schemas: &[&'a Value],
        was_free_form: bool,
    ) -> Bounded<Option<Note>> {
        let parts = self.new.flatten(schemas)?;
        Ok(
            if [rules::REQUIRED_FIELD_ADDED, rules::BECAME_REQUIRED].contains(&rule) {
                parts.iter().any(|part| part.get("default").is_some()).then(|| {
                let message = "The field is now listed as required, but has a default that the server may fill in.";
                Note::new(rules::REQUIRED_WITH_DEFAULT, message)
            })
            } else {
                let is_typed = !parts.iter().all(|part| says_nothing(part));
                (rule == rules::FIELD_ADDED && was_free_form && is_typed).then(|| {
                let message = "This field is new in a free-form object, where callers may have used its key.";
                Note::new(rules::FREE_KEY_DECLARED, message)
            })
            },
        )
    }

    pub(super) fn arrays(
        &mut self,
        pair: &mut Pair,
        old: &Alternative<'a>,
        new: &Alternative<'a>,
    ) -> Bounded {
        let parts = || old.parts.iter().chain(&new.parts);
        let leading = parts().map(|part| tuple(part).0.len()).max().unwrap_or(0);
        // An item that only one side can have is a change of `maxItems`, and reported as that.
        let longest = [old, new].map(|one| one.limit(End::Upper));
        let exists = |index: &usize| {
            longest
                .iter()
                .flatten()
                .all(|limit| limit.admits_number(&(index + 1).into()))
        };
        for index in (0..=leading).take_while(exists) {
            self.budget.spend(parts().count())?;
            let [before, after]: [Parts; 2] = [old, new].map(|one| {
                let tuples = one.parts.iter().map(|part| tuple(part));
                tuples
                    .filter_map(|(leading, rest)| leading.get(index).or(rest))
                    .collect()
            });
            let step = if index < leading {
                Step::Item(index)
            } else {
                Step::Items(index)
            };
            self.descend(pair, step, &before, &after)?;
        }
        Ok(())
    }
}
