//! Which tools are served, as the server comes, goes and changes.

use contract_diff::{Contract, Format, Level, lint};
use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn with_a_new_capability() -> Value {
    let mut manifest = built_in();
    let new = json!({ "name": "wipe_disk", "method": "POST", "path": "/api/disks/{disk_id}/wipe" });
    manifest["capabilities"].as_array_mut().unwrap().push(new);
    let names = &mut manifest["surfaceToolContracts"][0]["toolNames"];
    names.as_array_mut().unwrap().push("wipe_disk".into());
    manifest
}

#[test]
fn the_listed_tools_pass_the_lint_and_are_what_the_tools_command_prints() {
    let pulse = StandIn::with(with_a_new_capability());
    let list = Client::of(&pulse, &[]).result("tools/list", json!({}));
    let report = lint(&Contract::read(&list).unwrap());
    assert!(
        report.worst() < Some(Level::Error),
        "{}",
        report.render(Format::Text)
    );
    let printed = program(&pulse.url, &["tools", "--format", "json"])
        .output()
        .unwrap();
    assert_eq!(
        serde_json::from_slice::<Value>(&printed.stdout).unwrap(),
        list
    );
}

#[test]
fn it_starts_while_pulse_is_down_and_recovers() {
    let pulse = StandIn::down();
    let mut client = Client::of(&pulse, &[]);
    assert_eq!(
        (client.names("tools").len(), client.names("prompts").len()),
        (23, 4)
    );
    assert_fails(
        &client.call_alone("list_nodes", json!({})),
        "unreachable",
        "Nothing was sent",
    );

    pulse.serve(with_a_new_capability());
    pulse.listen(None);
    let (request, _) = client.call(
        &pulse,
        ("wipe_disk", json!({ "disk_id": "sd a" })),
        (200, "{}"),
    );
    assert_eq!(request.line(), "POST /api/disks/sd%20a/wipe");
    client.notice("tools/list_changed");
    assert_eq!(client.names("tools").len(), 24);
}

#[test]
fn a_manifest_that_hangs_gives_the_built_in_list_and_later_a_notice() {
    let pulse = StandIn::manual();
    let mut client = Client::of(&pulse, &[]);
    let slow = pulse.request();
    assert_eq!(client.names("tools").len(), 23);
    pulse.serve(with_a_new_capability());
    slow.reply(200, with_a_new_capability());
    client.notice("tools/list_changed");
}

#[test]
fn no_call_is_sent_on_the_built_in_registrys_word() {
    let pulse = StandIn::with(json!({ "some": "other service" }));
    let mut client = Client::of(&pulse, &[]);
    let result = client.call_alone("remove_node", json!({ "nodeId": "pve-0" }));
    assert_fails(&result, "unexpected_reply", "not Pulse's manifest");
    client.finish();
    pulse.assert_no_request();
}

#[test]
fn a_failed_call_has_the_manifest_read_again_and_the_new_era_hears_only_what_it_asked_for() {
    let pulse = StandIn::pulse();
    let mut client = Client::of_new_era(&pulse, &[]);
    let id = client.send(
        "subscriptions/listen",
        json!({ "notifications": { "toolsListChanged": true } }),
    );
    client.notice("subscriptions/acknowledged");
    assert_eq!(client.names("tools").len(), 23);
    let mut upgraded = with_a_new_capability();
    upgraded["workflowPrompts"] = json!([]);
    pulse.serve(upgraded);
    client.call(&pulse, ("list_nodes", json!({})), (502, ""));
    let notice = client.notice("tools/list_changed");
    assert_eq!(
        notice["_meta"]["io.modelcontextprotocol/subscriptionId"],
        id
    );
    assert_eq!(
        (client.names("tools").len(), client.names("prompts").len()),
        (24, 0)
    );
    assert!(client.finish().unread.iter().all(|it| it["id"] == id));
}

#[test]
fn a_hidden_tool_is_refused_with_the_prompts_and_resources_that_need_it() {
    let pulse = StandIn::pulse();
    let flags = [
        "--read-only",
        "--toolsets",
        "context, finding",
        "--exclude-tools=get_resource_context",
        "-exclude-tools=lst,list_nodes",
    ];
    let mut client = Client::of(&pulse, &flags);
    let tools = [
        "list_resource_capabilities",
        "get_fleet_context",
        "get_patrol_control_status",
        "list_findings",
    ];
    assert_eq!(client.names("tools"), tools);
    assert_eq!(
        client.names("prompts"),
        ["pulse_triage_fleet", "pulse_review_finding"]
    );
    assert_eq!(client.names("resources"), [] as [&str; 0]);
    for name in ["resolve_finding", "list_nodes", "get_resource_context"] {
        let refusal = client.ask("tools/call", json!({ "name": name }));
        assert_has(
            refusal["error"]["message"].as_str().unwrap(),
            "switched off",
        );
    }
    let read = client.ask("resources/read", json!({ "uri": "pulse://resource/a" }));
    assert_eq!(read["error"]["code"], -32002);
    let prompt = client.ask("prompts/get", json!({ "name": "pulse_operations_loop" }));
    assert_eq!(prompt["error"]["code"], -32602);
    client.result("prompts/get", json!({ "name": "pulse_triage_fleet" }));
    assert_has(&client.finish().log, "there is no tool \"lst\"");
    pulse.assert_no_request();
}

#[test]
fn an_output_schema_has_no_boolean_for_a_property_and_no_private_format() {
    let mut manifest = built_in();
    capability(&mut manifest, "list_nodes")["outputSchema"] = json!({
        "type": "object",
        "properties": {
            "anything": true,
            "format": { "type": "string", "format": "int64-string" },
            "seen": { "type": "string", "format": "date-time" },
        },
        "if": { "properties": { "seen": false } },
        "then": { "properties": { "format": false }, "additionalProperties": false },
    });
    let mut client = Client::of(&StandIn::with(manifest), &[]);
    assert_eq!(
        client.tool("list_nodes")["outputSchema"],
        json!({
            "type": "object",
            "properties": {
                "anything": {},
                "format": { "type": "string" },
                "seen": { "type": "string", "format": "date-time" },
            },
            "if": { "properties": { "seen": { "not": {} } } },
            "then": { "properties": { "format": { "not": {} } }, "additionalProperties": false },
        })
    );
}
