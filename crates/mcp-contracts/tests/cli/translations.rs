use std::fs;

use crate::folder::{Folder, redirected};

const KEY: &str = "mcpAdminContracts.manifest.description";
const FRENCH: &str = "# Français\nmcpAdminContracts-manifest-description = Géré.\n";

#[test]
fn a_translation_is_the_same_however_it_is_saved() {
    let folder = Folder::new();
    folder.write("stdin", FRENCH);
    folder.write("utf16.ftl", redirected(FRENCH));
    for file in ["-", "utf16.ftl"] {
        let printed = folder.run(&format!("translate {KEY} --locale fr --ftl {file}"));
        assert_eq!(printed, (0, "Géré.\n".into()));
    }
    folder.write("latin1.ftl", b"a = G\xe9r\xe9");
    folder.expect(
        "check --locale fr --ftl latin1.ftl",
        2,
        "latin1.ftl is not UTF-8",
    );
}

#[test]
fn what_a_translation_lacks_is_en_gb() {
    let folder = Folder::new();
    let english = folder.run(&format!("translate {KEY}"));
    assert!(english.1.starts_with("Lets a signed-in"));
    assert_eq!(
        folder.run(&format!("translate {KEY} --locale fr --ftl -")),
        english
    );
}

#[test]
fn check_passes_the_registries_and_a_whole_translation() {
    let folder = Folder::new();
    folder.expect("check", 0, "findings: 0");
    let sources = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../i18n/en-GB")).unwrap();
    let joined = sources.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    folder.write("stdin", String::from_iter(joined));
    folder.expect("check --locale en-US --ftl -", 0, "findings: 0");
}

#[test]
fn a_partial_translation_passes_only_when_asked() {
    let folder = Folder::new();
    folder.write("stdin", FRENCH);
    folder.expect("check --locale fr --ftl -", 1, "has no message");
    folder.expect("check --locale fr --ftl - --partial", 0, "findings: 0");
    folder.write("stdin", "old-key = Ancien.");
    folder.expect("check --locale fr --ftl - --partial", 1, "findings: 1");
}

#[test]
fn check_reports_each_kind_of_finding() {
    let folder = Folder::new();
    folder.write("fr.ftl", "old-key = Ancien.");
    folder.expect(
        "check --locale fr --ftl fr.ftl",
        1,
        &format!("fr.ftl: {KEY} has no message"),
    );
    folder.expect("check --locale fr --ftl fr.ftl", 1, "old.key is no key");
    folder.write("fr.ftl", "\na = {");
    folder.expect("check --locale fr --ftl fr.ftl", 1, "fr.ftl: line 2");
    folder.expect(
        &format!("translate {KEY} --locale fr --ftl fr.ftl"),
        2,
        "line 2",
    );
    folder.expect("check --locale fr", 2, "--ftl");
    folder.expect("check --locale 1 --ftl fr.ftl", 2, "--locale");
}
