//! How often a server that fails is asked again.

use serde_json::json;

use crate::{client::*, stand_in::*};

#[test]
fn waiting_calls_share_one_read_of_the_manifest_and_then_its_retry_after() {
    let pulse = StandIn::manual();
    let mut client = Client::initialized(&mut program(&pulse.url, &[]));
    let mut manifest = pulse.request();
    let ids = Vec::from_iter((0..300).map(|_| client.begin_call("list_nodes", json!({}))));
    manifest.answer(429, &["Retry-After: 600"], b"Slow down");
    for id in ids {
        let envelope = assert_fails(
            &result_of(client.answer(id)),
            "rate_limited",
            "Nothing was sent",
        );
        assert_eq!(envelope["retryAfter"], 600);
    }
    assert_fails(
        &client.call_alone("list_nodes", json!({})),
        "rate_limited",
        "600",
    );
    client.finish();
    pulse.assert_no_request();
}

#[test]
fn a_call_waits_for_the_manifest_no_longer_than_its_timeout() {
    let pulse = StandIn::manual();
    let mut client = Client::initialized(&mut program(&pulse.url, &["--timeout=0.2"]));
    let result = client.call_alone("remove_node", json!({ "nodeId": "a" }));
    assert_eq!(envelope(&result).get("outcome"), None);
    assert_has(text_of(&result), "Nothing was sent");
    assert!(!text_of(&result).contains("within 10 s"));
}

#[test]
fn the_event_stream_honours_retry_after_in_seconds_or_as_a_date() {
    for (wait, pause) in [("90", 90), ("Fri, 01 Jan 2100 00:00:00 GMT", 3600)] {
        let pulse = StandIn::pulse();
        let mut client = Client::of(&pulse, &["--emit-notifications"]);
        client.result("resources/subscribe", json!({ "uri": "pulse://events" }));
        pulse
            .request()
            .answer(429, &[&format!("Retry-After: {wait}")], b"");
        client.notice("resources/updated");
        assert_has(&client.finish().log, &format!("next try in {pause} s"));
    }
}
