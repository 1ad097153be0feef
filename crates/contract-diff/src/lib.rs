//! Compares and lints tool contracts.
