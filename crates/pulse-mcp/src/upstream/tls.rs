//! Which certificates are trusted.

use std::{
    env,
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, ensure};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

use crate::{cli::Connection, log::log};

type Certificates = Vec<CertificateDer<'static>>;

pub(super) fn config(connection: &Connection, https: bool) -> anyhow::Result<ClientConfig> {
    let given = match (&connection.ca_file, env::var_os("SSL_CERT_FILE")) {
        (Some(path), _) => read(path).context("--ca-file")?,
        // The variable is set for every program, so a stale one is not fatal.
        (None, Some(path)) if https => read(path.as_ref())
            .inspect_err(|error| log(format_args!("SSL_CERT_FILE is ignored: {error:#}")))
            .unwrap_or_default(),
        (None, _) => Vec::new(),
    };
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but cross-compiles with ease"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let trust = Trust {
        insecure: connection.insecure,
        given,
        system: OnceLock::new(),
        provider: provider.clone(),
    };
    Ok(ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust))
        .with_no_client_auth())
}

fn read(path: &Path) -> anyhow::Result<Certificates> {
    let name = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let pem = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let certificates: Certificates = CertificateDer::pem_slice_iter(pem)
        .collect::<Result<_, _>>()
        .with_context(|| format!("{name} is not valid PEM"))?;
    ensure!(!certificates.is_empty(), "{name} holds no PEM certificate");
    Ok(certificates)
}

/// The operator's certificates, then the system's.
#[derive(Debug)]
struct Trust {
    insecure: bool,
    given: Certificates,
    /// Loaded by the first handshake that needs it: that takes longer than all the rest of a start.
    system: OnceLock<Result<rustls_platform_verifier::Verifier, Error>>,
    provider: Arc<CryptoProvider>,
}

impl Trust {
    /// Whether the operator's certificates vouch for `leaf`, or hold it.
    fn is_given(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        now: UnixTime,
    ) -> Result<bool, Error> {
        if self.given.is_empty() {
            return Ok(false);
        }
        let is_held = self.given.iter().any(|given| given == leaf);
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(self.given.iter().cloned());
        let parsed = ParsedCertificate::try_from(leaf)?;
        let algorithms = self.provider.signature_verification_algorithms.all;
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &roots,
            intermediates,
            now,
            algorithms,
        ) {
            Ok(()) => Ok(true),
            Err(Error::InvalidCertificate(
                dated @ (CertificateError::Expired
                | CertificateError::ExpiredContext { .. }
                | CertificateError::NotValidYet
                | CertificateError::NotValidYetContext { .. }),
            )) if is_held => Err(dated.into()),
            // `openssl req -x509` marks a leaf as a CA, which no chain may end in.
            Err(_) => Ok(is_held),
        }
    }

    /// `--insecure` must also get past a certificate too old to be parsed for its key.
    fn unless_insecure(
        &self,
        verify: impl FnOnce() -> Result<HandshakeSignatureValid, Error>,
    ) -> Result<HandshakeSignatureValid, Error> {
        match self.insecure {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => verify(),
        }
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.insecure {
            return Ok(ServerCertVerified::assertion());
        }
        if self.is_given(leaf, intermediates, now)? {
            verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
            return Ok(ServerCertVerified::assertion());
        }
        self.system
            .get_or_init(|| rustls_platform_verifier::Verifier::new(self.provider.clone()))
            .as_ref()
            .map_err(Clone::clone)?
            .verify_server_cert(leaf, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        self.unless_insecure(|| {
            crypto::verify_tls12_signature(message, certificate, signature, algorithms)
        })
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        self.unless_insecure(|| {
            crypto::verify_tls13_signature(message, certificate, signature, algorithms)
        })
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let algorithms = &self.provider.signature_verification_algorithms;
        algorithms.supported_schemes()
    }
}
