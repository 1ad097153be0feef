//! Tells a document's kind by its shape, and finds its tools, resources and prompts.

pub(crate) mod facts;
pub(crate) mod places;
pub(crate) mod route;
mod shapes;

use std::{collections::HashSet, fmt};

use serde_json::Value;

use crate::{Error, json, text};

pub(crate) const MAX_DEPTH: usize = 128;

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
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AdminSchema => "an admin schema document",
            Self::PulseManifest => "a Pulse manifest",
            Self::ToolList => "an MCP tool list",
        })
    }
}

/// What an entry is, which decides how it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Tool,
    /// An admin action, which has field shapes in place of JSON Schemas.
    Action,
    Resource,
    Prompt,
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
        }
    }
}

/// One tool, resource or prompt.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) role: Role,
    pub(crate) name: &'a str,
    pub(crate) value: &'a Value,
}

impl<'a> Entry<'a> {
    fn new(role: Role, key: Option<&'a str>, value: &'a Value) -> Option<Self> {
        let own_name = value.as_object()?.get("name");
        let name = key.or_else(|| own_name?.as_str())?;
        Some(Self { role, name, value })
    }

    /// What keeps a prompt or resource apart from a tool of the same name.
    pub(crate) fn prefix(&self) -> &'static str {
        match self.role {
            Role::Tool | Role::Action => "",
            Role::Resource => "resource:",
            Role::Prompt => "prompt:",
        }
    }

    pub(crate) fn label(&self) -> String {
        format!("{}{}", self.prefix(), text::shorten(self.name))
    }
}

/// A contract, borrowed from its JSON.
#[derive(Debug, Clone)]
pub struct Contract<'a> {
    kind: Kind,
    pub(crate) entries: Vec<Entry<'a>>,
    /// The object around the entries; null for a bare list.
    pub(crate) document: &'a Value,
}

impl<'a> Contract<'a> {
    /// Reads an admin schema document, a Pulse manifest, or a `tools/list` (the result, the
    /// whole JSON-RPC reply, a bare array or one tool), told apart by shape.
    ///
    /// # Errors
    /// When the value is none of these, an entry has no name, or it is over 128 levels deep.
    pub fn read(value: &'a Value) -> Result<Self, Error> {
        check_depth(value)?;
        let is_tool = |tool: &Value| tool.get("inputSchema").is_some();
        let document = value.get("result").unwrap_or(value);
        match document {
            Value::Array(tools) if tools.is_empty() || tools.iter().any(is_tool) => {
                Self::from_tools(tools)
            }
            _ if is_tool(document) => Self::from_tools([document]),
            _ if document["actions"].is_object() => Self::of(Kind::AdminSchema, document),
            _ if document["capabilities"].is_array() => Self::of(Kind::PulseManifest, document),
            _ if document["tools"].is_array() => Self::of(Kind::ToolList, document),
            _ => Err(Error::NotAContract(describe(document))),
        }
    }

    /// Reads a tool list from its tools, such as the files of a folder.
    ///
    /// # Errors
    /// When a tool has no name, or is over 128 levels deep.
    pub fn from_tools(tools: impl IntoIterator<Item = &'a Value>) -> Result<Self, Error> {
        let entry = |(index, tool)| {
            check_depth(tool)?;
            Entry::new(Role::Tool, None, tool).ok_or_else(|| nameless("tools", index))
        };
        let entries: Result<_, _> = tools.into_iter().enumerate().map(entry).collect();
        Ok(Self {
            kind: Kind::ToolList,
            entries: entries?,
            document: &Value::Null,
        })
    }

    /// The format that the contract came in.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    fn of(kind: Kind, document: &'a Value) -> Result<Self, Error> {
        let mut entries = Vec::new();
        for &(section, role) in kind.sections() {
            entries.extend(read_section(section, role, &document[section])?);
        }
        Ok(Self {
            kind,
            entries,
            document,
        })
    }

    /// The capabilities that a Pulse manifest offers over MCP, where it says so.
    pub(crate) fn offered_tools(&self) -> Option<HashSet<&'a str>> {
        let surfaces = self.document["surfaceToolContracts"].as_array()?;
        let surface = surfaces.iter().find(|s| s["surfaceId"] == "pulse_mcp")?;
        let names = ["toolNames", "capabilityNames"]
            .into_iter()
            .filter_map(|key| json::strings(&surface[key]))
            .find(|names| !names.is_empty());
        Some(names.into_iter().flatten().collect())
    }
}

fn read_section<'a>(section: &str, role: Role, value: &'a Value) -> Result<Vec<Entry<'a>>, Error> {
    let listed =
        |(index, item)| Entry::new(role, None, item).ok_or_else(|| nameless(section, index));
    let keyed = |(key, item): (&'a String, _)| {
        let place = || text::quote(&text::join(section, key));
        Entry::new(role, Some(key), item)
            .ok_or_else(|| Error::malformed(place(), "is not an object"))
    };
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => items.iter().enumerate().map(listed).collect(),
        Value::Object(items) => json::sorted(items).into_iter().map(keyed).collect(),
        _ => Err(Error::malformed(text::quote(section), "is not a list")),
    }
}

fn nameless(section: &str, index: usize) -> Error {
    let place = format!("`{section}[{index}]`");
    Error::malformed(place, "is not an object with a `name`")
}

fn check_depth(value: &Value) -> Result<(), Error> {
    if json::is_deeper_than(value, MAX_DEPTH) {
        return Err(Error::TooDeep);
    }
    Ok(())
}

/// Names the documents that people hand over by mistake.
fn describe(value: &Value) -> String {
    let has = |key| value.get(key).is_some();
    match value {
        _ if has("jsonrpc") && has("error") => {
            let message = text::quote_value(&value["error"]["message"]);
            format!("a JSON-RPC error reply ({message})")
        }
        _ if has("jsonrpc") && has("method") => "a JSON-RPC request".into(),
        _ if has("serverInfo") => "the reply to `initialize`".into(),
        _ if has("actions") && has("contractVersion") => {
            "an admin discovery document, which has no schemas".into()
        }
        _ if has("openapi") || has("swagger") => "an OpenAPI document".into(),
        _ if has("$schema") && (has("type") || has("properties")) => "a JSON Schema".into(),
        Value::Object(object) if object.is_empty() => "an empty object".into(),
        Value::Object(object) => {
            let keys = json::sorted(object).into_iter().map(|(key, _)| key);
            format!("an object with the keys {}", text::quote_all(keys))
        }
        Value::Array(_) => "a list in which nothing has an `inputSchema`".into(),
        _ => format!("the value {}", text::quote_value(value)),
    }
}
