//! `--confirm-actions`: which calls need a person's yes, and what that person is shown.
//!
//! A question is made of Pulse's answers alone, and a yes sends only the call that it describes.

mod node;
mod plan;

use std::{collections::HashMap, sync::Mutex, time::Duration};

use mcp_admin_contracts::{
    registry::pulse::{
        actions::{DECIDE_ACTION, EXECUTE_ACTION},
        nodes::REMOVE_NODE,
    },
    tool::{Dispatch, Tool},
};
use serde_json::Value;

use self::plan::PlanCall;
use crate::{
    call::{self, Arguments},
    failure::{Code, Failure},
    log::one_line,
    upstream::{Request, Upstream},
};

/// How long a question stays open.
pub(crate) const ANSWER_LIMIT: Duration = Duration::from_secs(600);
const FACT_CHARS: usize = 600;

/// A call that `--confirm-actions` watches.
pub(crate) enum Guarded {
    Plan(PlanCall),
    Removal { node_id: String },
}

pub(crate) struct Question {
    pub(crate) text: String,
    /// The call to send after a yes, pinned to what was shown.
    pub(crate) arguments: Arguments,
}

impl Guarded {
    /// `None` for a call that needs no one's yes.
    pub(crate) fn of(tool: &Tool, arguments: &Arguments) -> Result<Option<Self>, Failure> {
        let Dispatch::Request(endpoint) = &tool.dispatch else {
            return Ok(None);
        };
        let route = (endpoint.method(), endpoint.path());
        let watched = [&DECIDE_ACTION, &EXECUTE_ACTION, &REMOVE_NODE];
        let mut known = watched.into_iter();
        let Some(known) = known.find(|it| (it.route.method, it.route.path) == route) else {
            return match watched.iter().any(|it| it.name == tool.name) {
                true => Err(unclear("This Pulse serves the tool at an unknown route.")),
                false => Ok(None),
            };
        };
        let parts = call::request_parts(tool, arguments)?;
        Ok(Some(match known.name == REMOVE_NODE.name {
            true => Self::Removal {
                node_id: path_argument(arguments, "nodeId"),
            },
            false => {
                let decides = known.name == DECIDE_ACTION.name;
                Self::Plan(PlanCall::of(decides, arguments, parts)?)
            }
        }))
    }

    /// Reads from Pulse what the call would do.
    pub(crate) async fn question(
        &self,
        upstream: &Upstream,
        time_limit: Option<Duration>,
    ) -> Result<Question, Failure> {
        let mut request = Request::get(match self {
            Self::Plan(call) => call.record_path(),
            Self::Removal { .. } => node::LIST_PATH,
        });
        request.time_limit = time_limit.unwrap_or(request.time_limit);
        let consequence =
            "Nothing was changed, because what the operator must be shown cannot be read.";
        let reply = upstream.send(&request).await;
        let reply = reply.map_err(|failure| failure.preventing(consequence))?;
        let said = serde_json::from_str(reply.json()).unwrap_or_default();
        match self {
            Self::Plan(call) => call.question(&said),
            Self::Removal { node_id } => node::question(node_id, &said),
        }
    }
}

/// The hash of each plan that a person has approved in this process, by the action's id.
#[derive(Default)]
pub(crate) struct Approvals(Mutex<HashMap<String, String>>);

impl Approvals {
    /// The arguments to send, if the call needs no further yes.
    pub(crate) fn waive(&self, guarded: &Guarded) -> Option<Arguments> {
        match guarded {
            Guarded::Plan(call) => call.unasked(&mut *self.0.lock().ok()?),
            Guarded::Removal { .. } => None,
        }
    }

    /// Notes a confirmed call that Pulse has accepted.
    pub(crate) fn record(&self, confirmed: &Arguments) {
        if let (Some(approval), Ok(mut all)) = (plan::approval_in(confirmed), self.0.lock()) {
            all.extend([approval]);
        }
    }
}

/// An argument that has already filled a path, and so is text, a number or a boolean.
fn path_argument(arguments: &Arguments, name: &str) -> String {
    match arguments.get(name).unwrap_or(&Value::Null) {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn unclear(reason: &str) -> Failure {
    let message = format!("{reason} No person can confirm this call, so nothing was changed.");
    Failure::new(Code::CannotConfirm, message)
}

/// A heading, and a line for each fact that Pulse has stated. No fact can forge a line.
fn with_facts<const N: usize>(heading: &str, facts: [(&str, &Value); N]) -> String {
    let line = |(label, fact): (&str, &Value)| {
        let text = match fact {
            Value::Null => return None,
            Value::String(text) => one_line(text),
            Value::Bool(is_so) => (if *is_so { "yes" } else { "no" }).to_owned(),
            other => one_line(&other.to_string()),
        };
        let mut shown: String = text.chars().take(FACT_CHARS).collect();
        if shown.len() < text.len() {
            shown += "… (cut short)";
        }
        (!shown.is_empty()).then(|| format!("\n{label}: {shown}"))
    };
    let lines: String = facts.into_iter().filter_map(line).collect();
    format!("{heading}\n{lines}")
}
