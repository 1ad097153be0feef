//! A set of operations in one language.

use std::sync::Arc;

use once_cell::sync::{Lazy, OnceCell};

use super::{ActionSchema, ActionSummary, ModelResourceSummary, ModelToolSchema, ModelToolSummary};
use crate::{
    api::{Api, Fault, listed::Listed, prebuilt::Prebuilt},
    descriptor::{Action, Listing},
    i18n::{Catalogue, Drift, LanguageIdentifier},
    registry::{
        self,
        models::{self, ModelResource, ModelTool},
    },
};

/// A set of operations in one language, from which every document is made.
///
/// Translate and extend it once, when the host starts. Narrow it for each request, which only
/// filters entries that are already built.
///
/// ```
/// use mcp_admin_contracts::{Contract, descriptor::Mode};
///
/// let reads = Contract::en_gb()?.narrowed(|operation| operation.access.mode == Mode::ReadOnly);
///
/// assert!(reads.discovery_json().contains(r#""name":"getFeatureFlag""#));
/// assert!(!reads.discovery_json().contains(r#""name":"updateFeatureFlag""#));
/// # Ok::<(), mcp_admin_contracts::i18n::Drift>(())
/// ```
#[derive(Debug, Clone)]
pub struct Contract {
    pub(super) catalogue: Arc<Catalogue>,
    pub(super) actions: Listed<ActionEntry>,
    pub(super) model_tools: Listed<ModelToolEntry>,
    pub(super) model_resources: Listed<ModelResourceEntry>,
    /// Every operation, listed or not, with what an `Api` would refuse in them.
    pub(super) api: Arc<OnceCell<(Api, Vec<Fault>)>>,
    pub(super) ready: ReadyJson,
}

#[derive(Debug, Clone, Default)]
pub(super) struct ReadyJson {
    pub(super) discovery: OnceCell<String>,
    pub(super) schema: OnceCell<String>,
}

#[derive(Debug)]
pub(super) struct ActionEntry {
    pub(super) action: &'static Action,
    pub(super) summary: Prebuilt<ActionSummary>,
    pub(super) schema: OnceCell<Prebuilt<ActionSchema>>,
}

#[derive(Debug)]
pub(super) struct ModelToolEntry {
    pub(super) tool: &'static ModelTool,
    pub(super) summary: Prebuilt<ModelToolSummary>,
    pub(super) schema: OnceCell<Prebuilt<ModelToolSchema>>,
}

#[derive(Debug)]
pub(super) struct ModelResourceEntry {
    pub(super) resource: &'static ModelResource,
    pub(super) summary: Prebuilt<ModelResourceSummary>,
}

impl Contract {
    /// Every built-in operation, in en-GB.
    ///
    /// # Errors
    /// As [`Catalogue::en_gb`]: no document can be had from a catalogue that has drifted.
    pub fn en_gb() -> Result<&'static Self, Drift> {
        static EN_GB: Lazy<Result<Contract, Drift>> = Lazy::new(|| {
            let catalogue = Catalogue::en_gb()?.clone();
            Ok(Contract::build(
                catalogue,
                registry::actions(),
                models::TOOLS.iter().copied(),
                models::RESOURCES.iter().copied(),
            ))
        });
        EN_GB.as_ref().map_err(Drift::clone)
    }

    pub(super) fn build(
        catalogue: Catalogue,
        actions: impl Iterator<Item = &'static Action>,
        tools: impl Iterator<Item = &'static ModelTool>,
        resources: impl Iterator<Item = &'static ModelResource>,
    ) -> Self {
        let entry = |action| ActionEntry {
            action,
            summary: Prebuilt::new(ActionSummary::new(action, &catalogue)),
            schema: OnceCell::new(),
        };
        let tool_entry = |tool| ModelToolEntry {
            tool,
            summary: Prebuilt::new(ModelToolSummary::new(tool, &catalogue)),
            schema: OnceCell::new(),
        };
        let resource_entry = |resource| ModelResourceEntry {
            resource,
            summary: Prebuilt::new(ModelResourceSummary::new(resource, &catalogue)),
        };
        Self {
            actions: actions.map(entry).collect(),
            model_tools: tools.map(tool_entry).collect(),
            model_resources: resources.map(resource_entry).collect(),
            api: Arc::default(),
            catalogue: Arc::new(catalogue),
            ready: ReadyJson::default(),
        }
    }

    /// The operations for which `shown` is true. The others are absent from every document.
    ///
    /// Hiding an operation does not guard it: the host still checks each call.
    #[must_use]
    pub fn narrowed(&self, mut shown: impl FnMut(Listing) -> bool) -> Self {
        Self {
            catalogue: self.catalogue.clone(),
            api: self.api.clone(),
            actions: self.actions.narrowed(|entry| shown(entry.action.listing())),
            model_tools: self
                .model_tools
                .narrowed(|entry| shown(entry.tool.listing())),
            model_resources: self
                .model_resources
                .narrowed(|entry| shown(entry.resource.listing())),
            ready: ReadyJson::default(),
        }
    }

    /// The same operations in another language. What `ftl` lacks keeps the text that it has here,
    /// and `descriptionDefault` stays en-GB.
    ///
    /// # Errors
    /// As [`Catalogue::translated`].
    pub fn translated(&self, locale: LanguageIdentifier, ftl: &str) -> Result<Self, Drift> {
        let catalogue = self.catalogue.translated(locale, ftl)?;
        Ok(Self::build(
            catalogue,
            self.actions(),
            self.model_tools(),
            self.model_resources(),
        ))
    }

    /// The texts that the documents use.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// The actions that the documents list, in their order.
    pub fn actions(&self) -> impl Iterator<Item = &'static Action> {
        self.actions.iter().map(|entry| entry.action)
    }

    /// The model tools that the documents list, in their order.
    pub fn model_tools(&self) -> impl Iterator<Item = &'static ModelTool> {
        self.model_tools.iter().map(|entry| entry.tool)
    }

    /// The resource templates that the documents list, in their order. A listed tool's
    /// `reviewResult` still says where its images are, whether or not that template is listed.
    pub fn model_resources(&self) -> impl Iterator<Item = &'static ModelResource> {
        self.model_resources.iter().map(|entry| entry.resource)
    }
}
