//! Which certificates are trusted.

use std::{net::TcpStream, process::Command, sync::Arc};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use serde_json::json;
use tempfile::NamedTempFile;

use crate::{client::*, network::NODES, stand_in::*};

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
        let folder = tempfile::tempdir().unwrap();
        let mut with_folder = program(&tls.pulse.url, &[]);
        with_folder.env("SSL_CERT_DIR", folder.path());
        std::fs::copy(&another.pem, folder.path().join("another.pem")).unwrap();
        tls.assert_refused(&mut with_folder, "--ca-file");
        std::fs::copy(&tls.pem, folder.path().join("pulse.crt")).unwrap();
        tls.assert_accepted(&mut with_folder);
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

#[test]
fn a_write_whose_handshake_hangs_is_known_not_to_have_been_sent() {
    let tls = Tls::self_signed(for_host("127.0.0.1"));
    let mut client = Client::of(&tls.pulse, &["--insecure", "--timeout=2"]);
    // The stand-in greets no one else while it waits for this.
    let _silent = TcpStream::connect(tls.pulse.url.trim_start_matches("https://")).unwrap();
    let result = client.call_alone("remove_node", json!({ "nodeId": "a" }));
    assert_eq!(envelope(&result).get("outcome"), None);
    assert_fails(&result, "unreachable", "Cannot connect");
}
