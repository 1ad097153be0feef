//! The `pulse-mcp` command.

fn main() {}
