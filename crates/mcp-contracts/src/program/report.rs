//! What `diff` and `lint` share: the ignore file, and the form of the report.

use std::{
    collections::HashMap,
    env,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use contract_diff::{Contract, IgnoreList};

use crate::{contract_file::ContractFile, files};

#[derive(Args)]
pub(super) struct Report {
    /// How to write the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Accept what this file names, and set rules' severities:
    /// {"ignore": [{"rule", "tool", "path", "reason"}], "severity": {RULE: SEVERITY}}
    #[arg(long, value_name = "FILE")]
    pub(super) ignore: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For a terminal or a log
    #[default]
    Text,
    /// For a pull request's comment or a job's summary
    Markdown,
    /// For programs
    Json,
    /// Annotations, for GitHub Actions
    Github,
}

impl Report {
    /// `None` for annotations.
    pub(super) fn page_format(&self) -> Option<contract_diff::Format> {
        match self.format {
            Format::Text => Some(contract_diff::Format::Text),
            Format::Markdown => Some(contract_diff::Format::Markdown),
            Format::Json => Some(contract_diff::Format::Json),
            Format::Github => None,
        }
    }

    pub(super) fn ignore_list(&self) -> Result<IgnoreList> {
        let Some(path) = &self.ignore else {
            return Ok(IgnoreList::default());
        };
        IgnoreList::read(&files::read_json(path)?)
            .with_context(|| format!("cannot read {} as an ignore list", files::name(path)))
    }
}

/// Finds a tool's file and line.
pub(super) type Locator = Box<dyn Fn(&str) -> Option<(String, usize)>>;

/// What the contract no longer has is shown at its start.
pub(super) fn locator(path: &Path, file: &ContractFile, contract: &Contract<'_>) -> Locator {
    let tool_files = file
        .tool_files
        .iter()
        .map(|(tool, path)| (tool, from_workspace(path)));
    let tool_files: HashMap<_, _> = tool_files
        .map(|(tool, path)| (tool.clone(), path))
        .collect();
    let whole = (tool_files.is_empty() && !files::is_stdin(path)).then(|| from_workspace(path));
    let lines = contract.lines();
    Box::new(move |tool| match &whole {
        Some(file) => Some((file.clone(), *lines.get(tool).unwrap_or(&1))),
        None => Some((tool_files.get(tool)?.clone(), 1)),
    })
}

/// GitHub takes a path from the root of the checkout, wherever the step runs.
fn from_workspace(path: &Path) -> String {
    let below = || {
        Some(
            path::absolute(path)
                .ok()?
                .strip_prefix(env::var_os("GITHUB_WORKSPACE")?)
                .ok()?
                .to_owned(),
        )
    };
    below()
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .replace(path::MAIN_SEPARATOR, "/")
}
