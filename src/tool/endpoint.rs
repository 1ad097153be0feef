//! Where a tool's request goes.

use std::time::Duration;

use serde_json::Value;

use super::{
    ArgumentError, Convention, RequestParts,
    coerce::{coerce, mend},
    request::climbs,
};
use crate::descriptor::{Method, Shape};

/// A tool's route, which stays below any base URL whatever its arguments.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint {
    convention: Convention,
    method: Method,
    path: String,
    bindings: Vec<(String, String)>,
    time_limit: Duration,
}

impl Endpoint {
    pub(crate) fn new<'a>(
        convention: Convention,
        method: Method,
        path: &str,
        bindings: impl Iterator<Item = (&'a str, &'a str)>,
        time_limit: Duration,
    ) -> Result<Self, String> {
        if !is_plain_template(path) {
            return Err(format!("{path:?} is not a plain path below the base URL"));
        }
        Ok(Self {
            convention,
            method,
            path: path.to_owned(),
            bindings: bindings
                .map(|(a, b)| (a.to_owned(), b.to_owned()))
                .collect(),
            time_limit,
        })
    }

    /// The HTTP method.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The path, with its `{placeholders}`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How long to wait for an answer.
    pub fn time_limit(&self) -> Duration {
        self.time_limit
    }

    pub(super) fn request(
        &self,
        schema: &Value,
        mut arguments: Value,
    ) -> Result<RequestParts, ArgumentError> {
        let shape = Shape::of(schema);
        coerce(&shape, &mut arguments);
        mend(&shape, &mut arguments, "")?;
        let bindings = self.bindings.iter().map(|(a, b)| (a.as_str(), b.as_str()));
        let Self {
            convention,
            method,
            path,
            ..
        } = self;
        RequestParts::from_arguments(*convention, *method, path, bindings, schema, arguments)
    }
}

/// With no `%`, an argument cannot complete an escape; with no `?`, `#` or `\`, every URL parser
/// sees the same segments.
fn is_plain_template(path: &str) -> bool {
    const LONGEST: usize = 2048;
    let is_plain = |text: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "/-._~:@!$&'()*+,=".contains(c);
        text.chars().all(is_allowed)
    };
    let mut pieces = path.split('{');
    path.len() <= LONGEST
        && path.starts_with('/')
        && !path.contains("//")
        && !climbs(path)
        && pieces.next().is_some_and(is_plain)
        && pieces.all(|piece| {
            piece
                .split_once('}')
                .is_some_and(|(_, rest)| is_plain(rest))
        })
}
