//! The program at the wire: a client on its standard streams, and a stand-in server on loopback.

mod admin;
mod arguments;
mod catalogue;
mod client;
mod commands;
mod concurrency;
mod events;
mod failures;
mod fleet;
mod network;
mod prompts;
mod protocol;
mod reference;
mod resources;
mod results;
mod stand_in;

use std::time::Duration;

/// No test waits for this to pass; it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);
