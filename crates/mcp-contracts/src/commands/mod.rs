//! The commands, one to a file.

mod check;
mod completions;
mod contract_file;
mod diff;
mod generate;
mod lint;
mod list;
mod show;
mod translate;
mod translation;
mod validate;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write the JSON documents, or check that they are current
    Generate(generate::Generate),
    /// List the built-in operations
    List(list::List),
    /// Show one operation: its route, what it requires, and its fields
    Show(show::Show),
    /// Print the text for a translation key
    Translate(translate::Translate),
    /// Check the built-in registries, or a translation
    Check(check::Check),
    /// Tell whether a change to a tool contract breaks callers or moves a permission
    Diff(diff::Diff),
    /// Find what MCP clients refuse in a tool contract, and measure its tools
    Lint(lint::Lint),
    /// Check a payload against an operation's input or output schema
    Validate(validate::Validate),
    /// Print a completion script for a shell
    Completions(completions::Completions),
}

/// How a command that could do its job ended.
pub(crate) enum Outcome {
    Clean,
    Findings,
}

impl Outcome {
    fn failing_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }
}

impl Command {
    pub(crate) fn run(self) -> Result<Outcome> {
        match self {
            Self::Generate(command) => command.run(),
            Self::List(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Translate(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
