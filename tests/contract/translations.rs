//! A host's own catalogues.

use mcp_admin_contracts::{
    Catalogue,
    document::Languages,
    i18n::{Drift, Finding},
};

use proptest::prelude::*;

use crate::support::{contract, seeded};

const KEY: &str = "mcpAdminContracts.action.listFeatureFlags.description";
const ID: &str = "mcpAdminContracts-action-listFeatureFlags-description";
const OTHER_KEY: &str = "mcpAdminContracts.manifest.description";
const OTHER_ID: &str = "mcpAdminContracts-manifest-description";

fn french(ftl: &str) -> Result<Catalogue, Drift> {
    contract()
        .catalogue()
        .translated("fr".parse().unwrap(), ftl)
}

#[test]
#[ignore = "needs ../shared"]
fn every_published_key_has_a_text() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/admin/keys.json");
    let mut keys: Vec<String> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(keys.iter().any(|key| key == KEY));
    keys.retain(|key| contract().catalogue().get(key).is_none());
    assert_eq!(keys, [""; 0]);
}

#[test]
fn documents_speak_the_hosts_language_and_keep_the_default() {
    let translated =
        contract().translated("fr".parse().unwrap(), &format!("{ID} = Liste \"tout\"."));
    let translated = translated.unwrap();
    let (ours, theirs) = (contract().discovery(), translated.discovery());
    assert_eq!(theirs.actions[0].description.text, "Liste \"tout\".");
    assert_eq!(
        theirs.actions[0].description.default,
        ours.actions[0].description.text
    );
    assert_eq!(theirs.actions[1], ours.actions[1]);
    assert!(translated.schema_json().contains(r#"Liste \"tout\"."#));
}

#[test]
fn gaps_in_a_translation_are_reported_and_no_error() {
    let catalogue = french(&format!("{ID} = Liste.\nold-key = Ancien.")).unwrap();
    assert!(
        catalogue
            .gaps()
            .contains(&Finding::MissingMessage(OTHER_KEY.into()))
    );
    assert!(
        catalogue
            .gaps()
            .contains(&Finding::UnknownKey("old.key".into()))
    );
    assert_eq!(catalogue.gaps().len(), catalogue.iter().count());
    assert_eq!((catalogue.get("old.key"), catalogue.get(ID)), (None, None));
}

#[test]
fn a_source_as_people_save_it_reads_like_a_clean_one() {
    let clean =
        format!("-site = le site\n{ID} =\n    Liste pour {{ -site }},\n    en deux lignes.\n");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    for source in [clean.replace('\n', "\r"), clean, saved] {
        let text = "Liste pour le site,\nen deux lignes.";
        assert_eq!(french(&source).unwrap().get(KEY), Some(text));
    }
}

#[test]
fn a_fluent_error_or_a_source_past_a_limit_is_refused() {
    let doubling: String = (0..40)
        .map(|n| format!("m{n} = {{ m{0} }}{{ m{0} }}\n", n + 1))
        .collect();
    for (source, cause) in [
        (format!("a = b\n\n{ID} = {{ open"), "line 3"),
        (format!("{ID} = {{ $who }}"), "$who"),
        (format!("{ID} = {{ -gone }}"), "-gone"),
        (format!("{ID} = {{ {ID} }}"), "yclic"),
        (format!("{ID} = A\n{ID} = B"), "defined twice"),
        (format!("{ID} =\n  .title = A"), "no text"),
        (format!("{ID} = {}", "{".repeat(100_000)), "brackets"),
        (format!("{ID} = {{\n{}", "F(\n".repeat(100_000)), "brackets"),
        (format!("{ID} = {}", "a".repeat(20_000)), "16384 bytes"),
        ("#".repeat(2 << 20), "1048576 bytes"),
        (r#"a = { "\u00é" }"#.into(), "escape"),
        (
            "a = { 1.000000000000000000000000 ->\n [one] A\n *[other] B\n}".into(),
            "digits",
        ),
        (doubling + "m40 = x", "placeables"),
    ] {
        let error = french(&source).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_language_falls_back_to_its_wider_one_and_then_to_en_gb() {
    let canadian = format!("{ID} = Canada.");
    let french = format!("{ID} = France.\n{OTHER_ID} = Site.");
    let sources = [("fr-CA", &canadian), ("fr", &french)];
    let sources = sources.map(|(locale, ftl)| (locale.parse().unwrap(), &**ftl));
    let languages = Languages::new(contract(), sources).unwrap();
    let english = contract().catalogue().get(KEY);
    for (header, text) in [
        ("fr-CA", Some("Canada.")),
        ("fr", Some("France.")),
        ("fr-BE, en;q=0.8", Some("France.")),
        ("en;q=0.5, de, FR-ca ; q=0.9", Some("Canada.")),
        ("en-US, fr;q=0.5", english),
        ("fr;q=0, fr;q=NaN, *, ;;", english),
        ("", english),
    ] {
        assert_eq!(
            languages.negotiate(header).catalogue().get(KEY),
            text,
            "{header}"
        );
    }
    assert_eq!(
        languages.negotiate("fr-CA").catalogue().get(OTHER_KEY),
        Some("Site.")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn any_source_gives_a_catalogue_or_a_finding(
        opening in r#"(\{ |\{ "|\{ -t\(n: |\{ -?[0-9]{1,16}(\.[0-9]{0,16})? ->\n \[one\] A\n \*\[)?"#,
        rest in r#"([{}()\[\]*"é😀.=#: -]|\\[uU]?|\r?\n|->|0|00|other\] B\n\}|F|a|-t){0,12}"#,
    ) {
        match french(&format!("-t = {{ $n }}\n{ID} = {opening}{rest}")) {
            Ok(catalogue) => prop_assert!(catalogue.get(KEY).is_some()),
            Err(drift) => prop_assert!(!drift.findings().is_empty()),
        }
    }
}
