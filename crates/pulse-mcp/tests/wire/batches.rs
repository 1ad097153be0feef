//! JSON-RPC batches.

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn ping(id: u64) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": "ping" })
}

fn nodes(id: u64) -> Value {
    call_message(id, "list_nodes", json!({}))
}

#[test]
fn a_batch_is_answered_as_one_list_without_what_was_cancelled() {
    let pulse = StandIn::pulse();
    let mut client = Client::speaking("2025-03-26", json!({}), &pulse, &[]);
    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    let removal = call_message(13, "remove_node", json!({ "nodeId": "a" }));
    let batch = json!([
        ping(11),
        notice,
        nodes(12),
        7,
        removal,
        cancel_message(13),
        ping(11)
    ]);
    client.write(format!("{}\n{batch}\n", json!([notice])));
    pulse.request().reply(200, "[1]");
    let answers = client.wait_for(|_| true);
    let brief = |it: &Value| {
        json!([
            it["id"],
            it["error"]["code"],
            it["result"]["structuredContent"]["count"]
        ])
        .to_string()
    };
    let mut answers = Vec::from_iter(answers.as_array().unwrap().iter().map(brief));
    answers.sort();
    let expected = [
        "[11,-32600,null]",
        "[11,null,null]",
        "[12,null,1]",
        "[null,-32600,null]",
    ];
    assert_eq!(answers, expected);

    client.write("[]\n");
    assert_eq!(client.wait_for(|_| true)["error"]["code"], -32600);
    assert_eq!(client.finish().unread, [] as [Value; 0]);
    pulse.assert_no_request();
}

#[test]
fn a_batch_larger_than_what_runs_at_once_is_answered_whole() {
    let mut client = Client::speaking("2025-03-26", json!({}), &StandIn::pulse(), &[]);
    client.write(format!("{}\n", Value::from_iter((100..1100).map(ping))));
    assert_eq!(client.finish().unread[0].as_array().unwrap().len(), 1000);
}

#[test]
fn no_other_revision_takes_one() {
    let pulse = StandIn::pulse();
    let mut client = Client::speaking("2025-06-18", json!({}), &pulse, &[]);
    client.write(format!("{}\n", json!([nodes(11)])));
    assert_eq!(client.finish().unread[0]["error"]["code"], -32600);
    pulse.assert_no_request();
}
