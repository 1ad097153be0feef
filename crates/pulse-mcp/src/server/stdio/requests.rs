//! The requests that have been read and not yet answered.
//!
//! Input is read far ahead, so that a cancellation overtakes its call. What is read ahead waits
//! here as text, which takes far less memory than a started request.

use std::{collections::BTreeMap, sync::Arc};

use rmcp::model::RequestId;

use super::batches::BatchId;

/// Of each lane, this many are with rmcp at once.
pub(super) const MOST_STARTED: usize = 256;
pub(super) const MOST_WAITING: usize = 10_000;
const MOST_WAITING_BYTES: usize = 64 << 20;

/// A `ping` does not wait behind what waits for the server.
#[derive(Clone, Copy)]
pub(super) enum Lane {
    Local,
    Upstream,
}

impl Lane {
    pub(super) fn of(method: &str) -> Self {
        match method {
            "tools/call" | "resources/list" | "resources/read" => Self::Upstream,
            _ => Self::Local,
        }
    }
}

#[derive(Default)]
struct Queue {
    /// By order of arrival.
    waiting: BTreeMap<u64, (RequestId, Box<[u8]>)>,
    started: usize,
}

/// An id that can be ordered.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(i64),
    Text(Arc<str>),
}

impl Key {
    fn of(id: &RequestId) -> Self {
        match id {
            RequestId::Number(number) => Self::Number(*number),
            RequestId::String(text) => Self::Text(text.clone()),
        }
    }
}

struct Place {
    lane: Lane,
    arrival: u64,
    batch: Option<BatchId>,
}

pub(super) struct Closed {
    pub(super) had_started: bool,
    pub(super) batch: Option<BatchId>,
}

#[derive(Default)]
pub(super) struct Requests {
    lanes: [Queue; 2],
    /// A hash table that stays this full would double in size as its entries come and go.
    open: BTreeMap<Key, Place>,
    arrivals: u64,
    waiting_bytes: usize,
}

impl Requests {
    pub(super) fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        let waiting: usize = self.lanes.iter().map(|it| it.waiting.len()).sum();
        waiting >= MOST_WAITING || self.waiting_bytes >= MOST_WAITING_BYTES
    }

    pub(super) fn contains(&self, id: &RequestId) -> bool {
        self.open.contains_key(&Key::of(id))
    }

    pub(super) fn add(&mut self, id: RequestId, lane: Lane, text: &[u8], batch: Option<BatchId>) {
        self.arrivals += 1;
        self.waiting_bytes += text.len();
        let arrival = self.arrivals;
        let waiting = &mut self.lanes[lane as usize].waiting;
        waiting.insert(arrival, (id.clone(), text.into()));
        let place = Place {
            lane,
            arrival,
            batch,
        };
        self.open.insert(Key::of(&id), place);
    }

    pub(super) fn can_start(&self) -> bool {
        self.lanes.iter().any(Queue::can_start)
    }

    /// The next request that may start, which counts as started.
    pub(super) fn start(&mut self) -> Option<(RequestId, Box<[u8]>)> {
        let queue = self.lanes.iter_mut().find(|it| it.can_start())?;
        let (_, (id, text)) = queue.waiting.pop_first()?;
        queue.started += 1;
        self.waiting_bytes -= text.len();
        Some((id, text))
    }

    /// Forgets a request that is answered or cancelled.
    pub(super) fn close(&mut self, id: &RequestId) -> Option<Closed> {
        let Place {
            lane,
            arrival,
            batch,
        } = self.open.remove(&Key::of(id))?;
        let queue = &mut self.lanes[lane as usize];
        let waited = queue.waiting.remove(&arrival);
        match &waited {
            Some((_, text)) => self.waiting_bytes -= text.len(),
            None => queue.started -= 1,
        }
        let had_started = waited.is_none();
        Some(Closed { had_started, batch })
    }
}

impl Queue {
    fn can_start(&self) -> bool {
        self.started < MOST_STARTED && !self.waiting.is_empty()
    }
}
