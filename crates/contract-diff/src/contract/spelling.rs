//! The Python SDK's dumps have its attribute names, not the protocol's keys.

use serde_json::Value;

/// The objects whose keys are the protocol's, each with the names that Python has for them.
const NAMES: &[(&str, &[(&str, &str)])] = &[
    (
        "",
        &[
            ("input_schema", "inputSchema"),
            ("output_schema", "outputSchema"),
            ("uri_template", "uriTemplate"),
            ("mime_type", "mimeType"),
            ("meta", "_meta"),
        ],
    ),
    (
        "/annotations",
        &[
            ("read_only_hint", "readOnlyHint"),
            ("destructive_hint", "destructiveHint"),
            ("idempotent_hint", "idempotentHint"),
            ("open_world_hint", "openWorldHint"),
            ("last_modified", "lastModified"),
        ],
    ),
    ("/execution", &[("task_support", "taskSupport")]),
    ("/capabilities/tools", LIST_CHANGED),
    ("/capabilities/prompts", LIST_CHANGED),
    ("/capabilities/resources", LIST_CHANGED),
];
const LIST_CHANGED: &[(&str, &str)] = &[("list_changed", "listChanged")];

pub(super) fn is_snake_case(entry: &Value) -> bool {
    NAMES[0].1.iter().any(|(name, _)| entry.get(name).is_some())
}

/// Gives an entry, or the document around the entries, the keys that it has on the wire.
pub(super) fn restore(value: &mut Value) {
    for (place, names) in NAMES {
        value
            .pointer_mut(place)
            .into_iter()
            .for_each(|object| rename(object, names));
    }
    for list in ["icons", "arguments"] {
        let items = value.get_mut(list).and_then(Value::as_array_mut);
        items
            .into_iter()
            .flatten()
            .for_each(|item| rename(item, NAMES[0].1));
    }
}

/// A dump also has `null` for each key that the wire leaves out.
fn rename(object: &mut Value, names: &[(&str, &str)]) {
    let Some(members) = object.as_object_mut() else {
        return;
    };
    members.retain(|_, value| !value.is_null());
    for (name, key) in names {
        if !members.contains_key(*key) {
            let value = members.remove(*name);
            members.extend(value.map(|value| (key.to_string(), value)));
        }
    }
}
