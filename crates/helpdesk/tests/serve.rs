//! `helpdesk serve`, at the wire.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn an_agent_works_a_ticket_that_a_reader_only_sees() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_helpdesk"));
    let command = command.args(["serve", "--port", "0"]);
    let mut desk = Running(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut printed = BufReader::new(desk.0.stdout.take().unwrap()).lines();
    let origin = printed.next().unwrap().unwrap();
    let send = |token: &str, method: &str, path: &str, body: &str| -> Value {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{origin}{path}"))
            .header("authorization", format!("Bearer {token}"));
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = config.http_status_as_error(false).build().new_agent();
        let reply = agent.run(request.body(body).unwrap()).unwrap();
        serde_json::from_reader(reply.into_body().into_reader()).unwrap()
    };
    let assign = |token, body| send(token, "POST", "/tickets/1/assignee", body);

    assert_eq!(
        assign("reader", r#"{"assignee":7}"#)["error"],
        "insufficient_scope"
    );
    assert_eq!(
        assign("agent", r#"{"assignee":"nobody"}"#)["error"],
        "invalid_input"
    );
    assert_eq!(assign("agent", r#"{"assignee":7}"#)["assignee"], 7);
    send(
        "agent",
        "PUT",
        "/tickets/1/labels",
        r#"{"labels":{"floor":"2"}}"#,
    );
    let subject = "The printer on the second floor jams";
    assert_eq!(
        send("reader", "GET", "/tickets?assigned=true", ""),
        json!([{ "id": 1, "subject": subject, "assignee": 7, "labels": { "floor": "2" } }])
    );
    assert_eq!(
        send("reader", "GET", "/tickets?assigned=false", ""),
        json!([])
    );

    let mut log = BufReader::new(desk.0.stderr.take().unwrap()).lines();
    let first = log.next().unwrap().unwrap();
    assert!(
        first.contains(r#"caller="guest" operation="assignTicket""#),
        "{first}"
    );
}
