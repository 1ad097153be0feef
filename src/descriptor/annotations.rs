//! What an MCP client may assume of a call.

use serde::Serialize;

/// MCP's hints on what calling a tool may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Annotations {
    /// It changes nothing.
    pub read_only_hint: bool,
    /// It may overwrite or delete.
    pub destructive_hint: bool,
    /// Calling it twice is the same as once.
    pub idempotent_hint: bool,
    /// It reaches things beyond its own server.
    pub open_world_hint: bool,
}

impl Annotations {
    pub(crate) fn new(only_reads: bool, destroys: bool) -> Self {
        Self {
            read_only_hint: only_reads,
            destructive_hint: destroys,
            idempotent_hint: only_reads,
            open_world_hint: true,
        }
    }
}
