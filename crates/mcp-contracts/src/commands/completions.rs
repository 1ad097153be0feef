use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Outcome;
use crate::{Cli, output};

#[derive(Args)]
#[command(after_help = "Example:\n  source <(mcp-contracts completions bash)")]
pub(crate) struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<Outcome> {
        let (name, mut script) = (env!("CARGO_BIN_NAME"), Vec::new());
        clap_complete::generate(self.shell, &mut Cli::command(), name, &mut script);
        output::print(&String::from_utf8(script)?)?;
        Ok(Outcome::Clean)
    }
}
