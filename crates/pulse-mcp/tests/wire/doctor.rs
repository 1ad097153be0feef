//! `doctor`.

use std::process::Stdio;

use crate::{
    client::*,
    commands::{outcome, run},
    stand_in::*,
};

/// Runs `doctor`, and answers its requests in turn.
fn doctor(pulse: &StandIn, flags: &[&str], answers: &[(&str, u16, &str)]) -> (i32, String) {
    let mut command = program(&pulse.url, &["doctor"]);
    let doctor = command
        .args(flags)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    for (path, status, body) in answers {
        let request = pulse.request();
        assert_eq!(request.line(), format!("GET /api/{path}"));
        request.reply(*status, body);
    }
    let (status, text) = outcome(doctor.wait_with_output().unwrap());
    pulse.assert_no_request();
    (status, text.replace(&pulse.url, "URL"))
}

#[test]
fn doctor_walks_pulse_with_reads_alone() {
    let fleet = crate::fleet::fleet_of(2);
    let answers = [
        ("agent/fleet-context", 200, fleet.as_str()),
        (
            "config/nodes",
            403,
            r#"{"error":"missing_scope","requiredScope":"settings:read"}"#,
        ),
        ("ai/patrol/findings", 200, "[]"),
        ("agent/fleet-context", 200, &fleet),
        ("agent/resource-context/vm-0", 200, "{}"),
        ("agent/events", 200, "event: stream.connected\ndata: {}\n\n"),
    ];
    let (status, text) = doctor(&StandIn::pulse(), &[], &answers);
    assert_eq!(status, 0, "{text}");
    insta::assert_snapshot!("doctor", text);
}

#[test]
fn doctor_shows_how_the_manifest_differs_and_stops_at_a_bad_token() {
    let mut manifest = built_in();
    capability(&mut manifest, "plan_action")["scope"] = "ai:execute".into();
    capability(&mut manifest, "list_nodes")["description"] = "Other words.".into();
    let (status, text) = doctor(
        &StandIn::with(manifest),
        &[],
        &[("agent/fleet-context", 401, "Invalid API token")],
    );
    assert_eq!(status, 1);
    assert_has(&text, "breaking: plan_action");
    assert_has(&text, "FAIL  token");
    assert!(!text.contains("list_nodes"), "{text}");
}

#[test]
fn doctor_names_a_server_that_is_down_and_the_proxy_in_use() {
    let down = StandIn::down();
    let proxy = down.url.replace("//", "//me:hunter2@");
    let (status, text) = run(program("http://pulse.invalid", &["doctor"]).env("HTTP_PROXY", proxy));
    assert_eq!(status, 1);
    assert_has(
        &text,
        &format!("proxy     {}, from the environment", down.url),
    );
    assert_has(&text, "FAIL  connect");
    assert!(!text.contains("hunter2"));
}

#[test]
fn doctor_names_an_unknown_organisation_and_stops() {
    let refusal = r#"{"error":"invalid_org","message":"Invalid Organization ID"}"#;
    let answers = [("agent/fleet-context", 400, refusal)];
    let (status, text) = doctor(&StandIn::pulse(), &["--org=acme"], &answers);
    assert_eq!(status, 1);
    assert_has(&text, "FAIL  org");
    assert_has(&text, "Check --org");
}

#[test]
fn doctor_names_a_base_url_that_ends_in_api() {
    let pulse = StandIn::manual();
    let url = format!("--base-url={}/api/", pulse.url);
    let answers = [("api/agent/capabilities", 401, "Authentication required")];
    let (status, text) = doctor(&pulse, &[&url], &answers);
    assert_eq!(status, 1);
    assert_has(&text, "ends in /api");
    assert!(
        text.ends_with("use --base-url URL\n") && !text.contains("login"),
        "{text}"
    );
}

#[test]
fn doctor_warns_of_ai_execute_only_while_the_actions_are_open() {
    for (flag, line) in [
        ("--verbose", Some("warn  actions")),
        ("--confirm-actions", Some("ok    actions")),
        ("--read-only", None),
    ] {
        let answers = [("ai/patrol/findings", 200, "[]"), ("agent/events", 404, "")];
        let (_, text) = doctor(
            &StandIn::pulse(),
            &["--toolsets=finding,action", flag],
            &answers,
        );
        let found = text.lines().find(|it| it[6..].starts_with("actions"));
        assert_eq!(found.map(|it| &it[..13]), line, "{text}");
    }
}
