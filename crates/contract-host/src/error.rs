//! Why a host cannot start.

/// Everything that is wrong with a host's set-up, one fault to a line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct SetupError(pub(crate) Vec<String>);

impl SetupError {
    pub(crate) fn new(fault: impl ToString) -> Self {
        Self(vec![fault.to_string()])
    }
}
