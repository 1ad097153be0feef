//! What is no JSON Schema at all, or refers to nothing.

use std::collections::HashSet;

use jsonschema_regex::is_valid_ecma_regex;
use serde_json::Value;

use super::{
    log::Log,
    rules,
    walk::{DEFINITIONS, Node, patterns, walk},
};
use crate::{
    json,
    schema::{
        budget::Budget,
        keywords::{Shape, is_schema},
        kind::Type,
        source::Source,
    },
    text::{quote, quote_value},
};

pub(super) fn check(log: &mut Log<'_>, root: &Value, path: &str) {
    let takes_tuples = !root["$schema"]
        .as_str()
        .is_some_and(|uri| uri.contains("/2020-12/"));
    let mut anchors = HashSet::new();
    let mut references = Vec::new();
    walk(
        Node {
            schema: root,
            path,
            key: None,
            declares: true,
        },
        &mut |Node { schema, path, .. }| {
            if !is_schema(schema) {
                log.add(
                    rules::INVALID_SCHEMA,
                    path,
                    format!("{} is no schema.", quote_value(schema)),
                );
            }
            for (keyword, value) in schema.as_object().into_iter().flatten() {
                if let Some(expected) = expectation(keyword, value, takes_tuples) {
                    let message = format!(
                        "Its `{keyword}` must be {expected}, not {}.",
                        quote_value(value)
                    );
                    log.add(rules::INVALID_SCHEMA, path, message);
                }
            }
            for pattern in patterns(schema).filter(|pattern| !is_valid_ecma_regex(pattern)) {
                log.add(
                    rules::INVALID_SCHEMA,
                    path,
                    format!("The pattern {} does not compile.", quote(pattern)),
                );
            }
            let names = ["$anchor", "$dynamicAnchor"]
                .iter()
                .filter_map(|keyword| schema[keyword].as_str());
            anchors.extend(names.map(|name| format!("#{name}")));
            references.extend(
                schema["$ref"]
                    .as_str()
                    .map(|target| (path.to_owned(), target.to_owned())),
            );
        },
    );

    let budget = Budget::new(0);
    let source = Source::new(root, &budget);
    let own_address = root["$id"]
        .as_str()
        .unwrap_or_default()
        .trim_end_matches('#');
    for (path, target) in references {
        let local = target.strip_prefix(own_address).unwrap_or(&target);
        let leads_somewhere = local.is_empty()
            || anchors.contains(local)
            || source.resolve(&local.into()).is_some_and(is_schema);
        // With documents inside the document, only a full resolver could tell.
        if !leads_somewhere && !source.has_inner_id() {
            log.add(
                rules::DANGLING_REF,
                &path,
                format!("The reference {} leads to no schema here.", quote(&target)),
            );
        }
    }
}

/// What the keyword should hold, if it holds something else.
fn expectation(keyword: &str, value: &Value, takes_tuples: bool) -> Option<&'static str> {
    let shape = match keyword {
        "$anchor" | "$comment" | "$id" | "$schema" | "description" | "title" => Shape::Text,
        "deprecated" | "readOnly" | "writeOnly" => Shape::Flag,
        "examples" => Shape::List,
        _ if DEFINITIONS.contains(&keyword) => Shape::SchemasByKey,
        _ => Shape::of(keyword)?,
    };
    let are_distinct = |names: Vec<&str>| names.iter().collect::<HashSet<_>>().len() == names.len();
    let are_names = |value: &Value| json::strings(value).is_some_and(are_distinct);
    let has_items = value.as_array().is_some_and(|items| !items.is_empty());
    let lists = || {
        value
            .as_object()
            .into_iter()
            .flat_map(|lists| lists.values())
    };
    let (is_right, expected) = match shape {
        Shape::Anything => return None,
        Shape::Types => (
            Type::names(value).is_some_and(|names| !names.is_empty() && are_distinct(names)),
            "the name of a JSON type, or a list of them",
        ),
        Shape::Names => (are_names(value), "a list of distinct names"),
        Shape::List => (value.is_array(), "a list"),
        Shape::Text | Shape::Reference => (value.is_string(), "a string"),
        Shape::Flag => (value.is_boolean(), "a boolean"),
        Shape::Number if keyword == "multipleOf" => {
            (value.as_f64() > Some(0.0), "a number above 0")
        }
        Shape::Number | Shape::ExclusiveLimit => (value.is_number(), "a number"),
        Shape::Count => (
            value
                .as_f64()
                .is_some_and(|it| it >= 0.0 && it.fract() == 0.0),
            "a whole number from 0",
        ),
        Shape::Schema => (is_schema(value), "a schema"),
        Shape::Items => (is_schema(value) || (takes_tuples && has_items), "a schema"),
        Shape::Schemas => (has_items, "a list of one or more schemas"),
        Shape::SchemasByKey | Shape::EitherByKey => (value.is_object(), "an object"),
        Shape::NamesByKey => (
            value.is_object() && lists().all(are_names),
            "an object with lists of names",
        ),
    };
    (!is_right).then_some(expected)
}
