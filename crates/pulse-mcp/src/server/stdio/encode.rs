//! JSON-RPC messages to and from lines.

use std::io;

use rmcp::model::{
    CallToolRequest, CallToolResult, ClientJsonRpcMessage, ContentBlock, ErrorData, JsonRpcMessage,
    JsonRpcRequest, ListToolsResult, RequestId, ServerJsonRpcMessage, ServerResult, Tool,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// rmcp holds structured content as a `Value`, which is slow to build for a large fleet and rounds
/// long numbers. So it crosses rmcp as text under this key, and `encode` splices it in.
const UNPARSED: &str = "unparsed";

/// A successful result, whose structured content is the JSON object in `structured`.
pub(super) fn tool_result(text: String, structured: String) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    let carrier = Map::from_iter([(UNPARSED.to_owned(), Value::String(structured))]);
    result.structured_content = Some(Value::Object(carrier));
    result.is_error = None;
    result
}

/// The list crosses rmcp as text too, in the description of a lone tool: copying every schema into
/// rmcp's own type would be a sixth of the work of a start.
pub(super) fn tool_list(tools: &[impl Serialize]) -> serde_json::Result<ListToolsResult> {
    let carrier = Tool::new(UNPARSED, serde_json::to_string(tools)?, Map::new());
    Ok(ListToolsResult::with_all_items(vec![carrier]))
}

/// The most that a message with `text` in it takes on the wire, apart from structured content.
pub(super) fn size_as_sent(text: &str) -> usize {
    const ENVELOPE: usize = 160;
    let width = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        _ => 1,
    };
    ENVELOPE + text.bytes().map(width).sum::<usize>()
}

pub(super) fn encode(mut message: ServerJsonRpcMessage) -> io::Result<Vec<u8>> {
    let mut line = Vec::with_capacity(256);
    if let JsonRpcMessage::Response(response) = &mut message
        && let Some(unparsed) = take_unparsed(&mut response.result)
    {
        line.reserve(unparsed.len() * 9 / 4);
        line.extend(br#"{"jsonrpc":"2.0","id":"#);
        serde_json::to_writer(&mut line, &response.id)?;
        line.extend(br#","result":"#);
        serde_json::to_writer(&mut line, &response.result)?;
        line.pop();
        match line.strip_suffix(br#""tools":[]"#) {
            Some(_) => line.truncate(line.len() - "[]".len()),
            None => line.extend(br#","structuredContent":"#),
        }
        // In valid JSON a line break can only be spacing.
        for piece in unparsed.split('\n').flat_map(|it| it.split('\r')) {
            line.extend(piece.as_bytes());
        }
        line.extend(b"}}");
    } else {
        serde_json::to_writer(&mut line, &message)?;
    }
    line.push(b'\n');
    Ok(line)
}

fn take_unparsed(result: &mut ServerResult) -> Option<String> {
    match result {
        ServerResult::CallToolResult(call) => {
            String::deserialize(call.structured_content.take()?[UNPARSED].take()).ok()
        }
        ServerResult::ListToolsResult(list) => Some(list.tools.pop()?.description?.into_owned()),
        _ => None,
    }
}

#[allow(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub(super) enum Decoded {
    Message(ClientJsonRpcMessage),
    Refused(ErrorData, Option<RequestId>),
    Ignored,
}

pub(super) fn decode(line: &[u8]) -> Decoded {
    if line.trim_ascii().is_empty() {
        return Decoded::Ignored;
    }
    let mut message: Value = match serde_json::from_slice(line) {
        Ok(message) => message,
        Err(error) => {
            return Decoded::Refused(ErrorData::parse_error(error.to_string(), None), None);
        }
    };
    if let Some(Value::Object(params)) = message.get_mut("params") {
        params.retain(|_, value| !value.is_null());
    }
    // rmcp would try a dozen other methods first.
    if message["method"] == "tools/call"
        && let Ok(call) = JsonRpcRequest::<CallToolRequest>::deserialize(&message)
    {
        return Decoded::Message(JsonRpcMessage::request(call.request.into(), call.id));
    }
    match ClientJsonRpcMessage::deserialize(&message) {
        Ok(message) => Decoded::Message(message),
        Err(_) if message["method"].is_string() && message.get("id").is_none() => Decoded::Ignored,
        Err(_) => Decoded::Refused(
            ErrorData::invalid_request("expected one JSON-RPC 2.0 message on a line", None),
            RequestId::deserialize(&message["id"]).ok(),
        ),
    }
}
