//! The line of `--verbose`, written however a call ends.

use tokio::time::Instant;

use crate::{failure::Failure, log::log, upstream::Reply};

pub(super) struct Trace(Option<Line>);

struct Line {
    tool: String,
    start: Instant,
    outcome: String,
    request_id: Option<String>,
}

impl Trace {
    pub(super) fn begin(tool: &str, verbose: bool) -> Self {
        Self(verbose.then(|| Line {
            tool: tool.chars().take(64).collect(),
            start: Instant::now(),
            outcome: "cancelled".to_owned(),
            request_id: None,
        }))
    }

    pub(super) fn ends_in(&mut self, outcome: &str) {
        self.note(outcome, &None);
    }

    pub(super) fn succeeded(&mut self, reply: &Reply) {
        self.note(reply.status, &reply.request_id);
    }

    pub(super) fn failed(&mut self, failure: &Failure) {
        let status = failure.status.map_or(String::new(), |it| format!("{it} "));
        self.note(status + failure.code.as_str(), &failure.request_id);
    }

    fn note(&mut self, outcome: impl ToString, request_id: &Option<String>) {
        if let Some(line) = &mut self.0 {
            line.outcome = outcome.to_string();
            line.request_id.clone_from(request_id);
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        let Self { tool, outcome, .. } = &*self;
        let milliseconds = self.start.elapsed().as_secs_f64() * 1000.0;
        let id = self.request_id.as_ref();
        let id = id.map_or(String::new(), |id| format!("X-Request-ID: {id}"));
        log(format_args!("{tool} {outcome} {milliseconds:.1} ms {id}"));
    }
}
