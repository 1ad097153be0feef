//! The operations as MCP tools.

use serde_json::json;

use super::Contract;
use crate::tool::{Tool, Unportable};

impl Contract {
    /// The actions, then the model tools, as the entries of `tools/list`.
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
        let actions = self
            .actions()
            .map(|action| Tool::of_action(action, self.catalogue()));
        let models = self.model_tools.iter().map(|entry| {
            let mut meta = json!(entry.summary.value.meta);
            meta.sort_all_objects();
            let meta = meta.as_object().cloned().unwrap_or_default();
            Tool::of_model(entry.tool, self.catalogue(), meta)
        });
        actions.chain(models).collect()
    }
}
