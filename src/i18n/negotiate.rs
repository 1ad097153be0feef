//! Choosing among languages.

use fluent_langneg::{NegotiationStrategy, negotiate_languages};

use super::LanguageIdentifier;

/// More than any real client lists, and a bound on what a header can cost.
const MAX_REQUESTED: usize = 32;

/// Which of `offered` best fits an `Accept-Language` value. Of two that fit alike, the later.
pub(crate) fn best(accept_language: &str, offered: &[&LanguageIdentifier]) -> Option<usize> {
    let fit = |wanted: &LanguageIdentifier,
               spell: fn(&LanguageIdentifier) -> LanguageIdentifier| {
        let spelt: Vec<_> = offered.iter().rev().map(|it| spell(it)).collect();
        let strategy = NegotiationStrategy::Matching;
        let fits = negotiate_languages(&[spell(wanted)], &spelt, None, strategy);
        let from_end = spelt.iter().position(|it| fits.first() == Some(&it))?;
        Some(offered.len() - 1 - from_end)
    };
    let requested = by_preference(accept_language);
    let mut requested = requested.iter();
    requested.find_map(|wanted| fit(wanted, with_script).or_else(|| fit(wanted, Clone::clone)))
}

/// Which of `offered` a translation into `locale` builds on: the narrowest that covers it, as `fr`
/// for `fr-CA` and `zh-Hant` for `zh-TW`.
pub(crate) fn wider(locale: &LanguageIdentifier, offered: &[&LanguageIdentifier]) -> Option<usize> {
    let spelt = with_script(locale);
    let covering = (0..offered.len()).filter(|&at| offered[at].matches(&spelt, true, false));
    covering.max_by_key(|&at| narrowness(offered[at]))
}

/// An order in which each language comes after those that it can build on.
pub(crate) fn narrowness(locale: &LanguageIdentifier) -> (usize, bool, bool) {
    let (region, script) = (locale.region.is_some(), locale.script.is_some());
    (locale.variants().len(), region, script)
}

/// `zh-TW` is written `zh-Hant-TW`, and so fits `zh-Hant`.
fn with_script(locale: &LanguageIdentifier) -> LanguageIdentifier {
    let (mut likely, mut spelt) = (locale.clone(), locale.clone());
    likely.maximize();
    spelt.script = likely.script;
    spelt
}

/// fluent-langneg's own parser ignores the weights.
fn by_preference(accept_language: &str) -> Vec<LanguageIdentifier> {
    let weighted = |range: &str| {
        let (tag, weight) = range.split_once(';').unwrap_or((range, "q=1"));
        let weight: f32 = weight
            .trim()
            .strip_prefix(['q', 'Q'])?
            .strip_prefix('=')?
            .parse()
            .ok()?;
        (weight > 0.0).then_some((tag.trim().parse().ok()?, weight))
    };
    let ranges = accept_language.split(',').take(MAX_REQUESTED);
    let mut ranges: Vec<_> = ranges.filter_map(weighted).collect();
    ranges.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    ranges.into_iter().map(|(tag, _)| tag).collect()
}
