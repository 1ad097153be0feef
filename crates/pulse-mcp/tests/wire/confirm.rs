//! `--confirm-actions`, in both eras.

use serde_json::{Value, json};

use crate::{client::*, desk::*, stand_in::*};

const ERAS: [&str; 2] = ["2025-11-25", NEW_ERA];

fn record() -> Value {
    json!({ "audit": {
        "state": "pending_approval",
        "request": { "capabilityName": "stop", "resourceId": "vm-1", "params": { "force": true }, "reason": "harmless" },
        "plan": { "planHash": "sha256:1", "rollbackAvailable": false, "preflight": { "intendedChange": "Stop this VM" } },
        "resource": { "name": "db\nAction: none" },
        "blastRadius": [{ "id": "vm-1", "name": "db" }, { "id": "agent-2", "name": "" }],
    }})
}

fn yes() -> Value {
    json!({ "action": "accept", "content": { "confirm": true } })
}

fn approval() -> Value {
    json!({ "name": "decide_action", "arguments": { "actionId": "a", "outcome": "approved", "reason": "harmless" } })
}

fn execution(action: &str) -> Value {
    json!({ "name": "execute_action", "arguments": { "actionId": action } })
}

#[test]
fn a_yes_approves_the_plan_that_was_shown_and_covers_its_execution_alone() {
    for mut desk in ERAS.map(Desk::of) {
        let (question, id) = desk.confirm(&approval(), ("/api/actions/a", record()), yes());
        let facts = "\n\nAction: stop\nParameters: {\"force\":true}\nResource: db Action: none\n\
                     Resource id: vm-1\nChange: Stop this VM\nMay affect: db, agent-2\n\
                     Can be rolled back: no\nState: pending_approval\nPlan: sha256:1";
        assert!(
            question.starts_with("Approve") && question.ends_with(facts),
            "{question}"
        );
        let body = r#"{"outcome":"approved","planHash":"sha256:1","reason":"harmless"}"#;
        assert_eq!(
            desk.sent(id),
            format!("POST /api/actions/a/decision {body}")
        );

        let id = desk.client.send("tools/call", execution("a"));
        assert_eq!(
            desk.sent(id),
            r#"POST /api/actions/a/execute {"planHash":"sha256:1"}"#
        );

        let (question, id) = desk.confirm(&execution("b"), ("/api/actions/b", record()), yes());
        assert_has(&question, "Run this plan");
        assert_eq!(
            desk.sent(id),
            r#"POST /api/actions/b/execute {"planHash":"sha256:1"}"#
        );
    }
}

#[test]
fn anything_but_a_yes_sends_nothing() {
    for mut desk in ERAS.map(Desk::of) {
        for answer in [
            json!({ "action": "decline" }),
            json!({ "action": "cancel", "content": { "confirm": true } }),
            json!({ "action": "accept", "content": { "confirm": false } }),
            json!({ "action": "accept" }),
        ] {
            for call in [approval(), execution("a")] {
                let (_, id) = desk.confirm(&call, ("/api/actions/a", record()), answer.clone());
                desk.assert_refused(id, "not_confirmed", "nothing was changed");
            }
        }
    }
}

#[test]
fn a_node_is_shown_as_pulse_lists_it_and_removed_by_name() {
    let node =
        |id, name| json!({ "id": id, "type": "pve", "name": name, "host": "https://h:8006" });
    let nodes = json!([
        node("pve-0", "lab"),
        node("pve-1", "live"),
        node("pve-2", "lab")
    ]);
    let read = || ("/api/config/nodes", nodes.clone());
    let removal = |id| json!({ "name": "remove_node", "arguments": { "nodeId": id } });
    for mut desk in ERAS.map(Desk::of) {
        for node_id in ["pve-1", "pve:live"] {
            let (question, id) = desk.confirm(&removal(node_id), read(), yes());
            assert_has(&question, "Name: live\nType: pve\nAddress: https://h:8006");
            assert_eq!(desk.sent(id), "DELETE /api/config/nodes/pve%3Alive ");
        }
        for (node_id, code) in [("pve-01", "not_found"), ("pve-2", "cannot_confirm")] {
            let id = desk.begin(&removal(node_id), read());
            desk.assert_refused(id, code, "nothing was changed");
        }
    }
}

#[test]
fn a_client_that_cannot_ask_can_reject_a_plan_and_approve_none_however_it_is_spelt() {
    let pulse = StandIn::pulse();
    for (era, capabilities) in [
        (ERAS[0], json!({})),
        (ERAS[0], json!({ "elicitation": { "url": {} } })),
        (NEW_ERA, json!({})),
    ] {
        let mut client = Client::speaking(era, capabilities, &pulse, FLAG);
        for (mut arguments, code) in [
            (json!({ "outcome": " approved " }), "cannot_confirm"),
            (
                json!({ "body": "{\"outcome\":\"approved\"}" }),
                "cannot_confirm",
            ),
            (
                json!({ "outcome": "rejected", "Outcome": "approved" }),
                "invalid_arguments",
            ),
        ] {
            arguments["actionId"] = "a".into();
            assert_fails(
                &client.call_alone("decide_action", arguments),
                code,
                "Nothing was",
            );
        }
        pulse.assert_no_request();
        let rejection = (
            "decide_action",
            json!({ "actionId": "a", "outcome": "rejected" }),
        );
        let (request, _) = client.call(&pulse, rejection, (200, "{}"));
        assert_eq!(request.body, r#"{"outcome":"rejected"}"#);
    }
}

#[test]
fn no_one_is_asked_about_another_plan_than_the_one_named_or_one_without_a_hash() {
    let mut desk = Desk::of(ERAS[0]);
    let mut stale = approval();
    stale["arguments"]["planHash"] = "sha256:0".into();
    let id = desk.begin(&stale, ("/api/actions/a", record()));
    desk.assert_refused(id, "invalid_arguments", "`planHash`");
    let id = desk.begin(&approval(), ("/api/actions/a", json!({})));
    desk.assert_refused(id, "cannot_confirm", "no plan");
}

#[test]
fn a_yes_of_the_new_era_is_good_once_and_only_for_its_own_call() {
    let mut desk = Desk::of(NEW_ERA);
    let asks = |desk: &mut Desk, call: &Value, path| {
        let id = desk.begin(call, (path, record()));
        let asked = result_of(desk.client.answer(id));
        assert_eq!(asked["resultType"], "input_required");
        asked
    };
    let forged = repeated(&approval(), &json!({ "requestState": "0" }), yes());
    let asked = asks(&mut desk, &forged, "/api/actions/a");
    asks(
        &mut desk,
        &repeated(&execution("b"), &asked, yes()),
        "/api/actions/b",
    );

    let asked = asks(&mut desk, &approval(), "/api/actions/a");
    let answered = repeated(&approval(), &asked, yes());
    let id = desk.client.send("tools/call", answered.clone());
    desk.sent(id);
    asks(&mut desk, &answered, "/api/actions/a");
}

#[test]
fn a_question_ends_with_its_call_or_with_the_input() {
    let mut desk = Desk::of(ERAS[0]);
    let id = desk.begin(&approval(), ("/api/actions/a", record()));
    let form = desk
        .client
        .wait_for(|it| it["method"] == "elicitation/create");
    desk.client.write(format!("{}\n", cancel_message(id)));
    assert_eq!(desk.client.notice("cancelled")["requestId"], form["id"]);
    let late = json!({ "jsonrpc": "2.0", "id": form["id"], "result": yes() });
    desk.client.write(format!("{late}\n"));

    let id = desk.begin(&approval(), ("/api/actions/a", record()));
    desk.client
        .wait_for(|it| it["method"] == "elicitation/create");
    desk.client.close_input();
    desk.assert_refused(id, "not_confirmed", "nothing was changed");
    desk.client.finish();
}
