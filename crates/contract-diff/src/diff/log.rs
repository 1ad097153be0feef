//! The changes so far.

use serde_json::Value;

use crate::{
    Change, Severity,
    rules::{self, Direction, Rule},
    schema::{
        self,
        budget::Reserve,
        note::{Located, Note},
    },
};

#[derive(Default)]
pub(super) struct Log {
    pub(super) changes: Vec<Change>,
    /// The entry that new changes belong to.
    pub(super) tool: String,
    /// See [`crate::Kind::labels`].
    pub(super) labels: &'static [&'static str],
    reserve: Reserve,
    #[cfg(feature = "witness")]
    prover: crate::witness::Prover,
    #[cfg_attr(
        not(feature = "witness"),
        expect(dead_code, reason = "it only spares the search")
    )]
    is_trial: bool,
}

impl Log {
    /// For a comparison that only tells which entries belong together.
    pub(super) fn for_a_trial() -> Self {
        Self {
            reserve: Reserve::EMPTY,
            is_trial: true,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, rule: &'static Rule, path: &str, message: impl Into<String>) {
        self.note(path, Note::new(rule, message));
    }

    pub(super) fn note(&mut self, path: &str, note: Note) {
        self.located(path, Direction::Input, Located::at_root(note));
    }

    fn located(&mut self, root: &str, direction: Direction, change: Located) {
        let Located {
            path,
            note,
            witness,
            ..
        } = change;
        self.changes.push(Change {
            severity: if witness.is_some() {
                Severity::Breaking
            } else {
                note.rule.severity(direction)
            },
            rule: note.rule.id,
            tool: self.tool.clone(),
            path: format!("{root}{path}"),
            message: note.message,
            security: note.rule.security,
            witness,
            wording: note.wording,
            is_title: note.keyword == Some("title"),
        });
    }

    pub(super) fn schemas(
        &mut self,
        root: &str,
        direction: Direction,
        old: Option<&Value>,
        new: Option<&Value>,
    ) {
        let whole = |rule, message| vec![Located::at_root(Note::new(rule, message))];
        let changes = match (old, new) {
            (None, None) => return,
            (Some(old), Some(new)) => self.compared(old, new, direction),
            (None, Some(_)) => whole(
                rules::SCHEMA_ADDED,
                "A schema is declared where there was none.",
            ),
            (Some(_), None) => whole(rules::SCHEMA_REMOVED, "The schema is gone."),
        };
        changes
            .into_iter()
            .for_each(|change| self.located(root, direction, change));
    }

    fn compared(&mut self, old: &Value, new: &Value, direction: Direction) -> Vec<Located> {
        let changes = schema::compare(old, new, direction, &mut self.reserve);
        #[cfg(feature = "witness")]
        if !self.is_trial {
            let mut changes = changes;
            self.prover.prove(old, new, direction, &mut changes);
            return changes;
        }
        changes
    }
}
