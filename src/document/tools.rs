//! The operations as MCP tools.

use super::Contract;
use crate::tool::{Tool, Unportable};

impl Contract {
    /// The operations as the entries of `tools/list`.
    ///
    /// ```
    /// use mcp_admin_contracts::Contract;
    /// use serde_json::json;
    ///
    /// let tools = Contract::en_gb()?.narrowed(|it| it.name == "getFeatureFlagHistory").tools()?;
    /// let request = tools[0].request(json!({ "flagKey": "beta", "days": "7" }))?;
    /// assert_eq!(request.target(), "/api/mcp/feature-flags/beta/history?days=7");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When a host's own action has a name, path or input that no client could use.
    pub fn tools(&self) -> Result<Vec<Tool>, Unportable> {
        let actions = self.actions();
        actions
            .map(|action| Tool::of_action(action, self.catalogue()))
            .collect()
    }
}
