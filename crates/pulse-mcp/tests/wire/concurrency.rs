//! Many calls at once, their cancellation and their time limits.

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

fn remove(client: &mut Client, node: impl ToString) -> u64 {
    client.begin_call("remove_node", json!({ "nodeId": node.to_string() }))
}

fn cancel(client: &mut Client, id: u64) {
    client.notify("notifications/cancelled", json!({ "requestId": id }));
}

#[test]
fn sixty_four_calls_run_at_once_and_a_cancelled_one_in_the_queue_is_never_sent() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &[]);
    (0..64).for_each(|node| _ = remove(&mut client, node));
    let mut running: Vec<_> = (0..64).map(|_| pulse.request()).collect();
    let cancelled = remove(&mut client, "cancelled");
    remove(&mut client, "queued");
    cancel(&mut client, cancelled);
    assert_eq!(client.result("ping", json!({})), json!({}));
    pulse.assert_no_request();

    running.pop().unwrap().reply(200, "{}");
    running.push(pulse.request());
    assert_eq!(running[63].target, "/api/config/nodes/queued");
    running.into_iter().for_each(|it| it.reply(200, "{}"));
    let answers = client.finish().unread;
    assert_eq!(answers.len(), 65);
    assert!(answers.iter().all(|it| it["id"] != cancelled));
    pulse.assert_no_request();
}

#[test]
fn a_cancelled_call_in_flight_is_aborted_and_not_answered() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &["--verbose"]);
    let id = client.begin_call("discover_lan", json!({}));
    let request = pulse.request();
    cancel(&mut client, id);
    request.assert_abandoned();
    let ending = client.finish();
    assert_eq!(ending.unread, [] as [Value; 0]);
    assert_has(&ending.log, "discover_lan cancelled");
}

#[test]
fn a_write_that_times_out_has_an_unknown_outcome_and_a_read_does_not() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &["--timeout", "1"]);
    let write = client.call_alone("execute_action", json!({ "actionId": "a" }));
    assert_eq!(
        assert_fails(&write, "timeout", "outcome is unknown")["outcome"],
        "unknown"
    );
    let read = client.call_alone("list_nodes", json!({}));
    assert_eq!(assert_fails(&read, "timeout", "1 s").get("outcome"), None);
}

#[test]
fn a_write_that_loses_its_connection_is_never_retried() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &[]);
    for half_an_answer in ["", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{"] {
        let id = remove(&mut client, "pve-0");
        pulse.request().write(half_an_answer);
        assert_fails(
            &result_of(client.answer(id)),
            "connection_lost",
            "outcome is unknown",
        );
    }
    let (_, result) = client.call(
        &pulse,
        ("remove_node", json!({ "nodeId": "a" })),
        (504, "<html>"),
    );
    assert_fails(&result, "server_error", "outcome is unknown");
    client.finish();
    pulse.assert_no_request();
}

#[test]
fn verbose_logs_a_line_for_each_call_without_its_arguments() {
    let pulse = StandIn::pulse();
    let mut client = Client::of(&pulse, &["--verbose"]);
    let id = client.begin_call("add_node", new_node(json!({ "password": "hunter2" })));
    pulse.request().answer(201, &["X-Request-ID: r-17"], b"{}");
    client.answer(id);
    let log = client.finish().log;
    assert!(
        log.starts_with("pulse-mcp: add_node 201 ") && log.ends_with(" ms X-Request-ID: r-17\n"),
        "{log}"
    );
    assert!(!log.contains("hunter2"));
}

#[test]
fn an_unread_standard_error_stalls_no_call() {
    let pulse = StandIn::pulse();
    let mut command = program(&pulse.url, &["--verbose"]);
    let (_unread, log) = std::io::pipe().unwrap();
    let mut client = Client::with_log(&mut command, log);
    // More than a pipe and the log's own backlog hold together.
    let name = "n".repeat(64);
    (0..6000).for_each(|_| _ = client.begin_call(&name, json!({})));
    (0..6000).for_each(|_| _ = client.line());
    let (_, result) = client.call(&pulse, ("list_nodes", json!({})), (200, "[]"));
    assert_eq!(text_of(&result), "[]");
    client.finish();
}
