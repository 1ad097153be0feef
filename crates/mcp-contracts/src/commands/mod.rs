//! The commands on one contract, one to a file.

mod check;
mod generate;
mod list;
mod show;
mod translate;
mod translation;
mod validate;

use std::process::ExitCode;

use anyhow::Result;
use clap::Subcommand;

use crate::{output, subject::Subject};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Write the JSON documents, or check that they are current
    Generate(generate::Generate),
    /// List the operations
    List(list::List),
    /// Show one operation: its route, what it requires, its keys and its fields
    Show(show::Show),
    /// Check a payload against an operation's input or output schema
    Validate(validate::Validate),
    /// Print the text for a translation key
    Translate(translate::Translate),
    /// Check the contract's tools and languages, or one translation
    Check(check::Check),
}

/// How a command that could do its job ended.
pub(crate) enum Outcome {
    Clean,
    Findings,
}

impl Outcome {
    pub(crate) fn failing_if(found: bool) -> Self {
        if found { Self::Findings } else { Self::Clean }
    }

    /// The process's status, after an error has been told.
    pub(crate) fn exit_code(result: Result<Self>) -> ExitCode {
        match result {
            Ok(Self::Clean) => ExitCode::SUCCESS,
            Ok(Self::Findings) => ExitCode::from(1),
            Err(error) => {
                output::message(format_args!("error: {error:#}"));
                ExitCode::from(2)
            }
        }
    }
}

impl Command {
    pub(crate) fn run(self, subject: Subject) -> Result<Outcome> {
        match self {
            Self::Generate(command) => command.run(subject),
            Self::List(command) => command.run(&subject),
            Self::Show(command) => command.run(&subject),
            Self::Validate(command) => command.run(&subject),
            Self::Translate(command) => command.run(subject),
            Self::Check(command) => command.run(&subject),
        }
    }
}
