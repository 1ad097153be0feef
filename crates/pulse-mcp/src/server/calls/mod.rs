//! `tools/call`: waiting for a turn, progress, and the shape of a result.

use std::{sync::Arc, time::Duration};

use mcp_admin_contracts::tool::Tool;
use rmcp::{
    RoleServer,
    model::{
        CallToolRequestParams, CallToolResult, ContentBlock, ErrorData, ProgressNotificationParam,
    },
    service::RequestContext,
};
use serde_json::{Map, Value};
use tokio::time::{Instant, sleep};

use super::{Shim, codec};
use crate::{
    call::{self, Limits},
    failure::{Code, Failure},
    fleet::WHOLE_FLEET_BYTES,
    log::log,
    offer::{self, Offer},
    upstream::{Reply, Shape},
};

pub(super) const AT_ONCE: usize = 64;
const FIRST_PROGRESS: Duration = Duration::from_secs(1);
const LATER_PROGRESS: Duration = Duration::from_secs(5);

type Arguments = Map<String, Value>;

impl Shim {
    pub(super) async fn call(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResult, ErrorData> {
        let (name, arguments) = (request.name.trim(), request.arguments.unwrap_or_default());
        let mut trace = self.serving.verbose.then(|| Trace::begin(name));
        let work = async {
            let _turn = self.turn().await;
            // Boxed after the wait, so that a queued call is small.
            Box::pin(self.answer(name, arguments, trace.as_mut())).await
        };
        tokio::select! {
            biased;
            result = work => result,
            never = report_progress(context) => never,
        }
    }

    async fn answer(
        &self,
        name: &str,
        arguments: Arguments,
        mut trace: Option<&mut Trace>,
    ) -> Result<CallToolResult, ErrorData> {
        let mut note = |outcome: &dyn std::fmt::Display, request_id: &Option<String>| {
            trace.iter_mut().for_each(|it| it.note(outcome, request_id));
        };
        let outcome = match self.live_offer().await {
            Err(failure) => Err(failure),
            Ok(offer) => {
                let tool = self
                    .find(&offer, name)
                    .inspect_err(|_| note(&"refused", &None))?;
                let outcome = self.run(&offer, tool, arguments).await;
                outcome.map_err(|failure| with_size_advice(failure, tool))
            }
        };
        Ok(match outcome {
            Ok((reply, structured)) => {
                note(&reply.status, &reply.request_id);
                codec::tool_result(reply.body, structured)
            }
            Err(failure) => {
                let status = failure.status.map_or(String::new(), |it| format!("{it} "));
                note(&(status + failure.code.as_str()), &failure.request_id);
                CallToolResult::error(
                    failure
                        .texts()
                        .into_iter()
                        .map(ContentBlock::text)
                        .collect(),
                )
            }
        })
    }

    fn find<'a>(&self, offer: &'a Offer, name: &str) -> Result<&'a Tool, ErrorData> {
        offer
            .tools
            .iter()
            .find(|tool| tool.name == name)
            .ok_or_else(|| {
                let message = if offer.hidden.iter().any(|hidden| hidden == name) {
                    format!("the operator has switched off the tool {name}")
                } else {
                    self.keeper.suspect();
                    format!("unknown tool: {name}")
                };
                ErrorData::invalid_params(message, None)
            })
    }

    /// The reply, and its structured content.
    async fn run(
        &self,
        offer: &Offer,
        tool: &Tool,
        mut arguments: Arguments,
    ) -> Result<(Reply, String), Failure> {
        let page = match offer::is_fleet(tool) {
            true => offer.paging.take(&mut arguments)?,
            false => None,
        };
        let bytes = match page {
            Some(_) => WHOLE_FLEET_BYTES.max(self.serving.max_result_bytes),
            None => self.serving.max_result_bytes,
        };
        let mut reply = self.fulfil(tool, arguments, bytes).await?;
        if let Some(page) = page {
            reply.body = page.of(reply.json())?;
        }
        let structured = structured(&reply);
        if reply.shape == Shape::Empty {
            reply.body = format!(
                "Done: the server answered {} with no content.",
                reply.status
            );
        }
        self.check_size(codec::size_as_sent(&reply.body) + structured.len())?;
        Ok((reply, structured))
    }

    /// Waits until there is room for one more request, and for its answer.
    pub(super) async fn turn(&self) -> impl Send {
        let turn = self.turns.acquire().await;
        self.outbox.room().await;
        turn
    }

    pub(super) async fn live_offer(&self) -> Result<Arc<Offer>, Failure> {
        let consequence = "Nothing was sent, because the server's manifest cannot be read.";
        self.keeper
            .live()
            .await
            .map_err(|failure| failure.preventing(consequence))
    }

    pub(super) async fn fulfil(
        &self,
        tool: &Tool,
        arguments: Arguments,
        bytes: usize,
    ) -> Result<Reply, Failure> {
        let limits = Limits {
            time: self.serving.timeout,
            bytes,
        };
        let outcome = call::carry_out(&self.upstream, tool, arguments, limits).await;
        outcome.inspect_err(|failure| {
            if failure.suggests_a_changed_server() {
                self.keeper.suspect();
            }
        })
    }

    pub(super) fn check_size(&self, bytes: usize) -> Result<(), Failure> {
        let limit = self.serving.max_result_bytes;
        if bytes <= limit {
            return Ok(());
        }
        let message = format!("The result would take {bytes} bytes, and the limit is {limit}.");
        Err(Failure::new(Code::ResultTooLarge, message))
    }
}

/// Structured content must be an object.
fn structured(reply: &Reply) -> String {
    let json = reply.json();
    match reply.shape {
        Shape::Object => json.to_owned(),
        Shape::Array { count } => format!(r#"{{"items":{json},"count":{count}}}"#),
        Shape::Empty => "{}".to_owned(),
        Shape::Scalar => format!(r#"{{"value":{json}}}"#),
    }
}

fn with_size_advice(failure: Failure, tool: &Tool) -> Failure {
    if failure.code != Code::ResultTooLarge {
        return failure;
    }
    let filters = call::filters(tool);
    let failure = match (tool.annotations.read_only_hint, filters.is_empty()) {
        (false, _) => failure.and("The call itself succeeded: do not repeat it."),
        (true, true) => failure,
        (true, false) => failure.and(&format!("Ask for less, with {}.", filters.join(", "))),
    };
    failure.and("The operator sets the limit with --max-result-bytes.")
}

/// If the client asked, tells it that the call is alive, so that it need not give up. Never ends.
async fn report_progress<T>(context: &RequestContext<RoleServer>) -> T {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let (start, mut pause) = (Instant::now(), FIRST_PROGRESS);
    loop {
        sleep(std::mem::replace(&mut pause, LATER_PROGRESS)).await;
        let seconds = start.elapsed().as_secs();
        let progress = ProgressNotificationParam::new(token.clone(), seconds as f64)
            .with_message(format!("Waiting for the server, {seconds} s so far"));
        let _ = Box::pin(context.peer.notify_progress(progress)).await;
    }
}

/// The line of `--verbose`, written however the call ends.
struct Trace {
    tool: String,
    start: Instant,
    outcome: String,
    request_id: String,
}

impl Trace {
    fn begin(tool: &str) -> Self {
        Self {
            tool: tool.chars().take(64).collect(),
            start: Instant::now(),
            outcome: "cancelled".to_owned(),
            request_id: String::new(),
        }
    }

    fn note(&mut self, outcome: &dyn std::fmt::Display, request_id: &Option<String>) {
        self.outcome = outcome.to_string();
        self.request_id = request_id
            .iter()
            .map(|id| format!("X-Request-ID: {id}"))
            .collect();
    }
}

impl Drop for Trace {
    fn drop(&mut self) {
        let Self {
            tool,
            outcome,
            request_id,
            start,
        } = self;
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        log(format_args!(
            "{tool} {outcome} {milliseconds:.1} ms {request_id}"
        ));
    }
}
