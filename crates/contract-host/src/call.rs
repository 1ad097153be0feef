//! What a handler is given beside its input.

use std::sync::{Arc, Mutex, PoisonError};

use tokio_util::sync::CancellationToken;

use crate::Caller;

/// One call: the product's state, who calls, and whether they still wait.
#[derive(Debug)]
pub struct Call<S> {
    pub(crate) state: Arc<S>,
    pub(crate) context: Arc<Context>,
}

#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) caller: Arc<Caller>,
    pub(crate) cancellation: CancellationToken,
    images: Mutex<Vec<Image>>,
}

#[derive(Debug)]
pub(crate) struct Image {
    pub(crate) mime_type: String,
    pub(crate) bytes: Vec<u8>,
}

impl<S> Call<S> {
    /// What was given to [`Host::router`](crate::Host::router).
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Who calls. They hold all that the operation needs.
    pub fn caller(&self) -> &Caller {
        &self.context.caller
    }

    /// Adds an image block to a tool's result. For a resource, the image is the content, in place
    /// of the output. A REST reply has the output alone.
    pub fn add_image(&self, mime_type: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        let (mime_type, bytes) = (mime_type.into(), bytes.into());
        let images = self.context.images.lock();
        (images.unwrap_or_else(PoisonError::into_inner)).push(Image { mime_type, bytes });
    }

    /// Ends when nobody waits for the answer: the client has gone, or time is up. A handler is not
    /// stopped when its client goes, so that it can finish or undo a write.
    pub async fn cancelled(&self) {
        self.context.cancellation.cancelled().await;
    }

    /// Whether [`Self::cancelled`] would end at once.
    pub fn is_cancelled(&self) -> bool {
        self.context.cancellation.is_cancelled()
    }
}

impl Context {
    pub(crate) fn new(caller: Arc<Caller>, cancellation: CancellationToken) -> Arc<Self> {
        Arc::new(Self {
            caller,
            cancellation,
            images: Mutex::default(),
        })
    }

    pub(crate) fn take_images(&self) -> Vec<Image> {
        std::mem::take(&mut self.images.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
