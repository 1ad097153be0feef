//! What a schema says besides the constraints that we model: prose, defaults and the unknown.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Note, alternative::Type, budget::Bounded, source::Source};
use crate::{
    json, rules,
    text::{quote, quote_all},
};

const PROSE: &[&str] = &[
    "$comment",
    "deprecated",
    "description",
    "enumDescriptions",
    "enumNames",
    "example",
    "examples",
    "markdownDescription",
    "title",
];
/// They say where schemas are kept or how to pick a variant quickly, not what is valid.
const BOOKKEEPING: &[&str] = &[
    "$anchor",
    "$defs",
    "$id",
    "$schema",
    "definitions",
    "discriminator",
];
/// A draft-07 validator skips these, and others do not.
const SINCE_2019: &[&str] = &[
    "dependentRequired",
    "dependentSchemas",
    "maxContains",
    "minContains",
    "prefixItems",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Whether the keyword is one that we model, with a value of the right shape.
fn is_modelled(keyword: &str, value: &Value) -> bool {
    let is_schema = value.is_object() || value.is_boolean();
    match keyword {
        "const" | "$ref" | "$dynamicRef" | "$recursiveRef" => true,
        "type" => Type::names(value).is_some(),
        "required" => json::strings(value).is_some(),
        "allOf" | "anyOf" | "oneOf" | "enum" | "prefixItems" => value.is_array(),
        "items" => is_schema || value.is_array(),
        "pattern" | "format" => value.is_string(),
        "uniqueItems" => value.is_boolean(),
        "exclusiveMinimum" | "exclusiveMaximum" => value.is_number() || value.is_boolean(),
        "minimum" | "maximum" | "multipleOf" | "minLength" | "maxLength" | "minItems"
        | "maxItems" | "minProperties" | "maxProperties" | "minContains" | "maxContains" => {
            value.is_number()
        }
        "properties" | "patternProperties" | "dependencies" | "dependentRequired"
        | "dependentSchemas" => value.is_object(),
        "additionalItems"
        | "additionalProperties"
        | "contains"
        | "else"
        | "if"
        | "not"
        | "propertyNames"
        | "then"
        | "unevaluatedItems"
        | "unevaluatedProperties" => is_schema,
        _ => false,
    }
}

/// Whether the schema plainly accepts everything.
pub(super) fn says_nothing(schema: &Value) -> bool {
    let only_prose =
        |keywords: &json::Object| keywords.keys().all(|key| PROSE.contains(&key.as_str()));
    *schema == true || schema.as_object().is_some_and(only_prose)
}

/// Each keyword's values, as canonical text, over all variants of a schema.
#[derive(Default)]
pub(super) struct Remarks<'a>(BTreeMap<&'a str, BTreeSet<String>>);

impl<'a> Remarks<'a> {
    pub(super) fn gather(&mut self, source: &Source<'a>, parts: &[&'a Value]) -> Bounded {
        let mut stated = BTreeSet::new();
        for &part in parts {
            if !part.is_object() && !part.is_boolean() {
                self.add(source, "(not a schema)", part)?;
            }
            for (keyword, value) in part.as_object().into_iter().flatten() {
                let keyword = keyword.as_str();
                let is_remark = if keyword == "default" || PROSE.contains(&keyword) {
                    // What stands beside a `$ref` overrides what stands in its target.
                    stated.insert(keyword)
                } else if is_modelled(keyword, value) {
                    is_ambiguous(source, part, keyword)
                } else {
                    !BOOKKEEPING.contains(&keyword)
                };
                if is_remark {
                    self.add(source, keyword, value)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, source: &Source<'a>, keyword: &'a str, value: &Value) -> Bounded {
        source.budget.spend_on(keyword)?;
        self.0
            .entry(keyword)
            .or_default()
            .insert(source.budget.canonical(value)?);
        Ok(())
    }

    pub(super) fn compare(&self, new: &Self) -> Vec<Note> {
        let keywords: BTreeSet<_> = self.0.keys().chain(new.0.keys()).collect();
        let changed = |&keyword: &&str| {
            let (old, new) = (self.0.get(keyword), new.0.get(keyword));
            match keyword {
                _ if old == new => None,
                "default" => default_change(old, new),
                _ if PROSE.contains(&keyword) => Some(Note::new(
                    rules::PROSE_CHANGED,
                    format!("Its `{keyword}` changed."),
                )),
                _ => Some(Note::new(
                    rules::UNKNOWN_CHANGE,
                    format!(
                        "The keyword {} was {}, and is now {}.",
                        quote(keyword),
                        shown(old),
                        shown(new)
                    ),
                )),
            }
        };
        keywords.into_iter().filter_map(changed).collect()
    }
}

/// Whether validators disagree on the keyword: draft-07 also skips whatever stands beside `$ref`.
fn is_ambiguous(source: &Source<'_>, part: &Value, keyword: &str) -> bool {
    let is_beside_ref = keyword != "$ref" && part.get("$ref").is_some();
    (is_beside_ref || SINCE_2019.contains(&keyword)) && source.is_draft_07_or_older
}

type Stated<'a> = Option<&'a BTreeSet<String>>;

fn shown(values: Stated<'_>) -> String {
    values.map_or("absent".into(), quote_all)
}

fn default_change(old: Stated<'_>, new: Stated<'_>) -> Option<Note> {
    match (old, new) {
        // Generators differ in whether they write out that an omitted value is null.
        (Some(only), None) | (None, Some(only)) if only.iter().eq(["null"]) => None,
        (None, _) => Some(Note::new(
            rules::DEFAULT_ADDED,
            format!("The default is {}.", shown(new)),
        )),
        _ => {
            let message = format!("The default was {}, and is now {}.", shown(old), shown(new));
            Some(Note::new(rules::DEFAULT_CHANGED, message))
        }
    }
}
