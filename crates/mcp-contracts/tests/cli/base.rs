//! `diff --base`, in repositories of its own.

use std::process::Command;

use serde_json::json;

use crate::{diff_lint::search, folder::Folder};

#[track_caller]
pub(crate) fn git(folder: &Folder, arguments: &str) {
    let settings = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false -c core.hooksPath=none";
    let mut command = Command::new("git");
    command
        .args(settings.split(' ').chain(arguments.split(' ')))
        .current_dir(folder.path(""));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// Commits the folder's files, as `origin/main` too.
pub(crate) fn commit(folder: &Folder) {
    for arguments in [
        "init",
        "add .",
        "commit --allow-empty -m Start",
        "update-ref refs/remotes/origin/main HEAD",
    ] {
        git(folder, arguments);
    }
}

fn repository() -> Folder {
    let folder = Folder::new();
    let write = |most| {
        folder.write(
            "api/contract.json",
            format!("\u{feff}{:#}", json!({"tools": [search(most)]})),
        );
        folder.write("api/tools/search.snap", search(most).to_string());
    };
    write(100);
    folder.write("api/tools/README.md", "Snapshots.");
    folder.write("gone/contract.json", search(100).to_string());
    #[cfg(unix)]
    std::os::unix::fs::symlink("api/contract.json", folder.path("link.json")).unwrap();
    commit(&folder);
    write(50);
    std::fs::remove_dir_all(folder.path("gone")).unwrap();
    folder
}

#[test]
fn the_old_side_comes_from_git() {
    let folder = repository();
    let absolute = folder.path("api/contract.json").display().to_string();
    let link = if cfg!(unix) { "link.json" } else { "api/tools" };
    for paths in [
        "api/contract.json",
        "./api/tools/",
        "api/tools/../contract.json",
        &absolute,
        link,
        "gone/contract.json api/tools",
    ] {
        folder.expect(
            &format!("diff --base origin/main {paths}"),
            1,
            "1 breaking, 0 to review, 0 compatible",
        );
    }
}

#[test]
fn a_new_file_is_no_error_and_a_missing_ref_is() {
    let folder = repository();
    folder.write("fresh/search.json", search(1).to_string());
    folder.write(
        "admin.json",
        r#"{"contractVersion": "1", "actions": {"get": {}}}"#,
    );
    for path in ["fresh", "fresh/search.json", "admin.json"] {
        folder.expect(
            &format!("diff --base HEAD {path}"),
            0,
            "0 breaking, 0 to review, 1 compatible",
        );
    }
    folder.expect(
        "diff --base origin/typo fresh",
        2,
        "git has no ref `origin/typo`",
    );
    folder.expect("diff --base=--all fresh", 2, "git has no ref `--all`");
    folder.expect("diff --base HEAD typo.json", 2, "cannot read typo.json");
    folder.expect(
        "diff --base HEAD typo.json fresh",
        2,
        "typo.json is not in HEAD",
    );
    folder.expect("diff --base HEAD -", 2, "not standard input");
}

#[test]
fn an_annotation_names_the_tools_file_and_line() {
    let folder = repository();
    for (path, place) in [
        ("contract.json", "file=api/contract.json,line=3"),
        ("tools", "file=api/tools/search.snap,line=1"),
    ] {
        let mut command = folder.command(&format!("diff --base HEAD {path} --format github"));
        let root = folder.path("").canonicalize().unwrap();
        let output = command
            .current_dir(folder.path("api"))
            .env("GITHUB_WORKSPACE", root)
            .output()
            .unwrap();
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(
            report.starts_with(&format!(
                "::error {place},title=bound-tightened::search input.limit: "
            )),
            "{report}"
        );
    }
}
