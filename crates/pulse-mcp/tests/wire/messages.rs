//! Messages and arguments that several tests send.

use serde_json::{Value, json};

/// A `tools/call` as a message.
pub(crate) fn call_message(id: u64, name: &str, arguments: Value) -> Value {
    let params = json!({ "name": name, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })
}

pub(crate) fn cancel_message(id: u64) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

/// The arguments that `add_node` requires, with `more`.
pub(crate) fn new_node(mut more: Value) -> Value {
    for (name, value) in [("type", "pve"), ("name", "n"), ("host", "h")] {
        more.as_object_mut()
            .unwrap()
            .entry(name)
            .or_insert(value.into());
    }
    more
}
