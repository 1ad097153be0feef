//! Asks for each list, page by page, and makes one document of them.

use std::collections::HashSet;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use rmcp::{
    Peer, RoleClient, ServiceError,
    model::{
        ClientConfig, ClientRequest, CustomRequest, ErrorCode, Implementation, ProtocolVersion,
    },
    service::{ClientLifecycleMode, PeerRequestOptions, serve_client_with_lifecycle},
    transport::Transport,
};
use serde_json::{Map, Value, json};

use super::recorder::{Recorder, quote};

/// Each list's capability, method, key, and name in a summary.
const LISTS: [[&str; 4]; 4] = [
    ["tools", "tools/list", "tools", "tools"],
    ["prompts", "prompts/list", "prompts", "prompts"],
    ["resources", "resources/list", "resources", "resources"],
    [
        "resources",
        "resources/templates/list",
        "resourceTemplates",
        "templates",
    ],
];

/// The keys of a result that tell of the exchange or the build, not of the contract.
const ENVELOPE: [&str; 8] = [
    "_meta",
    "cacheScope",
    "nextCursor",
    "protocolVersion",
    "resultType",
    "serverInfo",
    "supportedVersions",
    "ttlMs",
];

pub(super) enum Failure {
    /// The server turned the opening request down, and may take that of the other era.
    Refused(Error),
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

impl Failure {
    pub(super) fn into_error(self) -> Error {
        let (Self::Refused(error) | Self::Other(error)) = self;
        error
    }

    pub(super) fn followed_by(self, words: &str) -> Self {
        match self {
            Self::Refused(error) => Self::Refused(anyhow!("{error:#}{words}")),
            Self::Other(error) => Self::Other(anyhow!("{error:#}{words}")),
        }
    }
}

pub(super) async fn list(
    transport: impl Transport<RoleClient> + 'static,
    mode: ClientLifecycleMode,
    recorder: &Recorder,
) -> Result<Value, Failure> {
    let cause = |error: Error| recorder.record().fault.take().unwrap_or(error);
    let mut info = ClientConfig::default();
    info.client_info = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
    info.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    let client = serve_client_with_lifecycle(info, transport, mode)
        .await
        .map_err(|error| {
            let error = cause(anyhow!("{error}")).context("cannot open a session");
            if recorder.record().was_refused {
                Failure::Refused(error)
            } else {
                Failure::Other(error)
            }
        })?;

    let mut document = Map::from_iter([("tools".into(), json!([]))]);
    let opening = recorder.take(None).unwrap_or_default();
    let offered = LISTS
        .into_iter()
        .filter(|[capability, ..]| opening["capabilities"][capability].is_object());
    for [_, method, key, _] in offered {
        let entries = pages(&client, recorder, method, key, &mut document).await;
        let entries =
            entries.map_err(|error| cause(error).context(format!("`{method}` failed")))?;
        document.insert(key.into(), entries.into());
    }
    document.extend(opening.as_object().cloned().unwrap_or_default());
    document.retain(|key, value| !ENVELOPE.contains(&key.as_str()) && !value.is_null());
    // This ends the session. The contract is whole, however that goes.
    let _ = client.cancel().await;
    let mut document = Value::from(document);
    document.sort_all_objects();
    Ok(document)
}

/// All entries of one list, in an order of their own. Keys beside them go to `rest`.
async fn pages(
    peer: &Peer<RoleClient>,
    recorder: &Recorder,
    method: &str,
    key: &str,
    rest: &mut Map<String, Value>,
) -> Result<Vec<Value>> {
    let mut entries = Vec::new();
    let mut cursors = HashSet::new();
    let mut params = json!({});
    loop {
        let request = ClientRequest::CustomRequest(CustomRequest::new(method, Some(params)));
        let sent = peer
            .send_request_with_option(request, PeerRequestOptions::no_options())
            .await?;
        let id = sent.id.clone();
        let mut page = match (sent.await_response().await, recorder.take(Some(&id))) {
            (_, Some(Value::Object(page))) => page,
            // `resources` does not say whether there are templates, and SDKs declare too much.
            (Err(ServiceError::McpError(error)), _)
                if error.code == ErrorCode::METHOD_NOT_FOUND
                    && key != "tools"
                    && cursors.is_empty() =>
            {
                break;
            }
            (Err(ServiceError::McpError(error)), _) => {
                bail!("{} ({})", quote(&error.message), error.code.0)
            }
            (Err(error), _) => bail!("{error}"),
            (Ok(_), _) => bail!("the result is no object"),
        };
        match page
            .remove(key)
            .with_context(|| format!("the result has no `{key}`"))?
        {
            Value::Array(more) => entries.extend(more),
            _ => bail!("the result's `{key}` is no list"),
        }
        let cursor = page
            .remove("nextCursor")
            .filter(|it| !it.is_null() && it != "");
        rest.extend(
            page.into_iter()
                .filter(|(key, _)| LISTS.iter().all(|list| list[2] != key)),
        );
        let Some(cursor) = cursor else {
            break;
        };
        ensure!(
            cursors.insert(cursor.to_string()),
            "the cursor {} repeats, so the list has no end",
            quote(&cursor.to_string())
        );
        params = json!({"cursor": cursor});
    }
    entries.iter_mut().for_each(Value::sort_all_objects);
    entries
        .sort_by_cached_key(|entry| (entry["name"].as_str().map(String::from), entry.to_string()));
    Ok(entries)
}

pub(super) fn summary(document: &Value) -> String {
    let count = |[_, _, key, name]: [&str; 4]| {
        format!("{name}: {}", document[key].as_array().map_or(0, Vec::len))
    };
    LISTS.map(count).join(", ")
}
