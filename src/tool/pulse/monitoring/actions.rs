//! `list_pending_actions`.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{
    Refusal,
    brevity::{Excerpt, NAME_CHARS, Notes, cut, moment},
    listing::{left_out, readable},
};
use crate::registry::pulse::monitoring::{ListPendingActions, PendingAction, PendingActions};

/// Pulse lists no more, and does not page.
const MOST_LISTED: usize = 100;
const REASON_CHARS: usize = 300;
const PARAMS_BYTES: usize = 1_000;

#[derive(Deserialize)]
struct Queue {
    #[serde(deserialize_with = "Option::deserialize")]
    actions: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Record {
    id: String,
    request: Request,
    #[serde(default)]
    plan: Value,
    #[serde(default)]
    resource: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    resource_id: String,
    capability_name: String,
    params: Option<Map<String, Value>>,
    reason: Option<String>,
}

impl ListPendingActions {
    /// Where Pulse lists them.
    pub const PATH: &'static str = "/api/actions/pending";

    /// The result, from the body of [`Self::PATH`].
    ///
    /// # Errors
    /// When that is no list of actions.
    pub fn answer(&self, body: &str) -> Result<PendingActions, Refusal> {
        let queue: Queue =
            serde_json::from_str(body).map_err(|_| Refusal::unexpected("a list of actions"))?;
        let (records, unreadable) = readable::<Record>(queue.actions.unwrap_or_default());
        let mut notes = Notes::default();
        notes.add_if(unreadable > 0, left_out(unreadable, "plans"));
        notes.add_if(
            records.len() + unreadable >= MOST_LISTED,
            format!("Pulse lists at most {MOST_LISTED} plans, so more may wait."),
        );
        let page = Excerpt::of(&records, (self.offset, self.limit), |it| {
            it.shown(&mut notes)
        });
        Ok(PendingActions {
            actions: page.entries,
            total: page.total,
            next_offset: page.next_offset,
            note: notes.text(),
        })
    }
}

impl Record {
    fn shown(&self, notes: &mut Notes) -> PendingAction {
        let Self { request, plan, .. } = self;
        let mut params = request.params.clone().filter(|it| !it.is_empty());
        let is_long =
            |it: &mut _| serde_json::to_string(it).is_ok_and(|it| it.len() > PARAMS_BYTES);
        notes.add_if(
            params.take_if(is_long).is_some(),
            "Some parameters are too long to show: the operator can read them in Pulse.",
        );
        PendingAction {
            action_id: self.id.clone(),
            resource_id: request.resource_id.clone(),
            resource_name: self.resource["name"].as_str().map(|it| cut(it, NAME_CHARS)),
            capability: request.capability_name.clone(),
            params,
            reason: request.reason.as_deref().map(|it| cut(it, REASON_CHARS)),
            plan_hash: plan["planHash"].as_str().map(str::to_owned),
            expires_at: moment(plan["expiresAt"].as_str()),
        }
    }
}
