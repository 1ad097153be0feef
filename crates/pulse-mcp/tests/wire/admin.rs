//! `--registry admin`.

use mcp_admin_contracts::{descriptor::Fulfilment, registry};
use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn listing(names: impl IntoIterator<Item = &'static str>) -> (StandIn, Client) {
    let host = StandIn::manual();
    let mut command = program(&host.url, &["--registry", "admin"]);
    let client = Client::initialized(command.env("MCP_ADMIN_TOKEN", "owner"));
    let discovery = host.request();
    assert_eq!(discovery.line(), "GET /api/mcp/actions");
    assert_eq!(discovery.header("authorization"), Some("Bearer owner"));
    let actions = names.into_iter().map(|name| json!({ "name": name }));
    discovery.reply(200, json!({ "actions": Value::from_iter(actions) }));
    (host, client)
}

#[test]
fn it_lists_what_the_host_lists_less_what_only_the_host_can_do() {
    let (_host, mut client) = listing(registry::actions().map(|it| it.name));
    client.call_alone("listAnalyticsMetrics", json!({}));
    let served = registry::actions().filter(|it| !matches!(it.fulfilment, Fulfilment::Host));
    assert_eq!(
        client.names("tools"),
        Vec::from_iter(served.map(|it| it.name))
    );

    let (_host, mut client) = listing(["getFeatureFlag", "somethingNew"]);
    assert_eq!(
        client.ask("tools/call", json!({ "name": "listFeatureFlags" }))["error"]["code"],
        -32602
    );
    assert_eq!(client.names("tools"), ["getFeatureFlag"]);
    assert_has(&client.finish().log, "somethingNew");
}

#[test]
fn an_action_goes_over_its_route_with_the_bearer_token_alone() {
    let (host, mut client) = listing(["updateFeatureFlag"]);
    let call = (
        "updateFeatureFlag",
        json!({ "flagKey": "a/b", "rolloutPercentage": "25" }),
    );
    let (request, result) = client.call(
        &host,
        call,
        (403, r#"{"error":"flag_off","message":"It is off"}"#),
    );
    assert_eq!(request.line(), "PATCH /api/mcp/feature-flags/a%2Fb");
    assert_eq!(request.body, r#"{"rolloutPercentage":25}"#);
    assert_eq!(
        (
            request.header("authorization"),
            request.header("x-api-token")
        ),
        (Some("Bearer owner"), None)
    );
    assert_fails(&result, "flag_off", "It is off");
}

#[test]
fn a_whitelist_is_answered_without_a_request() {
    let (host, mut client) = listing(["listAnalyticsMetrics"]);
    let result = client.call_alone("listAnalyticsMetrics", json!({}));
    assert_has(text_of(&result), "totalEvents");
    jsonschema::validate(
        &client.tool("listAnalyticsMetrics")["outputSchema"],
        &result["structuredContent"],
    )
    .unwrap();
    client.finish();
    host.assert_no_request();
}

#[test]
fn pulses_token_is_not_the_default() {
    let host = StandIn::manual();
    let output = program(&host.url, &["--registry", "admin"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        "MCP_ADMIN_TOKEN is empty",
    );
    host.assert_no_request();
}
