//! Messages to JSON text with no line break in it.

use rmcp::model::{
    CallToolResult, ErrorData, JsonRpcMessage, JsonRpcVersion2_0, RequestId, ServerJsonRpcMessage,
    ServerResult,
};
use serde::Serialize;
use serde_json::{Map, Value, value::RawValue};

const UNPARSED: &str = "unparsed";

/// Structured content that is written as the JSON object in `json` stands. As the `Value` that rmcp
/// holds, its long numbers would be rounded.
pub(in crate::server) fn unparsed(json: String) -> Value {
    Map::from_iter([(UNPARSED.to_owned(), json.into())]).into()
}

/// The most that a message with `text` in it takes on the wire, apart from structured content.
pub(in crate::server) fn size_as_sent(text: &str) -> usize {
    const ENVELOPE: usize = 160;
    let width = |byte| match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        _ => 1,
    };
    ENVELOPE + text.bytes().map(width).sum::<usize>()
}

#[derive(Serialize)]
struct Response<'a> {
    jsonrpc: JsonRpcVersion2_0,
    id: &'a RequestId,
    result: StructuredResult<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StructuredResult<'a> {
    #[serde(flatten)]
    rest: &'a CallToolResult,
    structured_content: Box<RawValue>,
}

pub(super) fn message(mut message: ServerJsonRpcMessage) -> serde_json::Result<Vec<u8>> {
    if let JsonRpcMessage::Response(response) = &mut message
        && let ServerResult::CallToolResult(result) = &mut response.result
        && let Some(Value::String(mut json)) =
            (result.structured_content.take()).map(|mut it| it[UNPARSED].take())
    {
        // In valid JSON a line break can only be spacing.
        if json.contains('\n') || json.contains('\r') {
            json = json.replace(['\n', '\r'], "");
        }
        return serde_json::to_vec(&Response {
            jsonrpc: JsonRpcVersion2_0,
            id: &response.id,
            result: StructuredResult {
                rest: result,
                structured_content: RawValue::from_string(json)?,
            },
        });
    }
    serde_json::to_vec(&message)
}

/// An error under an id of any spelling, or under none.
pub(super) fn refusal(id: Option<impl Serialize>, error: ErrorData) -> Vec<u8> {
    #[derive(Serialize)]
    struct Refusal<Id> {
        jsonrpc: JsonRpcVersion2_0,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<Id>,
        error: ErrorData,
    }
    let jsonrpc = JsonRpcVersion2_0;
    serde_json::to_vec(&Refusal { jsonrpc, id, error }).unwrap_or_default()
}
