use contract_diff::{Contract, Kind};
use serde_json::json;

use crate::{diff, lines};

#[test]
fn every_form_of_a_tool_list_is_the_same_contract() {
    let tool = json!({"name": "t", "inputSchema": {"type": "object"}});
    let from_folder = Contract::from_tools([&tool]).unwrap();
    let reply = json!({"jsonrpc": "2.0", "id": 7, "result": {"tools": [tool], "ttlMs": 5}});
    for form in [&tool, &json!([tool]), &json!({"tools": [tool]}), &reply] {
        let contract = Contract::read(form).unwrap();
        assert_eq!(contract.kind(), Kind::ToolList);
        assert_eq!(
            contract_diff::diff(&from_folder, &contract)
                .unwrap()
                .changes,
            []
        );
    }
}

#[test]
fn one_page_is_not_the_whole_list() {
    let page = json!({"tools": [], "nextCursor": "2"});
    assert_eq!(
        lines(&diff(&json!([]), &page)),
        ["review list-incomplete nextCursor"]
    );
}

#[test]
fn a_wrong_document_is_named() {
    for (document, expected) in [
        (
            json!({"jsonrpc": "2.0", "error": {"message": "No."}}),
            "this is a JSON-RPC error reply (`\"No.\"`);",
        ),
        (
            json!({"contractVersion": "1", "actions": []}),
            "this is an admin discovery document",
        ),
        (json!({"openapi": "3.1.0"}), "this is an OpenAPI document"),
        (
            json!({"version": "1", "name": "x"}),
            "this is an object with the keys `name`, `version`;",
        ),
        (
            json!([{"name": "Ada"}]),
            "this is a list in which nothing has an `inputSchema`",
        ),
        (json!(null), "this is the value `null`"),
        (
            json!({"tools": [{"name": "t"}, {"name": 1}]}),
            "`tools[1]` is not an object with a `name`",
        ),
        (json!({"actions": {"a": 1}}), "`actions.a` is not an object"),
        (
            json!({"tools": [], "prompts": 1}),
            "`prompts` is not a list",
        ),
    ] {
        let error = Contract::read(&document).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn two_kinds_are_not_compared() {
    let (admin, pulse) = (json!({"actions": {}}), json!({"capabilities": []}));
    let error = contract_diff::diff(
        &Contract::read(&admin).unwrap(),
        &Contract::read(&pulse).unwrap(),
    );
    assert_eq!(
        error.unwrap_err().to_string(),
        "the old contract is an admin schema document and the new one is a Pulse manifest; compare two of one kind"
    );
}

#[test]
fn a_second_tool_of_one_name_is_no_plain_addition() {
    let first = json!({"name": "a", "inputSchema": {}});
    let second = json!({"name": "a", "inputSchema": {"required": ["b"]}});
    let report = crate::diff(&json!([first]), &json!([first, second]));
    assert_eq!(crate::lines(&report), ["review name-repeated"]);
}
