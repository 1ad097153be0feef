//! The `mcp://models/…` resource templates.

use super::{
    READ,
    results::{ORIGINAL_PX, PNG},
    tool::listing,
};
use crate::{
    descriptor::{Listing, prelude::*},
    i18n::key,
};

whitelist! {
    /// Who may read a resource: only the user who opened its job, or any caller with access.
    Ownership { RequesterOwned = "requester-owned", PromotedCatalog = "promoted-catalog" }
}

/// One resource template.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelResource {
    /// The published name.
    pub name: &'static str,
    /// The URI, with `{placeholders}`.
    pub uri_template: &'static str,
    /// The media type of its content.
    pub mime_type: &'static str,
    /// What a read requires.
    pub access: &'static Access,
    /// Who may read it.
    pub ownership: Ownership,
    /// For an image, the side of the square in pixels.
    pub size_px: Option<u32>,
}

impl ModelResource {
    const fn json(name: &'static str, uri_template: &'static str, ownership: Ownership) -> Self {
        Self {
            name,
            uri_template,
            mime_type: "application/json",
            access: &READ,
            ownership,
            size_px: None,
        }
    }

    const fn image(name: &'static str, uri_template: &'static str, ownership: Ownership) -> Self {
        Self {
            mime_type: PNG,
            size_px: Some(ORIGINAL_PX),
            ..Self::json(name, uri_template, ownership)
        }
    }

    /// The template as a host's predicate sees it.
    pub const fn listing(&self) -> Listing {
        listing(self.name, self.access)
    }

    /// The key of the template's title, for a [`Catalogue`](crate::Catalogue).
    pub fn title_key(&self) -> String {
        key::of("resource", self.name, "title")
    }

    /// The key of the template's description.
    pub fn description_key(&self) -> String {
        key::of("resource", self.name, "description")
    }
}

/// Every resource template, in the published order.
pub static RESOURCES: &[&ModelResource] = &[
    &MODEL_RESOLUTION,
    &MODEL_CANDIDATE_MANIFEST,
    &MODEL_CONFIRMATION_ORIGINAL,
    &MODEL_CATALOG_CONFIRMATION_ORIGINAL,
    &MODEL_CATALOG_MANIFEST,
];

/// The state of one job.
pub static MODEL_RESOLUTION: ModelResource = ModelResource::json(
    "model_resolution",
    "mcp://models/resolutions/{resolutionId}",
    Ownership::RequesterOwned,
);

/// The manifest of a job's candidate.
pub static MODEL_CANDIDATE_MANIFEST: ModelResource = ModelResource::json(
    "model_candidate_manifest",
    "mcp://models/resolutions/{resolutionId}/candidates/{candidateId}/manifest",
    Ownership::RequesterOwned,
);

/// One full-size view of a job's candidate.
pub static MODEL_CONFIRMATION_ORIGINAL: ModelResource = ModelResource::image(
    "model_confirmation_original",
    "mcp://models/resolutions/{resolutionId}/candidates/{candidateId}/views/{viewKind}/original",
    Ownership::RequesterOwned,
);

/// One full-size view of a published model.
pub static MODEL_CATALOG_CONFIRMATION_ORIGINAL: ModelResource = ModelResource::image(
    "model_catalog_confirmation_original",
    "mcp://models/catalog/{assetId}/versions/{version}/views/{viewKind}/original",
    Ownership::PromotedCatalog,
);

/// The manifest of a published model.
pub static MODEL_CATALOG_MANIFEST: ModelResource = ModelResource::json(
    "model_catalog_manifest",
    "mcp://models/catalog/{assetId}/versions/{version}/manifest",
    Ownership::PromotedCatalog,
);
