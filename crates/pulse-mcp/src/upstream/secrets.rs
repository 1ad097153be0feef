//! Masks the secrets that a server or proxy echoes, also where it has escaped them as JSON.

use std::ops::Range;

/// Masking a shorter secret would garble ordinary words, and so give it away.
const SHORTEST_MASKED: usize = 6;

#[derive(Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn add(&mut self, secret: &str) {
        let plain = Unescaped::of(secret).text;
        if secret.len() >= SHORTEST_MASKED && !plain.is_empty() {
            self.0.push(plain);
        }
    }

    pub(super) fn mask(&self, text: &str) -> String {
        let plain = Unescaped::of(text);
        let found = self.0.iter().flat_map(|it| plain.places_of(it));
        let mut places: Vec<_> = found.collect();
        places.sort_by_key(|place| place.start);
        let (mut masked, mut done) = (String::new(), 0);
        for place in places {
            if place.start >= done {
                masked.extend([&text[done..place.start], "[hidden]"]);
            }
            done = done.max(place.end);
        }
        masked + &text[done..]
    }
}

/// A text with `\u` escapes decoded and no other backslash, however many times it was escaped.
struct Unescaped {
    text: String,
    /// For each offset in `text`, its end included, the offset in the original.
    origins: Vec<usize>,
}

impl Unescaped {
    fn of(original: &str) -> Self {
        let (mut text, mut origins) = (String::new(), vec![0]);
        let mut rest = original;
        while let Some((character, after)) = first_character(rest) {
            rest = after;
            if character != '\\' {
                text.push(character);
                origins.resize(text.len() + 1, original.len() - rest.len());
            }
        }
        Self { text, origins }
    }

    fn places_of(&self, secret: &str) -> impl Iterator<Item = Range<usize>> {
        let matches = self.text.match_indices(secret);
        matches.map(|(at, it)| self.origins[at]..self.origins[at + it.len()])
    }
}

fn first_character(text: &str) -> Option<(char, &str)> {
    // One escape, or the two of a surrogate pair.
    let escaped = [6, 12].into_iter().find_map(|length| {
        let escape = text.get(..length).filter(|it| it.starts_with("\\u"))?;
        let character = serde_json::from_str(&format!("\"{escape}\"")).ok()?;
        Some((character, &text[length..]))
    });
    let mut characters = text.chars();
    escaped.or_else(|| Some((characters.next()?, characters.as_str())))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::*;

    fn masked(secret: &str, text: &str) -> String {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        secrets.mask(text)
    }

    #[test]
    fn every_spelling_is_masked_and_the_rest_stays_byte_for_byte() {
        for spelling in [
            r#"a/b<"é😀"#,
            r#"a\/b\u003c\"\u00E9\ud83d\ude00"#,
            r#"\u0061\\\/b\\u003c\\\"é😀"#,
        ] {
            let text = format!(r"\u003c {spelling}{spelling}\n\");
            assert_eq!(masked(r#"a/b<"é😀"#, &text), r"\u003c [hidden][hidden]\n\");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(11),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn masked_json_is_json_without_the_secret(secret in r#"[\\"/<é]{0,3}secret[\\"/<é]{0,3}"#) {
            let text = masked(&secret, &json!({ "message": secret }).to_string());
            prop_assert!(serde_json::from_str::<Value>(&text).is_ok(), "{}", text);
            prop_assert!(!text.contains("secret"));
        }
    }
}
