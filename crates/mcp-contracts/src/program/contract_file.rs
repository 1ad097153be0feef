//! What `diff` and `lint` share: a contract on disk, and the form of the report.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use contract_diff::Contract;
use serde_json::Value;

use crate::files;

/// `.snap` is how servers commonly name a tool's JSON snapshot.
const TOOL_EXTENSIONS: [&str; 2] = ["json", "snap"];

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum Format {
    /// For a terminal or a log
    #[default]
    Text,
    /// For a pull request's comment or a job's summary
    Markdown,
    /// For programs
    Json,
}

impl From<Format> for contract_diff::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Markdown => Self::Markdown,
            Format::Json => Self::Json,
        }
    }
}

/// The JSON of a file, or of a folder with one tool a file.
pub(super) struct ContractFile {
    name: String,
    json: Json,
}

enum Json {
    Document(Value),
    Tools(Vec<Value>),
}

impl ContractFile {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = files::name(path);
        let json = match files::list_folder(path, &TOOL_EXTENSIONS)? {
            None => Json::Document(files::read_json(path)?),
            Some(paths) => {
                ensure!(
                    !paths.is_empty(),
                    "the folder {name} has no .json or .snap file"
                );
                Json::Tools(
                    paths
                        .iter()
                        .map(|path| read_tool(path))
                        .collect::<Result<_>>()?,
                )
            }
        };
        Ok(Self { name, json })
    }

    pub(super) fn contract(&self) -> Result<Contract<'_>> {
        match &self.json {
            Json::Document(document) => Contract::read(document),
            Json::Tools(tools) => Contract::from_tools(tools),
        }
        .with_context(|| format!("cannot read {} as a contract", self.name))
    }
}

fn read_tool(path: &Path) -> Result<Value> {
    let tool = files::read_json(path)?;
    ensure!(
        tool["name"].is_string() && tool.get("inputSchema").is_some(),
        "{} is not a tool: each file in a folder must be one object with a `name` and an `inputSchema`",
        files::name(path)
    );
    Ok(tool)
}
