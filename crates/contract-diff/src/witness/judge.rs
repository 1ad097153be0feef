//! Holds a value against both schemas, with a validator that is none of our making.

use std::collections::HashMap;

use jsonschema::{
    PatternCache, PatternOptions, ValidationError, Validator, error::ValidationErrorKind as Kind,
};
use serde_json::{Value, json};

use crate::schema::{
    budget::{Bounded, TooComplex},
    keywords::Shape,
    source::Source,
};

const MOST_BACKTRACKS: usize = 10_000;
/// After this many validators, the compiled patterns are let go.
const MOST_CACHED: usize = 512;
/// How many subschemas a validator may stand within, which it does on the stack.
const DEEPEST: usize = 160;

/// Builds validators, and compiles each pattern once.
#[derive(Default)]
pub(super) struct Validators {
    patterns: PatternCache,
    of_strings: HashMap<(&'static str, String), Option<Validator>>,
    built: usize,
}

impl Validators {
    /// `None` for what is no valid schema, or refers to another document.
    pub(super) fn of(&mut self, schema: &Value) -> Option<Validator> {
        if self.built == MOST_CACHED {
            *self = Self::default();
        }
        self.built += 1;
        jsonschema::options()
            .offline()
            .should_validate_formats(true)
            .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(MOST_BACKTRACKS))
            .with_pattern_cache(self.patterns.clone())
            .build(schema)
            .ok()
    }

    /// Whether the value fits this `pattern` or `format`.
    pub(super) fn fits(&mut self, keyword: &'static str, argument: &str, value: &Value) -> bool {
        let key = (keyword, argument.to_owned());
        if !self.of_strings.contains_key(&key) {
            let validator = self.of(&json!({keyword: argument}));
            self.of_strings.insert(key.clone(), validator);
        }
        self.of_strings[&key]
            .as_ref()
            .is_some_and(|validator| validator.is_valid(value))
    }
}

/// One reason for a refusal.
pub(super) struct Fault {
    /// A JSON pointer to the value, or to the field that is missing or too many.
    pub(super) place: String,
    /// The way through the schema to the keyword that refused.
    keywords: String,
    pub(super) is_overlap: bool,
}

impl Fault {
    pub(super) fn is_within(&self, place: &str) -> bool {
        self.place
            .strip_prefix(place)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub(super) fn is_under(&self, keywords: &[&str]) -> bool {
        let mut segments = self.keywords.split('/');
        while let Some(segment) = segments.next() {
            if keywords.contains(&segment) {
                return true;
            }
            // A field may be named like a keyword.
            if Shape::of(segment) == Some(Shape::SchemasByKey) {
                segments.next();
            }
        }
        false
    }
}

pub(super) fn pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The schema that takes a witness, and the one that refuses it.
pub(super) struct Judge<'a> {
    pub(super) sources: (&'a Source<'a>, &'a Source<'a>),
    pub(super) validators: (Validator, Validator),
}

impl Judge<'_> {
    /// Why the second schema refuses a value that the first takes. Empty for any other value.
    pub(super) fn faults(&self, value: &Value) -> Vec<Fault> {
        let is_affordable = |source: &Source<'_>| rehearse(source, source.root, value, 0).is_ok();
        let (taking, refusing) = &self.validators;
        let mut faults = Vec::new();
        let is_witness = is_affordable(self.sources.0)
            && taking.is_valid(value)
            && is_affordable(self.sources.1)
            && !refusing.is_valid(value)
            && refusing
                .iter_errors(value)
                .all(|error| gather(&error, &mut faults));
        if is_witness { faults } else { Vec::new() }
    }
}

/// Adds the error and its causes. False if the validator gave up on a pattern.
fn gather(error: &ValidationError<'_>, faults: &mut Vec<Fault>) -> bool {
    let here = error.instance_path().to_string();
    let mut add = |place| {
        faults.push(Fault {
            place,
            keywords: error.evaluation_path().to_string(),
            is_overlap: matches!(error.kind(), Kind::OneOfMultipleValid { .. }),
        });
    };
    match error.kind() {
        Kind::BacktrackLimitExceeded { .. } => return false,
        Kind::Required { property } => add(pointer(&here, property.as_str().unwrap_or_default())),
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            unexpected.iter().for_each(|key| add(pointer(&here, key)));
        }
        Kind::PropertyNames { error } => return gather(error, faults),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            add(here);
            return context.iter().flatten().all(|cause| gather(cause, faults));
        }
        _ => add(here),
    }
    true
}

/// Pays for every subschema that a validator might apply, since a validator cannot be stopped.
fn rehearse(source: &Source<'_>, schema: &Value, value: &Value, depth: usize) -> Bounded {
    source.budget.spend(2)?;
    if depth > DEEPEST {
        return Err(TooComplex);
    }
    let apply = |schema, value| rehearse(source, schema, value, depth + 1);
    let items = || value.as_array().into_iter().flatten();
    let members = || value.as_object().into_iter().flatten();
    // These two have their neighbours applied once more.
    let repeats = schema
        .get("unevaluatedProperties")
        .or(schema.get("unevaluatedItems"));
    let rounds = std::iter::repeat_n(schema.as_object(), 1 + usize::from(repeats.is_some()));
    for (keyword, argument) in rounds.flatten().flatten() {
        let listed = || argument.as_array().into_iter().flatten();
        let keyed = || {
            argument
                .as_object()
                .into_iter()
                .flat_map(|schemas| schemas.values())
        };
        match keyword.as_str() {
            "$ref" => apply(source.resolve(argument).ok_or(TooComplex)?, value),
            "$dynamicRef" | "$recursiveRef" => Err(TooComplex),
            "not" | "if" | "then" | "else" => apply(argument, value),
            "allOf" | "anyOf" | "oneOf" => listed().try_for_each(|one| apply(one, value)),
            "dependencies" | "dependentSchemas" => keyed().try_for_each(|one| apply(one, value)),
            "properties" => members().try_for_each(|(key, member)| apply(&argument[key], member)),
            "patternProperties" => {
                keyed().try_for_each(|one| members().try_for_each(|(_, member)| apply(one, member)))
            }
            "additionalProperties" | "unevaluatedProperties" => {
                members().try_for_each(|(_, member)| apply(argument, member))
            }
            "propertyNames" => members().try_for_each(|_| apply(argument, &Value::Null)),
            "items" | "prefixItems" if argument.is_array() => listed()
                .zip(items())
                .try_for_each(|(one, item)| apply(one, item)),
            "items" | "additionalItems" | "unevaluatedItems" | "contains" => {
                items().try_for_each(|item| apply(argument, item))
            }
            "enum" => source.budget.spend(listed().count() / 8),
            _ => Ok(()),
        }?;
    }
    Ok(())
}
