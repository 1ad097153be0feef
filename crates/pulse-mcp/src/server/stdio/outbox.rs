//! Whole lines on their way to the client, and the measure of how far it is behind.

use std::io;

use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::{mpsc, oneshot, watch},
};
use tokio_util::sync::CancellationToken;

/// While more than this waits for the client, no new work begins.
const BACKLOG_BYTES: usize = 256 << 10;

type Parcel = (Vec<u8>, oneshot::Sender<()>);

#[derive(Clone)]
pub(crate) struct Outbox {
    queue: mpsc::UnboundedSender<Parcel>,
    backlog: watch::Sender<usize>,
    /// Cancelled once nothing more can reach the client.
    pub(crate) broken: CancellationToken,
}

impl Outbox {
    /// Starts the one task that writes, so that a dropped future never leaves half a line.
    pub(crate) fn start(mut output: impl AsyncWrite + Unpin + Send + 'static) -> Self {
        let (queue, mut parcels) = mpsc::unbounded_channel::<Parcel>();
        let backlog = watch::Sender::new(0);
        let unwritten = backlog.clone();
        let broken = CancellationToken::new();
        let breaks_when_dropped = broken.clone().drop_guard();
        tokio::spawn(async move {
            let _guard = breaks_when_dropped;
            while let Some((line, written)) = parcels.recv().await {
                output.write_all(&line).await?;
                output.flush().await?;
                unwritten.send_modify(|bytes| *bytes -= weight(&line));
                let _ = written.send(());
            }
            io::Result::Ok(())
        });
        Self {
            queue,
            backlog,
            broken,
        }
    }

    /// Queues `line` and its ending at once; the future only tells when it has been written.
    pub(crate) fn post(&self, mut line: Vec<u8>) -> impl Future<Output = io::Result<()>> + use<> {
        line.push(b'\n');
        let (written, receipt) = oneshot::channel();
        self.backlog.send_modify(|bytes| *bytes += weight(&line));
        let _ = self.queue.send((line, written));
        async { receipt.await.map_err(|_| io::ErrorKind::BrokenPipe.into()) }
    }

    pub(crate) fn has_room(&self) -> bool {
        *self.backlog.borrow() <= BACKLOG_BYTES && !self.broken.is_cancelled()
    }

    /// Waits until the client has caught up, which one that has gone never does.
    pub(crate) async fn room(&self) {
        self.backlog_within(BACKLOG_BYTES).await;
        if self.broken.is_cancelled() {
            std::future::pending().await
        }
    }

    /// Waits until the client has been given everything.
    pub(crate) async fn drained(&self) {
        self.backlog_within(0).await;
    }

    async fn backlog_within(&self, limit: usize) {
        let mut backlog = self.backlog.subscribe();
        let _ = backlog.wait_for(|bytes| *bytes <= limit).await;
    }
}

/// The memory that a waiting line holds, with the task that waits for it.
fn weight(line: &[u8]) -> usize {
    line.len() + 1024
}
