//! Strings that match a regular expression, most of the time.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::schema::budget::{Bounded, Budget};

/// The characters that a class gives if it can, the plainest first.
const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_. /:@+!\"#$%&'()*,;<=>?[\\]^{|}~";

/// `None` for a pattern with lookaround or backreferences.
pub(super) fn parse(pattern: &str, budget: &Budget) -> Bounded<Option<Hir>> {
    budget.spend(4 * pattern.len())?;
    let translated = jsonschema_regex::to_rust_regex(pattern).ok();
    Ok(translated.and_then(|pattern| regex_syntax::parse(&pattern).ok()))
}

/// A match of about this length or the least, and the plainest one unless chance is given.
pub(super) fn sample(
    pattern: &Hir,
    length: usize,
    rng: Option<&mut Rng>,
    budget: &Budget,
) -> Bounded<String> {
    let spare = length.saturating_sub(pattern.properties().minimum_len().unwrap_or(0));
    let mut writer = Writer {
        text: String::new(),
        spare,
        rng,
        budget,
    };
    writer.write(pattern)?;
    Ok(writer.text)
}

struct Writer<'w> {
    text: String,
    /// How many characters the repetitions are still to add.
    spare: usize,
    rng: Option<&'w mut Rng>,
    budget: &'w Budget,
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.rng.as_mut().map_or(0, |rng| rng.usize(..count.max(1)))
    }

    fn write(&mut self, pattern: &Hir) -> Bounded {
        self.budget.spend(1)?;
        match pattern.kind() {
            HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
            HirKind::Literal(literal) => {
                self.budget.spend(literal.0.len())?;
                self.text += &String::from_utf8_lossy(&literal.0);
            }
            HirKind::Class(Class::Unicode(class)) => {
                let ascii = || class.iter().take_while(|range| range.start().is_ascii());
                let has = |c: &char| ascii().any(|range| (range.start()..=range.end()).contains(c));
                let (early, late) = PLAIN.split_at(self.below(PLAIN.len()));
                let plain = late.chars().chain(early.chars()).find(has);
                self.text
                    .extend(plain.or(class.iter().next().map(|range| range.start())));
            }
            HirKind::Capture(group) => self.write(&group.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(choices) => {
                let index = self.below(choices.len());
                self.write(&choices[index])?;
            }
            HirKind::Repetition(repetition) => {
                let room = repetition
                    .max
                    .map_or(usize::MAX, |max| (max - repetition.min) as usize);
                let each = repetition
                    .sub
                    .properties()
                    .minimum_len()
                    .unwrap_or(1)
                    .max(1);
                let more = (self.spare / each).max(self.below(3)).min(room);
                self.spare = self.spare.saturating_sub(more * each);
                (0..repetition.min as usize + more)
                    .try_for_each(|_| self.write(&repetition.sub))?;
            }
        }
        Ok(())
    }
}
