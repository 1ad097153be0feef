//! What the operations take and return. A field's doc comment is its description for a model.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A customer's request for help.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ticket {
    /// The ticket's number.
    pub(crate) id: u64,
    /// What the customer needs, in one line.
    pub(crate) subject: String,
    /// Who works on it, or null.
    pub(crate) assignee: Option<Person>,
    /// Its labels, by name.
    pub(crate) labels: BTreeMap<String, String>,
    #[serde(skip_serializing)]
    #[expect(
        dead_code,
        reason = "it stands for what only the product's own pages show"
    )]
    pub(crate) internal_note: String,
}

/// A member of staff.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a user's number or an email address")]
pub(crate) enum Person {
    /// A user's number.
    Number(u64),
    /// An email address.
    Email(#[schemars(email)] String),
}

/// Unlike an `Option`, this must be given, so that a forgotten argument unassigns nobody.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a user's number, an email address or null"
)]
#[schemars(description = "A member of staff, or null.")]
pub(crate) enum Assignee {
    Person(Person),
    Nobody,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ListTickets {
    /// True for the tickets that somebody works on, false for the others. Leave it out for all.
    pub(crate) assigned: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GetTicket {
    /// The ticket's number.
    pub(crate) id: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AssignTicket {
    /// The ticket's number.
    pub(crate) id: u64,
    /// A user's number or an email address, or null to unassign the ticket.
    pub(crate) assignee: Assignee,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LabelTicket {
    /// The ticket's number.
    pub(crate) id: u64,
    /// All its labels, such as {"priority": "high"}. Any other is removed.
    pub(crate) labels: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SummariseQueue {}

/// The queue, in numbers.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Summary {
    /// How many tickets there are.
    pub(crate) total: usize,
    /// How many of them nobody works on.
    pub(crate) unassigned: usize,
}
