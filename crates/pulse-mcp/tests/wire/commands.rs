//! The command line, and the commands that do not serve.

use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn outcome(output: Output) -> (i32, String) {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn run(command: &mut Command) -> (i32, String) {
    outcome(command.output().unwrap())
}

#[test]
fn a_wrong_start_names_its_cause_and_no_secret() {
    let pulse = StandIn::manual();
    for (arguments, code, words) in [
        (&["--token-env", "UNSET"][..], 1, "UNSET is empty"),
        (&["--token-env", "BLANK"], 1, "settings:write, ai:execute"),
        (&["--token-env", "TWO_LINES"], 1, "line break"),
        (
            &["--token-env", "hunter2hunter2hunter2hunter2"],
            1,
            "its name, not its value",
        ),
        (&["--header-env", "X-A=Bearer hunter2"], 1, "--header-env"),
        (
            &["--header-env", "X-API-Token=PULSE_API_TOKEN"],
            1,
            "in use",
        ),
        (&["--base-url", "me:hunter2@pulse"], 1, "http or https"),
        (&["--ca-file", "missing.pem"], 1, "missing.pem"),
        (&["--ca-file", "Cargo.toml"], 1, "no PEM certificate"),
        (&["http://me:hunter2@pulse"], 2, "@pulse"),
        (&["--token=hunter2"], 2, "--token"),
        (&["--timeout", "0"], 2, "above 0"),
        (&["--registry=admin", "--org=a"], 2, "for Pulse"),
    ] {
        let mut command = program(&pulse.url, arguments);
        let (status, text) = run(command.env("BLANK", " \n").env("TWO_LINES", "hunter2\nx"));
        assert_has(&text, words);
        assert!(
            status == code && !text.contains("hunter2"),
            "{status}: {text}"
        );
    }
    pulse.assert_no_request();
}

#[test]
fn version_help_and_completions_are_printed() {
    let pulse = StandIn::down();
    let version = concat!("pulse-mcp ", env!("CARGO_PKG_VERSION"));
    for (arguments, words) in [
        (&["-version"][..], version),
        (&["-help"], "Examples:"),
        (&["completions", "bash"], "--exclude-tools"),
        (&["completions", "zsh"], "#compdef pulse-mcp"),
    ] {
        let (status, text) = run(&mut program(&pulse.url, arguments));
        assert_eq!(status, 0);
        assert_has(&text, words);
    }
}

/// They name hosts that a test must not reach, so a last `--help` ends each one once it is read.
#[test]
fn every_example_is_a_valid_command_line() {
    let pulse = StandIn::down();
    let (_, help) = run(&mut program(&pulse.url, &["--help"]));
    for text in [
        &help,
        include_str!("../../../../README.md"),
        include_str!("../../../../docs/install.md"),
        include_str!("../../../../docs/pulse-mcp.md"),
    ] {
        let lines = text.lines().map(str::trim);
        let calls: Vec<_> = lines
            .filter_map(|it| it.strip_prefix("pulse-mcp "))
            .collect();
        assert!(!calls.is_empty(), "no example in {text}");
        for call in calls {
            let words = (call.split_whitespace()).take_while(|it| !["#", ">"].contains(it));
            let (status, text) = run(program(&pulse.url, &[]).args(words).arg("--help"));
            assert_eq!(status, 0, "{call}: {text}");
        }
    }
}

#[test]
fn config_carries_the_flags_and_no_secret() {
    let pulse = StandIn::down();
    let url = pulse.url.replace("//", "//me:hunter2@");
    let config = |client| {
        let flags = [
            "config",
            client,
            "--read-only",
            "--org",
            "a \"b\"",
            "--header-env=X-Gate=GATE",
        ];
        String::from_utf8(program(&url, &flags).output().unwrap().stdout).unwrap()
    };
    let arguments = [
        "--base-url",
        &pulse.url,
        "--org",
        "a \"b\"",
        "--header-env",
        "X-Gate=GATE",
        "--read-only",
    ];
    let variables = json!({ "GATE": "<value of X-Gate>", "PULSE_API_TOKEN": "<token>" });
    let claude: Value = serde_json::from_str(&config("claude")).unwrap();
    assert_eq!(
        claude["mcpServers"]["pulse"],
        json!({ "command": "pulse-mcp", "args": arguments, "env": variables })
    );
    let opencode: Value = serde_json::from_str(&config("opencode")).unwrap();
    let command = [&["pulse-mcp"], &arguments[..]].concat();
    let expected =
        json!({ "type": "local", "command": command, "enabled": true, "environment": variables });
    assert_eq!(opencode["mcp"]["pulse"], expected);
    assert_has(&config("custom"), r#"--org 'a "b"'"#);
}

#[test]
fn tools_lists_the_built_in_ones_while_pulse_is_down() {
    let pulse = StandIn::down();
    let (status, text) =
        run(program(&pulse.url, &["tools", "--toolsets", "action"]).env_remove("PULSE_API_TOKEN"));
    assert_eq!(status, 0);
    assert_has(
        &text,
        "\nexecute_action  action    write  actions:execute\n",
    );
    assert_has(&text, "the built-in tools");
}

/// Runs `doctor`, and answers its requests in turn.
fn doctor(pulse: &StandIn, answers: &[(&str, u16, &str)]) -> (i32, String) {
    let mut command = program(&pulse.url, &["doctor"]);
    let doctor = command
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
    let (status, text) = doctor(&StandIn::pulse(), &answers);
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
        &format!("proxy     {}/, from the environment", down.url),
    );
    assert_has(&text, "FAIL  connect");
    assert!(!text.contains("hunter2"));
}
