//! Reports as text, Markdown, JSON and GitHub's annotations.

mod changes;
mod github;
mod page;
mod problems;

/// The forms that a report can take.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal or a log.
    #[default]
    Text,
    /// For a pull request's comment or a job's summary.
    Markdown,
    /// For programs.
    Json,
}
