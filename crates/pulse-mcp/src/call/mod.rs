//! Carrying out one tool, whichever registry it is from.

use std::time::Duration;

use mcp_admin_contracts::tool::{Dispatch, Tool};
use serde_json::{Map, Value};

use crate::{
    failure::{Code, Failure},
    upstream::{Reply, Request, Shape, Upstream},
};

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// In place of the tool's own.
    pub(crate) time: Option<Duration>,
    pub(crate) bytes: usize,
}

pub(crate) async fn carry_out(
    upstream: &Upstream,
    tool: &Tool,
    arguments: Map<String, Value>,
    limits: Limits,
) -> Result<Reply, Failure> {
    let refusal = |problem: &dyn std::fmt::Display| {
        Failure::new(
            Code::InvalidArguments,
            format!("{problem}. Nothing was sent."),
        )
    };
    let endpoint = match &tool.dispatch {
        Dispatch::Request(endpoint) => endpoint,
        Dispatch::Local(output) => {
            return Ok(Reply {
                status: 200,
                request_id: None,
                body: output.to_string(),
                shape: Shape::Object,
            });
        }
        _ => return Err(refusal(&"Only the host can carry this out")),
    };
    let parts = tool.request(arguments.into()).map_err(|it| refusal(&it))?;
    let request = Request {
        method: parts.method.as_str().parse().map_err(|it| refusal(&it))?,
        target: parts.target(),
        body: parts.body.map(|body| body.to_string()),
        writes: !tool.annotations.read_only_hint,
        public: false,
        time_limit: limits.time.unwrap_or(endpoint.time_limit()),
        byte_limit: limits.bytes,
    };
    upstream.send(&request).await
}

/// The inputs by which a caller can ask a reading tool for less.
pub(crate) fn filters(tool: &Tool) -> Vec<&str> {
    let required = tool.input_schema["required"].as_array();
    let is_optional = |name: &&str| required.into_iter().flatten().all(|it| it != name);
    let inputs = tool.input_schema["properties"]
        .as_object()
        .into_iter()
        .flatten();
    inputs
        .map(|(name, _)| name.as_str())
        .filter(is_optional)
        .collect()
}
