use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::Value;

use super::Outcome;
use crate::{
    operations::{self, Operation},
    output::{self, Format},
};

#[derive(Args)]
#[command(after_help = "\
Examples:
  mcp-contracts show proposeTokenCredit
  mcp-contracts show search_model_catalog --format json")]
pub(crate) struct Show {
    /// An operation's name, as `list` prints it
    name: String,
    /// How to write it; JSON has the whole input and output schemas
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct WithSchemas<'a> {
    #[serde(flatten)]
    operation: &'a Operation,
    input_schema: &'a Value,
    output_schema: &'a Value,
}

impl Show {
    pub(super) fn run(self) -> Result<Outcome> {
        let operation = &operations::named(&self.name)?;
        match self.format {
            Format::Text => output::print_lines(page(operation))?,
            Format::Json => output::print(&output::pretty(&WithSchemas {
                operation,
                input_schema: operation.input_schema,
                output_schema: &operation.output_schema,
            })?)?,
        }
        Ok(Outcome::Clean)
    }
}

fn page(operation: &Operation) -> Vec<String> {
    let mut lines = vec![
        format!("{}\n{}\n", operation.name, operation.description),
        format!("Domain:        {}", operation.domain),
        format!("Route:         {} {}", operation.method, operation.path),
        format!("Availability:  {}", operation.availability),
        format!("Mode:          {}", operation.mode),
        format!("Scopes:        {}", listed(operation.scopes)),
        format!("Capabilities:  {}", listed(operation.capabilities)),
        format!("Flags:         {}", listed(operation.flags)),
    ];
    for (title, schema) in [
        ("Input", operation.input_schema),
        ("Output", &operation.output_schema),
    ] {
        let fields = schema["properties"].as_object().into_iter().flatten();
        let fields: Vec<_> = fields
            .map(|(name, node)| field(schema, name, node))
            .collect();
        let none = if fields.is_empty() {
            " no declared field"
        } else {
            ""
        };
        lines.push(format!("\n{title}:{none}"));
        lines.extend(fields);
    }
    lines
}

fn listed(names: &[impl ToString]) -> String {
    match names {
        [] => "none".into(),
        _ => Vec::from_iter(names.iter().map(ToString::to_string)).join(", "),
    }
}

fn field(schema: &Value, name: &str, node: &Value) -> String {
    let mut required = schema["required"].as_array().into_iter().flatten();
    let optional = if required.any(|one| one == name) {
        ""
    } else {
        ", optional"
    };
    let about = node["description"]
        .as_str()
        .map(|text| format!("\n      {text}"));
    format!(
        "  {name} ({}{optional}){}",
        kind(schema, node),
        about.unwrap_or_default()
    )
}

fn kind(schema: &Value, node: &Value) -> String {
    let target = node["$ref"]
        .as_str()
        .and_then(|to| schema.pointer(to.strip_prefix('#')?));
    let node = target.unwrap_or(node);
    if let Some(only) = node.get("const") {
        return only.to_string();
    }
    if let Some(values) = node["enum"].as_array() {
        let values: Vec<_> = values.iter().map(Value::to_string).collect();
        return values.join(" | ");
    }
    match node["type"].as_str() {
        Some("array") => format!("list of {}", kind(schema, &node["items"])),
        named => named.unwrap_or("object").into(),
    }
}
