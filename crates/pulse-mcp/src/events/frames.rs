//! Server-sent events, with a cap on size and on silence. A bad frame costs only itself.

use std::{io, time::Duration};

use futures_util::TryStreamExt;
use serde_json::{Map, Value};
use tokio::{io::AsyncBufRead, time::timeout};
use tokio_util::io::StreamReader;

use crate::lines::{Line, Lines};

pub(super) const EVENT_BYTES: usize = 4 << 20;
/// Three of Pulse's heartbeats.
const SILENCE: Duration = Duration::from_secs(45);

#[derive(Debug, PartialEq)]
pub(crate) enum Frame {
    Event {
        kind: String,
        data: Map<String, Value>,
    },
    /// Why it was skipped.
    Bad(&'static str),
}

pub(crate) struct Frames<R>(Lines<R>);

pub(crate) fn frames(response: reqwest::Response) -> Frames<impl AsyncBufRead + Unpin> {
    let reader = StreamReader::new(response.bytes_stream().map_err(io::Error::other));
    Frames(Lines::new(reader, EVENT_BYTES))
}

impl<R: AsyncBufRead + Unpin> Frames<R> {
    /// The next frame that has a name and data, or why the stream is over.
    pub(crate) async fn next(&mut self) -> Result<Frame, &'static str> {
        let (mut kind, mut data, mut too_long) = (Vec::new(), Vec::new(), false);
        loop {
            let Line::Whole(line) = self.next_line().await? else {
                too_long = true;
                continue;
            };
            if let Some(name) = line.strip_prefix(b"event:") {
                kind = name.trim_ascii().to_vec();
            } else if let Some(part) = line.strip_prefix(b"data:") {
                too_long |= data.len() + part.len() > EVENT_BYTES;
                if !too_long {
                    data.extend(part);
                    data.push(b'\n');
                }
            } else if line.is_empty() && too_long {
                return Ok(Frame::Bad("it is over 4 MiB"));
            } else if line.is_empty() && !kind.is_empty() && !data.is_empty() {
                return Ok(judge(kind, &data));
            } else if line.is_empty() {
                kind.clear();
                data.clear();
            }
        }
    }

    async fn next_line(&mut self) -> Result<Line, &'static str> {
        match timeout(SILENCE, self.0.next()).await {
            Ok(Ok(Some(line))) => Ok(line),
            Ok(Ok(None)) => Err("The server closed it."),
            Ok(Err(_)) => Err("The connection broke."),
            Err(_) => Err("It was silent for 45 s."),
        }
    }
}

fn judge(kind: Vec<u8>, data: &[u8]) -> Frame {
    // A kind becomes a method name, so it must not pass for one of MCP's own.
    const RESERVED: [&str; 5] = ["cancelled", "initialized", "message", "progress", "tasks"];
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    let kind = String::from_utf8(kind).ok();
    let kind = kind.filter(|it| it.chars().all(is_plain) && !RESERVED.contains(&it.as_str()));
    match (kind, serde_json::from_slice(data)) {
        (Some(kind), Ok(data)) => Frame::Event { kind, data },
        (None, _) => Frame::Bad("its kind cannot name a notification"),
        (_, Err(_)) => Frame::Bad("its data is not a JSON object"),
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncWriteExt, BufReader},
        time::{Instant, sleep},
    };

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn forty_five_seconds_of_silence_end_a_stream_and_a_comment_breaks_the_silence() {
        let (mut server, client) = tokio::io::duplex(64);
        let mut frames = Frames(Lines::new(BufReader::new(client), EVENT_BYTES));
        let start = Instant::now();
        let (ended, ()) = tokio::join!(frames.next(), async {
            sleep(Duration::from_secs(44)).await;
            server.write_all(b": still here\n").await.unwrap();
        });
        assert_eq!(ended, Err("It was silent for 45 s."));
        assert_eq!(start.elapsed().as_secs(), 44 + 45);
    }
}
