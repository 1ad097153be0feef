//! Reads one Fluent source into plain texts.

use std::{
    collections::BTreeMap,
    fmt::{self, Write},
};

use fluent::{FluentBundle, FluentResource};
use fluent_syntax::ast::Entry;
use unic_langid::LanguageIdentifier;

use super::{Finding, key};

const MAX_SOURCE_BYTES: usize = 1 << 20;
const MAX_TEXT_BYTES: usize = 16 << 10;
const MAX_DIGITS: usize = 15;
/// Fluent's parser recurses on `{` and `(`, and has no limit of its own.
const MAX_BRACKETS_PER_ENTRY: usize = 100;

/// The messages of a source, each formatted, by key.
#[derive(Default)]
pub(super) struct Messages {
    pub(super) texts: BTreeMap<String, String>,
    pub(super) errors: Vec<Finding>,
}

impl Messages {
    pub(super) fn read(locale: &LanguageIdentifier, source: &str) -> Self {
        // Fluent takes a lone CR for text, so a first comment would swallow the whole file.
        let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let source = &source.replace('\r', "\n");
        let mut messages = Self::default();
        match past_limit(source) {
            Some(limit) => messages.errors.push(Finding::Fluent(limit)),
            None => messages.format_all(locale, source),
        }
        messages
    }

    fn format_all(&mut self, locale: &LanguageIdentifier, source: &str) {
        let resource = self.parse(source);
        let mut bundle = FluentBundle::new(vec![locale.clone()]);
        // Isolation marks help a screen, and are noise to a model.
        bundle.set_use_isolating(false);
        let mut errors = bundle.add_resource(&resource).err().unwrap_or_default();
        self.report("defined twice", errors.drain(..));
        for entry in resource.entries() {
            let Entry::Message(message) = entry else {
                continue;
            };
            let (id, mut text) = (message.id.name, BoundedText::default());
            match &message.value {
                None => self.report(id, ["has attributes but no text"]),
                Some(pattern) => {
                    if (bundle.write_pattern(&mut text, pattern, None, &mut errors)).is_err() {
                        self.report(id, [format!("is over {MAX_TEXT_BYTES} bytes long")]);
                    }
                    self.report(id, errors.drain(..));
                }
            }
            self.texts.insert(key::from_id(id), text.0);
        }
    }

    fn parse(&mut self, source: &str) -> FluentResource {
        FluentResource::try_new(source.to_owned()).unwrap_or_else(|(resource, errors)| {
            let breaks: Vec<_> = source.match_indices('\n').map(|(at, _)| at).collect();
            for error in errors {
                let line = 1 + breaks.partition_point(|at| *at < error.pos.start);
                self.report(&format!("line {line}"), [error.kind]);
            }
            resource
        })
    }

    fn report(&mut self, place: &str, errors: impl IntoIterator<Item = impl fmt::Display>) {
        let finding = |error| Finding::Fluent(format!("{place}: {error}"));
        self.errors.extend(errors.into_iter().map(finding));
    }
}

fn past_limit(source: &str) -> Option<String> {
    if source.len() > MAX_SOURCE_BYTES {
        return Some(format!("the source is over {MAX_SOURCE_BYTES} bytes long"));
    }
    let mut brackets = 0;
    let lines = source.lines().zip(1..);
    for (line, number) in lines.filter(|(line, _)| !line.starts_with('#')) {
        if begins_entry(line) {
            brackets = 0;
        }
        brackets += line.matches(['{', '(']).count();
        if brackets > MAX_BRACKETS_PER_ENTRY {
            return Some(format!(
                "line {number}: a message opens over {MAX_BRACKETS_PER_ENTRY} brackets"
            ));
        }
        if let Some(literal) = unreadable_literal(line).filter(|_| brackets > 0) {
            return Some(format!("line {number}: {literal}"));
        }
    }
    None
}

/// Fluent panics on these two.
fn unreadable_literal(line: &str) -> Option<String> {
    let mut digit_runs = line.split(|c: char| !c.is_ascii_digit());
    if digit_runs.any(|run| run.len() > MAX_DIGITS) {
        return Some(format!("a number has over {MAX_DIGITS} digits"));
    }
    let cuts_a_character = |escape: &str| {
        let digits = escape.strip_prefix('u').map(|rest| (rest, 4));
        let digits = digits.or(escape.strip_prefix('U').map(|rest| (rest, 6)));
        digits.is_some_and(|(rest, count)| !rest.bytes().take(count).all(|byte| byte.is_ascii()))
    };
    let mut escapes = line.split('\\').skip(1);
    escapes
        .any(cuts_a_character)
        .then(|| "a Unicode escape is not hexadecimal".into())
}

fn begins_entry(line: &str) -> bool {
    let in_id = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let id = line.split_once('=').map(|(id, _)| id.trim_end());
    id.is_some_and(|id| !id.is_empty() && id.chars().all(in_id))
}

/// Stops messages that multiply each other.
#[derive(Default)]
struct BoundedText(String);

impl Write for BoundedText {
    fn write_str(&mut self, more: &str) -> fmt::Result {
        if self.0.len() + more.len() > MAX_TEXT_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(more)
    }
}
