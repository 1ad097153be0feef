//! What `doctor` prints.

use std::{
    fmt::Display,
    io::{self, Write},
};

use crate::log::one_line;

/// Prints each finding as it is made, since the next may take a while.
#[derive(Default)]
pub(super) struct Report {
    pub(super) has_failed: bool,
}

impl Report {
    pub(super) fn line(&self, verdict: &str, step: &str, text: impl Display) {
        let text = one_line(&text.to_string());
        let _ = writeln!(io::stdout(), "{verdict:4}  {step:8}  {text}");
    }

    pub(super) fn ok(&self, step: &str, text: impl Display) {
        self.line("ok", step, text);
    }

    pub(super) fn warn(&self, step: &str, text: impl Display) {
        self.line("warn", step, text);
    }

    pub(super) fn fail(&mut self, step: &str, text: impl Display) {
        self.has_failed = true;
        self.line("FAIL", step, text);
    }

    pub(super) fn unless_failed<T>(
        &mut self,
        step: &str,
        outcome: Result<T, impl Display>,
    ) -> Option<T> {
        outcome.map_err(|error| self.fail(step, error)).ok()
    }
}
