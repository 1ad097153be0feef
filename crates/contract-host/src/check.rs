//! Whether a value fits a schema, and if not, its first fault.
//!
//! jsonschema explains a failed union by every fault of every variant, which for a recursive type
//! takes time exponential in the value's depth. So it is asked only yes or no on the way down, and
//! to explain only the part at which no smaller one fails.

use std::sync::OnceLock;

use jsonschema::{ValidationOptions, Validator, ValidatorMap};
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// How many references and unions may follow each other at one place of a value.
const MOST_HOPS: u8 = 16;

pub(crate) struct Check {
    schema: Value,
    whole: Validator,
    /// Every subschema by its pointer, compiled at the first fault.
    parts: OnceLock<Option<ValidatorMap>>,
}

pub(crate) struct Fault {
    /// The keys and positions that lead to it.
    pub(crate) place: Vec<String>,
    /// The pointer of the subschema that it breaks.
    pub(crate) rule: String,
    /// It repeats no value.
    pub(crate) problem: String,
}

struct Search<'a> {
    schema: &'a Value,
    parts: &'a ValidatorMap,
}

fn options<'a>() -> ValidationOptions<'a> {
    jsonschema::options()
        .offline()
        .should_validate_formats(true)
}

impl Check {
    pub(crate) fn new(schema: &Value) -> Result<Self, String> {
        Ok(Self {
            whole: options().build(schema).map_err(|why| why.to_string())?,
            schema: schema.clone(),
            parts: OnceLock::new(),
        })
    }

    pub(crate) fn passes(&self, value: &Value) -> bool {
        self.whole.is_valid(value)
    }

    pub(crate) fn fault(&self, value: &Value) -> Option<Fault> {
        if self.passes(value) {
            return None;
        }
        let schema = &self.schema;
        let parts = self.parts.get_or_init(|| options().build_map(schema).ok());
        let search = parts.as_ref().map(|parts| Search { schema, parts });
        let found = search.and_then(|it| it.fault("#", value, 0));
        Some(found.unwrap_or_else(|| Fault::new("#", "does not fit its schema".to_owned())))
    }
}

impl Fault {
    fn new(rule: &str, problem: String) -> Self {
        Self {
            place: Vec::new(),
            rule: rule.to_owned(),
            problem,
        }
    }
}

impl Search<'_> {
    fn node(&self, at: &str) -> &Value {
        self.schema.pointer(&at[1..]).unwrap_or(&Value::Null)
    }

    fn refuses(&self, at: &str, value: &Value) -> bool {
        self.parts.get(at).is_some_and(|it| !it.is_valid(value))
    }

    fn referent(&self, at: &str) -> Option<String> {
        let target = self.node(at)["$ref"]
            .as_str()
            .filter(|it| it.starts_with('#'))?;
        Some(percent_decode_str(target).decode_utf8_lossy().into_owned())
    }

    fn listed(&self, at: &str, keyword: &str) -> Vec<String> {
        let count = self.node(at)[keyword].as_array().map_or(0, Vec::len);
        (0..count)
            .map(|it| format!("{at}/{keyword}/{it}"))
            .collect()
    }

    fn fault(&self, at: &str, value: &Value, hops: u8) -> Option<Fault> {
        if hops > MOST_HOPS || !self.refuses(at, value) {
            return None;
        }
        let branch = if self.refuses(&format!("{at}/if"), value) {
            "else"
        } else {
            "then"
        };
        let mut in_place = self.listed(at, "allOf");
        in_place.extend(
            self.referent(at)
                .into_iter()
                .chain([format!("{at}/{branch}")]),
        );
        if let Some(part) = in_place.iter().find(|it| self.refuses(it, value)) {
            return self.fault(part, value, hops + 1);
        }
        for variants in ["anyOf", "oneOf"].map(|it| self.listed(at, it)) {
            if !variants.is_empty() && variants.iter().all(|it| self.refuses(it, value)) {
                return match self.meant(&variants, value, hops) {
                    Ok(variant) => self.fault(variant, value, hops + 1),
                    Err(needs) => Some(Fault::new(at, format!("must be {needs}"))),
                };
            }
        }
        if let Some((step, part, child)) = self.faulty_child(at, value) {
            let mut fault = self.fault(&part, child, 0)?;
            fault.place.insert(0, step);
            return Some(fault);
        }
        let error = self.parts.get(at)?.validate(value).err()?;
        let mut fault = Fault::new(at, error.masked().to_string());
        fault.place = error
            .instance_path()
            .iter()
            .map(|it| it.to_string())
            .collect();
        Some(fault)
    }

    fn faulty_child<'v>(&self, at: &str, value: &'v Value) -> Option<(String, String, &'v Value)> {
        let node = self.node(at);
        // `false` has nothing to say, and its parent names the child that it refuses.
        let faulty = |step: String, part: String, child| {
            (self.node(&part).is_object() && self.refuses(&part, child))
                .then_some((step, part, child))
        };
        match value {
            Value::Object(fields) => fields.iter().find_map(|(key, field)| {
                let patterns = node["patternProperties"].as_object();
                let part = match (node["properties"].get(key), patterns) {
                    (Some(_), _) => format!("{at}/properties/{}", escaped(key)),
                    // A map with numbers for keys has one pattern.
                    (None, Some(all)) => {
                        format!("{at}/patternProperties/{}", escaped(all.keys().next()?))
                    }
                    (None, None) => format!("{at}/additionalProperties"),
                };
                faulty(key.clone(), part, field)
            }),
            Value::Array(elements) => {
                elements.iter().enumerate().find_map(|(position, element)| {
                    let part = match node["prefixItems"].get(position) {
                        Some(_) => format!("{at}/prefixItems/{position}"),
                        None => format!("{at}/items"),
                    };
                    faulty(position.to_string(), part, element)
                })
            }
            _ => None,
        }
    }

    /// The first variant whose type, tag and required fields the value has; else what each needs.
    fn meant<'a>(
        &self,
        variants: &'a [String],
        value: &Value,
        hops: u8,
    ) -> Result<&'a str, String> {
        let mut needs = Vec::new();
        for variant in variants {
            match self.need(variant, value, hops + 1) {
                None => return Ok(variant),
                Some(need) if needs.contains(&need) => {}
                Some(need) => needs.push(need),
            }
        }
        Err(needs.join(", or "))
    }

    fn need(&self, at: &str, value: &Value, hops: u8) -> Option<String> {
        let node = self.node(at);
        if hops > MOST_HOPS {
            return None;
        } else if let Some(referent) = self.referent(at) {
            return self.need(&referent, value, hops + 1);
        } else if let Some(only) = only_values(node).filter(|_| self.refuses(at, value)) {
            return Some(only);
        }
        let properties = node["properties"].as_object().into_iter().flatten();
        for (name, property) in properties.filter(|(_, it)| it.get("const").is_some()) {
            if value.get(name).is_some_and(|it| *it != property["const"]) {
                return Some(format!("an object whose `{name}` is {}", property["const"]));
            }
        }
        let kinds = node["type"]
            .as_array()
            .map_or(std::slice::from_ref(&node["type"]), Vec::as_slice);
        let kinds = Vec::from_iter(kinds.iter().filter_map(Value::as_str));
        if !kinds.is_empty() && !kinds.iter().any(|kind| is_of(kind, value)) {
            return Some(kinds.join(", or "));
        }
        let required = node["required"].as_array().into_iter().flatten();
        let absent = required
            .filter_map(Value::as_str)
            .find(|it| value.get(it).is_none());
        if let Some(name) = absent.filter(|_| value.is_object()) {
            return Some(format!("an object with `{name}`"));
        }
        let mut unions = ["anyOf", "oneOf"].into_iter().map(|it| self.listed(at, it));
        self.meant(&unions.find(|it| !it.is_empty())?, value, hops)
            .err()
    }
}

fn only_values(node: &Value) -> Option<String> {
    let all = node["enum"].as_array().map(Vec::as_slice);
    let all = all.or(node.get("const").map(std::slice::from_ref))?;
    Some(Vec::from_iter(all.iter().map(Value::to_string)).join(", or "))
}

fn is_of(kind: &str, value: &Value) -> bool {
    match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::Number(_) => kind == "number" || kind == "integer",
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    }
}

fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
