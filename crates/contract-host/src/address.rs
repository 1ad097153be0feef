//! The names by which a host may be reached, against DNS rebinding and foreign pages.

use axum::http::{HeaderValue, header, request::Parts, uri::Authority};
use url::Url;

use crate::{Refusal, SetupError};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];

#[derive(Debug)]
pub(crate) struct Addresses {
    /// The one that documents and challenges name.
    pub(crate) origin: String,
    hosts: Vec<String>,
    origins: Vec<String>,
    /// A host on loopback has all of its names, and takes calls from its pages at any port.
    is_local: bool,
}

impl Addresses {
    pub(crate) fn new(own: &str, hosts: &[String], origins: &[String]) -> Result<Self, SetupError> {
        let own = origin(own)?;
        let names = own
            .host_str()
            .into_iter()
            .chain(hosts.iter().map(String::as_str));
        let text = |url: Url| url.origin().ascii_serialization();
        let others = origins.iter().map(|it| origin(it).map(text));
        Ok(Self {
            hosts: names.map(host).collect::<Result<_, _>>()?,
            origins: others.collect::<Result<_, _>>()?,
            is_local: is_loopback(&own),
            origin: text(own),
        })
    }

    fn has_host(&self, name: &str) -> bool {
        among(&self.hosts, name) || self.is_local && among(&LOOPBACK, name)
    }

    fn has_origin(&self, origin: &str) -> bool {
        origin.eq_ignore_ascii_case(&self.origin)
            || among(&self.origins, origin)
            || self.is_local && Url::parse(origin).is_ok_and(|it| is_loopback(&it))
    }

    pub(crate) fn check(&self, request: &Parts) -> Result<(), Refusal> {
        // HTTP/2 names the host in the URI. A proxy may change the port, and a rebinding cannot.
        let stated = request.headers.get_all(header::HOST).iter();
        let stated = stated.map(|it| Authority::try_from(it.as_bytes()).ok());
        let mut named = stated.chain(request.uri.authority().cloned().map(Some));
        let is_ours = |it: Option<Authority>| it.is_some_and(|it| self.has_host(it.host()));
        if !(named.next().is_some_and(is_ours) && named.all(is_ours)) {
            let message = "the Host header is not a name of this server";
            return Err(Refusal::forbidden("forbidden_host", message));
        }
        let is_allowed = |it: &HeaderValue| it.to_str().is_ok_and(|it| self.has_origin(it));
        let mut origins = request.headers.get_all(header::ORIGIN).iter();
        if !origins.all(is_allowed) {
            let message = "pages of this Origin may not call this server";
            return Err(Refusal::forbidden("forbidden_origin", message));
        }
        Ok(())
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|it| LOOPBACK.contains(&it))
}

fn among(names: &[impl AsRef<str>], name: &str) -> bool {
    names
        .iter()
        .any(|it| it.as_ref().eq_ignore_ascii_case(name))
}

fn host(name: &str) -> Result<String, SetupError> {
    match name.parse::<Authority>() {
        Ok(authority) => Ok(authority.host().to_owned()),
        Err(_) => Err(SetupError::new(format!("{name:?} is no host name"))),
    }
}

fn origin(text: &str) -> Result<Url, SetupError> {
    // The text is not repeated, for it may hold a password.
    let fault = |why: &dyn std::fmt::Display| {
        SetupError::new(format!("an origin is like https://api.example: {why}"))
    };
    let url = Url::parse(text).map_err(|why| fault(&why))?;
    if !matches!(url.scheme(), "http" | "https") {
        Err(fault(&"its scheme is http or https"))
    } else if url.as_str() != url.origin().ascii_serialization() + "/" {
        Err(fault(&"it has no path, query or password"))
    } else {
        Ok(url)
    }
}
