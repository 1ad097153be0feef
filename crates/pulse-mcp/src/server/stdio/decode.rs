//! JSON text to messages.

use std::fmt;

use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientRequest, ErrorData, JsonRpcMessage,
    JsonRpcRequest, RequestId,
};
use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

/// What can be told of a message without reading its parameters, which may hold what no `Value`
/// can: half an emoji, `1e999`, or deep nesting. Of a broken text, it is what comes before the break.
#[derive(Default)]
pub(super) struct Envelope {
    id: Option<Box<RawValue>>,
    pub(super) method: String,
    is_response: bool,
}

impl Envelope {
    pub(super) fn of(text: &[u8]) -> Self {
        let mut envelope = Self::default();
        let _ = serde_json::Deserializer::from_slice(text).deserialize_map(&mut envelope);
        envelope
    }

    /// The id under which the client awaits an answer, as it was spelt.
    pub(super) fn awaited_id(&self) -> Option<&RawValue> {
        let is_id = |id: &&RawValue| matches!(id.get().as_bytes(), [b'"' | b'-' | b'0'..=b'9', ..]);
        self.id
            .as_deref()
            .filter(|id| is_id(id) && !self.is_response)
    }
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON-RPC message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while let Some(name) = members.next_key::<&RawValue>()? {
            match serde_json::from_str::<String>(name.get()).as_deref() {
                Ok("id") => self.id = Some(members.next_value()?),
                Ok("method") => {
                    let method: &RawValue = members.next_value()?;
                    self.method = serde_json::from_str(method.get()).unwrap_or_default();
                }
                name => {
                    self.is_response |= matches!(name, Ok("result" | "error"));
                    members.next_value::<IgnoredAny>()?;
                }
            }
        }
        self.is_response &= self.method.is_empty();
        Ok(())
    }
}

pub(super) fn request(text: &[u8]) -> Result<ClientJsonRpcMessage, ErrorData> {
    let message = parse(text)?;
    let Some(method) = message["method"]
        .as_str()
        .filter(|_| message["jsonrpc"] == "2.0")
    else {
        return Err(no_message());
    };
    // rmcp would try a dozen other methods first.
    if method == "tools/call"
        && let Ok(call) = JsonRpcRequest::<CallToolRequest>::deserialize(&message)
    {
        return Ok(JsonRpcMessage::request(call.request.into(), call.id));
    }
    // rmcp would take such a list as one without parameters.
    if method.ends_with("/list")
        && message["params"]
            .get("cursor")
            .is_some_and(|it| !it.is_string())
    {
        return Err(ErrorData::invalid_params("a cursor is a string", None));
    }
    let request = JsonRpcRequest::<ClientRequest>::deserialize(&message);
    let request = request.map_err(|_| ErrorData::invalid_params("malformed `params`", None))?;
    Ok(JsonRpcMessage::Request(request))
}

/// A notification or a response; `None` for a notification that makes no sense.
pub(super) fn unanswerable(text: &[u8]) -> Result<Option<ClientJsonRpcMessage>, ErrorData> {
    let message = parse(text)?;
    let is_notification = message["method"].is_string() && message.get("id").is_none();
    match ClientJsonRpcMessage::deserialize(&message) {
        Ok(JsonRpcMessage::Request(_)) => Err(no_message()),
        Ok(message) => Ok(Some(message)),
        Err(_) if is_notification => Ok(None),
        Err(_) => Err(no_message()),
    }
}

/// The parameters that the transport itself acts on. No fault in the others can lose them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SessionParams {
    pub(super) request_id: Option<RequestId>,
    pub(super) protocol_version: Option<String>,
}

impl SessionParams {
    pub(super) fn of(text: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Message {
            params: SessionParams,
        }
        serde_json::from_slice(text).map_or(Self::default(), |it: Message| it.params)
    }
}

/// Null is taken as absent, for the parameters and in them.
fn parse(text: &[u8]) -> Result<Value, ErrorData> {
    let mut message: Value = serde_json::from_slice(text).map_err(unreadable)?;
    if let Value::Object(members) = &mut message {
        members.retain(|name, value| name != "params" || !value.is_null());
    }
    if let Some(Value::Object(params)) = message.get_mut("params") {
        params.retain(|_, value| !value.is_null());
    }
    Ok(message)
}

pub(super) fn unreadable(error: serde_json::Error) -> ErrorData {
    ErrorData::parse_error(format!("the JSON cannot be read: {error}"), None)
}

fn no_message() -> ErrorData {
    ErrorData::invalid_request("expected a JSON-RPC 2.0 message", None)
}
