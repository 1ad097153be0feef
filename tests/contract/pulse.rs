//! The Pulse registry, and the manifests of real and imagined releases.

use mcp_admin_contracts::{
    Catalogue,
    registry::pulse::{
        CAPABILITIES, PulseInput,
        findings::{IncludeResolved, ListFindings},
        nodes::{AddNode, NodeSettings, NodeType},
    },
    tool::{
        Dispatch, RequestParts, Tool,
        pulse::{Manifest, ManifestError, Offering},
    },
};
use serde_json::{Value, json};

use crate::{support::faults, tools::assert_portable};

fn built_in() -> Value {
    serde_json::to_value(Manifest::built_in().unwrap()).unwrap()
}

pub(crate) fn offering(manifest: &Value) -> Offering {
    Manifest::from_json(&manifest.to_string())
        .unwrap()
        .offering()
}

fn tool<'a>(offering: &'a Offering, name: &str) -> &'a Tool {
    offering
        .tools
        .iter()
        .find(|tool| tool.name == name)
        .unwrap()
}

fn names(offering: &Offering) -> Vec<&str> {
    offering.tools.iter().map(|it| it.name.as_str()).collect()
}

fn shared(name: &str) -> Value {
    let path = format!("{}/../shared/pulse/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(&path).expect(&path)).unwrap()
}

#[test]
fn the_built_in_manifest_offers_every_capability_portably() {
    let offering = offering(&built_in());
    assert_eq!(
        names(&offering),
        Vec::from_iter(CAPABILITIES.iter().map(|it| it.name))
    );
    assert_eq!(
        (
            offering.tools.len(),
            offering.prompts.len(),
            offering.warnings.len()
        ),
        (23, 4, 0)
    );
    assert_portable(&offering.tools);
    let key = "mcpAdminContracts.pulseTool.discoverLan.title";
    assert_eq!(Catalogue::en_gb().unwrap().get(key), Some("Discover LAN"));
    insta::assert_snapshot!(format!(
        "{:#}",
        json!(tool(&offering, "set_operator_state"))
    ));
}

#[test]
fn a_typed_input_makes_its_request_and_fits_its_schema() {
    let settings = NodeSettings::builder()
        .user("u")
        .password("p")
        .verify_ssl(false)
        .build();
    let node = AddNode::builder()
        .node_type(NodeType::Pve)
        .name("n")
        .host("h")
        .settings(settings)
        .build();
    let body = RequestParts::of_pulse(&node).unwrap().body.unwrap();
    let expected = json!({ "type": "pve", "name": "n", "host": "h", "user": "u", "password": "p", "verifySSL": false });
    assert_eq!(body, expected);
    assert_eq!(
        faults(AddNode::capability().input_schema(), &body),
        [] as [&str; 0]
    );
    assert_eq!(serde_json::from_value::<AddNode>(body).unwrap(), node);
    let misspelt = json!({ "type": "pve", "name": "n", "host": "h", "verifySsl": false });
    assert!(serde_json::from_value::<AddNode>(misspelt).is_err());

    let findings = ListFindings::builder()
        .include_resolved(IncludeResolved::Yes)
        .limit(5)
        .build();
    assert_eq!(
        RequestParts::of_pulse(&findings).unwrap().target(),
        "/api/ai/patrol/findings?include_resolved=1&limit=5"
    );
}

#[test]
fn slow_tools_get_the_time_that_pulse_may_take() {
    let offering = offering(&built_in());
    let seconds = |name| match &tool(&offering, name).dispatch {
        Dispatch::Request(endpoint) => endpoint.time_limit().as_secs(),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        ["execute_action", "discover_lan", "list_nodes"].map(seconds),
        [1200, 60, 30]
    );
}

#[test]
fn warnings_join_only_the_tool_of_the_same_name_and_route() {
    let findings = |path, schema: Value| {
        let capability = json!({ "name": "list_findings", "method": "GET", "path": path, "inputSchema": schema });
        offering(&json!({ "capabilities": [capability] }))
            .tools
            .remove(0)
    };
    let own_limit = json!({ "properties": { "limit": { "type": "string" } } });
    let same = findings("/api/ai/patrol/findings", own_limit);
    assert!(same.description.contains("include_resolved"));
    assert_eq!(
        same.input_schema["properties"]["include_resolved"]["enum"],
        json!(["1"])
    );
    assert_eq!(
        same.input_schema["properties"]["limit"],
        json!({ "type": "string" })
    );
    let moved = findings("/api/v2/findings", Value::Null);
    assert!(!json!(moved).to_string().contains("include_resolved"));
}

#[test]
fn a_malformed_capability_costs_only_its_own_tool() {
    let manifest = json!({ "later": { "field": 1 }, "workflowPrompts": 7, "capabilities": [
        { "name": " bare_post ", "method": "post", "path": "/a/{disk_id}", "errorCodes": 1, "new": [] },
        { "name": "bare_post", "method": "GET", "path": "/second" },
        null,
        { "name": "no method", "path": "/a" },
        { "name": "has space", "method": "GET", "path": "/a" },
        { "name": "open_brace", "method": "GET", "path": "/a/{id" },
        { "name": "bad_schema", "method": "GET", "path": "/a", "inputSchema": "yes" },
        { "name": "stream", "method": "GET", "path": "/a", "responseShape": "text/event-stream" },
    ]});
    let offering = offering(&manifest);
    assert_eq!(
        (names(&offering), offering.warnings.len()),
        (vec!["bare_post"], 6)
    );
    insta::assert_snapshot!(format!(
        "{:#}\n{}",
        json!(offering.tools),
        offering.warnings.join("\n")
    ));
}

#[test]
fn what_is_no_manifest_is_named_as_such() {
    assert!(matches!(
        Manifest::from_json("<html>"),
        Err(ManifestError::Json(_))
    ));
    assert!(matches!(
        Manifest::from_json(&"[".repeat(9999)),
        Err(ManifestError::Json(_))
    ));
    assert!(matches!(
        Manifest::from_json("[]"),
        Err(ManifestError::NoCapabilities)
    ));
    assert!(Manifest::from_json("\u{feff}{\"capabilities\":[]}\r\n").is_ok());
}

#[test]
fn the_surface_contract_decides_what_is_offered() {
    const SURFACE: &str = "/surfaceContract/operatorSurfaces/0";
    const CONTRACT: &str = "/surfaceToolContracts/0";
    let names = json!([" list_nodes ", "list_nodes", "", "gone", "subscribe_events"]);
    for (part, member, value, tools, prompts, resources) in [
        (SURFACE, "id", json!(" Pulse_MCP "), 23, 4, true),
        (SURFACE, "id", json!("other"), 0, 4, true),
        (SURFACE, "externalAdapter", json!(false), 0, 4, true),
        (
            SURFACE,
            "affordances",
            json!({ "tools": false }),
            23,
            4,
            true,
        ),
        (
            SURFACE,
            "affordances",
            json!({ "tools": true }),
            23,
            0,
            false,
        ),
        (
            CONTRACT,
            "affordances",
            json!({ "prompts": true }),
            0,
            4,
            true,
        ),
        (CONTRACT, "toolNames", names, 1, 4, true),
        ("", "workflowPrompts", json!([]), 23, 0, true),
        ("", "workflowPrompts", Value::Null, 23, 4, true),
    ] {
        let mut manifest = built_in();
        manifest.pointer_mut(part).unwrap()[member] = value.clone();
        let offered = offering(&manifest);
        let found = (
            offered.tools.len(),
            offered.prompts.len(),
            offered.read_resource.is_some(),
        );
        assert_eq!(found, (tools, prompts, resources), "{member}: {value}");
        assert_eq!(offered.warnings.is_empty(), tools > 0);
    }
}

/// Without sentences, and with the lists whose order means nothing sorted.
fn facts(mut value: Value) -> Value {
    match &mut value {
        Value::Array(list) => list.iter_mut().for_each(|it| *it = facts(it.take())),
        Value::Object(members) => {
            let is_prose = |key: &str| ["description", "title", "label"].contains(&key);
            members.retain(|key, it| !(is_prose(key) && it.is_string()) && *it != json!({}));
            members.values_mut().for_each(|it| *it = facts(it.take()));
            if let Some(Value::Array(required)) = members.get_mut("required") {
                required.sort_by_key(Value::to_string);
            }
        }
        _ => {}
    }
    value
}

#[test]
#[ignore = "needs ../shared"]
fn the_built_in_facts_are_those_of_the_real_manifest() {
    let (mut ours, mut real) = (facts(built_in()), facts(shared("manifest.json")));
    for part in [
        "/version",
        "/requiredScopes",
        "/categories",
        "/workflowPrompts",
        "/surfaceToolContracts/0/toolNames",
    ] {
        assert_eq!(ours.pointer(part).unwrap(), real.pointer(part).unwrap());
    }
    let [ours, real] = [&mut ours, &mut real].map(|it| it["capabilities"].as_array_mut().unwrap());
    assert_eq!(ours.len(), real.len());
    for capability in real {
        let same_name = ours.iter().find(|it| it["name"] == capability["name"]);
        assert_eq!(same_name, Some(&*capability));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_release_gives_portable_tools() {
    for (file, tools, prompts) in [
        ("manifest.json", 23, 4),
        ("history/manifest-6.1.0.json", 23, 4),
        ("history/manifest-6.0.0.json", 23, 4),
        ("history/manifest-6.0.0-rc.5.json", 13, 3),
    ] {
        let offering = offering(&shared(file));
        let found = (
            offering.tools.len(),
            offering.prompts.len(),
            offering.warnings.len(),
        );
        assert_eq!(found, (tools, prompts, 0), "{file}");
        assert_portable(&offering.tools);
    }
}
