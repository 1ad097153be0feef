//! What the monitoring tools return. A figure that Pulse lacks is absent, never zero.

use macro_rules_attribute::apply;
use serde_json::{Map, Number, Value};

use crate::descriptor::{Timestamp, payload::open, whitelist};

/// A page of the active alerts.
#[apply(open!)]
pub struct Alerts {
    /// How many there are of each severity, whichever severity was asked for.
    pub counts: AlertCounts,
    /// The worst first.
    pub alerts: Vec<Alert>,
    /// How many match.
    pub total: usize,
    /// The offset of the next page; absent on the last.
    pub next_offset: Option<usize>,
    /// How long ago Pulse was read, if not for this call.
    pub age_seconds: Option<u64>,
    /// What this result does not show.
    pub note: Option<String>,
}

/// Active alerts by severity.
#[apply(open!)]
pub struct AlertCounts {
    /// The critical ones.
    pub critical: usize,
    /// The warnings.
    pub warning: usize,
    /// Those for information.
    pub info: usize,
    /// Those of any other severity, if there are any.
    pub unknown: Option<usize>,
}

/// One active alert.
#[apply(open!)]
pub struct Alert {
    /// critical, warning, info or unknown.
    pub severity: String,
    /// What is wrong, in Pulse's words.
    pub message: String,
    /// What it is about.
    pub resource_name: String,
    /// That resource's id, where Pulse lists it.
    pub resource_id: Option<String>,
    /// When it was raised.
    pub since: Option<Timestamp>,
}

/// A page of resources.
#[apply(open!)]
pub struct Resources {
    /// In the order that was asked for. One that lacks the figure comes last.
    pub resources: Vec<Resource>,
    /// How many match.
    pub total: usize,
    /// The offset of the next page; absent on the last.
    pub next_offset: Option<usize>,
    /// How long ago Pulse was read, if not for this call.
    pub age_seconds: Option<u64>,
    /// What this result does not show.
    pub note: Option<String>,
}

/// One resource. Where Pulse's policy redacts it, it has no node, parent or vmid.
#[apply(open!)]
pub struct Resource {
    /// The id that every other tool takes.
    pub id: String,
    /// Its name, which others may share.
    pub name: String,
    /// Pulse's type: a node is an agent, and an LXC guest a system-container.
    pub r#type: String,
    /// online, warning, offline or unknown; stopped or paused for a guest or container that is.
    pub status: String,
    /// Its Proxmox node.
    pub node: Option<String>,
    /// What it is on, if that is no Proxmox node.
    pub parent: Option<String>,
    /// Its Proxmox VMID.
    pub vmid: Option<u64>,
    /// CPU in use.
    pub cpu_percent: Option<f64>,
    /// Memory in use.
    pub memory_percent: Option<f64>,
    /// The same, in bytes.
    pub memory_used_bytes: Option<u64>,
    /// Memory in all.
    pub memory_total_bytes: Option<u64>,
    /// Disk space in use.
    pub disk_percent: Option<f64>,
    /// The same, in bytes.
    pub disk_used_bytes: Option<u64>,
    /// Disk space in all.
    pub disk_total_bytes: Option<u64>,
    /// For a storage or disk at risk: how badly, and why.
    pub risk: Option<String>,
    /// When Pulse last heard of it, if it has stopped hearing. The figures are that old.
    pub stale_since: Option<Timestamp>,
}

/// A page of the guests that Pulse does not call protected.
#[apply(open!)]
pub struct BackupGaps {
    /// All the guests that were asked about, by state.
    pub counts: BackupCounts,
    /// Those with no backup first, then the oldest backup.
    pub guests: Vec<BackupGap>,
    /// How many there are to list.
    pub total: usize,
    /// The offset of the next page; absent on the last.
    pub next_offset: Option<usize>,
    /// For how many days Pulse counts a backup as recent.
    pub recent_days: Option<f64>,
    /// How long ago Pulse was read, if not for this call.
    pub age_seconds: Option<u64>,
    /// What this result does not show.
    pub note: Option<String>,
}

/// Guests by the state of their backups.
#[apply(open!)]
pub struct BackupCounts {
    /// With no backup.
    pub unprotected: usize,
    /// With a backup that is old, or followed by a failure.
    pub attention: usize,
    /// With no history in Pulse.
    pub unknown: usize,
    /// With a recent backup.
    pub protected: usize,
}

whitelist! {
    /// unprotected: no backup. unknown: Pulse cannot tell. attention: the backup is old, or in doubt.
    /// protected: it is recent.
    BackupState { Unprotected = "unprotected", Unknown = "unknown", Attention = "attention", Protected = "protected" }
}

/// How one guest's backups stand.
#[apply(open!)]
pub struct BackupGap {
    /// The guest's id.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its Proxmox node.
    pub node: Option<String>,
    /// Its Proxmox VMID.
    pub vmid: Option<u64>,
    /// How it stands.
    pub state: BackupState,
    /// Its last successful backup, if any.
    pub last_backup: Option<Timestamp>,
    /// Why it needs attention, where age is not the reason.
    pub reason: Option<String>,
}

/// One metric over time. With no data, it has no figures.
#[apply(open!)]
pub struct MetricHistory {
    /// The resource's id.
    pub resource_id: String,
    /// Its name.
    pub resource_name: String,
    /// percent, bytes or bytes/s.
    pub unit: String,
    /// The lowest reading.
    pub min: Option<Number>,
    /// The mean.
    pub mean: Option<Number>,
    /// The highest reading.
    pub max: Option<Number>,
    /// About when that was.
    pub max_at: Option<Timestamp>,
    /// At most 48, the oldest first.
    pub points: Vec<Point>,
    /// How long ago the resource's name was looked up, if not for this call.
    pub age_seconds: Option<u64>,
    /// What this result does not show.
    pub note: Option<String>,
}

/// The mean of a short time.
#[apply(open!)]
pub struct Point {
    /// When.
    pub at: Timestamp,
    /// How much.
    pub value: Number,
}

/// A page of the plans that wait for a decision.
#[apply(open!)]
pub struct PendingActions {
    /// In Pulse's order.
    pub actions: Vec<PendingAction>,
    /// How many wait.
    pub total: usize,
    /// The offset of the next page; absent on the last.
    pub next_offset: Option<usize>,
    /// What this result does not show.
    pub note: Option<String>,
}

/// One plan that waits.
#[apply(open!)]
pub struct PendingAction {
    /// What decide_action takes.
    pub action_id: String,
    /// The resource that it would change.
    pub resource_id: String,
    /// That resource's name.
    pub resource_name: Option<String>,
    /// What it would do.
    pub capability: String,
    /// With which parameters, if any.
    pub params: Option<Map<String, Value>>,
    /// Why, in the words of whoever planned it.
    pub reason: Option<String>,
    /// Pins a decision to this plan.
    pub plan_hash: Option<String>,
    /// When it lapses.
    pub expires_at: Option<Timestamp>,
}

/// A resource's maintenance window, as Pulse now holds it.
#[apply(open!)]
pub struct Maintenance {
    /// The resource's id.
    pub resource_id: String,
    /// Its name.
    pub resource_name: String,
    /// Whether it has a window.
    pub in_maintenance: bool,
    /// When the window begins.
    pub maintenance_start_at: Option<Timestamp>,
    /// When it ends.
    pub maintenance_end_at: Option<Timestamp>,
    /// Why.
    pub maintenance_reason: Option<String>,
    /// What was replaced, or why nothing changed.
    pub note: Option<String>,
}
