//! The asset catalog, its outside sources, and the pipeline and review that fill it.

mod catalog;
mod job;
mod pipeline;
mod review;
mod source;

pub use catalog::*;
pub use job::*;
pub use pipeline::*;
pub use review::*;
pub use source::*;

use crate::descriptor::Action;

pub(super) static ACTIONS: &[&Action] = &[
    &SEARCH_ASSET_CATALOG,
    &GET_ASSET_MANIFEST,
    &REQUEST_ASSET,
    &SEARCH_ASSET_SOURCES,
    &STAGE_ASSET_SOURCE,
    &CREATE_ASSET_JOB,
    &UPLOAD_ASSET_SOURCE,
    &PROCESS_ASSET_JOB,
    &RENDER_ASSET_REVIEW,
    &REVIEW_ASSET_CANDIDATE,
    &PROMOTE_ASSET,
    &ROLLBACK_ASSET,
    &GET_ASSET_JOB_STATUS,
];
