use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};
use jsonschema::{ValidationError, error::ValidationErrorKind as Kind};
use mcp_admin_contracts::registry::{Sequence, Subunits, pulse::capability};
use serde::Serialize;
use serde_json::{Value, json};

use super::Outcome;
use crate::{
    files,
    output::{self, Format},
    subject::Subject,
};

#[derive(Args)]
#[command(group = ArgGroup::new("payload").required(true))]
pub(crate) struct Validate {
    /// An operation's name, as `list` prints it
    name: String,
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
        let (_, operation) = subject.named(&self.name)?;
        let (side, schema, path) = match self.input {
            Some(path) => ("input", operation.input_schema(), path),
            None => (
                "output",
                operation.output_schema(),
                self.output.unwrap_or_default(),
            ),
        };
        let payload = files::read_json(&path)?;
        // Pulse answers some calls with a bare list, which its schemas describe as `items`.
        let is_pulse = subject.built_in.is_some() && capability(&self.name).is_some();
        let as_list = is_pulse && side == "output" && payload.is_array();
        let list_schema = schema.pointer("/properties/items").filter(|_| as_list);
        let faults = faults(list_schema.unwrap_or(schema), &payload)?;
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

fn faults(schema: &Value, payload: &Value) -> Result<Vec<Fault>> {
    let validator = jsonschema::options()
        .should_validate_formats(true)
        .with_format("int64-string", |text| text.parse::<Subunits>().is_ok())
        .with_format("uint64-string", |text| text.parse::<Sequence>().is_ok())
        .build(schema)?;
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
