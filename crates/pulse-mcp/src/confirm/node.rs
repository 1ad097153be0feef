//! Removing a node.

use mcp_admin_contracts::registry::pulse::nodes::LIST_NODES;
use serde_json::Value;

use super::{Question, unclear, with_facts};
use crate::{
    call::Arguments,
    failure::{Code, Failure},
};

pub(super) static LIST_PATH: &str = LIST_NODES.route.path;

/// The question on the node `id` among `nodes`. The call is pinned to its type and name, since a
/// position may mean another node by the time of the answer.
pub(super) fn question(id: &str, nodes: &Value) -> Result<Question, Failure> {
    let nodes = nodes.as_array();
    let nodes = nodes.ok_or_else(|| unclear("Pulse's answer is no list of nodes."))?;
    let named = |id: &str| nodes.iter().find(|it| stable_id(it).as_deref() == Some(id));
    let node = nodes.iter().find(|node| node["id"] == id).or(named(id));
    let node = node.ok_or_else(|| {
        let message = "Pulse lists no node of that `nodeId`, so nothing was changed.";
        Failure::new(Code::NotFound, message)
    })?;
    let pinned = stable_id(node).filter(|id| named(id) == Some(node));
    let pinned = pinned.ok_or_else(|| unclear("The node has no name of its own in Pulse."))?;
    let members = node["clusterEndpoints"].as_array().into_iter().flatten();
    let members = Vec::from_iter(members.filter_map(|it| it["nodeName"].as_str()));
    let heading = "Remove this node? Pulse will stop monitoring it, and forget its login. \
                   Pulse says of it:";
    let facts = [
        ("Name", &node["name"]),
        ("Type", &node["type"]),
        ("Address", &node["host"]),
        ("Status", &node["status"]),
        ("Cluster", &node["clusterName"]),
        ("Members", &members.join(", ").into()),
    ];
    Ok(Question {
        text: with_facts(heading, facts),
        arguments: Arguments::from_iter([("nodeId".to_owned(), pinned.into())]),
    })
}

fn stable_id(node: &Value) -> Option<String> {
    let name = node["name"].as_str().filter(|name| !name.is_empty())?;
    Some(format!("{}:{name}", node["type"].as_str()?))
}
