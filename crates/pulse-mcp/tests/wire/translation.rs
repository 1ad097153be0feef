//! `--locale` and `--ftl`.

use std::fs;

use serde_json::json;
use tempfile::NamedTempFile;

use crate::{client::*, commands::run, stand_in::*};

const FRENCH: &str = "\
mcpAdminContracts-pulseTool-listNodes-description = Liste les nœuds.
mcpAdminContracts-pulseTool-listNodes-trap = Les identifiants changent.
mcpAdminContracts-pulseTool-listAlerts-description = Liste les alertes.
mcpAdminContracts-pulsePrompt-pulseReviewFinding-text = Examine ce constat.
";

fn saved(bytes: impl AsRef<[u8]>) -> (NamedTempFile, String) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let flag = format!("--ftl={}", file.path().display());
    (file, flag)
}

#[test]
fn a_translation_reaches_tools_and_prompts_however_it_was_saved() {
    let windows = format!("\u{feff}{}", FRENCH.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [FRENCH.as_bytes(), windows.as_bytes(), &utf16] {
        let (_file, ftl) = saved(bytes);
        let mut client = Client::of(&StandIn::pulse(), &["--monitoring", "--locale=fr", &ftl]);
        let description = |it: serde_json::Value| it["description"].as_str().unwrap().to_owned();
        let translated = description(client.tool("list_nodes"));
        assert_has(&translated, "Liste les nœuds. Les identifiants changent.");
        assert_has(&description(client.tool("add_node")), "Makes Pulse monitor");
        assert_eq!(
            description(client.tool("list_alerts")),
            "Liste les alertes."
        );
        let review = json!({ "name": "pulse_review_finding", "arguments": { "finding_id": "f" } });
        let prompt = client.result("prompts/get", review);
        assert_has(&prompt.to_string(), "Examine ce constat.");
    }
}

#[test]
fn the_commands_carry_it_too() {
    let (pulse, (file, ftl)) = (StandIn::down(), saved(FRENCH));
    let output = |command: &[&str]| run(program(&pulse.url, command).args(["--locale=fr", &ftl])).1;
    assert_has(&output(&["tools", "--format=json"]), "Liste les nœuds.");
    let flags = format!("--locale fr --ftl {}", file.path().display());
    if cfg!(unix) {
        assert_has(&output(&["config", "custom"]), &flags);
    }
}

#[test]
fn an_unusable_translation_stops_the_start_and_names_its_cause() {
    let pulse = StandIn::manual();
    let (broken, latin1) = (saved("a = {"), saved(b"a = n\xe6ud"));
    for (flags, code, words) in [
        (&["--locale=fr", &broken.1][..], 1, "line 1"),
        (&["--locale=fr", &latin1.1], 1, "not UTF-8"),
        (&["--locale=fr", "--ftl=missing.ftl"], 1, "missing.ftl"),
        (&["--locale=fr"], 2, "--ftl"),
        (&["--ftl=fr.ftl"], 2, "--locale"),
    ] {
        let (status, text) = run(&mut program(&pulse.url, flags));
        assert_has(&text, words);
        assert_eq!(status, code, "{text}");
    }
    pulse.assert_no_request();
}
