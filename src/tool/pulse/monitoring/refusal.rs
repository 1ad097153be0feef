//! Why a monitoring tool has no result.

use std::fmt::Display;

use crate::{registry::pulse::monitoring::Resource, tool::ArgumentError};

/// Why a monitoring tool has no result, in words for a model.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Refusal {
    /// Its kind.
    pub cause: Cause,
    /// What is wrong, and what to do.
    pub message: String,
    /// The resources that may have been meant.
    pub candidates: Vec<Resource>,
}

/// The kinds of [`Refusal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// An argument means nothing.
    InvalidArguments,
    /// No resource has that id, name or VMID.
    ResourceNotFound,
    /// Several have.
    AmbiguousResource,
    /// Pulse's answer has an unknown shape.
    UnexpectedReply,
}

impl Refusal {
    pub(super) fn new(cause: Cause, message: String) -> Self {
        Self {
            cause,
            message,
            candidates: Vec::new(),
        }
    }

    pub(super) fn of_argument(name: &str, problem: impl Display) -> Self {
        ArgumentError::new(name, problem).into()
    }

    pub(super) fn unexpected(expected: &str) -> Self {
        let message = format!(
            "Pulse's answer is not {expected}, so nothing can be told from it. This version of \
             Pulse may have changed the route."
        );
        Self::new(Cause::UnexpectedReply, message)
    }
}

impl From<ArgumentError> for Refusal {
    fn from(error: ArgumentError) -> Self {
        Self::new(Cause::InvalidArguments, format!("{error}."))
    }
}
