//! Operations as MCP [`Tool`]s, and the way between their arguments and an HTTP request.
//!
//! Path parameters come first. The other inputs of an admin `GET` travel in the query, where a list
//! repeats its key and an object is flattened; those of any other method travel as a JSON body,
//! so that no confirmation token stands in a URL. Pulse differs in three ways: a `DELETE` has a
//! query too, an object cannot stand in a query, and an argument named `body` is the body itself.

mod admin;
mod coerce;
mod convention;
mod describe;
mod endpoint;
mod input;
mod model;
mod portable;
pub mod pulse;
mod request;
mod view;

pub use admin::Unportable;
pub use endpoint::Endpoint;
pub use input::read_input;
pub use request::{ArgumentError, RequestParts};
pub use view::{Dispatch, Tool};

use convention::{Convention, RESERVED};
