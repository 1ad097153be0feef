//! An output or a refusal, as MCP carries it.

use axum::http::StatusCode;
use base64::{Engine, prelude::BASE64_STANDARD};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData, ResourceContents};
use serde_json::Value;

use crate::{Refusal, call::Image};

pub(super) fn of_tool(structured: Value, images: Vec<Image>) -> CallToolResult {
    let mut result = CallToolResult::structured(structured);
    let block = |it: Image| ContentBlock::image(BASE64_STANDARD.encode(it.bytes), it.mime_type);
    result.content.extend(images.into_iter().map(block));
    result
}

/// As text alone, for clients check structured content against the output's schema.
pub(super) fn of_refused_tool(refusal: &Refusal) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(refusal.body().to_string())])
}

pub(super) fn of_resource(
    (uri, mime_type): (&str, &str),
    output: Value,
    images: Vec<Image>,
) -> Vec<ResourceContents> {
    if images.is_empty() {
        let text = match output {
            Value::String(text) if !mime_type.contains("json") => text,
            other => other.to_string(),
        };
        return vec![ResourceContents::text(text, uri).with_mime_type(mime_type)];
    }
    let blob = |it: Image| {
        ResourceContents::blob(BASE64_STANDARD.encode(it.bytes), uri).with_mime_type(it.mime_type)
    };
    images.into_iter().map(blob).collect()
}

pub(super) fn of_refused_resource(uri: &str, refusal: &Refusal) -> ErrorData {
    let (message, mut data) = (refusal.message().to_owned(), refusal.body());
    data["uri"] = uri.into();
    match refusal.status() {
        StatusCode::NOT_FOUND => ErrorData::resource_not_found(message, Some(data)),
        status if status.is_client_error() => ErrorData::invalid_params(message, Some(data)),
        _ => ErrorData::internal_error(message, Some(data)),
    }
}
