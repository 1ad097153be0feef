//! Who may call. A real host verifies an OAuth token here, and reads the user's capabilities.

use axum::http::{HeaderMap, header::AUTHORIZATION};
use mcp_admin_contracts::descriptor::{Capability, Scope};

use crate::refusal::Refusal;

pub(crate) struct Caller {
    /// Also the bearer token.
    pub(crate) id: &'static str,
    pub(crate) scopes: &'static [Scope],
    pub(crate) capabilities: &'static [Capability],
}

const fn owner(id: &'static str) -> Caller {
    Caller {
        id,
        scopes: Scope::ALL,
        capabilities: Capability::ALL,
    }
}

static CALLERS: [Caller; 3] = [
    owner("owner-a"),
    owner("owner-b"),
    Caller {
        id: "support",
        scopes: &[
            Scope::MCP_ACCESS,
            Scope::FINANCE_VIEW,
            Scope::FINANCE_ADJUST,
        ],
        capabilities: &[Capability::FINANCE_VIEW],
    },
];

pub(crate) fn authenticate(headers: &HeaderMap) -> Result<&'static Caller, Refusal> {
    let header = headers.get(AUTHORIZATION).and_then(|one| one.to_str().ok());
    let token = header.and_then(|text| text.strip_prefix("Bearer "));
    let caller = CALLERS.iter().find(|caller| Some(caller.id) == token);
    caller.ok_or_else(Refusal::unauthenticated)
}
