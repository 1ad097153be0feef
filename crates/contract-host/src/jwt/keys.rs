//! The issuer's keys, kept and fetched again within bounds.

use std::{
    sync::{Arc, PoisonError, RwLock},
    time::Duration,
};

use jsonwebtoken::{
    DecodingKey, Header,
    jwk::{CommonParameters, Jwk, PublicKeyUse},
};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    task::JoinHandle,
    time::Instant,
};

use super::issuer::Issuer;
use crate::Refusal;

/// After this the keys are fetched again, so that a withdrawn one stops working.
const FRESH: Duration = Duration::from_secs(5 * 60);
/// How long the keys serve while the issuer cannot be reached.
const USABLE: Duration = Duration::from_secs(60 * 60);
/// The wait between fetches, however many unknown keys are named.
const PAUSE: Duration = Duration::from_secs(5);

pub(super) struct Key {
    pub(super) decoding: DecodingKey,
    about: CommonParameters,
}

pub(super) struct KeyCache {
    issuer: Issuer,
    fetched: RwLock<Option<(Instant, Vec<Arc<Key>>)>>,
    /// When the next fetch may start. It is locked during one.
    next_fetch: Arc<Mutex<Option<Instant>>>,
}

impl Key {
    fn new(jwk: Jwk) -> Option<Arc<Self>> {
        let decoding = DecodingKey::from_jwk(&jwk).ok()?;
        let about = jwk.common;
        let signs = matches!(about.public_key_use, None | Some(PublicKeyUse::Signature));
        signs.then(|| Arc::new(Self { decoding, about }))
    }

    fn fits(&self, header: &Header) -> bool {
        self.decoding.family() == header.alg.family()
            && (header.kid.is_none() || header.kid == self.about.key_id)
            && (self.about.key_algorithm).is_none_or(|it| it == header.alg.into())
    }
}

impl KeyCache {
    pub(super) fn new(issuer: Issuer) -> Self {
        Self {
            issuer,
            fetched: RwLock::default(),
            next_fetch: Arc::default(),
        }
    }

    /// The keys that may have signed a token. One with a known key never waits for the issuer.
    pub(super) async fn fitting(
        self: &Arc<Self>,
        header: &Header,
    ) -> Result<Vec<Arc<Key>>, Refusal> {
        if let Some((age, keys)) = self.known(header).filter(|(_, keys)| !keys.is_empty()) {
            if age > FRESH
                && let Ok(turn) = self.next_fetch.clone().try_lock_owned()
            {
                self.fetch(turn);
            }
            return Ok(keys);
        }
        let turn = self.next_fetch.clone().lock_owned().await;
        // The fetch that this call waited for may have brought its key.
        if self.known(header).is_none_or(|(_, keys)| keys.is_empty())
            && let Some(fetch) = self.fetch(turn)
        {
            let _ = fetch.await;
        }
        let keys = self.known(header).map(|(_, keys)| keys);
        keys.ok_or_else(|| Refusal::unavailable("the issuer's keys cannot be had"))
    }

    fn known(&self, header: &Header) -> Option<(Duration, Vec<Arc<Key>>)> {
        let fetched = self.fetched.read().unwrap_or_else(PoisonError::into_inner);
        let (at, keys) = fetched.as_ref().filter(|(at, _)| at.elapsed() < USABLE)?;
        let fitting = keys.iter().filter(|key| key.fits(header));
        Some((at.elapsed(), fitting.cloned().collect()))
    }

    /// In a task of its own, so that a client that goes cannot break it off.
    fn fetch(
        self: &Arc<Self>,
        mut turn: OwnedMutexGuard<Option<Instant>>,
    ) -> Option<JoinHandle<()>> {
        if turn.is_some_and(|next| Instant::now() < next) {
            return None;
        }
        let cache = self.clone();
        Some(tokio::spawn(async move {
            let keys = cache.issuer.keys().await;
            // The first success starts no pause: a key may be rotated just after it.
            let is_first = turn.is_none() && keys.is_ok();
            *turn = Some(Instant::now() + if is_first { Duration::ZERO } else { PAUSE });
            match keys {
                Ok(keys) => {
                    let keys = keys.into_iter().filter_map(Key::new).collect();
                    let fetched = cache.fetched.write();
                    *fetched.unwrap_or_else(PoisonError::into_inner) = Some((Instant::now(), keys));
                }
                Err(cause) => {
                    let cause = cause.to_string();
                    tracing::warn!(target: "contract_host", cause, "the issuer's keys cannot be had");
                }
            }
        }))
    }
}
