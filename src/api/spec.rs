//! What a contract says of itself, and the keys that follow from it.

use super::Definition;
use crate::i18n::key;

/// A contract's name, version and base language.
///
/// Its keys begin with the name in camel case: `my-shop` has `myShop.action.<name>.description`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// The published name.
    pub name: &'static str,
    /// The published version.
    pub version: &'static str,
    /// The language of its own texts.
    pub locale: &'static str,
    /// The path of its MCP endpoint, where the contract fixes one.
    pub mcp_path: Option<&'static str>,
}

impl Spec {
    /// A contract in English.
    pub const fn new(name: &'static str, version: &'static str) -> Self {
        Self {
            name,
            version,
            locale: "en",
            mcp_path: None,
        }
    }

    /// Names the language of its own texts, such as `en-US`.
    #[must_use]
    pub const fn in_locale(mut self, locale: &'static str) -> Self {
        self.locale = locale;
        self
    }

    /// Fixes the path of its MCP endpoint.
    #[must_use]
    pub const fn with_mcp_at(mut self, path: &'static str) -> Self {
        self.mcp_path = Some(path);
        self
    }

    pub(super) fn prefix(&self) -> String {
        key::camel_case(self.name)
    }

    pub(super) fn key(&self, of: &Definition, text: &str) -> String {
        key::under(&self.prefix(), of.key_kind, of.name, text)
    }

    pub(super) fn description_key(&self) -> String {
        format!("{}.manifest.description", self.prefix())
    }
}
