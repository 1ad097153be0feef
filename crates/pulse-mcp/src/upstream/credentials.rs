//! The headers that say who is calling, and the secrets in them.

use std::env;

use anyhow::{Context, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use mcp_admin_contracts::registry::pulse;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};

use super::Address;
use crate::cli::{Connection, Registry};

/// Masking a shorter secret would garble ordinary words, and so give it away.
const SHORTEST_MASKED: usize = 6;

#[derive(Default)]
pub(super) struct Credentials {
    /// For whatever stands before the server: sent with every request.
    pub(super) gateway: HeaderMap,
    /// For the server: sent with all but a public request.
    pub(super) caller: HeaderMap,
    pub(super) has_token: bool,
    secrets: Vec<String>,
}

impl Credentials {
    pub(super) fn from_env(connection: &Connection, address: &Address) -> anyhow::Result<Self> {
        let mut this = Self::default();
        if let Some((user, password)) = address.login() {
            this.secrets.push(password.clone());
            let login = BASE64_STANDARD.encode(format!("{user}:{password}"));
            let value = this.secret("Basic ", login)?;
            this.gateway.insert(AUTHORIZATION, value);
        }
        for pair in &connection.header_env {
            this.add_gateway_header(pair).context("--header-env")?;
        }
        this.add_caller(connection)?;
        if let Some(name) = this.caller.keys().find(|it| this.gateway.contains_key(*it)) {
            bail!(
                "the header {name} is in use, so --header-env or a login in the URL cannot set it"
            );
        }
        Ok(this)
    }

    fn add_gateway_header(&mut self, pair: &str) -> anyhow::Result<()> {
        let (header, variable) = pair.split_once('=').context("expected HEADER=VAR")?;
        let header = HeaderName::try_from(header.trim())?;
        let value = read(variable).with_context(|| format!("{} is empty", shown(variable)))?;
        let value = self.secret("", value).with_context(|| shown(variable))?;
        ensure!(
            self.gateway.insert(&header, value).is_none(),
            "{header} is set twice"
        );
        Ok(())
    }

    fn add_caller(&mut self, connection: &Connection) -> anyhow::Result<()> {
        let (header, scheme) = match connection.registry {
            Registry::Pulse => {
                let surface = HeaderValue::from_static("pulse_mcp");
                self.caller.insert("x-pulse-agent-surface", surface);
                (HeaderName::from_static("x-api-token"), "")
            }
            Registry::Admin => (AUTHORIZATION, "Bearer "),
        };
        if let Some(org) = &connection.org {
            let org = HeaderValue::try_from(org.trim()).context("--org")?;
            self.caller.insert("x-pulse-org-id", org);
        }
        let variable = connection.token_variable();
        if let Some(token) = read(variable) {
            let value = self
                .secret(scheme, token)
                .with_context(|| shown(variable))?;
            self.caller.insert(header, value);
            self.has_token = true;
        }
        Ok(())
    }

    fn secret(&mut self, scheme: &str, secret: String) -> anyhow::Result<HeaderValue> {
        let mut value = HeaderValue::try_from(format!("{scheme}{secret}"))
            .context("it holds a line break or another character that no header can")?;
        value.set_sensitive(true);
        // A gateway's value may be `Bearer …`, and be echoed without its scheme.
        let bare = secret.split_once(' ').map(|(_, rest)| rest.to_owned());
        self.secrets.extend([secret].into_iter().chain(bare));
        Ok(value)
    }

    /// `text` without any secret that a server or proxy echoed into it.
    pub(super) fn mask(&self, text: &str) -> String {
        let secrets = self.secrets.iter().filter(|it| it.len() >= SHORTEST_MASKED);
        secrets.fold(text.to_owned(), |text, it| text.replace(it, "[hidden]"))
    }
}

fn read(variable: &str) -> Option<String> {
    let value = env::var(variable).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A variable's name, unless it looks like the secret that was meant to be in the variable.
pub(crate) fn shown(variable: &str) -> String {
    let is_word = |word: &str| word.len() < 24 && word.chars().all(|c| c.is_ascii_alphanumeric());
    match variable.split('_').all(is_word) {
        true => variable.to_owned(),
        false => "the variable given (the flag takes its name, not its value)".to_owned(),
    }
}

/// What to tell an operator whose token is empty.
pub(crate) fn missing_token(connection: &Connection) -> String {
    let variable = shown(connection.token_variable());
    match connection.registry {
        Registry::Pulse => format!(
            "{variable} is empty. Set it to a Pulse API token. All the tools together need the \
             scopes {}; monitoring:read is enough to look around.",
            Vec::from_iter(pulse::SCOPES.iter().map(|it| it.as_str())).join(", ")
        ),
        Registry::Admin => format!(
            "{variable} is empty. Set it to a bearer token of the host, with the scope mcp:access \
             and those that its actions name."
        ),
    }
}
