//! Messages for the operator. Standard output belongs to the protocol.

use std::{
    fmt::Display,
    io::{self, Write},
};

/// Writes one line to standard error; a closed one is no reason to stop serving.
pub(crate) fn log(message: impl Display) {
    let line = format!("pulse-mcp: {}\n", one_line(&message.to_string()));
    let _ = io::stderr().write_all(line.as_bytes());
}

/// `text` without the control characters by which a server could forge lines or drive a terminal.
pub(crate) fn one_line(text: &str) -> String {
    text.trim().replace(char::is_control, " ")
}
