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
const OPEN_REQUESTS: usize = 1024;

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
