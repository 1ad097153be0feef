//! Compares the fields of objects and the items of arrays.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use serde_json::{Value, json};

use super::{
    Note,
    alternative::Alternative,
    budget::{Bounded, Budget},
    compare::Comparison,
    condition::stands_alone,
    graph::Pair,
    range::{End, tuple},
    remarks::says_nothing,
    source::Parts,
};
use crate::{json::strings, rules, text};

static ANY_STRING: LazyLock<Value> = LazyLock::new(|| json!({"type": "string"}));

/// What the parts of an object's schema say of its fields, taken together.
#[derive(Default)]
pub(super) struct Fields<'a> {
    pub(super) declared: BTreeMap<&'a str, Parts<'a>>,
    pub(super) required: BTreeSet<&'a str>,
    /// The schemas of all other fields.
    rest: Parts<'a>,
}

impl<'a> Fields<'a> {
    pub(super) fn of(parts: &[&'a Value], budget: &Budget) -> Bounded<Self> {
        let mut fields = Self::default();
        for part in parts {
            for (name, schema) in part["properties"].as_object().into_iter().flatten() {
                budget.spend_on(name)?;
                fields.declared.entry(name).or_default().push(schema);
            }
            for name in strings(&part["required"]).unwrap_or_default() {
                budget.spend_on(name)?;
                fields.required.insert(name);
            }
        }
        // Each part's `additionalProperties` also binds the fields that only other parts declare.
        for (part, rest) in parts
            .iter()
            .filter_map(|part| Some((part, additional(part)?)))
        {
            budget.spend(fields.declared.len())?;
            let foreign = fields
                .declared
                .iter_mut()
                .filter(|(name, _)| part["properties"].get(name).is_none());
            foreign.for_each(|(_, schemas)| schemas.push(rest));
            fields.rest.push(rest);
        }
        Ok(fields)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.rest.iter().any(|schema| **schema == false)
    }

    fn knows(&self, name: &str) -> bool {
        self.declared.contains_key(name) || self.required.contains(name)
    }

    fn schemas(&self, name: &str) -> &[&'a Value] {
        self.declared.get(name).unwrap_or(&self.rest)
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.declared.keys().chain(&self.required).copied()
    }
}

/// The schema of a part's undeclared fields. Beside patterns, that is a condition instead.
fn additional(part: &Value) -> Option<&Value> {
    let unevaluated = || {
        part.get("unevaluatedProperties")
            .filter(|_| stands_alone(part))
    };
    let rest = part.get("additionalProperties").or_else(unevaluated)?;
    (part.get("patternProperties").is_none() && !says_nothing(rest)).then_some(rest)
}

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
        for name in old.names().chain(new.names()).collect::<BTreeSet<_>>() {
            self.field(pair, name, &old, &new)?;
        }
        match (old.is_closed(), new.is_closed()) {
            (true, true) => {}
            (false, true) => pair.note(
                "",
                Note::new(rules::OBJECT_CLOSED, "Undeclared fields are now refused."),
            ),
            (true, false) => pair.note(
                "",
                Note::new(rules::OBJECT_OPENED, "Undeclared fields are now allowed."),
            ),
            (false, false) => self.descend(pair, "{}", &old.rest, &new.rest)?,
        }
        let [old_keys, new_keys]: [Parts; 2] = [before, after].map(|one| {
            let stated = one
                .parts
                .iter()
                .filter_map(|part| part.get("propertyNames"));
            stated.chain([&*ANY_STRING]).collect()
        });
        self.descend(pair, "{key}", &old_keys, &new_keys)
    }

    fn field(
        &mut self,
        pair: &mut Pair,
        name: &str,
        old: &Fields<'a>,
        new: &Fields<'a>,
    ) -> Bounded {
        let step = text::step(name);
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
            pair.note(&step, Note::new(rule, message));
        }
        // Nothing was promised of an undeclared field, unless the object was a map of typed values.
        let was_unpromised = is_new && (old.rest.is_empty() || old.is_closed());
        if was_unpromised || is_gone {
            return Ok(());
        }
        self.descend(pair, &step, old.schemas(name), new.schemas(name))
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
                format!("[{index}]")
            } else {
                "[]".into()
            };
            self.descend(pair, &step, &before, &after)?;
        }
        Ok(())
    }
}
