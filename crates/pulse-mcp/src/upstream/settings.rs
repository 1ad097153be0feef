//! What is needed to reach a server.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use super::Address;
use crate::registry::Registry;

pub(crate) struct Settings {
    pub(crate) address: Address,
    pub(crate) registry: Registry,
    pub(crate) token_variable: String,
    pub(crate) org: Option<String>,
    /// Each as `HEADER=VAR`.
    pub(crate) header_env: Vec<String>,
    pub(crate) ca_file: Option<PathBuf>,
    pub(crate) insecure: bool,
    /// The time limit of every tool, if the operator has set one.
    pub(crate) timeout: Option<Duration>,
}

impl Settings {
    /// Each header for what stands before the server, and the variable that holds its value.
    pub(crate) fn gateway_headers(&self) -> Result<Vec<(&str, &str)>> {
        let pairs = self.header_env.iter().map(|pair| pair.split_once('='));
        let pairs: Option<_> = pairs.collect();
        pairs.context("--header-env takes HEADER=VAR")
    }
}
