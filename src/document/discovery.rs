//! `GET /api/mcp/actions`.

use serde::Serialize;

use super::{
    ActionSummary, Contract,
    prebuilt::{array, object, to_json},
};
use crate::registry::surface::{CONTRACT_VERSION, SOURCE_OF_TRUTH};

/// What may be called, without the fields.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Discovery<'a> {
    /// The contract's version.
    pub contract_version: &'static str,
    /// The contract's name.
    pub source_of_truth: &'static str,
    /// The REST actions.
    pub actions: Vec<&'a ActionSummary>,
}

impl Contract {
    /// The discovery document.
    pub fn discovery(&self) -> Discovery<'_> {
        let summaries = self.actions.iter().map(|entry| &entry.summary);
        Discovery {
            contract_version: CONTRACT_VERSION,
            source_of_truth: SOURCE_OF_TRUTH,
            actions: summaries.map(|summary| &summary.value).collect(),
        }
    }

    /// The discovery document as JSON text, joined on first use from entries that are already
    /// serialised. This is the fast way to serve it.
    pub fn discovery_json(&self) -> &str {
        self.ready.discovery.get_or_init(|| {
            let actions = self.actions.iter().map(|entry| &*entry.summary.json);
            object([
                ("contractVersion", &*to_json(CONTRACT_VERSION)),
                ("sourceOfTruth", &to_json(SOURCE_OF_TRUTH)),
                ("actions", &array(actions)),
            ])
        })
    }
}
