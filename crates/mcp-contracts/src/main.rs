//! The `mcp-contracts` command.

fn main() {}
