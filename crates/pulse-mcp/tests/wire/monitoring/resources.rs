//! `find_resources`.

use serde_json::{Value, json};

use super::{samples::*, *};

fn names(watch: &mut Watch, arguments: Value) -> Value {
    column(&watch.ask("find_resources", arguments)["resources"], "name")
}

#[test]
fn a_figure_is_rounded_zero_or_absent_as_pulse_knows_it() {
    let result = Watch::of(lab()).ask("find_resources", json!({ "type": "vm,storage" }));
    let expected = json!([
        {
            "id": id("vm", 101), "name": "batch", "type": "vm", "status": "stopped", "node": "pve1",
            "vmid": 101, "cpuPercent": 0.0, "memoryPercent": 0.0, "memoryUsedBytes": 0,
            "memoryTotalBytes": 1_000, "diskTotalBytes": 5_000,
        },
        {
            "id": id("storage", 1), "name": "tank", "type": "storage", "status": "warning",
            "diskPercent": 91.0, "diskUsedBytes": 910, "diskTotalBytes": 1_000,
            "risk": "critical: ZFS device sdb2 is FAULTED; smart_failed",
        },
        {
            "id": id("vm", 102), "name": "vault", "type": "vm", "status": "online",
            "cpuPercent": 12.3, "memoryPercent": 10.2, "memoryUsedBytes": 102,
            "memoryTotalBytes": 1_000, "diskTotalBytes": 5_000,
        },
    ]);
    assert_eq!(
        result["resources"].as_array().unwrap()[..3],
        expected.as_array().unwrap()[..]
    );
}

#[test]
fn a_ranking_covers_every_page_and_puts_the_unknown_last() {
    let mut routes = crowd(250);
    routes.resources[2]["metrics"]["memory"]["percent"] = (-1).into();
    let mut watch = Watch::of(routes);
    let top = json!({ "type": "vm", "sortBy": "memory", "limit": 2 });
    assert_eq!(names(&mut watch, top), json!(["guest-1249", "guest-1248"]));
    let mut seen = watch.seen();
    seen.sort();
    let page = |number| format!("GET /api/resources?type=vm&limit=100&page={number}");
    assert_eq!(seen, [1, 2, 3].map(page));
    let last = watch.ask(
        "find_resources",
        json!({ "type": "vm", "sortBy": "memory", "offset": 251 }),
    );
    assert_eq!(column(&last["resources"], "name"), json!(["batch", "web"]));
    assert_eq!(
        (&last["total"], last.get("nextOffset")),
        (&json!(253), None)
    );
    assert_has(note(&last), "no memory figure for 1");
    assert_eq!(watch.ask("find_resources", json!({}))["nextOffset"], 20);
}

#[test]
fn filters_take_the_words_that_people_use_and_go_to_pulse_where_it_has_them() {
    let mut watch = Watch::of(lab());
    let on_node = format!("type=storage&parent={}&", id("agent", 1));
    for (arguments, expected, query) in [
        (
            json!({ "type": "LXC" }),
            json!(["dns"]),
            "type=system-container&",
        ),
        (
            json!({ "type": "nodes" }),
            json!(["Rack 1", "Rack 2"]),
            "type=agent&",
        ),
        (json!({ "text": "pve2" }), json!(["Rack 2"]), "q=pve2&"),
        (
            json!({ "type": "guest", "status": "running" }),
            json!(["dns", "vault", "web"]),
            "type=vm%2Csystem-container&status=online%2Cwarning&",
        ),
        (
            json!({ "status": "stopped" }),
            json!(["batch"]),
            "status=offline%2Cwarning%2Cunknown&",
        ),
        (
            json!({ "status": "offline" }),
            json!(["batch"]),
            "status=offline%2Cwarning%2Cunknown&",
        ),
        (
            json!({ "status": "warning" }),
            json!(["tank"]),
            "status=warning&",
        ),
        (json!({ "text": "A&b #" }), json!([]), "q=A%26b+%23&"),
        (json!({ "text": "WE" }), json!(["web"]), "q=WE&"),
        (json!({ "text": 103, "type": "" }), json!(["dns"]), ""),
        (
            json!({ "node": "pve1", "type": "storage" }),
            json!(["tank"]),
            &on_node,
        ),
        (json!({ "sortBy": "risk", "limit": 1 }), json!(["tank"]), ""),
    ] {
        assert_eq!(names(&mut watch, arguments), expected);
        let sent = format!("GET /api/resources?{query}limit=100&page=1");
        assert_eq!(watch.seen().last(), Some(&sent));
    }
    assert_eq!(
        names(&mut watch, json!({ "node": "Rack 2" })),
        json!(["Rack 2"])
    );
}

#[test]
fn a_value_that_means_nothing_is_an_error_that_lists_the_choices() {
    let mut watch = Watch::of(lab());
    for (arguments, words) in [
        (json!({ "type": "toaster" }), "guest, qemu, lxc"),
        (json!({ "status": "down" }), "online, warning, offline"),
        (json!({ "sortBy": "size" }), "name, cpu, memory"),
        (json!({ "limit": 0 }), "`limit`"),
        (json!({ "offset": -1 }), "`offset`"),
        (json!({ "name": "web" }), "`text`"),
        (json!({ "node": "pve9" }), "one of pve1, pve2."),
        (json!({ "text": "x".repeat(70_000) }), "`text`"),
    ] {
        watch.fails("find_resources", arguments, "invalid_arguments", words);
    }
}

#[test]
fn a_node_with_an_offline_alert_is_offline_and_its_zeros_are_unknown() {
    let mut routes = lab();
    let offline = alert("critical", "lab-pve1", "pve1", "Node is offline");
    routes.alerts = vec![with(offline, json!({ "kind": "connectivity" }))];
    routes.resources[0]["metrics"] =
        json!({ "cpu": { "value": 0 }, "disk": { "used": 0, "total": 9 } });
    let mut watch = Watch::of(routes);
    let down = watch.ask(
        "find_resources",
        json!({ "type": "node", "status": "offline" }),
    );
    let node = json!({
        "id": id("agent", 1), "name": "Rack 1", "type": "agent", "status": "offline",
        "node": "pve1", "diskTotalBytes": 9,
    });
    assert_eq!(down["resources"], json!([node]));
    assert_has(
        note(&watch.ask("find_resources", json!({ "text": 100 }))),
        "by an alert: pve1",
    );
    watch.routes().faults.push(("attention", 404, ""));
    assert_has(
        note(&watch.ask("find_resources", json!({}))),
        "Alerts could not be read",
    );
}
