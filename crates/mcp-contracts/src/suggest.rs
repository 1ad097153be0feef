//! Errors for names that are nearly right.

use anyhow::{Error, anyhow};

/// Below this likeness, a suggestion would mislead.
const MIN_LIKENESS: f64 = 0.5;

/// Says that `name` is no `kind`, and which of `known` is nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', '.'], "");
    let wanted = plain(name);
    let likeness = |known: &str| {
        if known.split('.').any(|part| plain(part) == wanted) {
            return f64::INFINITY;
        }
        let known = plain(known);
        let holds_it = f64::from(!wanted.is_empty() && known.contains(&wanted));
        holds_it + strsim::normalized_damerau_levenshtein(&known, &wanted)
    };
    let scored = known.map(|known| (likeness(known), known));
    // Of equals, the first: a description before its title.
    match scored.min_by(|(a, _), (b, _)| b.total_cmp(a)) {
        Some((likeness, nearest)) if likeness >= MIN_LIKENESS => {
            anyhow!("there is no {kind} {name:?}; did you mean {nearest:?}?")
        }
        _ => anyhow!("there is no {kind} {name:?}"),
    }
}
