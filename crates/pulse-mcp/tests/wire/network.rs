//! Headers, redirects and proxies.

use std::{
    io::{Read, Write},
    net::TcpListener,
};

use serde_json::{Value, json};

use crate::{client::*, stand_in::*};

pub(crate) const NODES: (&str, Value) = ("list_nodes", Value::Null);

#[test]
fn a_sub_path_survives_and_each_header_goes_where_it_should() {
    let pulse = StandIn::manual();
    let url = format!(" {}/pulse// ", pulse.url.replace("//", "//me:p%40ss@"));
    let mut command = program(
        &url,
        &[
            "--org",
            "acme",
            "--header-env",
            "X-Gate=GATE",
            "-token-env=T",
        ],
    );
    let mut client = Client::initialized(command.env("GATE", "open").env("T", "other\r\n"));
    let headers = |request: &Request| {
        [
            "authorization",
            "x-gate",
            "x-api-token",
            "x-pulse-org-id",
            "x-pulse-agent-surface",
        ]
        .map(|name| request.header(name).unwrap_or("-").to_owned())
    };

    let request = pulse.request();
    assert_eq!(request.line(), "GET /pulse/api/agent/capabilities");
    assert_eq!(
        headers(&request),
        ["Basic bWU6cEBzcw==", "open", "-", "-", "-"]
    );
    request.reply(200, built_in());

    let (request, _) = client.call(&pulse, NODES, (200, "[]"));
    assert_eq!(request.line(), "GET /pulse/api/config/nodes");
    assert_eq!(
        headers(&request),
        ["Basic bWU6cEBzcw==", "open", "other", "acme", "pulse_mcp"]
    );
}

#[test]
fn a_password_in_the_url_is_never_shown() {
    let pulse = StandIn::down();
    let mut client =
        Client::initialized(&mut program(&pulse.url.replace("//", "//me:hunter2@"), &[]));
    let result = client.call_alone("list_nodes", json!({}));
    assert_fails(&result, "unreachable", &pulse.url);
    let log = client.finish().log;
    assert_has(&log, &pulse.url);
    assert!(!format!("{result}{log}").contains("hunter2"));
}

#[test]
fn no_redirect_is_followed_and_the_error_names_the_base_url_to_use() {
    let (pulse, elsewhere) = (StandIn::pulse(), StandIn::manual());
    let mut client = Client::of(&pulse, &[]);
    let location = format!(
        "Location: {}/sub/api/config/nodes?session=s3cret",
        elsewhere.url
    );
    for status in [301, 302, 303, 307, 308] {
        let id = client.begin_call("add_node", new_node(json!({ "password": "p" })));
        pulse.request().answer(status, &[&location], b"");
        let advice = format!("--base-url {}/sub", elsewhere.url);
        let envelope = assert_fails(&result_of(client.answer(id)), "redirected", &advice);
        assert_eq!(
            envelope["location"],
            format!("{}/sub/api/config/nodes", elsewhere.url)
        );
    }
    client.finish();
    pulse.assert_no_request();
    elsewhere.assert_no_request();
}

#[test]
fn no_manifest_path_leads_to_another_origin() {
    let (mut manifest, elsewhere) = (built_in(), StandIn::manual());
    let host = elsewhere.url.trim_start_matches("http://");
    let paths = [
        elsewhere.url.clone(),
        format!("@{host}/"),
        format!("//{host}/"),
        "/a/%2e%2e/..".into(),
    ];
    let tools = ["list_nodes", "add_node", "list_findings", "discover_lan"];
    for (tool, path) in tools.iter().zip(paths) {
        capability(&mut manifest, tool)["path"] = path.into();
    }
    let pulse = StandIn::with(manifest);
    let mut client = Client::of(&pulse, &[]);
    for tool in tools {
        assert_eq!(
            client.ask("tools/call", json!({ "name": tool }))["error"]["code"],
            -32602
        );
    }
    assert_eq!(client.finish().log.matches("not a plain path").count(), 4);
    pulse.assert_no_request();
    elsewhere.assert_no_request();
}

#[test]
fn the_proxy_is_used_but_never_for_loopback() {
    let (pulse, proxy) = (StandIn::pulse(), StandIn::pulse());
    let through_proxy =
        |url: &str| Client::initialized(program(url, &[]).env("HTTP_PROXY", &proxy.url));
    for url in [
        pulse.url.clone(),
        pulse.url.replace("127.0.0.1", "localhost"),
    ] {
        through_proxy(&url).call(&pulse, NODES, (200, "[]"));
    }
    proxy.assert_no_request();
    // Only the proxy is asked for this name.
    let (request, _) = through_proxy("http://pulse.invalid").call(&proxy, NODES, (200, "[]"));
    assert_eq!(request.line(), "GET http://pulse.invalid/api/config/nodes");
}

#[test]
fn a_socks_proxy_for_this_scheme_is_asked_for_the_name() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    let _client = Client::start(program("http://pulse.invalid", &[]).env("HTTP_PROXY", address));
    let (mut connection, _) = proxy.accept().unwrap();
    let (mut greeting, mut request) = ([0; 3], [0; 20]);
    connection.read_exact(&mut greeting).unwrap();
    connection.write_all(&[5, 0]).unwrap();
    connection.read_exact(&mut request).unwrap();
    assert_eq!(&request, b"\x05\x01\x00\x03\x0dpulse.invalid\x00\x50");
}
