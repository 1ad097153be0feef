use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, NAME};
use crate::{commands::Outcome, output};

#[derive(Args)]
#[command(after_help = "Example:\n  source <(mcp-contracts completions bash)")]
pub(crate) struct Completions {
    /// The shell to write for
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), NAME, &mut script);
        output::print(&String::from_utf8(script)?)?;
        Ok(Outcome::Clean)
    }
}
