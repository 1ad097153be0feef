//! Keeps the offer current while the server comes, goes and is upgraded.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};

use super::Offer;
use crate::{backoff::Backoff, failure::Failure, log::log};

const FIRST_LIST_WAIT: Duration = Duration::from_secs(2);
const LATER_LIST_WAIT: Duration = Duration::from_millis(250);
const FRESH: Duration = Duration::from_secs(300);
/// However many calls fail, the manifest is read no more often than this.
const COOL_DOWN: Duration = Duration::from_secs(1);

/// How often each list has changed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Revisions {
    pub(crate) tools: u64,
    pub(crate) prompts: u64,
    pub(crate) resources: u64,
}

#[derive(Default)]
struct State {
    live: Option<Arc<Offer>>,
    reads_begun: u64,
    /// The latest read's number and failure, if it failed.
    failed: Option<(u64, Failure)>,
}

pub(crate) struct Keeper {
    state: watch::Sender<State>,
    revisions: watch::Sender<Revisions>,
    asked: Notify,
    suspected: Notify,
    has_waited: AtomicBool,
    fallback: OnceLock<Arc<Offer>>,
    make_fallback: Box<dyn Fn() -> Offer + Send + Sync>,
}

impl Keeper {
    pub(crate) fn new(make_fallback: impl Fn() -> Offer + Send + Sync + 'static) -> Self {
        Self {
            state: watch::Sender::default(),
            revisions: watch::Sender::default(),
            asked: Notify::new(),
            suspected: Notify::new(),
            has_waited: AtomicBool::new(false),
            fallback: OnceLock::new(),
            make_fallback: Box::new(make_fallback),
        }
    }

    /// The server's own offer. Until there is one, this has it read, and reports why it failed.
    pub(crate) async fn live(&self) -> Result<Arc<Offer>, Failure> {
        let mut state = self.state.subscribe();
        let earlier_reads = state.borrow().reads_begun;
        loop {
            match &*state.borrow_and_update() {
                State {
                    live: Some(offer), ..
                } => return Ok(offer.clone()),
                State {
                    failed: Some((read, failure)),
                    ..
                } if *read > earlier_reads => {
                    return Err(failure.clone());
                }
                State { reads_begun, .. } if *reads_begun == earlier_reads => {
                    self.asked.notify_waiters();
                }
                State { .. } => {}
            }
            let _ = state.changed().await;
        }
    }

    /// What to list: the live offer if it comes soon, or else the fallback.
    pub(crate) async fn listed(&self) -> Arc<Offer> {
        let wait = match self.has_waited.load(Ordering::Relaxed) {
            false => FIRST_LIST_WAIT,
            true => LATER_LIST_WAIT,
        };
        if let Ok(Ok(offer)) = timeout(wait, self.live()).await {
            return offer;
        }
        self.has_waited.store(true, Ordering::Relaxed);
        let fallback = self.fallback.get_or_init(|| (self.make_fallback)().into());
        fallback.clone()
    }

    /// Has the manifest read again soon: something suggests that the server has changed.
    pub(crate) fn suspect(&self) {
        self.suspected.notify_one();
    }

    pub(crate) fn revisions(&self) -> watch::Receiver<Revisions> {
        self.revisions.subscribe()
    }

    /// Reads the offer now, and again whenever that is due. Never returns.
    pub(crate) async fn keep<Read>(&self, read: impl Fn() -> Read)
    where
        Read: Future<Output = Result<Offer, Failure>>,
    {
        let mut backoff = Backoff::new();
        loop {
            self.state.send_modify(|state| state.reads_begun += 1);
            let outcome = read().await;
            let asked = self.asked.notified();
            let pause = match outcome {
                Ok(offer) => {
                    self.adopt(offer);
                    backoff = Backoff::new();
                    FRESH
                }
                Err(failure) => {
                    self.report(failure);
                    backoff.next_pause()
                }
            };
            tokio::select! {
                () = sleep(pause) => {}
                () = asked => {}
                () = async { sleep(COOL_DOWN).await; self.suspected.notified().await } => {}
            }
        }
    }

    fn adopt(&self, offer: Offer) {
        let (offer, before) = (Arc::new(offer), self.state.borrow().live.clone());
        if before
            .as_ref()
            .is_none_or(|it| it.warnings != offer.warnings)
        {
            offer.warnings.iter().for_each(log);
        }
        self.state.send_modify(|state| {
            state.live = Some(offer.clone());
            state.failed = None;
        });
        if let Some(shown) = before.as_ref().or(self.fallback.get()) {
            self.revisions.send_modify(|revisions| {
                revisions.tools += u64::from(shown.tools != offer.tools);
                revisions.prompts += u64::from(shown.prompts != offer.prompts);
                revisions.resources += u64::from(shown.resources != offer.resources);
            });
        }
    }

    fn report(&self, failure: Failure) {
        self.state.send_modify(|state| {
            let before = state.failed.as_ref().map(|(_, before)| &before.message);
            if before != Some(&failure.message) {
                log(format_args!(
                    "cannot read the manifest; will try again. {failure}"
                ));
            }
            state.failed = Some((state.reads_begun, failure));
        });
    }
}

#[cfg(test)]
mod tests {
    use std::{future, sync::Mutex};

    use tokio::time::Instant;

    use super::*;
    use crate::{
        cli::{Registry, Selection},
        failure::Code,
    };

    fn built_in() -> Offer {
        Offer::fallback(Registry::Pulse, &Selection::default())
    }

    /// Runs a keeper beside `scenario`, and gives the second at which each read began.
    async fn reads_during(
        read: impl Fn(usize) -> Result<Offer, Failure>,
        scenario: impl AsyncFnOnce(&Keeper),
    ) -> Vec<u64> {
        let (keeper, start, seconds) = (Keeper::new(built_in), Instant::now(), Mutex::new(vec![]));
        let keeping = keeper.keep(|| {
            let mut seconds = seconds.lock().unwrap();
            seconds.push(start.elapsed().as_secs());
            future::ready(read(seconds.len()))
        });
        tokio::select! { biased; () = keeping => {}, () = scenario(&keeper) => {} }
        seconds.into_inner().unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn the_manifest_is_read_every_five_minutes_and_only_a_change_is_announced() {
        let read = |n| Ok(if n < 3 { built_in() } else { Offer::default() });
        let reads = reads_during(read, async |keeper| {
            sleep(Duration::from_secs(599)).await;
            assert_eq!(keeper.revisions().borrow().tools, 0);
            sleep(Duration::from_secs(2)).await;
            assert_eq!(keeper.revisions().borrow().tools, 1);
        });
        assert_eq!(reads.await, [0, 300, 600]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_failed_read_keeps_the_last_offer_and_is_soon_tried_again() {
        let read = |n| match n {
            2 => Err(Failure::new(Code::Unreachable, "down")),
            _ => Ok(Offer::default()),
        };
        let reads = reads_during(read, async |keeper| {
            sleep(Duration::from_millis(300_500)).await;
            assert!(keeper.live().await.is_ok());
            sleep(Duration::from_secs(60)).await;
        });
        assert_eq!(reads.await, [0, 300, 301]);
    }

    #[tokio::test(start_paused = true)]
    async fn a_flood_of_suspicion_costs_one_read_a_second() {
        let reads = reads_during(
            |_| Ok(Offer::default()),
            async |keeper| {
                for _ in 0..250 {
                    keeper.suspect();
                    sleep(Duration::from_millis(10)).await;
                }
            },
        );
        assert_eq!(reads.await, [0, 1, 2]);
    }

    #[tokio::test(start_paused = true)]
    async fn only_the_first_list_waits_two_seconds_for_a_server_that_hangs() {
        let (keeper, start) = (Keeper::new(built_in), Instant::now());
        assert_eq!(keeper.listed().await.tools.len(), 23);
        assert_eq!(start.elapsed(), FIRST_LIST_WAIT);
        keeper.listed().await;
        assert_eq!(start.elapsed(), FIRST_LIST_WAIT + LATER_LIST_WAIT);
    }
}
