//! Workflow prompts. A manifest only names them; their texts are ours.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{manifest::text_in, resource_uri};
use crate::{
    i18n::{Catalogue, key},
    tool::ArgumentError,
};

const RESOURCE_ID: &str = "resourceId";

pub(super) struct Workflow {
    pub(super) name: &'static str,
    pub(super) presentation_kind: &'static str,
    argument: Option<&'static str>,
    pub(super) needs: &'static [&'static str],
}

pub(super) static WORKFLOWS: [Workflow; 4] = [
    Workflow {
        name: "pulse_triage_fleet",
        presentation_kind: "fleet",
        argument: None,
        needs: &["get_fleet_context"],
    },
    Workflow {
        name: "pulse_operations_loop",
        presentation_kind: "workflow",
        argument: None,
        needs: &[
            "get_patrol_control_status",
            "get_fleet_context",
            "list_findings",
            "get_resource_context",
            "plan_action",
            "decide_action",
            "execute_action",
            "resolve_finding",
        ],
    },
    Workflow {
        name: "pulse_investigate_resource",
        presentation_kind: "resource",
        argument: Some(RESOURCE_ID),
        needs: &["get_resource_context"],
    },
    Workflow {
        name: "pulse_review_finding",
        presentation_kind: "finding",
        argument: Some("finding_id"),
        needs: &["list_findings"],
    },
];

/// A prompt that can be rendered.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// The published name.
    pub name: String,
    /// Its name in a menu.
    pub title: String,
    /// What it is for.
    pub description: String,
    /// What it must be told.
    pub arguments: Vec<PromptArgument>,
    /// The tools without which it cannot be followed.
    pub needs: &'static [&'static str],
    text: String,
}

/// One argument of a prompt; its value is text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PromptArgument {
    /// The published name.
    pub name: String,
    /// What to give.
    pub description: String,
    /// Whether it must be given.
    pub required: bool,
}

impl Workflow {
    fn key(&self, text: &str) -> String {
        key::of("pulsePrompt", self.name, text)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let texts = ["title", "description", "text"].into_iter();
        texts
            .chain(self.argument.map(|_| "argument"))
            .map(|text| self.key(text))
    }

    /// The prompt, in the words of a manifest's `entry` where that has any.
    pub(super) fn prompt(&self, entry: &Value, catalogue: &Catalogue) -> Prompt {
        let words = |live: &Value, text| match text_in(live) {
            "" => catalogue.text(&self.key(text)),
            live => live.to_owned(),
        };
        let argument = self.argument.map(|name| PromptArgument {
            name: name.to_owned(),
            description: catalogue.text(&self.key("argument")),
            required: true,
        });
        Prompt {
            name: self.name.to_owned(),
            title: words(&entry["label"], "title"),
            description: words(&entry["description"], "description"),
            arguments: argument.into_iter().collect(),
            needs: self.needs,
            text: catalogue.text(&self.key("text")),
        }
    }
}

impl Prompt {
    /// The user's message. Arguments follow the text, each quoted on a line of its own, so that
    /// none reads as an instruction.
    ///
    /// # Errors
    /// When an argument is absent or blank.
    pub fn render(&self, arguments: &Map<String, Value>) -> Result<String, ArgumentError> {
        let mut message = self.text.clone();
        for PromptArgument { name, .. } in &self.arguments {
            let value = match arguments.get(name) {
                Some(Value::Number(number)) => number.to_string(),
                Some(Value::String(text)) if !text.trim().is_empty() => text.trim().to_owned(),
                _ => return Err(ArgumentError::new(name, "is required, as text")),
            };
            message += &format!("\n\n{name}: {}", Value::from(value.as_str()));
            if name == RESOURCE_ID {
                message += &format!("\nURI: {}", resource_uri(&value));
            }
        }
        Ok(message)
    }
}
