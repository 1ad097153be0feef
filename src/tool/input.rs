//! From a request to a typed input.

use serde_json::{Map, Value, json, map::Entry};

use super::{ArgumentError, coerce::Shape};
use crate::descriptor::{Method, Operation};

/// Reads an action's input from the decoded path parameters (by placeholder), the decoded query
/// pairs and the body of a request to its route.
///
/// This checks types and unknown fields. Bounds are for the host's validator, with
/// [`Action::input_schema`](crate::descriptor::Action::input_schema).
///
/// ```
/// use mcp_admin_contracts::{registry::feature_flags::GetFeatureFlagHistory, tool::read_input};
///
/// let input: GetFeatureFlagHistory = read_input(&[("key", "beta")], &[("days", "7")], b"")?;
/// assert_eq!((input.flag_key.as_str(), input.days), ("beta", Some(7)));
/// # Ok::<(), mcp_admin_contracts::tool::ArgumentError>(())
/// ```
///
/// # Errors
/// When an input is missing, unknown, of the wrong type, given twice with different values or
/// given in the wrong part of the request, and when the body is no JSON object.
pub fn read_input<T: Operation, Text: AsRef<str>>(
    path_parameters: &[(Text, Text)],
    query: &[(Text, Text)],
    body: &[u8],
) -> Result<T, ArgumentError> {
    let route = T::action().route;
    let shape = Shape::of(T::action().input_schema());
    let mut fields = body_fields(body)?;
    if let (Method::Get, Some(name)) = (route.method, fields.keys().next()) {
        return Err(ArgumentError::new(name, "belongs in the query"));
    }
    for (name, value) in query {
        if route.method != Method::Get {
            return Err(ArgumentError::new(name.as_ref(), "belongs in the body"));
        }
        add_query_pair(&mut fields, shape, name.as_ref(), value.as_ref())?;
    }
    for (placeholder, name) in route.path_parameters() {
        let mut given = path_parameters.iter();
        let (_, value) = (given.find(|(key, _)| key.as_ref() == placeholder))
            .ok_or_else(|| ArgumentError::new(name, "is missing from the path"))?;
        set_once(&mut fields, name, value.as_ref())?;
    }
    typed(fields, shape)
}

fn body_fields(body: &[u8]) -> Result<Map<String, Value>, ArgumentError> {
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    if body.trim_ascii().is_empty() {
        return Ok(Map::new());
    }
    match serde_json::from_slice(body) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err(ArgumentError::of_input("the body must be a JSON object")),
        Err(error) => Err(ArgumentError::of_input(format!("bad JSON body: {error}"))),
    }
}

fn add_query_pair(
    fields: &mut Map<String, Value>,
    shape: Shape<'_>,
    name: &str,
    value: &str,
) -> Result<(), ArgumentError> {
    let Some(declared) = shape.property(name) else {
        let mut parents = shape.properties();
        let (parent, inner) = (parents.find(|(_, inner)| inner.property(name).is_some()))
            .ok_or_else(|| ArgumentError::new(name, "is no input of this action"))?;
        return match fields.entry(parent).or_insert(json!({})) {
            Value::Object(flattened) => add_query_pair(flattened, inner, name, value),
            _ => Err(ArgumentError::new(parent, "is given twice")),
        };
    };
    if declared.kind() != Some("array") {
        return set_once(fields, name, value);
    }
    if let Value::Array(elements) = fields.entry(name).or_insert(json!([])) {
        elements.push(value.into());
    }
    Ok(())
}

fn set_once(fields: &mut Map<String, Value>, name: &str, value: &str) -> Result<(), ArgumentError> {
    match fields.entry(name) {
        Entry::Occupied(earlier) if earlier.get() != value => {
            Err(ArgumentError::new(name, "is given twice, differently"))
        }
        entry => {
            entry.or_insert(value.into());
            Ok(())
        }
    }
}

fn typed<T: Operation>(fields: Map<String, Value>, shape: Shape<'_>) -> Result<T, ArgumentError> {
    let mut input = Value::Object(fields);
    shape.coerce(&mut input);
    serde_path_to_error::deserialize(input).map_err(|error| {
        let problem = without_value(error.inner().to_string());
        match error.path().iter().len() {
            0 => ArgumentError::of_input(problem),
            _ => ArgumentError::new(&error.path().to_string(), problem),
        }
    })
}

/// serde quotes a value of the wrong type, which may be a secret in the wrong place.
fn without_value(message: String) -> String {
    let quoting = ["invalid type", "invalid value", "unknown variant"];
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if quoting.iter().any(|start| found.starts_with(start)) => {
            format!("expected {expected}")
        }
        _ => message,
    }
}
