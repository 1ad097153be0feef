//! The shape of a call's result.

use mcp_admin_contracts::tool::Tool;
use rmcp::model::{CallToolResult, ContentBlock};

use crate::{
    call::inputs,
    failure::{Code, Failure},
    server::stdio::{size_as_sent, unparsed},
    upstream::{Reply, Shape},
};

pub(super) struct Success {
    pub(super) reply: Reply,
    /// A JSON object.
    structured: String,
    note: Option<String>,
}

impl Success {
    pub(super) fn of(mut reply: Reply, notes: Vec<String>) -> Self {
        let json = reply.json();
        let structured = match reply.shape {
            Shape::Object => json.to_owned(),
            Shape::Array { count } => format!(r#"{{"items":{json},"count":{count}}}"#),
            Shape::Empty => "{}".to_owned(),
            Shape::Scalar => format!(r#"{{"value":{json}}}"#),
        };
        if reply.shape == Shape::Empty {
            let status = reply.status;
            reply.body = format!("Done: the server answered {status} with no content.");
        }
        Self {
            reply,
            structured,
            note: (!notes.is_empty()).then(|| notes.join("\n\n")),
        }
    }

    pub(super) fn size_as_sent(&self) -> usize {
        let note = self.note.as_deref().map_or(0, size_as_sent);
        size_as_sent(&self.reply.body) + note + self.structured.len()
    }

    pub(super) fn into_result(self) -> CallToolResult {
        let texts = [self.reply.body].into_iter().chain(self.note);
        let mut result = CallToolResult::success(texts.map(ContentBlock::text).collect());
        result.structured_content = Some(unparsed(self.structured));
        result.is_error = None;
        result
    }
}

/// Text alone: a client would check structured content against the schema of a success.
pub(super) fn of_failure(failure: &Failure) -> CallToolResult {
    let texts = failure.texts().into_iter();
    CallToolResult::error(texts.map(ContentBlock::text).collect())
}

pub(super) fn with_size_advice(failure: Failure, tool: &Tool) -> Failure {
    if failure.code != Code::ResultTooLarge {
        return failure;
    }
    let filters = inputs::filters(tool);
    let failure = match (tool.annotations.read_only_hint, filters.is_empty()) {
        (false, _) => failure.and("The call itself succeeded: do not repeat it."),
        (true, true) => failure,
        (true, false) => failure.and(&format!("Ask for less, with {}.", filters.join(", "))),
    };
    failure.and("The operator sets the limit with --max-result-bytes.")
}
