//! What `diff` and `lint` return. Each type serialises to the JSON report.

use std::{cmp::Reverse, fmt};

use serde::Serialize;
use serde_json::Value;

use crate::IgnoreEntry;

/// What a change means for callers, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Callers are unaffected.
    Compatible,
    /// A person must decide: a permission moved, or the change cannot be judged.
    Review,
    /// A call that worked can fail, or a reply can break what was promised.
    Breaking,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One difference between two contracts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What it means for callers.
    pub severity: Severity,
    /// The rule's stable id, such as `scope-added`.
    pub rule: &'static str,
    /// The tool's name, `resource:NAME` or `prompt:NAME`; empty for the document itself.
    pub tool: String,
    /// The place in the tool, such as `input.filters[].name`; empty for the whole tool.
    pub path: String,
    /// One sentence. Text from the contracts stands in it only as Markdown code spans.
    pub message: String,
    /// Whether it touches permissions or privacy.
    pub security: bool,
    /// Proof of a break in a schema: whole arguments that the old schema takes and the new one
    /// refuses, or a whole output that the new one allows and the old one did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<Value>,
    /// Both texts of a changed description or instruction.
    #[serde(flatten)]
    pub wording: Option<Box<Wording>>,
    #[serde(skip)]
    pub(crate) is_title: bool,
}

impl Change {
    pub(crate) fn order(&self) -> impl Ord {
        (
            Reverse(self.severity),
            &self.tool,
            &self.path,
            self.rule,
            &self.message,
        )
    }
}

/// A text that a model reads, as it was and as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Wording {
    /// `None` if there was no text.
    pub before: Option<String>,
    /// `None` if the text is gone.
    pub after: Option<String>,
}

impl Wording {
    pub(crate) fn new(before: Option<String>, after: Option<String>) -> Option<Box<Self>> {
        (before != after).then(|| Box::new(Self { before, after }))
    }
}

/// A change that an ignore list accepts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ignored {
    /// The change.
    #[serde(flatten)]
    pub change: Change,
    /// Why it is accepted.
    pub reason: String,
}

/// The differences between two contracts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diff {
    /// The worst first, then by tool and path.
    pub changes: Vec<Change>,
    /// The changes that [`Diff::ignore`] took out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<Ignored>,
    /// The entries of the ignore list that matched nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused_ignores: Vec<IgnoreEntry>,
}

impl Diff {
    /// The highest severity among the changes that are not ignored.
    pub fn worst(&self) -> Option<Severity> {
        self.changes.iter().map(|change| change.severity).max()
    }
}

/// How much a lint problem matters, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Some clients or modes handle it badly.
    Warning,
    /// A real client refuses it, or the tool cannot be called.
    Error,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that the lint found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// How much it matters.
    pub severity: Level,
    /// The rule's stable id, such as `unbound-placeholder`.
    pub rule: &'static str,
    /// As in [`Change::tool`].
    pub tool: String,
    /// As in [`Change::path`].
    pub path: String,
    /// As in [`Change::message`].
    pub message: String,
}

impl Problem {
    pub(crate) fn order(&self) -> impl Ord {
        (
            Reverse(self.severity),
            &self.tool,
            &self.path,
            self.rule,
            &self.message,
        )
    }
}

/// A problem that an ignore list accepts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IgnoredProblem {
    /// The problem.
    #[serde(flatten)]
    pub problem: Problem,
    /// Why it is accepted.
    pub reason: String,
}

/// What a tool costs a model to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ToolSize {
    /// The tool's name.
    pub tool: String,
    /// The length of its entry as compact JSON.
    pub bytes: usize,
}

/// The problems of one contract.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Lint {
    /// Errors first, then by tool and path.
    pub problems: Vec<Problem>,
    /// Every tool, the largest first.
    pub sizes: Vec<ToolSize>,
    /// The problems that [`Lint::ignore`] took out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<IgnoredProblem>,
    /// The entries of the ignore list that matched nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused_ignores: Vec<IgnoreEntry>,
}

impl Lint {
    /// The highest level among the problems.
    pub fn worst(&self) -> Option<Level> {
        self.problems.iter().map(|problem| problem.severity).max()
    }
}
