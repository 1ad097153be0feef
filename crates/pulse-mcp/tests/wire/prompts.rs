//! Workflow prompts.

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

#[test]
fn a_prompt_is_answered_before_its_usage_ping_is() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &[]);
    let arguments = json!({ "resourceId": " a\"\nb " });
    let prompt = client.result(
        "prompts/get",
        json!({ "name": "pulse_investigate_resource", "arguments": arguments }),
    );
    let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(
        text.ends_with("resourceId: \"a\\\"\\nb\"\nURI: pulse://resource/a%22%0Ab"),
        "{text}"
    );
    assert_has(text, "list_findings");
    let ping = pulse.request();
    assert_eq!(ping.line(), "POST /api/agent/workflow-prompt-activity");
    assert_eq!(ping.body, r#"{"name":"pulse_investigate_resource"}"#);
}

#[test]
fn a_blank_argument_is_refused_by_name() {
    let mut client = Client::of(&StandIn::pulse(), &[]);
    for arguments in [Value::Null, json!({ "finding_id": " " })] {
        let answer = client.ask(
            "prompts/get",
            json!({ "name": "pulse_review_finding", "arguments": arguments }),
        );
        assert_eq!(answer["error"]["code"], -32602);
        assert_has(answer["error"]["message"].as_str().unwrap(), "finding_id");
    }
}

#[test]
fn only_prompts_that_can_be_rendered_are_listed() {
    let mut manifest = built_in();
    manifest["workflowPrompts"] =
        json!([{ "name": "pulse_new" }, { "name": "pulse_triage_fleet", "label": "Look" }]);
    let list = Client::of(&StandIn::with(manifest), &[]).result("prompts/list", json!({}));
    let [prompt] = list["prompts"].as_array().unwrap().as_slice() else {
        panic!("{list}");
    };
    assert_eq!(
        (&prompt["name"], &prompt["title"]),
        (&json!("pulse_triage_fleet"), &json!("Look"))
    );
}
