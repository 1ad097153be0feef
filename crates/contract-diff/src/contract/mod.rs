//! Tells a document's kind by its shape, and finds its tools, resources and prompts.

mod entry;
pub(crate) mod facts;
mod lazy;
mod mistakes;
mod outline;
mod pages;
pub(crate) mod places;
pub(crate) mod route;
mod shapes;
mod spelling;

use std::{
    borrow::Cow,
    collections::{BTreeSet, HashMap, HashSet},
    fmt,
};

use serde_json::Value;

use crate::{Error, json};
pub(crate) use entry::{Entry, Listed, Role};
use facts::Facts;
use lazy::{Json, check_depth};

/// The formats that a contract comes in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The admin contract's schema document.
    AdminSchema,
    /// Pulse's capability manifest.
    PulseManifest,
    /// What an MCP server answers to `tools/list`.
    ToolList,
    /// The discovery document of a contract of one's own: routes and access, without schemas.
    Discovery,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AdminSchema => "an admin schema document",
            Self::PulseManifest => "a Pulse manifest",
            Self::ToolList => "an MCP tool list",
            Self::Discovery => "an own contract's discovery document",
        })
    }
}

impl Kind {
    /// The top-level keys that hold entries.
    pub(crate) fn sections(self) -> &'static [(&'static str, Role)] {
        match self {
            Self::AdminSchema => &[
                ("actions", Role::Action),
                ("modelTools", Role::Tool),
                ("modelResources", Role::Resource),
            ],
            Self::PulseManifest => &[
                ("capabilities", Role::Tool),
                ("workflowPrompts", Role::Prompt),
            ],
            Self::ToolList => &[
                ("tools", Role::Tool),
                ("resources", Role::Resource),
                ("resourceTemplates", Role::Resource),
                ("prompts", Role::Prompt),
            ],
            Self::Discovery => &[
                ("operations", Role::Tool),
                ("resourceTemplates", Role::Resource),
            ],
        }
    }

    /// The keys that no call depends on in this format, and that might mean more in another.
    pub(crate) fn labels(self) -> &'static [&'static str] {
        match self {
            Self::Discovery => &["group", "locale", "name", "version"],
            _ => &[],
        }
    }
}

/// A contract, borrowed from its JSON.
#[derive(Debug, Clone)]
pub struct Contract<'a> {
    kind: Kind,
    pub(crate) entries: Vec<Listed<'a>>,
    /// What stands around the entries.
    pub(crate) document: Value,
    /// The sections whose last page names another.
    unfinished: BTreeSet<&'static str>,
    /// What it was parsed from, if that was text.
    text: &'a str,
}

impl<'a> Contract<'a> {
    /// Reads any [`Kind`] of contract, told apart by shape. A `tools/list` may be the result, the
    /// whole JSON-RPC reply, a bare array, one tool or an array of pages.
    ///
    /// # Errors
    /// When the value is none of these, an entry has no name, or it is over 128 levels deep.
    pub fn read(value: &'a Value) -> Result<Self, Error> {
        check_depth(value)?;
        Self::of_pages(&[Json::Value(value)])
    }

    /// As [`Contract::read`], from text. That may also be several JSON values in a row: tools,
    /// pages or a session's messages. An entry is kept as text until it is needed, so this takes a
    /// fraction of the memory.
    ///
    /// # Errors
    /// As [`Contract::read`], and when the text is not JSON.
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        if let Some(mistake) = mistakes::describe_text(text) {
            return Err(Error::NotJson(mistake));
        }
        let values = serde_json::Deserializer::from_str(text).into_iter();
        let pages: Result<Vec<_>, _> = values.map(|value| value.map(Json::Text)).collect();
        let pages = pages.map_err(Error::not_json)?;
        if pages.is_empty() {
            return Err(Error::NotJson("it is empty".into()));
        }
        Ok(Self {
            text,
            ..Self::of_pages(&pages)?
        })
    }

    /// Reads a tool list from its tools, such as the files of a folder.
    ///
    /// # Errors
    /// When a tool has no name, or is over 128 levels deep.
    pub fn from_tools(tools: impl IntoIterator<Item = &'a Value>) -> Result<Self, Error> {
        let mut contract = Self::empty(Kind::ToolList);
        contract.add_listed("tools", Role::Tool, tools.into_iter().map(Json::Value))?;
        Ok(contract)
    }

    /// A contract with no entries, to compare a first version with.
    pub fn empty(kind: Kind) -> Self {
        Self {
            kind,
            entries: Vec::new(),
            document: Value::Null,
            unfinished: BTreeSet::new(),
            text: "",
        }
    }

    /// The format that the contract came in.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The line, from 1, on which each entry of a [parsed](Contract::parse) contract starts, by
    /// [`Change::tool`](crate::Change::tool).
    pub fn lines(&self) -> HashMap<String, usize> {
        let start = |entry: &Listed<'_>| Some((entry.json.offset_in(self.text)?, entry.label()));
        let mut starts: Vec<_> = self.entries.iter().filter_map(start).collect();
        starts.sort_unstable();
        let (mut line, mut counted) = (1, 0);
        let mut lines = HashMap::new();
        for (offset, label) in starts {
            line += self.text[counted..offset].matches('\n').count();
            counted = offset;
            lines.entry(label).or_insert(line);
        }
        lines
    }

    /// The names of the tools, in the contract's order.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tools().map(|tool| &*tool.name)
    }

    /// The JSON Schema of the arguments of the first tool of this name, if it has one.
    pub fn input_schema(&self, tool: &str) -> Option<Value> {
        let tool = self.tools().find(|it| *it.name == *tool)?.load();
        Facts::of(&tool).input.map(Cow::into_owned)
    }

    /// As [`Contract::input_schema`], for the tool's output.
    pub fn output_schema(&self, tool: &str) -> Option<Value> {
        let tool = self.tools().find(|it| *it.name == *tool)?.load();
        Facts::of(&tool).output.map(Cow::into_owned)
    }

    pub(crate) fn tools(&self) -> impl Iterator<Item = &Listed<'a>> {
        self.entries
            .iter()
            .filter(|entry| matches!(entry.role, Role::Tool | Role::Action))
    }

    pub(crate) fn is_incomplete(&self) -> bool {
        !self.unfinished.is_empty()
    }

    /// The capabilities that a Pulse manifest offers over MCP, where it says so.
    pub(crate) fn offered_tools(&self) -> Option<HashSet<&str>> {
        let surfaces = self.document["surfaceToolContracts"].as_array()?;
        let surface = surfaces.iter().find(|s| s["surfaceId"] == "pulse_mcp")?;
        let names = ["toolNames", "capabilityNames"]
            .into_iter()
            .filter_map(|key| json::strings(&surface[key]))
            .find(|names| !names.is_empty());
        Some(names.into_iter().flatten().collect())
    }
}
