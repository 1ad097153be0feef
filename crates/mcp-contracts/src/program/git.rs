//! Files as they were in a commit.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    contract_file::{ContractFile, is_tool_file},
    files,
};

/// The contract at `path` as `reference` has it; `None` if it has nothing there.
pub(super) fn read(reference: &str, path: &Path) -> Result<Option<ContractFile>> {
    let name = format!("{} in {reference}", path.display());
    read_named(reference, path, &name).with_context(|| format!("cannot read {name}"))
}

fn read_named(reference: &str, path: &Path, name: &str) -> Result<Option<ContractFile>> {
    // The path decides the repository, and its folder may be gone by now.
    let folder = path
        .ancestors()
        .find(|it| it.is_dir())
        .unwrap_or(Path::new(""));
    let below: Vec<_> = path
        .strip_prefix(folder)?
        .iter()
        .map(|it| it.to_string_lossy())
        .collect();
    let git = Git(Path::new(".").join(folder));
    let prefix = git.run(&["rev-parse", "--show-prefix"])?;
    let tree = git
        .run(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{reference}^{{tree}}"),
        ])
        .ok()
        .with_context(|| {
            format!("git has no ref `{reference}`; in a shallow clone, fetch it first")
        })?;
    let place = format!("{tree}:{prefix}{}", below.join("/"));
    let place = place.trim_end_matches('/');

    let mut objects = git.objects()?;
    match objects.get(place)? {
        Object::Missing => Ok(None),
        Object::File(bytes) => Ok(Some(ContractFile::of_text(
            name,
            files::decode(bytes, "it")?,
        ))),
        Object::Folder(id) => {
            let listing = git.run(&["ls-tree", "-z", "--name-only", "--full-tree", &id])?;
            let separator = if place.ends_with(':') { "" } else { "/" };
            let mut tools = Vec::new();
            for file in listing
                .split('\0')
                .filter(|file| is_tool_file(Path::new(file)))
            {
                let Object::File(bytes) = objects.get(&format!("{place}{separator}{file}"))? else {
                    bail!("{file} is no file");
                };
                tools.push((file.into(), files::decode(bytes, file)?));
            }
            (!tools.is_empty())
                .then(|| ContractFile::of_folder(name, tools))
                .transpose()
        }
    }
}

/// Git, run in this folder.
struct Git(PathBuf);

impl Git {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.0).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).output().context("cannot run git")?;
        ensure!(
            output.status.success(),
            "git says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(String::from_utf8(output.stdout)?
            .trim_end_matches('\n')
            .into())
    }

    fn objects(&self) -> Result<Objects> {
        let mut command = self.command(&["cat-file", "--batch", "--follow-symlinks"]);
        Ok(Objects(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?,
        ))
    }
}

enum Object {
    Missing,
    File(Vec<u8>),
    /// With its id.
    Folder(String),
}

/// One `git cat-file`, for any number of files.
struct Objects(Child);

impl Objects {
    fn get(&mut self, place: &str) -> Result<Object> {
        ensure!(!place.contains('\n'), "a path has a line break");
        let (requests, replies) = self
            .0
            .stdin
            .as_mut()
            .zip(self.0.stdout.as_mut())
            .context("git has no pipes")?;
        writeln!(requests, "{place}")?;
        // Each reply is read to its end, so the buffer holds nothing of the next.
        let mut replies = BufReader::new(replies);
        let mut head = String::new();
        replies.read_line(&mut head)?;
        if head.ends_with(" missing\n") {
            return Ok(Object::Missing);
        }
        let [id, kind, size] = head.split_whitespace().collect::<Vec<_>>()[..] else {
            bail!("it leads out of the repository, or to nothing");
        };
        let size = size.parse()?;
        files::check_size(size)?;
        let mut bytes = vec![0; size as usize + "\n".len()];
        replies.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(if kind == "tree" {
            Object::Folder(id.into())
        } else {
            Object::File(bytes)
        })
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
