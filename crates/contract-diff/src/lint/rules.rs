//! Every rule of the lint. The list in the manual is generated from this table.

use crate::{
    Level::{self, Error, Warning},
    rules::table,
};

pub(crate) struct Rule {
    pub(super) id: &'static str,
    pub(super) level: Level,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the manual shows it"))]
    demand: &'static str,
}

const fn rule(id: &'static str, level: Level, demand: &'static str) -> Rule {
    Rule { id, level, demand }
}

table! { RULES: Rule;
    INPUT_ROOT = rule("input-root", Error, "The input's root is `type: object`, with no `oneOf`, `anyOf` or `allOf`.");
    ARRAY_ITEMS = rule("array-items", Error, "Every input array has one `items` schema.");
    OBJECT_PROPERTIES = rule("object-properties", Error, "Every input object has `properties`, even if empty.");
    PROPERTY_TYPE = rule("property-type", Error, "Every input property has one `type`, or is a union of variants that each have one.");
    INPUT_REF = rule("input-ref", Error, "Inputs have no `$ref`, `$defs` or `definitions`.");
    TOOL_NAME = rule("tool-name", Error, "A name is 1 to 64 ASCII letters, digits, `_` and `-`.");
    DUPLICATE_NAME = rule("duplicate-name", Error, "No two tools share a name.");
    PROPERTY_KEY = rule("property-key", Error, "An input property's key is 1 to 64 ASCII letters, digits, `_`, `-` and `.`.");
    OUTPUT_ROOT = rule("output-root", Error, "The output's root is `type: object`.");
    UNBOUND_PLACEHOLDER = rule("unbound-placeholder", Error, "Each placeholder in a path is an input, or `execution.pathParameters` binds it to one.");
    PROPERTY_UNION = rule("property-union", Warning, "No input property is a bare `anyOf` or `oneOf`, as pydantic writes an optional one.");
    LONG_NAME = rule("long-name", Warning, "A name has at most 40 characters, since clients add a prefix.");
    LONG_DESCRIPTION = rule("long-description", Warning, "Descriptions and instructions stay under 2,048 characters, where clients cut them.");
    OPEN_OBJECT = rule("open-object", Warning, "Input objects have `additionalProperties: false`, which OpenAI's strict mode needs.");
}

#[test]
fn the_manual_lists_every_rule() {
    let row = |rule: &&Rule| {
        [
            format!("`{}`", rule.id),
            rule.level.to_string(),
            rule.demand.into(),
        ]
    };
    let table = doc_blocks::table(["Rule", "Level", "Demands"], RULES.iter().map(row));
    doc_blocks::check("docs/diff.md", "lint-rules", &table);
}
