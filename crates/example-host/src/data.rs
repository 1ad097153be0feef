//! What the host holds.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use mcp_admin_contracts::descriptor::Timestamp;

use crate::{finance::Ledger, flags::FlagStore};

pub(crate) type Call = contract_host::Call<Data>;

pub(crate) struct Data {
    flags: Mutex<FlagStore>,
    ledger: Mutex<Ledger>,
}

impl Data {
    pub(crate) fn new() -> Self {
        Self {
            flags: Mutex::new(FlagStore::new()),
            ledger: Mutex::default(),
        }
    }

    pub(crate) fn flags(&self) -> MutexGuard<'_, FlagStore> {
        self.flags.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn now_plus(delay: Duration) -> Timestamp {
    let since = (SystemTime::now() + delay).duration_since(UNIX_EPOCH);
    let millis = since.unwrap_or_default().as_millis() as i64;
    Timestamp::from_unix_millis(millis).expect("the year is below 10,000")
}
