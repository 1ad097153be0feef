//! The fields of an object.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    json::strings,
    schema::{
        budget::{Bounded, Budget},
        keywords::{says_nothing, stands_alone},
        source::Parts,
    },
};

/// What the parts of an object's schema say of its fields, taken together.
#[derive(Default)]
pub(crate) struct Fields<'a> {
    pub(crate) declared: BTreeMap<&'a str, Parts<'a>>,
    pub(crate) required: BTreeSet<&'a str>,
    /// The schemas of all other fields.
    pub(crate) rest: Parts<'a>,
}

impl<'a> Fields<'a> {
    pub(crate) fn of(parts: &[&'a Value], budget: &Budget) -> Bounded<Self> {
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

    pub(crate) fn is_closed(&self) -> bool {
        self.rest.iter().any(|schema| **schema == false)
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.declared.contains_key(name) || self.required.contains(name)
    }

    pub(crate) fn schemas(&self, name: &str) -> &[&'a Value] {
        self.declared.get(name).unwrap_or(&self.rest)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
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
