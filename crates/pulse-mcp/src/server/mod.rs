//! The MCP server: the only part of the project that knows rmcp.

mod calls;
mod codec;
mod handler;
mod notices;
mod outbox;
mod prompts;
mod resources;
mod transport;

use std::sync::{
    Arc, Once, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use rmcp::{
    Peer, RoleServer,
    model::{CustomNotification, ServerNotification},
    service::serve_directly,
    transport::io::stdio_pipes,
};
use serde_json::{Map, Value};
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::CancellationToken;

use self::{
    handler::{Methods, Session},
    notices::Notices,
    outbox::Outbox,
    resources::Listing,
    transport::Stdio,
};
use crate::{
    cli::{Cli, Registry, Selection, Serving},
    events::{self, History},
    offer::{Keeper, Offer},
    upstream::Upstream,
};

/// What all requests share.
struct Shim {
    registry: Registry,
    selection: Selection,
    serving: Serving,
    upstream: Upstream,
    keeper: Keeper,
    outbox: Outbox,
    input_ended: CancellationToken,
    turns: Semaphore,
    usage_pings: Arc<Semaphore>,
    listing: watch::Sender<Option<Listing>>,
    events_started: Once,
    history: watch::Sender<History>,
    /// A client that opened with `initialize`: only such a one may be sent notifications unasked.
    old_era_client: OnceLock<Peer<RoleServer>>,
    /// Whether that client has subscribed to `pulse://events`.
    subscribed: AtomicBool,
}

/// Serves until input has ended and every request is answered.
pub(crate) async fn serve(cli: Cli, upstream: Upstream) -> anyhow::Result<()> {
    let (input, output) = stdio_pipes();
    let (registry, selection) = (cli.connection.registry, cli.selection.clone());
    let shim = Arc::new(Shim {
        registry,
        selection: cli.selection,
        serving: cli.serving,
        upstream,
        keeper: Keeper::new(move || Offer::fallback(registry, &selection)),
        outbox: Outbox::start(output),
        input_ended: CancellationToken::new(),
        turns: Semaphore::new(calls::AT_ONCE),
        usage_pings: Arc::new(Semaphore::new(prompts::PINGS_AT_ONCE.into())),
        listing: watch::Sender::new(None),
        events_started: Once::new(),
        history: watch::Sender::default(),
        old_era_client: OnceLock::new(),
        subscribed: AtomicBool::new(false),
    });
    tokio::spawn(shim.clone().keep_offer());
    let stdio = Stdio::new(input, shim.outbox.clone(), shim.input_ended.clone());
    // Unlike `serve`, this demands no handshake, as the Go adapter does not, and no stray message
    // before one ends the session.
    let session = serve_directly(Session(Methods(shim.clone())), stdio, None);
    session.waiting().await?;
    shim.finish_usage_pings().await;
    Ok(())
}

impl Shim {
    async fn keep_offer(self: Arc<Self>) {
        let read = || Offer::read(&self.upstream, self.registry, &self.selection);
        self.keeper.keep(read).await;
    }

    fn start_events(self: &Arc<Self>) {
        if !self.serving.emit_notifications {
            return;
        }
        self.events_started.call_once(|| {
            let shim = self.clone();
            tokio::spawn(async move {
                let deliver = |kind, data| shim.push_event(kind, data);
                let following =
                    events::follow(&shim.upstream, &shim.keeper, &shim.history, deliver);
                shim.input_ended.run_until_cancelled(following).await;
            });
        });
    }

    async fn push_event(&self, kind: String, data: Map<String, Value>) {
        if let Some(client) = self.old_era_client.get() {
            let event = CustomNotification::new(format!("notifications/{kind}"), Some(data.into()));
            let _ = client.send_notification(event.into()).await;
        }
    }

    /// From now on, tells an old-era client of every change.
    fn push_to(self: &Arc<Self>, client: Peer<RoleServer>) {
        if self.old_era_client.set(client.clone()).is_err() {
            return;
        }
        let (shim, mut notices) = (self.clone(), Notices::new(self));
        tokio::spawn(async move {
            loop {
                let notice = notices.next().await;
                let is_update =
                    matches!(notice, ServerNotification::ResourceUpdatedNotification(_));
                if !is_update || shim.subscribed.load(Ordering::Relaxed) {
                    let _ = client.send_notification(notice).await;
                }
            }
        });
    }
}
