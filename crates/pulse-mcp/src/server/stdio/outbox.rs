//! Whole lines on their way to the client, and the measure of how far it is behind.

use std::io;

use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::{mpsc, oneshot, watch},
};

/// While more than this waits for the client, no new work begins.
const BACKLOG_BYTES: usize = 256 << 10;

type Parcel = (Vec<u8>, oneshot::Sender<()>);

#[derive(Clone)]
pub(crate) struct Outbox {
    queue: mpsc::UnboundedSender<Parcel>,
    backlog: watch::Sender<usize>,
}

impl Outbox {
    /// Starts the one task that writes, so that a dropped future never leaves half a line.
    pub(crate) fn start(mut output: impl AsyncWrite + Unpin + Send + 'static) -> Self {
        let (queue, mut parcels) = mpsc::unbounded_channel::<Parcel>();
        let backlog = watch::Sender::new(0);
        let unwritten = backlog.clone();
        tokio::spawn(async move {
            while let Some((line, written)) = parcels.recv().await {
                output.write_all(&line).await?;
                output.flush().await?;
                unwritten.send_modify(|bytes| *bytes -= weight(&line));
                let _ = written.send(());
            }
            io::Result::Ok(())
        });
        Self { queue, backlog }
    }

    /// Queues `line` at once; the future only tells when it has been written.
    pub(crate) fn post(&self, line: Vec<u8>) -> impl Future<Output = io::Result<()>> + use<> {
        let (written, receipt) = oneshot::channel();
        self.backlog.send_modify(|bytes| *bytes += weight(&line));
        let _ = self.queue.send((line, written));
        async { receipt.await.map_err(|_| io::ErrorKind::BrokenPipe.into()) }
    }

    /// Waits until the client has caught up.
    pub(crate) async fn room(&self) {
        self.backlog_within(BACKLOG_BYTES).await;
    }

    /// Waits until the client has been given everything.
    pub(crate) async fn drained(&self) {
        self.backlog_within(0).await;
    }

    async fn backlog_within(&self, limit: usize) {
        let mut backlog = self.backlog.subscribe();
        let _ = backlog.wait_for(|bytes| *bytes <= limit).await;
    }

    /// Waits until the client has closed its end.
    pub(crate) async fn broken(&self) {
        self.queue.closed().await;
    }
}

/// The memory that a waiting line holds, with the task that waits for it.
fn weight(line: &[u8]) -> usize {
    line.len() + 1024
}
