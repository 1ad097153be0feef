//! Errors for names that are nearly right.

use anyhow::{Error, anyhow};

/// Below this likeness, a suggestion would mislead.
const MIN_LIKENESS: f64 = 0.5;

/// Says that `name` is no `kind`, and which of `known` is nearest.
pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', '.'], "");
    let wanted = plain(name);
    let likeness = |known: &str| {
        let is_a_part = f64::from(known.split('.').any(|part| plain(part) == wanted));
        let known = plain(known);
        let holds_it = f64::from(!wanted.is_empty() && known.contains(&wanted));
        is_a_part + holds_it + strsim::normalized_damerau_levenshtein(&known, &wanted)
    };
    let scored = known.map(|known| (likeness(known), known));
    match scored.max_by(|(a, _), (b, _)| a.total_cmp(b)) {
        Some((likeness, nearest)) if likeness >= MIN_LIKENESS => {
            anyhow!("there is no {kind} {name:?}; did you mean {nearest:?}?")
        }
        _ => anyhow!("there is no {kind} {name:?}"),
    }
}
