//! Between an operation's arguments and an HTTP request, both ways.
//!
//! Path parameters come first. The other inputs of a `GET` travel in the query, where a list
//! repeats its key and an object is flattened; those of any other method travel as a JSON body,
//! so that no confirmation token stands in a URL.

mod coerce;
mod input;
mod request;

pub use input::read_input;
pub use request::{ArgumentError, RequestParts};
