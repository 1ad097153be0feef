//! The compared pairs of subschemas: how bad each is, and the changes that the root leads to.

use std::collections::{BTreeSet, VecDeque};

use super::{
    Note,
    budget::{Bounded, Budget},
};
use crate::{
    Severity,
    rules::{self, Direction},
    text,
};

/// At how many places a change to a shared definition is reported.
const MOST_PLACES: u8 = 16;
/// How far back a path is searched for the start of a recursion.
const LONGEST_CYCLE: usize = 256;

pub(super) type PairId = usize;

/// An old and a new subschema, compared.
#[derive(Default)]
pub(super) struct Pair {
    /// The changes right here, each with the step that leads to it.
    pub(super) notes: Vec<(String, Note)>,
    pub(super) links: Vec<Link>,
}

impl Pair {
    pub(super) fn note(&mut self, step: &str, note: Note) {
        self.notes.push((step.into(), note));
    }

    pub(super) fn note_all(&mut self, notes: impl IntoIterator<Item = Note>) {
        notes.into_iter().for_each(|note| self.note("", note));
    }

    fn targets(&self) -> impl Iterator<Item = PairId> {
        self.links.iter().flat_map(|link| match link {
            Link::Child(_, id) => vec![*id],
            Link::Twin(candidates, _) => candidates.clone(),
            Link::Union { needed, .. } => needed.iter().flat_map(Variant::pairs).collect(),
        })
    }
}

pub(super) enum Link {
    /// A field or item, and the step to it.
    Child(String, PairId),
    /// A condition: the note applies unless one of these pairs shows no change of meaning.
    Twin(Vec<PairId>, Note),
    /// Each variant that can be sent needs one on offer that accepts it.
    Union {
        needed: Vec<Variant>,
        offered: Vec<Variant>,
    },
}

pub(super) struct Variant {
    pub(super) step: String,
    /// The other side's variants by index, each with the pair that compares the two.
    pub(super) candidates: Vec<(usize, PairId)>,
    /// What to say if it has no partner.
    pub(super) alone: Note,
}

impl Variant {
    fn pairs(&self) -> impl Iterator<Item = PairId> {
        self.candidates.iter().map(|(_, id)| *id)
    }
}

/// The worst change in a pair. Up to `Prose`, both sides accept the same values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Same,
    Prose,
    Changed(Severity),
}

pub(super) struct Graph {
    pairs: Vec<Pair>,
    ranks: Vec<Rank>,
    direction: Direction,
}

impl Graph {
    /// Starts with every pair unchanged, and raises ranks until they hold. A recursion in which
    /// nothing else differs thus stays unchanged.
    pub(super) fn settle(pairs: Vec<Pair>, direction: Direction, budget: &Budget) -> Bounded<Self> {
        let mut parents = vec![Vec::new(); pairs.len()];
        for (id, pair) in pairs.iter().enumerate() {
            pair.targets().for_each(|target| parents[target].push(id));
        }
        let mut stale: BTreeSet<_> = (0..pairs.len()).collect();
        let mut graph = Self {
            ranks: vec![Rank::Same; pairs.len()],
            pairs,
            direction,
        };
        // In sweeps from the last pair to the first, so that a wide pair waits for all its parts.
        let mut position = 0;
        while let Some(&id) = stale.range(..position).next_back().or(stale.last()) {
            stale.remove(&id);
            position = id;
            budget.spend(graph.pairs[id].targets().count() / 8)?;
            let rank = graph.rank(&graph.pairs[id]);
            if rank > graph.ranks[id] {
                graph.ranks[id] = rank;
                stale.extend(&parents[id]);
            }
        }
        Ok(graph)
    }

    fn rank(&self, pair: &Pair) -> Rank {
        let notes = pair.notes.iter().map(|(_, note)| self.note_rank(note));
        let links = pair.links.iter().map(|link| self.link_rank(link));
        notes.chain(links).max().unwrap_or(Rank::Same)
    }

    fn note_rank(&self, note: &Note) -> Rank {
        if note.rule.id == rules::PROSE_CHANGED.id {
            return Rank::Prose;
        }
        Rank::Changed(note.rule.severity(self.direction))
    }

    fn link_rank(&self, link: &Link) -> Rank {
        match link {
            Link::Child(_, id) => self.ranks[*id],
            Link::Twin(candidates, note) => {
                let twin = self.twin(candidates.iter().copied());
                twin.map_or(self.note_rank(note), |id| self.ranks[id])
            }
            Link::Union { needed, offered } => {
                let best = |variant: &Variant| {
                    let ranks = variant.pairs().map(|id| self.ranks[id]);
                    ranks.fold(self.note_rank(&variant.alone), Rank::min)
                };
                needed
                    .iter()
                    .chain(offered)
                    .map(best)
                    .max()
                    .unwrap_or(Rank::Same)
            }
        }
    }

    /// The candidate whose two sides mean the same, if there is one.
    fn twin(&self, candidates: impl Iterator<Item = PairId>) -> Option<PairId> {
        candidates
            .filter(|&id| self.ranks[id] <= Rank::Prose)
            .min_by_key(|&id| self.ranks[id])
    }

    /// Walks from the root, nearest places first, along the links that lead to a change.
    pub(super) fn changes(&self, budget: &Budget) -> Bounded<Vec<(String, Note)>> {
        let mut changes = Vec::new();
        let mut trail = Trail {
            visits: Vec::new(),
            counts: vec![0; self.pairs.len()],
        };
        let mut queue = VecDeque::from([(0, String::new(), None)]);
        while let Some((id, path, parent)) = queue.pop_front() {
            let Some(visit) = trail.enter(id, parent) else {
                continue;
            };
            for (step, outcome) in self.outcomes(&self.pairs[id]) {
                let path = text::descend(&path, step);
                budget.spend(1)?;
                match outcome {
                    Outcome::Note(note) => changes.push((path, note.clone())),
                    Outcome::Pair(id) if self.ranks[id] == Rank::Same => {}
                    Outcome::Pair(id) => queue.push_back((id, path, Some(visit))),
                }
            }
        }
        Ok(changes)
    }

    fn outcomes<'g>(&'g self, pair: &'g Pair) -> Vec<(&'g str, Outcome<'g>)> {
        let notes = pair.notes.iter();
        let mut all: Vec<_> = notes
            .map(|(step, note)| (step.as_str(), Outcome::Note(note)))
            .collect();
        for link in &pair.links {
            match link {
                Link::Child(step, id) => all.push((step, Outcome::Pair(*id))),
                Link::Twin(candidates, note) => {
                    let twin = self.twin(candidates.iter().copied());
                    all.push(("", twin.map_or(Outcome::Note(note), Outcome::Pair)));
                }
                Link::Union { needed, offered } => all.extend(self.partners(needed, offered)),
            }
        }
        all
    }

    fn partners<'g>(
        &self,
        needed: &'g [Variant],
        offered: &'g [Variant],
    ) -> Vec<(&'g str, Outcome<'g>)> {
        let mut all = Vec::new();
        let mut is_chosen = vec![false; offered.len()];
        let best_use = |variant: &Variant| variant.pairs().map(|id| self.ranks[id]).min();
        let best_uses: Vec<_> = offered.iter().map(best_use).collect();
        for variant in needed {
            // A partner that it breaks with, and that suits another, is not its other version.
            let is_plausible = |&&(partner, id): &&(usize, PairId)| {
                self.ranks[id] < Rank::Changed(Severity::Breaking)
                    || best_uses[partner] == Some(self.ranks[id])
            };
            let plausible = variant.candidates.iter().filter(is_plausible);
            match plausible.min_by_key(|(_, id)| (self.ranks[*id], self.differences(*id))) {
                Some(&(partner, id)) => {
                    is_chosen[partner] = true;
                    all.push((variant.step.as_str(), Outcome::Pair(id)));
                }
                None => all.push(("", Outcome::Note(&variant.alone))),
            }
        }
        for (variant, is_chosen) in offered.iter().zip(is_chosen) {
            if !is_chosen && self.twin(variant.pairs()).is_none() {
                all.push(("", Outcome::Note(&variant.alone)));
            }
        }
        all
    }

    fn differences(&self, id: PairId) -> usize {
        let Pair { notes, links } = &self.pairs[id];
        notes.len()
            + links
                .iter()
                .filter(|link| self.link_rank(link) > Rank::Prose)
                .count()
    }
}

enum Outcome<'g> {
    Note(&'g Note),
    Pair(PairId),
}

/// The pairs that the walk has entered, each with the visit that it came from.
struct Trail {
    visits: Vec<(PairId, Option<usize>)>,
    counts: Vec<u8>,
}

impl Trail {
    /// A new visit, unless the pair is reported often enough or lies within itself.
    fn enter(&mut self, id: PairId, parent: Option<usize>) -> Option<usize> {
        let ancestors = std::iter::successors(parent, |&visit| self.visits[visit].1);
        let recurs = || {
            ancestors
                .take(LONGEST_CYCLE)
                .any(|visit| self.visits[visit].0 == id)
        };
        if self.counts[id] == MOST_PLACES || (self.counts[id] > 0 && recurs()) {
            return None;
        }
        self.counts[id] += 1;
        self.visits.push((id, parent));
        Some(self.visits.len() - 1)
    }
}
