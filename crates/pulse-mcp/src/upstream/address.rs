//! The base URL, and the rule that no request leaves it.

use std::{fmt, net::IpAddr};

use anyhow::{Context, ensure};
use percent_encoding::percent_decode_str;
use url::{Host, Url};

/// A base URL. It shows without its credentials.
#[derive(Clone)]
pub(crate) struct Address {
    url: Url,
    /// `url` without trailing slashes.
    prefix: String,
    login: Option<(String, String)>,
}

impl Address {
    /// No error repeats `text`, which may hold a password.
    pub(crate) fn parse(text: &str) -> anyhow::Result<Self> {
        const EXPECTED: &str =
            "--base-url must be an http or https URL, like http://localhost:7655";
        let url = Url::parse(text.trim()).context(EXPECTED)?;
        ensure!(matches!(url.scheme(), "http" | "https"), EXPECTED);
        // An unescaped `/`, `?` or `#` in a password makes the rest of it parse as one of these.
        ensure!(
            url.query().is_none() && url.fragment().is_none() && !url.path().contains('@'),
            "--base-url takes no query or fragment, and a password in it must be percent-encoded"
        );
        Ok(Self::of(url))
    }

    /// The address in a proxy variable, unless no proxy can have it.
    pub(super) fn of_proxy(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let scheme = match scheme.to_lowercase().as_str() {
            "http" => "http",
            "https" => "https",
            // As in Go, the proxy looks the name up.
            "socks5" | "socks5h" => "socks5h",
            _ => return None,
        };
        Url::parse(&format!("{scheme}://{rest}")).ok().map(Self::of)
    }

    fn of(mut url: Url) -> Self {
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let login = (!url.username().is_empty() || url.password().is_some())
            .then(|| (decode(url.username()), decode(url.password().unwrap_or(""))));
        forget_login(&mut url);
        let prefix = url.as_str().trim_end_matches('/').to_owned();
        Self { url, prefix, login }
    }

    pub(crate) fn login(&self) -> Option<&(String, String)> {
        self.login.as_ref()
    }

    pub(crate) fn is_https(&self) -> bool {
        self.url.scheme() == "https"
    }

    pub(super) fn port(&self) -> Option<u16> {
        self.url.port_or_known_default()
    }

    /// Pulse's docs print its address with `/api`, which every route here already has. It may be a
    /// real sub-path, so it is only advised against.
    pub(crate) fn advice_on_api_suffix(&self) -> Option<String> {
        let has_suffix = self.url.path().trim_end_matches('/').ends_with("/api");
        let base = self.prefix.strip_suffix("/api").filter(|_| has_suffix)?;
        Some(format!(
            "--base-url ends in /api, which is added to every route anyway: use --base-url {base}"
        ))
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        match self.url.host() {
            Some(Host::Ipv4(ip)) => local(ip.into()),
            Some(Host::Ipv6(ip)) => local(ip.to_canonical()),
            Some(Host::Domain(name)) => {
                name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
            }
            None => false,
        }
    }

    /// The URL of `target` (a path, perhaps with a query), unless it resolves outside the base.
    pub(crate) fn locate(&self, target: &str) -> Option<Url> {
        let url = Url::parse(&format!("{}{target}", self.prefix)).ok()?;
        let below = url.as_str().strip_prefix(&self.prefix)?.starts_with('/');
        below.then_some(url)
    }

    /// Where a redirect of `target` points, less any secret, and the base URL that this implies.
    pub(crate) fn redirect(&self, target: &str, location: &str) -> Option<(Url, Option<String>)> {
        let mut url = self.locate(target)?.join(location).ok()?;
        forget_login(&mut url);
        url.set_query(None);
        url.set_fragment(None);
        let path = target.split('?').next().unwrap_or(target);
        let base = url.as_str().strip_suffix(path).map(str::to_owned);
        Some((url, base.filter(|base| *base != self.prefix)))
    }
}

fn forget_login(url: &mut Url) {
    // These fail only for a URL that cannot have a login.
    let _ = url.set_password(None);
    let _ = url.set_username("");
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn loopback_is_known_in_every_spelling() {
        let is_loopback = |host| {
            Address::parse(&format!("http://{host}"))
                .unwrap()
                .is_loopback()
        };
        for host in [
            "LOCALHOST",
            "localhost.",
            "a.localhost",
            "127.9.0.1",
            "127.1",
        ] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["localhost.example", "notlocalhost", "192.0.2.1"] {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn a_password_shows_neither_in_the_address_nor_in_its_errors() {
        let address = Address::parse(" https://me:p%40ss@pulse.example/sub// ").unwrap();
        assert_eq!(address.to_string(), "https://pulse.example/sub");
        assert_eq!(address.login(), Some(&("me".into(), "p@ss".into())));
        for text in [
            "me:hunter2@pulse.example",
            "ftp://me:hunter2@pulse.example",
            "http://me:1/hunter2@pulse.example",
            "http://me:1#hunter2@pulse.example",
            "http://me:hunter2@",
        ] {
            let error = Address::parse(text).err().expect(text);
            assert!(!format!("{error:#}").contains("hunter2"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(4),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_target_leaves_the_base(
            sub_path in "(/sub)?",
            target in r"(/|//|\\|\.|\.\.|%2e|%2E%2e|@|:|:1|#|\?|\t|\n|sub|x|\.example){0,8}",
        ) {
            let address = Address::parse(&format!("http://pulse.example{sub_path}")).unwrap();
            if let Some(url) = address.locate(&target) {
                prop_assert_eq!(url.origin(), address.url.origin());
                prop_assert_eq!(url.username(), "");
                let below = format!("{sub_path}/");
                prop_assert!(url.path().starts_with(&below));
            }
        }
    }
}
