//! The stdio transport. Unlike rmcp's own, it answers bad lines, stops reading while the client
//! does, and holds the end of input back until every request has its answer.

use std::{collections::HashSet, io};

use rmcp::{
    RoleServer,
    model::{
        ClientJsonRpcMessage, ClientNotification, ErrorData, JsonRpcMessage, RequestId,
        ServerJsonRpcMessage,
    },
    transport::Transport,
};
use tokio::io::{AsyncRead, BufReader};
use tokio_util::sync::CancellationToken;

use super::{
    codec::{self, Decoded},
    outbox::Outbox,
};
use crate::lines::{Line, Lines};

const LINE_BYTES: usize = 16 << 20;
/// With this many requests unanswered, the rest wait in the pipe.
const OPEN_REQUESTS: usize = 256;

pub(super) struct Stdio<R> {
    lines: Lines<BufReader<R>>,
    outbox: Outbox,
    open: HashSet<RequestId>,
    input_ended: CancellationToken,
}

impl<R: AsyncRead + Unpin> Stdio<R> {
    pub(super) fn new(input: R, outbox: Outbox, input_ended: CancellationToken) -> Self {
        Self {
            lines: Lines::new(BufReader::new(input), LINE_BYTES),
            outbox,
            open: HashSet::new(),
            input_ended,
        }
    }

    async fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        while !self.input_ended.is_cancelled() && self.open.len() < OPEN_REQUESTS {
            self.outbox.room().await;
            let decoded = match self.lines.next().await {
                Ok(Some(Line::Whole(line))) => codec::decode(&line),
                Ok(Some(Line::TooLong)) => {
                    let error = ErrorData::invalid_request("the line is over 16 MiB", None);
                    Decoded::Refused(error, None)
                }
                Ok(None) | Err(_) => {
                    self.input_ended.cancel();
                    break;
                }
            };
            match decoded {
                Decoded::Message(message) => return Some(self.noted(message)),
                Decoded::Refused(error, id) => {
                    let line = codec::encode(JsonRpcMessage::error(error, id));
                    drop(line.map(|line| self.outbox.post(line)));
                }
                Decoded::Ignored => {}
            }
        }
        if !self.open.is_empty() {
            // To send an answer rmcp must drop this future, and it then asks again.
            return std::future::pending().await;
        }
        // rmcp would give a slow reader only seconds for what is still queued.
        self.outbox.drained().await;
        None
    }

    fn noted(&mut self, message: ClientJsonRpcMessage) -> ClientJsonRpcMessage {
        match &message {
            JsonRpcMessage::Request(request) => _ = self.open.insert(request.id.clone()),
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancel) = &notice.notification
                    && let Some(id) = &cancel.params.request_id
                {
                    self.open.remove(id);
                }
            }
            JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => {}
        }
        message
    }
}

impl<R: AsyncRead + Unpin + Send> Transport<RoleServer> for Stdio<R> {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            JsonRpcMessage::Request(_) | JsonRpcMessage::Notification(_) => None,
        };
        if let Some(id) = answered {
            self.open.remove(id);
        }
        let written = codec::encode(message).map(|line| self.outbox.post(line));
        async { written?.await }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let (outbox, input_ended) = (self.outbox.clone(), self.input_ended.clone());
        tokio::select! {
            biased;
            () = outbox.broken() => {
                input_ended.cancel();
                None
            }
            message = self.next_message() => message,
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rmcp::model::ServerResult;
    use tokio::{
        io::{duplex, sink},
        time::timeout,
    };

    use super::*;

    fn pings(count: usize) -> String {
        let ping = |id| format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"ping\"}}\n");
        (0..count).map(ping).collect()
    }

    /// Takes requests until the transport holds back or ends, and counts them.
    async fn take(stdio: &mut Stdio<&[u8]>, answering: bool) -> usize {
        let mut taken = 0;
        while let Ok(Some(JsonRpcMessage::Request(request))) =
            timeout(Duration::from_secs(60), stdio.receive()).await
        {
            taken += 1;
            if answering {
                drop(stdio.send(JsonRpcMessage::response(
                    ServerResult::empty(()),
                    request.id,
                )));
            }
        }
        taken
    }

    #[tokio::test(start_paused = true)]
    async fn it_reads_no_further_while_the_client_does_not() {
        let (input, (output, mut client)) = (pings(2000), duplex(64));
        let mut stdio = Stdio::new(input.as_bytes(), Outbox::start(output), <_>::default());
        let before = take(&mut stdio, true).await;
        assert!((1..300).contains(&before), "{before}");
        tokio::spawn(async move { tokio::io::copy(&mut client, &mut sink()).await });
        assert_eq!(before + take(&mut stdio, true).await, 2000);
    }

    #[tokio::test(start_paused = true)]
    async fn unanswered_requests_are_bounded() {
        let input = pings(2000);
        let mut stdio = Stdio::new(input.as_bytes(), Outbox::start(sink()), <_>::default());
        assert_eq!(take(&mut stdio, false).await, OPEN_REQUESTS);
    }

    #[tokio::test(start_paused = true)]
    async fn a_client_that_closes_its_end_ends_the_session() {
        let (input, (output, _)) = (pings(2000), duplex(64));
        let mut stdio = Stdio::new(input.as_bytes(), Outbox::start(output), <_>::default());
        assert!(take(&mut stdio, true).await < 2000);
        assert!(stdio.input_ended.is_cancelled());
    }
}
