//! The report of a diff.

use std::collections::BTreeMap;

use super::{
    Format,
    page::{Line, MANY, Page, counted, foreign, place, places, to_json},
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

    /// Many titles, as generators write them for every field, are one line, and come last.
    pub(super) fn lines(
        &self,
        format: Format,
        severity: Severity,
    ) -> impl Iterator<Item = Line<'_>> {
        let changes = self.changes.iter().filter(|it| it.severity == severity);
        let (mut titles, others): (Vec<_>, Vec<_>) = changes.partition(|it| it.is_title);
        let joint = (titles.len() >= MANY).then(|| {
            let all: Vec<_> = titles.iter().map(|it| (&*it.tool, &*it.path)).collect();
            let Change { rule, tool, .. } = titles[0];
            titles.clear();
            Line {
                rule,
                tool,
                text: format!("{}: A `title` changed. ({rule})", places(format, &all)),
                details: Vec::new(),
            }
        });
        let single = titles.into_iter().map(move |it| line(format, it));
        folded(format, others).chain(single).chain(joint)
    }
}

/// A harmless change that many tools share is one line, after the others.
fn folded<'r>(format: Format, mut changes: Vec<&'r Change>) -> impl Iterator<Item = Line<'r>> {
    let sameness = |it: &'r Change| {
        let is_plain = it.witness.is_none() && it.wording.is_none() && !it.path.is_empty();
        (it.severity == Severity::Compatible && is_plain).then_some((
            &it.path,
            it.rule,
            &it.message,
        ))
    };
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    for &change in &changes {
        if let Some(key) = sameness(change) {
            shared.entry(key).or_default().push(change);
        }
    }
    shared.retain(|_, all| all.len() >= MANY);
    changes.retain(|it| sameness(it).is_none_or(|key| !shared.contains_key(&key)));
    let joint = shared.into_values().map(move |all| {
        let tools = Vec::from_iter(all.iter().map(|it| foreign(format, &it.tool)));
        let place = format!(
            "{} of {}",
            foreign(format, &all[0].path),
            counted(all.len(), "tool")
        );
        Line {
            details: vec![format!("in: {}", tools.join(", "))],
            ..line_at(format, all[0], &place)
        }
    });
    changes
        .into_iter()
        .map(move |it| line(format, it))
        .chain(joint)
}

fn line(format: Format, change: &Change) -> Line<'_> {
    line_at(format, change, &place(format, &change.tool, &change.path))
}

fn line_at<'r>(format: Format, change: &'r Change, place: &str) -> Line<'r> {
    let Change {
        rule,
        tool,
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
    let text = format!("{place}: {message} ({rule}{mark})");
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
