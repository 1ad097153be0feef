//! Writes, browses and checks the admin contract's JSON, and compares or lints any MCP tool
//! contract.

fn main() -> std::process::ExitCode {
    mcp_contracts::program::main()
}
