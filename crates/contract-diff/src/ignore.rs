//! Changes that a contract's owner has accepted, each with a reason.

use std::{fmt, mem};

use serde::Serialize;
use serde_json::Value;

use crate::{Change, Diff, Error, Ignored, json, text};

const KEYS: [&str; 4] = ["rule", "tool", "path", "reason"];

/// The contents of an ignore file.
///
/// ```
/// let file = serde_json::json!({"ignore": [{
///     "rule": "scope-added",
///     "tool": ["plan_action", "execute_action"],
///     "path": "access.scopes*",
///     "reason": "Announced with 6.1; tokens were migrated.",
/// }]});
/// assert!(contract_diff::IgnoreList::read(&file).is_ok());
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct IgnoreList {
    entries: Vec<IgnoreEntry>,
}

/// Accepts each change whose rule, tool and path match one of the patterns for it. In a pattern,
/// `*` stands for any run of characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IgnoreEntry {
    /// Patterns for [`Change::rule`].
    pub rule: Vec<String>,
    /// Patterns for [`Change::tool`].
    pub tool: Vec<String>,
    /// Patterns for [`Change::path`].
    pub path: Vec<String>,
    /// Why these changes are accepted.
    pub reason: String,
}

impl IgnoreList {
    /// Reads `{"ignore": [{"rule", "tool", "path", "reason"}]}`.
    ///
    /// # Errors
    /// When a key is missing or unknown, or a reason is blank.
    pub fn read(value: &Value) -> Result<Self, Error> {
        let Some(entries) = value["ignore"].as_array() else {
            let expected =
                r#"must be an object like {"ignore": [{"rule", "tool", "path", "reason"}]}"#;
            return Err(Error::malformed("an ignore file", expected));
        };
        only_keys(value, &["ignore"]).map_err(|why| Error::malformed("the ignore file", why))?;
        let entry = |(index, entry)| {
            IgnoreEntry::read(entry)
                .map_err(|why| Error::malformed(format!("`ignore[{index}]`"), why))
        };
        let entries: Result<_, _> = entries.iter().enumerate().map(entry).collect();
        Ok(Self { entries: entries? })
    }
}

impl IgnoreEntry {
    fn read(entry: &Value) -> Result<Self, String> {
        only_keys(entry, &KEYS)?;
        let patterns = |key: &str| {
            let one = entry[key].as_str().map(|pattern| vec![pattern]);
            let all = one
                .or(json::strings(&entry[key]))
                .filter(|all| !all.is_empty());
            all.map(|all| all.into_iter().map(String::from).collect())
                .ok_or(format!(
                    "needs a `{key}`: a string or a list of strings; \"*\" matches any"
                ))
        };
        let reason = entry["reason"]
            .as_str()
            .filter(|reason| !reason.trim().is_empty());
        Ok(Self {
            rule: patterns("rule")?,
            tool: patterns("tool")?,
            path: patterns("path")?,
            reason: reason
                .ok_or("needs a `reason` that says why the change is accepted")?
                .into(),
        })
    }

    fn accepts(&self, change: &Change) -> bool {
        let any = |patterns: &[String], name| patterns.iter().any(|pattern| matches(pattern, name));
        any(&self.rule, change.rule)
            && any(&self.tool, &change.tool)
            && any(&self.path, &change.path)
    }
}

impl fmt::Display for IgnoreEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rule, tool, path] = [&self.rule, &self.tool, &self.path].map(|all| all.join(" or "));
        write!(f, "rule {rule}, tool {tool}, path {path}")
    }
}

impl Diff {
    /// Moves the changes that the list accepts to [`Diff::ignored`], and notes in
    /// [`Diff::unused_ignores`] each entry that accepts none.
    pub fn ignore(&mut self, list: &IgnoreList) {
        let is_unused = |entry: &&IgnoreEntry| !self.changes.iter().any(|c| entry.accepts(c));
        self.unused_ignores
            .extend(list.entries.iter().filter(is_unused).cloned());
        for change in mem::take(&mut self.changes) {
            let accepted = list.entries.iter().find(|entry| entry.accepts(&change));
            match accepted.map(|entry| entry.reason.clone()) {
                Some(reason) => self.ignored.push(Ignored { change, reason }),
                None => self.changes.push(change),
            }
        }
    }
}

fn only_keys(value: &Value, known: &[&str]) -> Result<(), String> {
    let object = value.as_object().ok_or("is not an object")?;
    match object
        .keys()
        .filter(|key| !known.contains(&key.as_str()))
        .min()
    {
        Some(key) => Err(format!(
            "has the unknown key {}; it takes {}",
            text::quote(key),
            text::quote_all(known)
        )),
        None => Ok(()),
    }
}

/// Only `*` is special: paths are full of the brackets and braces that globs give meaning to.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, wild)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = wild.rsplit_once('*').unwrap_or(("", wild));
    let between = name
        .strip_prefix(start)
        .and_then(|rest| rest.strip_suffix(end));
    let after = |rest, piece| str::split_once(rest, piece).map(|(_, after)| after);
    between.is_some_and(|rest| middle.split('*').try_fold(rest, after).is_some())
}
