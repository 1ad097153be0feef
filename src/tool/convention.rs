//! Where Pulse differs from other servers on how arguments travel.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use serde_json::{Map, Value};

use super::{
    ArgumentError, Convention,
    coerce::{coerce, make_whole},
};
use crate::descriptor::Shape;

/// What must be escaped for text to stay text anywhere in a URL.
pub(crate) const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

impl Convention {
    pub(super) fn escaped_in_path(self) -> &'static AsciiSet {
        const BUT_COLONS: &AsciiSet = &RESERVED.remove(b':');
        match self {
            Self::Standard => BUT_COLONS,
            Self::Pulse => RESERVED,
        }
    }

    /// Takes out what is meant for an adapter alone.
    pub(super) fn drop_private(self, arguments: &mut Map<String, Value>) {
        if self == Self::Pulse {
            arguments.remove("_approval_id");
        }
    }

    /// The body made of the arguments that the path did not take.
    pub(super) fn body(
        self,
        arguments: Map<String, Value>,
        schema: &Value,
    ) -> Result<Value, ArgumentError> {
        if self == Self::Standard {
            return Ok(arguments.into());
        }
        let mut body = unwrap_body(arguments, schema)?;
        make_all_whole(&mut body);
        body.sort_all_objects();
        Ok(body)
    }
}

/// An argument named `body` is the body itself, which its siblings join.
fn unwrap_body(mut siblings: Map<String, Value>, schema: &Value) -> Result<Value, ArgumentError> {
    let mut body = siblings.remove("body").unwrap_or_default();
    if let Some(Ok(spelt)) = body.as_str().map(serde_json::from_str) {
        body = Value::Object(spelt);
    }
    coerce(&Shape::of(schema), &mut body);
    match body {
        Value::Null => {}
        Value::Object(fields) => {
            for (name, value) in fields {
                if *siblings.entry(&name).or_insert(value.clone()) != value {
                    return Err(ArgumentError::new(&name, "has another value inside `body`"));
                }
            }
        }
        whole if siblings.is_empty() => return Ok(whole),
        _ => {
            return Err(ArgumentError::new(
                "body",
                "must be an object, to take the other arguments",
            ));
        }
    }
    Ok(siblings.into())
}

/// Pulse's integer fields refuse `24.0`, declared or not.
fn make_all_whole(value: &mut Value) {
    match value {
        Value::Number(number) => make_whole(number),
        Value::Array(elements) => elements.iter_mut().for_each(make_all_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_all_whole),
        _ => {}
    }
}
