//! Searching and paging the fleet.

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

pub(crate) fn fleet_of(count: usize) -> String {
    let row = |n| format!(r#"{{"canonicalId":"vm-{n}","resourceName":"Gäst-{n}","z":1.0}}"#);
    let rows: Vec<_> = (0..count).map(row).collect();
    format!(
        "{{\"resources\":[{}],\"generatedAt\":\"now\"}}\n",
        rows.join(",")
    )
}

#[test]
fn paging_inputs_are_applied_to_the_answer_and_never_sent() {
    let (pulse, fleet) = (StandIn::pulse(), fleet_of(25));
    let mut client = Client::of(&pulse, &[]);
    for (mut arguments, ids, total, next) in [
        (json!({ "limit": 2 }), json!(["vm-0", "vm-1"]), 25, json!(2)),
        (
            json!({ "offset": "23", "limit": 2.0 }),
            json!(["vm-23", "vm-24"]),
            25,
            Value::Null,
        ),
        (
            json!({ "nameContains": "GÄST-2", "offset": 1, "limit": 1 }),
            json!(["vm-20"]),
            6,
            json!(2),
        ),
        (json!({ "nameContains": "none" }), json!([]), 0, Value::Null),
        (
            json!({ "offset": u64::MAX, "limit": u64::MAX }),
            json!([]),
            25,
            Value::Null,
        ),
    ] {
        arguments["technology"] = "qemu".into();
        let (request, result) =
            client.call(&pulse, ("get_fleet_context", arguments), (200, &fleet));
        assert_eq!(request.target, "/api/agent/fleet-context?technology=qemu");
        let page: Value = serde_json::from_str(text_of(&result)).unwrap();
        assert_eq!(page, result["structuredContent"]);
        let rows = page["resources"].as_array().unwrap().iter();
        assert_eq!(
            Value::from_iter(rows.map(|row| row["canonicalId"].clone())),
            ids
        );
        assert_eq!(
            (&page["total"], &page["nextOffset"], &page["generatedAt"]),
            (&total.into(), &next, &"now".into())
        );
    }
    let (_, whole) = client.call(&pulse, ("get_fleet_context", json!({})), (200, &fleet));
    assert_eq!(text_of(&whole), fleet);
}

#[test]
fn a_fleet_over_the_limit_can_still_be_paged() {
    let (pulse, fleet) = (StandIn::pulse(), fleet_of(500));
    let mut client = Client::of(&pulse, &["--max-result-bytes", "2000"]);
    assert_has(
        client.tool("get_fleet_context")["description"]
            .as_str()
            .unwrap(),
        "nameContains",
    );
    let (_, whole) = client.call(&pulse, ("get_fleet_context", json!({})), (200, &fleet));
    assert_fails(&whole, "result_too_large", "limit, nameContains, offset");
    let (_, page) = client.call(
        &pulse,
        ("get_fleet_context", json!({ "limit": 5 })),
        (200, &fleet),
    );
    assert_eq!(page["structuredContent"]["total"], 500);
}

#[test]
fn a_live_input_of_the_same_name_wins() {
    let (mut manifest, limit) = (built_in(), json!({ "type": "integer", "maximum": 9 }));
    capability(&mut manifest, "get_fleet_context")["inputSchema"]["properties"]["limit"] =
        limit.clone();
    let (pulse, fleet) = (StandIn::with(manifest), fleet_of(3));
    let mut client = Client::of(&pulse, &[]);
    assert_eq!(
        client.tool("get_fleet_context")["inputSchema"]["properties"]["limit"],
        limit
    );
    let (request, result) = client.call(
        &pulse,
        ("get_fleet_context", json!({ "limit": 1 })),
        (200, &fleet),
    );
    assert_eq!(
        (request.target.as_str(), text_of(&result)),
        ("/api/agent/fleet-context?limit=1", fleet.as_str())
    );
}
