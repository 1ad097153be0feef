//! Reports as text, Markdown and JSON.

use serde::Serialize;

use crate::{Change, Diff, Level, Lint, Problem, Severity, text};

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

impl Diff {
    /// The report, with a final newline.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return to_json(self);
        }
        let mut page = Page::new(format);
        let mut counts = Vec::new();
        for (severity, heading) in [
            (Severity::Breaking, "Breaking"),
            (Severity::Review, "To review"),
            (Severity::Compatible, "Compatible"),
        ] {
            let changes = self.changes.iter().filter(|c| c.severity == severity);
            let count = page.section(heading, changes.map(|c| change_line(format, c)));
            counts.push(format!("{count} {}", heading.to_lowercase()));
        }
        if !self.ignored.is_empty() {
            page.section("Ignored", self.reason_lines(format));
            counts.push(format!("{} ignored", self.ignored.len()));
        }
        let unused = self
            .unused_ignores
            .iter()
            .map(|entry| foreign(format, &entry.to_string()));
        page.section("Ignore entries that match nothing", unused);
        if self.changes.is_empty() && self.ignored.is_empty() {
            return page.finish("No changes");
        }
        page.finish(&counts.join(", "))
    }

    fn reason_lines(&self, format: Format) -> impl Iterator<Item = String> {
        let mut counts = std::collections::BTreeMap::<_, usize>::new();
        for ignored in &self.ignored {
            *counts.entry(&ignored.reason).or_default() += 1;
        }
        counts.into_iter().map(move |(reason, count)| {
            format!("{}: {}", counted(count, "change"), foreign(format, reason))
        })
    }
}

impl Lint {
    /// The report, with a final newline.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return to_json(self);
        }
        let mut page = Page::new(format);
        let lines = |level| {
            let problems = self.problems.iter().filter(move |p| p.severity == level);
            problems.map(|problem| problem_line(format, problem))
        };
        let errors = page.section("Errors", lines(Level::Error));
        let warnings = page.section("Warnings", lines(Level::Warning));
        let sizes = self.sizes.iter();
        let sizes = sizes.map(|size| format!("{}: {}", foreign(format, &size.tool), size.bytes));
        let tools = page.section("Size in bytes", sizes);
        page.finish(&format!(
            "{}, {}; {} in {}",
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(tools, "tool"),
            counted(self.sizes.iter().map(|size| size.bytes).sum(), "byte"),
        ))
    }
}

struct Page {
    format: Format,
    body: String,
}

impl Page {
    fn new(format: Format) -> Self {
        let body = String::new();
        Self { format, body }
    }

    /// Adds the lines, if any, under a heading, and counts them.
    fn section(&mut self, heading: &str, lines: impl Iterator<Item = String>) -> usize {
        // A bullet also keeps a name from starting a line, where CI runners look for commands.
        let lines: Vec<_> = lines.map(|line| format!("- {line}\n")).collect();
        if !lines.is_empty() {
            self.body += &match self.format {
                Format::Markdown => format!("### {heading}\n\n{}\n", lines.concat()),
                _ => format!("{heading}:\n{}\n", lines.concat()),
            };
        }
        lines.len()
    }

    fn finish(self, summary: &str) -> String {
        match self.format {
            Format::Markdown => format!(
                "{}\n",
                format!("**{summary}.**\n\n{}", self.body).trim_end()
            ),
            _ => format!("{}{summary}.\n", self.body),
        }
    }
}

fn change_line(format: Format, change: &Change) -> String {
    let mark = if change.security { ", security" } else { "" };
    let place = place(format, &change.tool, &change.path);
    format!("{place}: {} ({}{mark})", change.message, change.rule)
}

fn problem_line(format: Format, problem: &Problem) -> String {
    let place = place(format, &problem.tool, &problem.path);
    format!("{place}: {} ({})", problem.message, problem.rule)
}

fn place(format: Format, tool: &str, path: &str) -> String {
    match (tool, path) {
        ("", only) | (only, "") => foreign(format, only),
        _ => format!("{} {}", foreign(format, tool), foreign(format, path)),
    }
}

fn foreign(format: Format, words: &str) -> String {
    match format {
        Format::Markdown => text::code(words),
        _ => text::inert(words),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn to_json(report: &impl Serialize) -> String {
    serde_json::to_string_pretty(report).expect("a report holds only strings, numbers and lists")
        + "\n"
}
