//! Deciding on a plan, and executing one.

use std::collections::HashMap;

use mcp_admin_contracts::tool::RequestParts;
use serde_json::Value;

use super::{Question, path_argument, unclear, with_facts};
use crate::{
    call::{Arguments, inputs, refusal},
    failure::Failure,
};

const ID: &str = "actionId";
const HASH: &str = "planHash";

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Approve,
    Reject,
    Execute,
}

pub(crate) struct PlanCall {
    step: Step,
    action_id: String,
    path: String,
    /// As Pulse would get it, however the arguments were spelt.
    body: Arguments,
}

impl PlanCall {
    pub(super) fn of(
        decides: bool,
        arguments: &Arguments,
        parts: RequestParts,
    ) -> Result<Self, Failure> {
        let Some(Value::Object(body)) = parts.body else {
            return Err(refusal("`body` must be an object"));
        };
        // Go matches keys in any case, so another spelling could override the outcome or the hash.
        let is_known =
            |name: &str| ["reason", HASH].contains(&name) || decides && name == "outcome";
        let others: Vec<_> = body.keys().filter(|name| !is_known(name)).collect();
        if !others.is_empty() {
            let names = inputs::listed(others);
            return Err(refusal(format_args!("This tool does not take {names}")));
        }
        let outcome = body.get("outcome").and_then(Value::as_str);
        let step = match (decides, outcome.map(str::trim)) {
            (false, _) => Step::Execute,
            (true, Some("approved")) => Step::Approve,
            (true, Some("rejected")) => Step::Reject,
            (true, _) => return Err(refusal("`outcome` must be approved or rejected")),
        };
        Ok(Self {
            step,
            action_id: path_argument(arguments, ID),
            path: parts.path,
            body,
        })
    }

    /// `/api/actions/{actionId}`, which is outside the manifest.
    pub(super) fn record_path(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(record, _)| record)
    }

    /// The arguments of a rejection, or of executing a plan that is among `approved`.
    pub(super) fn unasked(&self, approved: &mut HashMap<String, String>) -> Option<Arguments> {
        match self.step {
            Step::Approve => None,
            Step::Reject => {
                approved.remove(self.action_id.trim());
                Some(self.arguments())
            }
            Step::Execute => self.pinned_to(approved.get(self.action_id.trim())?),
        }
    }

    /// The question on Pulse's record of the action. Its `reason` is the model's, and is left out.
    pub(super) fn question(&self, record: &Value) -> Result<Question, Failure> {
        let audit = &record["audit"];
        let (request, plan) = (&audit["request"], &audit["plan"]);
        let hash = plan[HASH].as_str().filter(|hash| !hash.trim().is_empty());
        let hash = hash.ok_or_else(|| unclear("Pulse's record of the action has no plan."))?;
        let stale = || refusal("`planHash` is not that of the plan which Pulse holds now");
        let arguments = self.pinned_to(hash).ok_or_else(stale)?;
        let heading = match self.step {
            Step::Execute => "Run this plan now? Pulse says of it:",
            _ => {
                "Approve this plan? It can then be run with no further question. Pulse says of it:"
            }
        };
        let params =
            Some(&request["params"]).filter(|it| it.as_object().is_some_and(|it| !it.is_empty()));
        let facts = [
            ("Action", &request["capabilityName"]),
            ("Parameters", params.unwrap_or(&Value::Null)),
            ("Resource", &audit["resource"]["name"]),
            ("Resource id", &request["resourceId"]),
            ("When planned", &plan["preflight"]["currentState"]),
            ("Change", &plan["preflight"]["intendedChange"]),
            ("May affect", &affected(audit)),
            ("Can be rolled back", &plan["rollbackAvailable"]),
            ("Summary", &plan["message"]),
            ("State", &audit["state"]),
            ("Expires", &plan["expiresAt"]),
            ("Plan", &plan[HASH]),
        ];
        let text = with_facts(heading, facts);
        Ok(Question { text, arguments })
    }

    fn arguments(&self) -> Arguments {
        let mut arguments = self.body.clone();
        arguments.insert(ID.to_owned(), self.action_id.as_str().into());
        arguments
    }

    /// `None` if the caller has named another plan.
    fn pinned_to(&self, hash: &str) -> Option<Arguments> {
        let mut arguments = self.arguments();
        let given = arguments.insert(HASH.to_owned(), hash.into());
        let given = given.as_ref().and_then(Value::as_str).map_or("", str::trim);
        ["", hash].contains(&given).then_some(arguments)
    }
}

/// The action's id and the hash in a pinned call.
pub(super) fn approval_in(arguments: &Arguments) -> Option<(String, String)> {
    let text = |name| Some(arguments.get(name)?.as_str()?.trim().to_owned());
    text(ID).zip(text(HASH))
}

/// The resources within the plan's reach, by name where Pulse gives one.
fn affected(audit: &Value) -> Value {
    let named = audit["blastRadius"].as_array();
    let all = named.or(audit["plan"]["predictedBlastRadius"].as_array());
    let names = all.into_iter().flatten().filter_map(|it| {
        let mut spellings = [&it["name"], &it["id"], it].into_iter();
        spellings.find_map(|it| it.as_str().filter(|it| !it.is_empty()))
    });
    Vec::from_iter(names).join(", ").into()
}
