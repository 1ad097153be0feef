//! `list_backup_gaps`.

use serde_json::json;

use super::{samples::*, *};

fn backed_up() -> Watch {
    let mut routes = crowd(2);
    let posture = |subject, state, last: Option<&str>| json!({ "subjectResourceId": subject, "state": state, "lastSuccessfulPointAt": last, "freshness": "stale" });
    let failed = json!({ "freshness": "current", "explanation": "A later one failed." });
    routes.postures = vec![
        posture(id("vm", 100), "protected", Some("2026-12-26T00:00:00Z")),
        with(
            posture(id("vm", 101), "attention", Some("2026-12-25T00:00:00Z")),
            failed,
        ),
        posture(
            id("vm", 102),
            "attention",
            Some("2026-11-01T01:00:00.5+01:00"),
        ),
        posture(id("vm", 1_000), "unprotected", None),
        posture(id("vm", 1_001), "splendid", None),
        posture(id("vm", 9), "unprotected", None),
    ];
    Watch::of(routes)
}

#[test]
fn guests_with_no_backup_come_first_and_one_with_no_record_is_unknown() {
    let result = backed_up().ask("list_backup_gaps", json!({}));
    let counts = json!({ "unprotected": 1, "attention": 2, "unknown": 2, "protected": 1 });
    assert_eq!(
        (&result["counts"], &result["recentDays"]),
        (&counts, &json!(7.0))
    );
    let guests = &result["guests"];
    assert_eq!(
        column(guests, "name"),
        json!(["guest-1000", "dns", "guest-1001", "vault", "batch"])
    );
    assert_eq!(
        (&guests[1]["state"], guests[1].get("lastBackup")),
        (&json!("unknown"), None)
    );
    let vault = json!({ "id": id("vm", 102), "name": "vault", "state": "attention", "lastBackup": "2026-11-01T00:00:00Z" });
    assert_eq!(guests[3], vault);
    assert_eq!(guests[4]["reason"], "A later one failed.");
    assert_has(note(&result), "may have no backup");
}

#[test]
fn one_guest_is_shown_even_if_protected_and_a_node_has_its_own() {
    let mut watch = backed_up();
    let web = watch.ask("list_backup_gaps", json!({ "resource": 100 }));
    assert_eq!(column(&web["guests"], "state"), json!(["protected"]));
    assert_eq!(
        watch.ask("list_backup_gaps", json!({ "resource": "pve1" }))["total"],
        5
    );
    let empty = watch.ask("list_backup_gaps", json!({ "resource": "pve2" }));
    assert_has(note(&empty), "shows nothing");
}
