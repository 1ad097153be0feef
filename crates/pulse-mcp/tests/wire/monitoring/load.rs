//! How much is asked of Pulse.

use serde_json::json;

use super::{samples::*, *};

#[test]
fn ten_calls_on_a_fleet_of_ten_thousand_stay_under_the_rate_limit_and_no_write_rests_on_the_past() {
    let mut routes = crowd(10_000);
    let protected = |it: &Value| json!({ "subjectResourceId": it["id"], "state": "protected" });
    routes.postures = routes.resources.iter().map(protected).collect();
    let mut watch = Watch::of(routes);
    let first = watch.ask("find_resources", json!({ "type": "vm", "sortBy": "cpu" }));
    assert_eq!(
        (&first["total"], first.get("ageSeconds")),
        (&json!(10_003), None)
    );
    watch.ask("list_alerts", json!({}));
    for (tool, arguments, total) in [
        (
            "find_resources",
            json!({ "type": "guest", "status": "running" }),
            10_003,
        ),
        ("find_resources", json!({ "text": "guest-1" }), 2_000),
        ("find_resources", json!({ "node": "pve2" }), 1),
        ("find_resources", json!({ "text": 5_000 }), 1),
        ("list_backup_gaps", json!({}), 0),
        ("list_backup_gaps", json!({ "resource": 5_000 }), 1),
        ("list_alerts", json!({ "resource": 5_000 }), 0),
    ] {
        let result = watch.ask(tool, arguments);
        assert_eq!(result["total"], total);
        assert!(result["ageSeconds"].is_u64(), "{result}");
    }
    let twin = with(guest(5_000, "twin"), json!({ "id": id("vm", 7) }));
    watch.routes().resources.push(twin);
    let call = json!({ "resource": 5_000, "hours": 1 });
    watch.fails(
        "start_maintenance",
        call,
        "ambiguous_resource",
        "2 resources",
    );
    let requests = watch.seen().len();
    assert!(requests < 400, "{requests}");
}

#[test]
fn a_small_fleet_is_always_read_anew() {
    let mut watch = Watch::of(lab());
    for vmid in 200..310 {
        watch.routes().resources[2] = guest(vmid, "web");
        let result = watch
            .client
            .call_alone("find_resources", json!({ "type": "vm", "text": "web" }));
        assert_eq!(result["structuredContent"]["resources"][0]["vmid"], vmid);
    }
}

#[test]
fn pages_are_fetched_four_at_a_time() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &["--monitoring"]);
    let call = client.begin_call("find_resources", json!({ "type": "vm" }));
    pulse
        .request()
        .reply(200, r#"{"data":[],"meta":{"totalPages":50}}"#);
    let open = Vec::from_iter((0..4).map(|_| pulse.request()));
    client.write(format!("{}\n", cancel_message(call)));
    open.into_iter()
        .for_each(crate::stand_in::Request::assert_abandoned);
    client.finish();
    pulse.assert_no_request();
}
