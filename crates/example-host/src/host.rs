//! What the host holds, and its one rule of access.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use mcp_admin_contracts::{
    Contract,
    descriptor::{Access, Timestamp},
    document::{Languages, Surface},
};

use crate::{callers::Caller, finance::Ledger, flags::FlagStore, refusal::Refusal};

pub(crate) struct Host {
    pub(crate) languages: Languages,
    pub(crate) surface: Surface,
    data: Mutex<Data>,
}

pub(crate) struct Data {
    pub(crate) flags: FlagStore,
    pub(crate) ledger: Ledger,
}

impl Host {
    pub(crate) fn new(origin: &str) -> anyhow::Result<Self> {
        let french = ("fr".parse()?, include_str!("../i18n/fr.ftl"));
        Ok(Self {
            languages: Languages::new(Contract::en_gb()?, [french])?,
            surface: Surface::at(origin)?,
            data: Mutex::new(Data {
                flags: FlagStore::new(),
                ledger: Ledger::default(),
            }),
        })
    }

    pub(crate) fn data(&self) -> MutexGuard<'_, Data> {
        self.data.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Data {
    /// Both discovery and every call ask this, so they cannot disagree.
    pub(crate) fn permit(&self, caller: &Caller, access: &Access) -> Result<(), Refusal> {
        if !access
            .rollout_flags
            .iter()
            .all(|&one| self.flags.is_on(one))
        {
            return Err(Refusal::not_found("there is no such route"));
        }
        if let Some(scope) = first_missing(access.oauth_scopes, caller.scopes) {
            return Err(Refusal::forbidden("missing_scope", scope));
        }
        match first_missing(access.capabilities, caller.capabilities) {
            Some(capability) => Err(Refusal::forbidden("missing_capability", capability)),
            None => Ok(()),
        }
    }
}

fn first_missing<'a, T: PartialEq>(needed: &'a [T], held: &[T]) -> Option<&'a T> {
    needed.iter().find(|one| !held.contains(one))
}

pub(crate) fn now_plus(delay: Duration) -> Timestamp {
    let since = (SystemTime::now() + delay).duration_since(UNIX_EPOCH);
    let millis = since.unwrap_or_default().as_millis() as i64;
    Timestamp::from_unix_millis(millis).expect("the year is below 10,000")
}
