//! Tells a client that its call is alive, so that it need not give up.

use std::{future, mem, time::Duration};

use rmcp::model::ProgressNotificationParam;
use tokio::time::{Instant, sleep};

use crate::server::Context;

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LATER_PAUSE: Duration = Duration::from_secs(5);

/// Sends notices if the client asked for them. Never ends.
pub(super) async fn report<T>(context: &Context) -> T {
    let Some(token) = context.meta.get_progress_token() else {
        return future::pending().await;
    };
    let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        sleep(mem::replace(&mut pause, LATER_PAUSE)).await;
        let seconds = start.elapsed().as_secs();
        let progress = ProgressNotificationParam::new(token.clone(), seconds as f64)
            .with_message(format!("Waiting for an answer, {seconds} s so far"));
        let _ = Box::pin(context.peer.notify_progress(progress)).await;
    }
}
