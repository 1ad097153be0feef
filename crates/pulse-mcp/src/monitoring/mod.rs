//! `--monitoring`: fetches what the library makes each tool's result from.

mod fetch;
mod listings;
mod operator_state;
mod pace;
mod resolve;

use std::time::Duration;

use mcp_admin_contracts::{
    api::Input,
    registry::pulse::monitoring::{
        CATEGORY, EndMaintenance, FindResources, GetMetricHistory, ListAlerts, ListBackupGaps,
        ListPendingActions, StartMaintenance,
    },
    tool::{
        Dispatch, Tool,
        pulse::monitoring::{
            AlertRow, Background, Filter, PostureRow, ResourceRow, read_arguments,
        },
    },
};
use serde::Serialize;
use tokio::sync::Mutex;

pub(crate) use self::operator_state::writes_operator_state;
use self::{
    listings::{Freshness::Affordable, Kept},
    pace::Pace,
};
use crate::{
    call::{Arguments, refusal},
    failure::Failure,
    upstream::{Reply, Shape, Upstream},
};

/// Whether `tool` is one of ours, and not a live capability of the same name.
pub(crate) fn is_monitoring(tool: &Tool) -> bool {
    tool.dispatch == Dispatch::Host && tool.category == CATEGORY
}

/// What calls share.
#[derive(Default)]
pub(crate) struct Shared {
    pace: Pace,
    resources: Kept<ResourceRow>,
    alerts: Kept<AlertRow>,
    postures: Kept<PostureRow>,
    /// Held from reading operator state to writing it back, since Pulse checks no version.
    operator_state: Mutex<()>,
}

pub(crate) struct Monitor<'a> {
    pub(crate) upstream: &'a Upstream,
    pub(crate) shared: &'a Shared,
    /// In place of our own.
    pub(crate) time_limit: Option<Duration>,
}

impl Monitor<'_> {
    /// `last_wait` is awaited just before a write is sent.
    pub(crate) async fn call(
        &self,
        name: &str,
        mut arguments: Arguments,
        last_wait: impl Future<Output = ()>,
    ) -> Result<Reply, Failure> {
        arguments.remove("_approval_id");
        match name {
            "list_alerts" => reply(self.in_time(self.alerts(input(arguments)?)).await?),
            "find_resources" => reply(self.in_time(self.resources(input(arguments)?)).await?),
            "list_backup_gaps" => reply(self.in_time(self.backup_gaps(input(arguments)?)).await?),
            "get_metric_history" => reply(self.in_time(self.history(input(arguments)?)).await?),
            "list_pending_actions" => reply(self.in_time(self.plans(input(arguments)?)).await?),
            "start_maintenance" => {
                let input: StartMaintenance = input(arguments)?;
                input.length()?;
                let change = |state: &_| input.change(state, operator_state::now());
                reply(self.maintain(&input.resource, change, last_wait).await?)
            }
            "end_maintenance" => {
                let input: EndMaintenance = input(arguments)?;
                let change = |state: &_| Ok(input.change(state));
                reply(self.maintain(&input.resource, change, last_wait).await?)
            }
            _ => Err(refusal("This version cannot carry the tool out")),
        }
    }

    async fn alerts(&self, input: ListAlerts) -> Outcome<ListAlerts> {
        let (Shared { alerts, .. }, all) = (self.shared, Filter::default());
        let alerts = self.listing(alerts, &all, Affordable).await?;
        let fleet = self.fleet(&all, Affordable).await?;
        Ok(input.answer(&alerts, &fleet)?)
    }

    async fn resources(&self, input: FindResources) -> Outcome<FindResources> {
        let (mut background, all) = (Background::default(), Filter::default());
        if input.needs_alerts()? {
            // The result says so if they are lacking.
            background.alerts = self
                .listing(&self.shared.alerts, &all, Affordable)
                .await
                .ok();
        }
        if input.needs_hosts()? {
            background.hosts = Some(self.fleet(&Filter::hosts(), Affordable).await?);
        }
        let listing = self.fleet(&input.filter(&background)?, Affordable).await?;
        Ok(input.answer(&listing, &background)?)
    }

    async fn backup_gaps(&self, input: ListBackupGaps) -> Outcome<ListBackupGaps> {
        let (Shared { postures, .. }, all) = (self.shared, Filter::default());
        let of = match &input.resource {
            Some(text) => Some(self.resolve("resource", text).await?),
            None => None,
        };
        let postures = self.listing(postures, &all, Affordable).await?;
        let guests = self.fleet(&Filter::guests(), Affordable).await?;
        Ok(input.answer(&postures, &guests, of.as_ref()))
    }

    async fn history(&self, input: GetMetricHistory) -> Outcome<GetMetricHistory> {
        let found = self.resolve("resource", &input.resource).await?;
        let answer = |body: &str| input.answer(&found, body);
        let outcome = self.get(&input.target(&found)?, answer).await;
        outcome.map_err(fetch::naming_the_licence)
    }

    async fn plans(&self, input: ListPendingActions) -> Outcome<ListPendingActions> {
        self.get(ListPendingActions::PATH, |body| input.answer(body))
            .await
    }
}

type Outcome<T> = Result<<T as Input>::Output, Failure>;

fn input<T: Input>(arguments: Arguments) -> Result<T, Failure> {
    read_arguments(arguments.into()).map_err(refusal)
}

fn reply(result: impl Serialize) -> Result<Reply, Failure> {
    Ok(Reply {
        status: 200,
        request_id: None,
        body: serde_json::to_string(&result).map_err(refusal)?,
        shape: Shape::Object,
    })
}
