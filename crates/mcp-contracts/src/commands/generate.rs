use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use mcp_admin_contracts::document::Surface;
use serde_json::Value;

use super::{Outcome, translation::Translation};
use crate::{files, output, subject::Subject};

#[derive(Args)]
pub(crate) struct Generate {
    /// The folder for the documents
    #[arg(long, value_name = "DIR", default_value = "schemas")]
    out: PathBuf,
    /// The host's public origin, for the addresses in the documents
    #[arg(long, value_name = "URL")]
    origin: Option<String>,
    /// Write nothing; name each document that is missing or stale, and exit 1 if any is
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    translation: Translation,
}

impl Generate {
    pub(super) fn run(self, subject: Subject) -> Result<Outcome> {
        ensure!(!files::is_stdin(&self.out), "--out takes a folder, not `-`");
        // Not a clap parser, whose error would repeat a password in the URL.
        let surface = self.origin.as_deref().map(Surface::at).transpose();
        let surface = surface.context("bad --origin")?;
        let documents = self
            .translation
            .apply(subject)?
            .documents(surface.as_ref())?;
        let path = |name| self.out.join(format!("{name}.json"));
        if self.check {
            let mut stale = Vec::new();
            for (name, text) in &documents {
                stale.extend(staleness(&path(name), &serde_json::from_str(text)?));
            }
            output::print_lines(&stale)?;
            output::message(match stale.len() {
                0 => format!("{} documents are current", documents.len()),
                _ => "run `generate` without `--check` to refresh them".into(),
            });
            return Ok(Outcome::failing_if(!stale.is_empty()));
        }
        for (name, text) in &documents {
            files::replace(&path(name), text)?;
        }
        let (count, folder) = (documents.len(), self.out.display());
        output::message(format_args!("wrote {count} documents to {folder}"));
        Ok(Outcome::Clean)
    }
}

/// Compares as JSON, so that a checkout's line endings or a formatter's layout is not staleness.
fn staleness(path: &Path, current: &Value) -> Option<String> {
    let fault = match files::read_json(path) {
        Ok(stored) if stored == *current => return None,
        Ok(stored) => format!("stale at `{}`", first_difference(&stored, current)),
        Err(_) if !path.exists() => "missing".into(),
        Err(error) => format!("stale: {}", error.root_cause()),
    };
    Some(format!("{}: {fault}", path.display()))
}

/// The path to the first place where two unequal values differ.
fn first_difference(stored: &Value, current: &Value) -> String {
    let step = match (stored, current) {
        (Value::Object(a), Value::Object(b)) => (b.keys().chain(a.keys()))
            .find(|key| a.get(*key) != b.get(*key))
            .map(|key| (key.escape_debug().to_string(), &stored[key], &current[key])),
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len()))
            .find(|at| a.get(*at) != b.get(*at))
            .map(|at| (at.to_string(), &stored[at], &current[at])),
        _ => None,
    };
    step.map_or_else(String::new, |(step, a, b)| {
        format!("/{step}{}", first_difference(a, b))
    })
}
