//! When a request may go to the server.

use std::time::Duration;

use tokio::{
    sync::{Semaphore, SemaphorePermit, watch},
    time::{Instant, sleep_until, timeout},
};

use super::stdio::Outbox;

const AT_ONCE: usize = 64;
/// Cancellations that are closer together than this are one burst.
const LULL: Duration = Duration::from_millis(250);
const LONGEST_BURST: Duration = Duration::from_secs(5);

/// A request's place among those at the server, until it is dropped.
pub(super) type Turn<'a> = Option<SemaphorePermit<'a>>;

pub(super) struct Turns {
    free: Semaphore,
    outbox: Outbox,
    cancellations: Cancellations,
}

impl Turns {
    pub(super) fn new(outbox: Outbox, cancellations: Cancellations) -> Self {
        Self {
            free: Semaphore::new(AT_ONCE),
            outbox,
            cancellations,
        }
    }

    /// Waits until there is room for one more request, and for its answer.
    pub(super) async fn to_read(&self) -> Turn<'_> {
        let turn = self.free.acquire().await.ok();
        self.outbox.room().await;
        turn
    }

    pub(super) async fn to_write(&self) -> Turn<'_> {
        let turn = self.to_read().await;
        self.after_cancellations().await;
        turn
    }

    /// A client cancels its calls one by one, the running ones first. What this frees must not go
    /// to the writes that it is about to cancel.
    pub(super) async fn after_cancellations(&self) {
        let lull = async {
            while let Some(end) = self.cancellations.end_of_burst() {
                sleep_until(end).await;
            }
        };
        let _ = timeout(LONGEST_BURST, lull).await;
    }
}

/// When the client last cancelled a request.
#[derive(Clone, Default)]
pub(super) struct Cancellations(watch::Sender<Option<Instant>>);

impl Cancellations {
    pub(super) fn note_one(&self) {
        self.0.send_replace(Some(Instant::now()));
    }

    /// When the present burst ends, unless another cancellation comes; `None` if there is none.
    pub(super) fn end_of_burst(&self) -> Option<Instant> {
        let end = self.0.borrow().map(|latest| latest + LULL);
        end.filter(|end| *end > Instant::now())
    }
}
