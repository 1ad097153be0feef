//! `GET /api/mcp/actions`.

use serde::Serialize;

use super::{ActionSummary, Contract, ModelResourceSummary, ModelToolSummary};
use crate::{
    api::prebuilt::{Prebuilt, array, object, to_json},
    registry::{
        models,
        surface::{CONTRACT_VERSION, SOURCE_OF_TRUTH},
    },
};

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
    /// The model tools.
    pub model_tools: Vec<&'a ModelToolSummary>,
    /// The model tools' resource templates.
    pub model_resources: Vec<&'a ModelResourceSummary>,
    /// The name of the contract that defines the model tools.
    pub model_source_of_truth: &'static str,
}

impl Contract {
    /// The discovery document.
    pub fn discovery(&self) -> Discovery<'_> {
        let summaries = self.actions.iter().map(|entry| &entry.summary);
        let tools = self.model_tools.iter().map(|entry| &entry.summary.value);
        Discovery {
            contract_version: CONTRACT_VERSION,
            source_of_truth: SOURCE_OF_TRUTH,
            actions: summaries.map(|summary| &summary.value).collect(),
            model_tools: tools.collect(),
            model_resources: self.resource_summaries().map(|one| &one.value).collect(),
            model_source_of_truth: models::SOURCE_OF_TRUTH,
        }
    }

    /// The discovery document as JSON text, joined on first use from entries that are already
    /// serialised. This is the fast way to serve it.
    pub fn discovery_json(&self) -> &str {
        self.ready.discovery.get_or_init(|| {
            let actions = self.actions.iter().map(|entry| &*entry.summary.json);
            let tools = self.model_tools.iter().map(|entry| &*entry.summary.json);
            object([
                ("contractVersion", &*to_json(CONTRACT_VERSION)),
                ("sourceOfTruth", &to_json(SOURCE_OF_TRUTH)),
                ("actions", &array(actions)),
                ("modelTools", &array(tools)),
                (
                    "modelResources",
                    &array(self.resource_summaries().map(|one| &*one.json)),
                ),
                ("modelSourceOfTruth", &to_json(models::SOURCE_OF_TRUTH)),
            ])
        })
    }

    pub(super) fn resource_summaries(
        &self,
    ) -> impl Iterator<Item = &Prebuilt<ModelResourceSummary>> {
        self.model_resources.iter().map(|entry| &entry.summary)
    }
}
