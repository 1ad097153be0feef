//! The questions with which the manual begins.

use serde_json::json;

use super::{samples::*, *};

#[test]
fn each_question_of_the_manual_is_one_call() {
    let questions = [
        ("What is wrong?", "list_alerts", json!({})),
        (
            "Which five VMs use most memory?",
            "find_resources",
            json!({ "type": "vm", "sortBy": "memory", "limit": 5 }),
        ),
        (
            "Which storage is nearly full?",
            "find_resources",
            json!({ "type": "storage", "sortBy": "disk" }),
        ),
        (
            "Is a disk failing?",
            "find_resources",
            json!({ "type": "disk,storage", "sortBy": "risk" }),
        ),
        (
            "What is stopped on pve1?",
            "find_resources",
            json!({ "node": "pve1", "status": "stopped" }),
        ),
        (
            "Which guests lack a recent backup?",
            "list_backup_gaps",
            json!({}),
        ),
        (
            "How was guest 100's CPU yesterday?",
            "get_metric_history",
            json!({ "resource": "100", "metric": "cpu", "range": "48h" }),
        ),
        (
            "Which plans wait for me?",
            "list_pending_actions",
            json!({}),
        ),
        (
            "Put guest 100 in maintenance for two hours",
            "start_maintenance",
            json!({ "resource": "100", "hours": 2 }),
        ),
        (
            "Take it out again",
            "end_maintenance",
            json!({ "resource": "100" }),
        ),
    ];
    let mut watch = Watch::of(crowd(30));
    let rows = questions.map(|(question, tool, arguments)| {
        watch.ask(tool, arguments.clone());
        let arguments = format!("`{arguments}`").replace("`{}`", "");
        [question.to_owned(), format!("`{tool}`"), arguments]
    });
    let table = doc_blocks::table(["You ask", "The agent calls", "With"], rows);
    doc_blocks::check("docs/pulse-mcp.md", "questions", &table);
}
