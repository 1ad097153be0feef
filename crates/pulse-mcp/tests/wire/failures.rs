//! Every failure arrives as an envelope.

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn failure(status: u16, headers: &[&str], body: &str) -> Value {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &[]);
    let id = client.begin_call("list_nodes", json!({}));
    pulse.request().answer(status, headers, body.as_bytes());
    result_of(client.answer(id))
}

#[test]
fn pulses_own_envelope_comes_first_and_verbatim_and_then_its_status() {
    let body = "{\"error\":\"resource_not_found\", \"message\":\"No\", \"details\":{}}\n";
    let result = failure(404, &["Content-Type: text/html", "X-Request-ID: r-1"], body);
    assert_fails(&result, "resource_not_found", "No");
    assert_eq!(text_of(&result), body);
    let rest: Value = serde_json::from_str(result["content"][1]["text"].as_str().unwrap()).unwrap();
    assert_eq!(rest, json!({ "status": 404, "requestId": "r-1" }));
}

#[test]
fn any_other_failure_gets_a_code_its_status_and_advice() {
    for (status, body, code, words) in [
        (
            401,
            "Invalid API token\n",
            "unauthorized",
            "PULSE_API_TOKEN",
        ),
        (
            401,
            r#"{"error":"Authentication required"}"#,
            "unauthorized",
            "Authentication required",
        ),
        (
            400,
            r#"{"status":"error","message":"Connection failed"}"#,
            "bad_request",
            "Connection failed",
        ),
        (403, "", "forbidden", "403"),
        (404, "Node not found\n", "not_found", "Node not found"),
        (
            500,
            r#"{"error":"It broke","code":"internal"}"#,
            "server_error",
            "It broke",
        ),
        (
            502,
            "<html>Bad gateway</html>",
            "server_error",
            "a web page",
        ),
        (
            200,
            "<!DOCTYPE html>Sign in",
            "unexpected_reply",
            "--header-env",
        ),
        (200, "{} {}", "unexpected_reply", "other than JSON"),
    ] {
        let result = failure(status, &["Content-Type: application/json"], body);
        assert_eq!(assert_fails(&result, code, words)["status"], status);
    }
}

#[test]
fn a_missing_scope_is_named() {
    let one = failure(
        403,
        &[],
        r#"{"error":"missing_scope","requiredScope":"settings:read"}"#,
    );
    assert_eq!(
        assert_fails(&one, "missing_scope", "settings:read")["requiredScope"],
        "settings:read"
    );
    let any = failure(
        403,
        &[],
        r#"{"error":"missing_scope","requiredScopes":["a:b","c:d"]}"#,
    );
    assert_eq!(
        assert_fails(&any, "missing_scope", "a:b or c:d")["requiredScopes"],
        json!(["a:b", "c:d"])
    );
}

#[test]
fn a_rate_limit_says_how_long_to_wait() {
    let result = failure(429, &["Retry-After: 60"], "Too many requests");
    assert_eq!(
        assert_fails(&result, "rate_limited", "Retry-After: 60")["retryAfter"],
        60
    );
}

#[test]
fn a_token_that_the_server_echoes_is_masked() {
    let envelope = json!({ "error": "bad", "message": TOKEN }).to_string();
    for (status, body) in [(401, TOKEN), (200, TOKEN), (400, &envelope)] {
        let result = failure(status, &[], body).to_string();
        assert!(
            result.contains("[hidden]") && !result.contains(TOKEN),
            "{result}"
        );
    }
}
