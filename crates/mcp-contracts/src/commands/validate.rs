use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{ArgGroup, Args};
use jsonschema::{ValidationError, error::ValidationErrorKind as Kind};
use mcp_admin_contracts::registry::{Sequence, Subunits, pulse::capability};
use serde::Serialize;
use serde_json::{Value, json};

use super::Outcome;
use crate::{
    contract_file::ContractFile,
    files,
    output::{self, Format},
    subject::Subject,
    suggest,
};

#[derive(Args)]
#[command(group = ArgGroup::new("payload").required(true))]
pub(crate) struct Validate {
    /// An operation's name, as `list` prints it
    name: String,
    /// Look NAME up in this contract: a server's snapshot or tool list
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,
    /// The operation's arguments as one JSON object, path parameters included
    #[arg(long, value_name = "FILE", group = "payload")]
    input: Option<PathBuf>,
    /// A successful reply's JSON
    #[arg(long, value_name = "FILE", group = "payload")]
    output: Option<PathBuf>,
    /// How to write the faults
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Fault {
    /// A JSON Pointer into the payload.
    path: String,
    message: String,
}

impl Validate {
    pub(super) fn run(self, subject: &Subject) -> Result<Outcome> {
        let is_input = self.input.is_some();
        let side = if is_input { "input" } else { "output" };
        let path = self.input.or(self.output).unwrap_or_default();
        let (schema, is_pulse) = match &self.contract {
            Some(file) => {
                files::check_one_stdin([file, &path])?;
                foreign_schema(file, &self.name, is_input)?
            }
            None => {
                let (_, operation) = subject.named(&self.name)?;
                let schema = if is_input {
                    operation.input_schema()
                } else {
                    operation.output_schema()
                };
                (
                    schema.clone(),
                    subject.built_in.is_some() && capability(&self.name).is_some(),
                )
            }
        };
        let payload = files::read_json(&path)?;
        // Pulse answers some calls with a bare list, which its schemas describe as `items`.
        let as_list = is_pulse && !is_input && payload.is_array();
        let list_schema = schema.pointer("/properties/items").filter(|_| as_list);
        let schema = list_schema.unwrap_or(&schema);
        let unusable = || format!("cannot use the {side} schema of {}", self.name);
        if self.contract.is_some() {
            contract_diff::check_effort(schema, &payload).with_context(unusable)?;
        }
        let faults = faults(schema, &payload).with_context(unusable)?;
        match self.format {
            Format::Json => output::print(&output::pretty(&json!({ "faults": faults }))?)?,
            Format::Text => output::print_lines(faults.iter().map(Fault::line))?,
        }
        let verdict = if faults.is_empty() { "a" } else { "not a" };
        let file = files::name(&path);
        output::message(format_args!(
            "{file} is {verdict} valid {side} of {}",
            self.name
        ));
        Ok(Outcome::failing_if(!faults.is_empty()))
    }
}

/// A tool's schema in anyone's contract, and whether that is Pulse's manifest.
fn foreign_schema(path: &Path, name: &str, is_input: bool) -> Result<(Value, bool)> {
    let file = ContractFile::read(path)?;
    let (contract, file) = (file.contract()?, files::name(path));
    match contract.tool_names().filter(|it| *it == name).count() {
        0 => return Err(suggest::unknown("tool", name, contract.tool_names())),
        1 => {}
        count => bail!("{file} has {count} tools named {name}"),
    }
    let (side, schema) = match is_input {
        true => ("input", contract.input_schema(name)),
        false => ("output", contract.output_schema(name)),
    };
    let schema = schema.with_context(|| format!("{name} has no {side} schema in {file}"))?;
    Ok((
        schema,
        contract.kind() == contract_diff::Kind::PulseManifest,
    ))
}

fn faults(schema: &Value, payload: &Value) -> Result<Vec<Fault>> {
    let validator = jsonschema::options()
        .offline()
        .should_validate_formats(true)
        .with_format("int64-string", |text| text.parse::<Subunits>().is_ok())
        .with_format("uint64-string", |text| text.parse::<Sequence>().is_ok())
        .build(schema)
        .map_err(|error| {
            let (path, message) = (error.instance_path().to_string(), error.to_string());
            anyhow!(Fault { path, message }.line())
        })?;
    if validator.is_valid(payload) {
        return Ok(Vec::new());
    }
    // To explain a failed union takes every variant, at every level of a recursive type.
    if let Err(why) = contract_diff::check_effort(schema, payload) {
        let message = format!("does not fit its schema, and the place cannot be found: {why}");
        return Ok(vec![Fault {
            path: String::new(),
            message,
        }]);
    }
    let errors = validator.iter_errors(payload);
    Ok(errors.flat_map(|error| causes(&error)).collect())
}

/// A failed union is explained by the variant that the payload was meant to be: the one whose
/// tag matches, and then the one with the fewest faults.
fn causes(error: &ValidationError<'_>) -> Vec<Fault> {
    if let Kind::OneOfNotValid { context } | Kind::AnyOf { context } = error.kind() {
        let is_tag = |error: &&ValidationError<'_>| matches!(error.kind(), Kind::Constant { .. });
        let distance = |errors: &&Vec<_>| (errors.iter().filter(is_tag).count(), errors.len());
        if let Some(nearest) = context.iter().min_by_key(distance) {
            return nearest.iter().flat_map(causes).collect();
        }
    }
    let message = match error.kind() {
        Kind::FalseSchema => "must be absent here".into(),
        // A payload may hold a secret, and this text goes to a CI log.
        _ => error.masked().to_string(),
    };
    let path = error.instance_path().to_string();
    vec![Fault { path, message }]
}

impl Fault {
    /// One line, whatever the payload's keys hold.
    fn line(&self) -> String {
        let place = if self.path.is_empty() {
            "(root)"
        } else {
            &self.path
        };
        format!("{place}: {}", self.message).replace(char::is_control, "\u{fffd}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_deep_in_a_recursive_union_is_reported_without_its_place() {
        let variant =
            |tag| json!({ "properties": { "op": { "const": tag }, "of": { "$ref": "#" } } });
        let schema = json!({ "type": "object", "oneOf": (["a", "b", "c"].map(variant)) });
        let nested = |leaf| (0..40).fold(leaf, |inner, _| json!({ "op": "a", "of": inner }));
        assert!(
            faults(&schema, &nested(json!({ "op": "b" })))
                .unwrap()
                .is_empty()
        );
        let found = faults(&schema, &nested(json!(1))).unwrap();
        assert!(found[0].line().starts_with("(root): does not fit"));
    }
}
