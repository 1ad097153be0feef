//! The script of the GitHub action, as a runner calls it.

use std::{env, path::Path, process::Command};

use serde_json::json;

use crate::{
    base::{commit, git},
    diff_lint::search,
    folder::Folder,
    snapshot::serving,
};

const ACTION: &str = include_str!("../../../../action.yml");

/// A key of an input's declaration, or nothing.
fn declared(input: &str, key: &str) -> &'static str {
    let lines = ACTION
        .split_once(&format!("\n  {input}:\n"))
        .unwrap()
        .1
        .lines();
    let mut own = lines.take_while(|line| line.starts_with("    "));
    let value = own.find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(": "));
    value.unwrap_or_default().trim_matches('\'')
}

/// Each variable that the script gets, and the input that fills it.
fn variables() -> impl Iterator<Item = (&'static str, &'static str)> {
    let pairs = ACTION
        .lines()
        .filter_map(|line| line.trim().split_once(": ${{ inputs."));
    pairs
        .filter(|(variable, _)| variable.starts_with("INPUT_"))
        .map(|(variable, expression)| (variable, expression.split(' ').next().unwrap()))
}

#[test]
fn the_manual_lists_the_inputs() {
    let names = variables()
        .map(|(_, name)| name)
        .chain(["working-directory"]);
    let rows = names.map(|name| {
        let default = match declared(name, "default") {
            "" => String::new(),
            value => format!("`{value}`"),
        };
        [
            format!("`{name}`"),
            default,
            declared(name, "description").into(),
        ]
    });
    let table = doc_blocks::table(["Input", "Default", "Meaning"], rows);
    doc_blocks::check("docs/gate.md", "action-inputs", &table);
}

/// Runs the script with these inputs, and the defaults in `action.yml` for all others. Returns the
/// exit code, the log and the job's summary.
fn run(folder: &Folder, checkout: &str, inputs: &[(&str, &str)]) -> (i32, String, String) {
    let mut script = Command::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../action.sh"));
    for (variable, name) in variables() {
        let given = inputs.iter().find(|(input, _)| *input == name);
        script.env(variable, given.map_or(declared(name, "default"), |it| it.1));
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_mcp-contracts"))
        .parent()
        .unwrap();
    folder.write("summary", "");
    let output = script
        .current_dir(folder.path(checkout))
        .env(
            "PATH",
            format!("{}:{}", programs.display(), env::var("PATH").unwrap()),
        )
        .env("GITHUB_STEP_SUMMARY", folder.path("summary"))
        .env_remove("GITHUB_WORKSPACE")
        .output()
        .unwrap();
    let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), log, folder.read("summary"))
}

const SERVER: (&str, &str) = ("command", "sh 'server.sh'");

/// A repository with a server and its snapshot.
fn repository() -> Folder {
    let folder = serving(Folder::new(), "");
    folder.write("tools-list", json!({"tools": [search(100)]}).to_string());
    folder.expect(
        "snapshot --out contract.json -- sh server.sh",
        0,
        "tools: 1",
    );
    commit(&folder);
    folder
}

#[test]
fn an_unchanged_server_passes() {
    let (code, log, summary) = run(&repository(), "", &[SERVER]);
    assert!(code == 0 && !log.contains("::"), "{log}");
    assert!(summary.contains("**No changes.**"), "{summary}");
}

#[test]
fn a_break_in_a_shallow_clone_fails_the_job_and_fills_its_summary() {
    let folder = repository();
    git(&folder, "branch release");
    folder.write("tools-list", json!({"tools": [search(50)]}).to_string());
    folder.write(
        "my rules.json",
        r#"{"severity": {"bound-tightened": "review"}}"#,
    );
    commit(&folder);
    git(
        &folder,
        &format!("clone --depth=1 file://{} clone", folder.path("").display()),
    );

    let (code, log, summary) = run(&folder, "clone", &[SERVER, ("base", "release")]);
    assert!(
        code == 1 && log.contains("::error file=contract.json,line="),
        "{log}"
    );
    assert!(
        log.contains("::warning::The committed snapshot is out of date"),
        "{log}"
    );
    assert!(
        summary.contains("### Breaking") && summary.contains(r#"witness: `{"limit":51}`"#),
        "{summary}"
    );

    let lenient = [
        SERVER,
        ("base", "release"),
        ("ignore", "my rules.json"),
        ("fail-on", "review"),
    ];
    assert_eq!(run(&folder, "clone", &lenient[..3]).0, 0);
    assert_eq!(run(&folder, "clone", &lenient).0, 1);
}

#[test]
fn what_cannot_be_compared_fails_the_job() {
    let folder = repository();
    for (inputs, words) in [
        (&[("command", "echo oops >&2; exit 1")][..], "  | oops"),
        (&[SERVER, ("base", "typo")], "git has no ref `typo`"),
        (&[SERVER, ("url", "unused")], "either `command` or `url`"),
    ] {
        let (code, log, summary) = run(&folder, "", inputs);
        assert!(code == 2 && log.contains(words), "{log}");
        assert!(summary.contains("could not be compared"), "{summary}");
    }
}
