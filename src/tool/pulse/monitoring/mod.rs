//! From Pulse's rows to the results of the [monitoring tools](crate::registry::pulse::monitoring).
//!
//! The caller fetches. An input says what to fetch, and its `answer` makes the result.
//!
//! ```
//! use mcp_admin_contracts::{
//!     registry::pulse::monitoring::FindResources,
//!     tool::pulse::monitoring::{Background, Listing, Page, ResourceRow, read_arguments},
//! };
//! use serde_json::json;
//!
//! let input: FindResources = read_arguments(json!({ "type": "lxc" }))?;
//! let background = Background::default();
//! let target = Page::<ResourceRow>::target(&input.filter(&background)?, 1);
//! assert_eq!(target, "/api/resources?type=system-container&limit=100&page=1");
//!
//! let body = r#"{"data": [{"id": "a", "type": "system-container", "name": "dns", "status": "online"}]}"#;
//! let listing = Listing::of(vec![Page::read(body)?]);
//! assert_eq!(input.answer(&listing, &background)?.resources[0].name, "dns");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod actions;
mod alerts;
mod backups;
mod brevity;
mod filter;
mod history;
mod listing;
mod maintenance;
mod reference;
mod refusal;
mod resources;
mod row;
mod subjects;

use serde_json::Value;

pub use self::{
    alerts::AlertRow,
    backups::PostureRow,
    filter::Filter,
    listing::{Listing, Page, Row},
    maintenance::{MaintenanceChange, OperatorState},
    reference::{Found, Reference},
    refusal::{Cause, Refusal},
    resources::Background,
    row::ResourceRow,
};
use super::{api::builder, manifest::catalogue};
use crate::{
    Catalogue,
    api::{Api, BuildError, Input},
    descriptor::Shape,
    registry::pulse::monitoring::definitions,
    tool::{ArgumentError, coerce::mend},
};

/// The monitoring tools alone, as an [`Api`], in the language of `translation`: a translation of
/// the built-in catalogue.
///
/// # Errors
/// When their keys and messages disagree.
pub fn api(translation: Option<&Catalogue>) -> Result<Api, BuildError> {
    let catalogue = match translation {
        Some(translation) => Ok(translation),
        None => catalogue(),
    };
    builder(catalogue)?.add_all(definitions()).build()
}

/// A tool's input, from arguments as models send them: a VMID may be a number, a number may be
/// text, and blank text is absent.
///
/// # Errors
/// When an argument is missing, unknown or of no value that the tool takes.
pub fn read_arguments<T: Input>(mut arguments: Value) -> Result<T, ArgumentError> {
    if let Some(given) = arguments.as_object_mut() {
        given.retain(|_, it| it.as_str().is_none_or(|text| !text.trim().is_empty()));
    }
    let definition = T::definition();
    arguments = definition.read_arguments(arguments);
    mend(&Shape::of(&definition.lean_input), &mut arguments, "")?;
    T::from_value(arguments)
}
