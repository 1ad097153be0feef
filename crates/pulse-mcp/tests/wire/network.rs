//! Headers, redirects, proxies and TLS.

use std::{process::Command, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{client::*, stand_in::*};

const NODES: (&str, Value) = ("list_nodes", Value::Null);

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
        let id = client.begin_call("add_node", json!({ "password": "p" }));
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

struct Tls {
    pulse: StandIn,
    /// The certificate to trust.
    pem: NamedTempFile,
}

fn for_host(host: &str) -> CertificateParams {
    CertificateParams::new([host.to_owned()]).unwrap()
}

fn as_authority(mut params: CertificateParams) -> CertificateParams {
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

impl Tls {
    fn self_signed(params: CertificateParams) -> Self {
        let key = KeyPair::generate().unwrap();
        let leaf = params.self_signed(&key).unwrap();
        Self::serving(&leaf, &key, &leaf.pem())
    }

    fn serving(leaf: &rcgen::Certificate, key: &KeyPair, trusted: &str) -> Self {
        let key = key.serialize_der().try_into().unwrap();
        #[allow(deprecated, reason = "the program's own provider")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth();
        let config = config
            .with_single_cert(vec![leaf.der().clone()], key)
            .unwrap();
        let (mut pulse, pem) = (StandIn::down(), NamedTempFile::new().unwrap());
        pulse.url = pulse.url.replace("http", "https");
        pulse.serve(built_in());
        pulse.listen(Some(Arc::new(config)));
        // As Notepad would save it.
        std::fs::write(
            &pem,
            format!(
                "\u{feff}{}",
                trusted.replace("\r\n", "\n").replace('\n', "\r\n")
            ),
        )
        .unwrap();
        Self { pulse, pem }
    }

    fn with_ca_file(&self, of: &Self) -> Command {
        program(
            &self.pulse.url,
            &["--ca-file", of.pem.path().to_str().unwrap()],
        )
    }

    fn assert_accepted(&self, command: &mut Command) {
        let (_, result) = Client::initialized(command).call(&self.pulse, NODES, (200, "[]"));
        assert_eq!(text_of(&result), "[]");
    }

    fn assert_refused(&self, command: &mut Command, words: &str) {
        let result = Client::initialized(command).call_alone("list_nodes", json!({}));
        assert_fails(&result, "tls_failed", words);
        self.pulse.assert_no_request();
    }
}

#[test]
fn a_self_signed_certificate_is_trusted_only_when_it_is_given() {
    let another = Tls::self_signed(as_authority(for_host("127.0.0.1")));
    for params in [for_host("127.0.0.1"), as_authority(for_host("127.0.0.1"))] {
        let tls = Tls::self_signed(params);
        tls.assert_refused(&mut program(&tls.pulse.url, &[]), "--ca-file");
        tls.assert_refused(&mut tls.with_ca_file(&another), "--ca-file");
        tls.assert_accepted(&mut tls.with_ca_file(&tls));
        tls.assert_accepted(program(&tls.pulse.url, &[]).env("SSL_CERT_FILE", tls.pem.path()));
        tls.assert_accepted(&mut program(&tls.pulse.url, &["--insecure"]));
    }
}

#[test]
fn a_private_authority_is_trusted() {
    let mut authority = as_authority(CertificateParams::default());
    authority
        .distinguished_name
        .push(rcgen::DnType::OrganizationName, "Lab");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let leaf = for_host("127.0.0.1").signed_by(&key, &authority).unwrap();
    let tls = Tls::serving(&leaf, &key, &authority.pem());
    tls.assert_accepted(&mut tls.with_ca_file(&tls));
}

#[test]
fn a_given_certificate_must_still_be_in_date_and_name_the_host() {
    let mut expired = as_authority(for_host("127.0.0.1"));
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    for (params, words) in [
        (expired, "expired"),
        (
            as_authority(for_host("other.example")),
            "not valid for name",
        ),
    ] {
        let tls = Tls::self_signed(params);
        tls.assert_refused(&mut tls.with_ca_file(&tls), words);
    }
}

#[test]
fn https_to_a_plain_port_says_so() {
    let pulse = StandIn::pulse();
    let mut client = Client::initialized(&mut program(&pulse.url.replace("http", "https"), &[]));
    assert_fails(
        &client.call_alone("list_nodes", json!({})),
        "tls_failed",
        "http://",
    );
}
