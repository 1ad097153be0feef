//! The report of a diff.

use super::{
    Format,
    page::{Line, MANY, Page, place, places, to_json},
};
use crate::{Change, Diff, Severity, Wording, json, text};

/// Texts longer than this are shown from where they start to differ to where they stop.
const LONGEST_TEXT: usize = 2048;
const CONTEXT: usize = 80;
const LONGEST_WITNESS: usize = 2000;

const HEADINGS: [(Severity, &str); 3] = [
    (Severity::Breaking, "Breaking"),
    (Severity::Review, "To review"),
    (Severity::Compatible, "Compatible"),
];

impl Diff {
    /// The report, with a final newline.
    pub fn render(&self, format: Format) -> String {
        if format == Format::Json {
            return to_json(self);
        }
        let mut page = Page::new(format);
        for (severity, heading) in HEADINGS {
            page.findings(heading, self.lines(format, severity));
        }
        page.ignored(
            "change",
            self.ignored.iter().map(|it| &*it.reason),
            &self.unused_ignores,
        );
        page.finish(&self.summary())
    }

    pub(super) fn summary(&self) -> String {
        if self.changes.is_empty() && self.ignored.is_empty() {
            return "No changes".into();
        }
        let count = |(severity, heading): (_, &str)| {
            let count = self
                .changes
                .iter()
                .filter(|it| it.severity == severity)
                .count();
            format!("{count} {}", heading.to_lowercase())
        };
        let ignored = (!self.ignored.is_empty()).then(|| format!("{} ignored", self.ignored.len()));
        Vec::from_iter(HEADINGS.into_iter().map(count).chain(ignored)).join(", ")
    }

    /// Generators write a title for every field, so many of them are one line, and come last.
    pub(super) fn lines(&self, format: Format, severity: Severity) -> Vec<Line<'_>> {
        let changes = self.changes.iter().filter(|it| it.severity == severity);
        let (titles, others): (Vec<_>, Vec<_>) = changes.partition(|it| it.is_title);
        let mut lines: Vec<_> = others.into_iter().map(|it| line(format, it)).collect();
        if titles.len() < MANY {
            lines.extend(titles.into_iter().map(|it| line(format, it)));
            return lines;
        }
        let all: Vec<_> = titles.iter().map(|it| (&*it.tool, &*it.path)).collect();
        let Change { rule, tool, .. } = titles[0];
        let text = format!("{}: A `title` changed. ({rule})", places(format, &all));
        lines.push(Line {
            rule,
            tool,
            text,
            details: Vec::new(),
        });
        lines
    }
}

fn line(format: Format, change: &Change) -> Line<'_> {
    let Change {
        rule,
        tool,
        path,
        message,
        ..
    } = change;
    let mark = if change.security { ", security" } else { "" };
    let code = |shown: String| {
        if format == Format::Markdown {
            text::fenced(&shown)
        } else {
            shown
        }
    };
    let mut details = Vec::new();
    if let Some(witness) = &change.witness {
        let shown = text::visible_json(json::canonical(witness));
        details.push(match shown.char_indices().nth(LONGEST_WITNESS) {
            Some((end, _)) => format!(
                "witness, which is whole in the JSON report: {}",
                code(format!("{}…", &shown[..end]))
            ),
            None => format!("witness: {}", code(shown)),
        });
    }
    if let Some(wording) = &change.wording {
        let shown = excerpts(wording)
            .map(|text| text.map_or("nothing".into(), |it| code(text::visible(&it))));
        details.extend(
            ["was", "now"]
                .iter()
                .zip(shown)
                .map(|(when, text)| format!("{when}: {text}")),
        );
    }
    let text = format!("{}: {message} ({rule}{mark})", place(format, tool, path));
    Line {
        rule,
        tool,
        text,
        details,
    }
}

/// Both texts. Nothing in which they differ is left out.
fn excerpts(wording: &Wording) -> [Option<String>; 2] {
    let texts = [&wording.before, &wording.after];
    let [old, new] = texts.map(|text| Vec::from_iter(text.iter().flat_map(|it| it.chars())));
    if old.len().max(new.len()) <= LONGEST_TEXT {
        return texts.map(Clone::clone);
    }
    let is_shared = |(a, b): &(&char, &char)| a == b;
    let start = old.iter().zip(&new).take_while(is_shared).count();
    let end = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(is_shared)
        .count();
    let (start, end) = (start.saturating_sub(CONTEXT), end.saturating_sub(CONTEXT));
    let gap = |length| if length > 0 { "…" } else { "" };
    let excerpt = |text: &[char]| {
        format!(
            "{}{}{}",
            gap(start),
            String::from_iter(&text[start..text.len() - end]),
            gap(end)
        )
    };
    [
        texts[0].as_ref().map(|_| excerpt(&old)),
        texts[1].as_ref().map(|_| excerpt(&new)),
    ]
}
