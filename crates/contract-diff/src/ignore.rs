//! Changes that a contract's owner has accepted, each with a reason, and the severities that they set.

use std::{collections::BTreeMap, fmt, mem};

use serde::Serialize;
use serde_json::Value;

use crate::{Diff, Error, Ignored, IgnoredProblem, Level, Lint, Severity, json, lint, rules, text};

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
    severities: BTreeMap<String, Severity>,
    levels: BTreeMap<String, Level>,
}

/// Accepts each change whose rule, tool and path match one of the patterns for it. In a pattern,
/// `*` stands for any run of characters.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IgnoreEntry {
    /// Patterns for [`crate::Change::rule`].
    pub rule: Vec<String>,
    /// Patterns for [`crate::Change::tool`].
    pub tool: Vec<String>,
    /// Patterns for [`crate::Change::path`].
    pub path: Vec<String>,
    /// Why these changes are accepted.
    pub reason: String,
}

/// The rule, tool and path of a change or problem.
type Found<'a> = (&'a str, &'a str, &'a str);

impl IgnoreList {
    /// Reads `{"ignore": [{"rule", "tool", "path", "reason"}], "severity": {RULE: SEVERITY}}`.
    /// Either key may be left out.
    ///
    /// # Errors
    /// When a key is missing or unknown, a reason is blank, or a severity is for no rule.
    pub fn read(value: &Value) -> Result<Self, Error> {
        let none = Vec::new();
        let sets_only = value.get("ignore").is_none() && value.get("severity").is_some();
        let Some(entries) = value["ignore"].as_array().or(sets_only.then_some(&none)) else {
            let expected =
                r#"must be an object like {"ignore": [{"rule", "tool", "path", "reason"}]}"#;
            return Err(Error::malformed("an ignore file", expected));
        };
        only_keys(value, &["ignore", "severity"])
            .map_err(|why| Error::malformed("the ignore file", why))?;
        let entry = |(index, entry)| {
            IgnoreEntry::read(entry)
                .map_err(|why| Error::malformed(format!("`ignore[{index}]`"), why))
        };
        let entries: Result<_, _> = entries.iter().enumerate().map(entry).collect();
        let mut list = Self {
            entries: entries?,
            ..Self::default()
        };
        if let Some(severities) = value.get("severity") {
            let severities = severities.as_object();
            let severities =
                severities.ok_or(Error::malformed("`severity`", "is not an object"))?;
            for (rule, word) in json::sorted(severities) {
                let place = || text::quote(&text::join("severity", rule));
                list.set(rule, word)
                    .map_err(|why| Error::malformed(place(), why))?;
            }
        }
        Ok(list)
    }

    fn set(&mut self, rule: &str, word: &Value) -> Result<(), String> {
        fn choose<T: ToString + Copy>(word: &Value, choices: &[T]) -> Result<T, String> {
            let words = || choices.iter().map(T::to_string);
            let index = words().position(|choice| *word == choice);
            index
                .map(|index| choices[index])
                .ok_or(format!("must be one of {}", text::quote_all(words())))
        }
        if rules::ids().any(|id| id == rule) {
            let choices = [Severity::Breaking, Severity::Review, Severity::Compatible];
            self.severities.insert(rule.into(), choose(word, &choices)?);
        } else if lint::ids().any(|id| id == rule) {
            self.levels
                .insert(rule.into(), choose(word, &[Level::Error, Level::Warning])?);
        } else {
            return Err("names no rule of `diff` or `lint`".into());
        }
        Ok(())
    }

    fn reason(&self, found: Found<'_>) -> Option<String> {
        let entry = self.entries.iter().find(|entry| entry.accepts(found))?;
        Some(entry.reason.clone())
    }

    /// The entries that accept nothing, but for those that only the other command can use.
    fn unused<'f>(
        &self,
        found: impl Iterator<Item = Found<'f>> + Clone,
        is_for_lint: bool,
    ) -> Vec<IgnoreEntry> {
        let is_unused = |entry: &&IgnoreEntry| {
            let names = |id| any_matches(&entry.rule, id);
            let (for_diff, for_lint) = (rules::ids().any(names), lint::ids().any(names));
            (for_diff == for_lint || for_lint == is_for_lint)
                && !found.clone().any(|it| entry.accepts(it))
        };
        self.entries.iter().filter(is_unused).cloned().collect()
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

    fn accepts(&self, (rule, tool, path): Found<'_>) -> bool {
        let names = |id| any_matches(&self.rule, id);
        any_matches(&self.tool, tool)
            && any_matches(&self.path, path)
            && (any_matches(&self.rule, rule) || rules::wider_ids(rule).any(names))
    }
}

impl fmt::Display for IgnoreEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rule, tool, path] = [&self.rule, &self.tool, &self.path].map(|all| all.join(" or "));
        write!(f, "rule {rule}, tool {tool}, path {path}")
    }
}

impl Diff {
    /// Applies the list's severities, moves the changes that it accepts to [`Diff::ignored`], and
    /// notes in [`Diff::unused_ignores`] each entry that accepts none.
    pub fn ignore(&mut self, list: &IgnoreList) {
        let found = self
            .changes
            .iter()
            .map(|it| (it.rule, &*it.tool, &*it.path));
        self.unused_ignores.extend(list.unused(found, false));
        self.changes.retain_mut(|change| {
            change.severity = *list.severities.get(change.rule).unwrap_or(&change.severity);
            let Some(reason) = list.reason((change.rule, &change.tool, &change.path)) else {
                return true;
            };
            let change = change.clone();
            self.ignored.push(Ignored { change, reason });
            false
        });
        self.changes.sort_by(|a, b| a.order().cmp(&b.order()));
    }
}

impl Lint {
    /// As [`Diff::ignore`].
    pub fn ignore(&mut self, list: &IgnoreList) {
        let found = self
            .problems
            .iter()
            .map(|it| (it.rule, &*it.tool, &*it.path));
        self.unused_ignores.extend(list.unused(found, true));
        for mut problem in mem::take(&mut self.problems) {
            problem.severity = *list.levels.get(problem.rule).unwrap_or(&problem.severity);
            match list.reason((problem.rule, &problem.tool, &problem.path)) {
                Some(reason) => self.ignored.push(IgnoredProblem { problem, reason }),
                None => self.problems.push(problem),
            }
        }
        self.problems.sort_by(|a, b| a.order().cmp(&b.order()));
    }
}

fn any_matches(patterns: &[String], name: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, name))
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
