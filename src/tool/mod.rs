//! Operations as MCP [`Tool`]s, and the way between their arguments and an HTTP request.
//!
//! Path parameters come first. The other inputs of a `GET` travel in the query, where a list of
//! scalars repeats its key, an object of scalars is flattened, and anything else, such as a map, is
//! JSON text. Those of any other method travel as a JSON body, so that no confirmation token
//! stands in a URL. Pulse differs in three ways: a `DELETE` has a query too, an object cannot stand
//! in a query, and an argument named `body` is the body itself.

mod coerce;
mod convention;
mod draft;
mod endpoint;
mod input;
mod output;
mod portable;
pub mod pulse;
mod query;
mod request;
mod view;

pub use draft::Unportable;
pub use endpoint::Endpoint;
pub use input::read_input;
pub use request::{ArgumentError, RequestParts};
pub use view::{Dispatch, Tool};

pub(crate) use draft::Draft;
pub(crate) use input::typed;
pub(crate) use query::Travel;

use crate::descriptor::definition::Convention;
use convention::RESERVED;
