//! Tools that watch the fleet. Pulse's manifest has none of them: each is answered from routes of
//! its REST API, as [`tool::pulse::monitoring`](crate::tool::pulse::monitoring) describes.

mod inputs;
mod results;

use std::time::Duration;

pub use inputs::*;
pub use results::*;
use serde_json::{Map, json};

use super::{ACTIONS_APPROVE, MONITORING_READ, MONITORING_WRITE};
use crate::{
    api::{Access, Definition, define, operations},
    i18n::key,
};

/// The category of these tools.
pub const CATEGORY: &str = "monitoring";

/// The tool that says what is wrong, to which other texts point.
pub const LIST_ALERTS: &str = "list_alerts";

/// How long a call may take: a large fleet is a hundred pages, under a limit on requests a minute.
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

const NAMES: [&str; 7] = [
    LIST_ALERTS,
    "find_resources",
    "list_backup_gaps",
    "get_metric_history",
    "list_pending_actions",
    "start_maintenance",
    "end_maintenance",
];

static READ: Access = Access::read_only(&[MONITORING_READ], &[], &[]);
static READ_PLANS: Access = Access::read_only(&[ACTIONS_APPROVE], &[], &[]);
static WRITE: Access = Access::mutation(&[MONITORING_READ, MONITORING_WRITE], &[], &[]);

operations! {
    /// Every monitoring tool.
    pub fn definitions();
    ListAlerts -> Alerts = tool(LIST_ALERTS, &READ);
    FindResources -> Resources = tool("find_resources", &READ);
    ListBackupGaps -> BackupGaps = tool("list_backup_gaps", &READ);
    GetMetricHistory -> MetricHistory = tool("get_metric_history", &READ);
    ListPendingActions -> PendingActions = tool("list_pending_actions", &READ_PLANS);
    StartMaintenance -> Maintenance = tool("start_maintenance", &WRITE);
    EndMaintenance -> Maintenance = tool("end_maintenance", &WRITE).idempotent();
}

fn tool(name: &'static str, access: &Access) -> Definition {
    let scopes = Vec::from_iter(access.oauth_scopes.iter().map(|it| it.as_str()));
    let meta = json!({ "name": name, "category": CATEGORY, "scope": scopes.join(" ") });
    define(name, access)
        .group(CATEGORY)
        .keyed_under("pulseTool")
        .open_world()
        .within(TIME_LIMIT)
        .with_meta(Map::from_iter([("pulse.capability".to_owned(), meta)]))
}

/// From the names alone: making the definitions would slow every start.
pub(super) fn keys() -> impl Iterator<Item = String> {
    let of_tool = |name| ["title", "description"].map(|text| key::of("pulseTool", name, text));
    NAMES.into_iter().flat_map(of_tool)
}
