//! The time and memory of a whole `diff` process, on two lists at the size limit.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use serde_json::json;
use wait4::Wait4;

const LIMIT: usize = 64 << 20;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    let count = write_list(&old, |_| 99)?;
    for (what, every) in [("one changed", usize::MAX), ("all changed", 1)] {
        write_list(&new, |n| if n % every == 0 { 50 } else { 99 })?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-contracts"));
        command.arg("diff").args([&old, &new]).stdout(Stdio::null());
        let started = Instant::now();
        let ended = command.spawn()?.wait4()?;
        assert_eq!(ended.status.code(), Some(1), "the break was not found");
        let (time, megabytes) = (started.elapsed(), ended.rusage.maxrss / 1_000_000);
        println!(
            "64 MiB, {count} tools, {what}: {time:.1?}, peak {megabytes} MB (target: 1,000 MB)"
        );
    }
    Ok(())
}

/// Writes tool by tool, since a child's peak memory counts that of its parent. Returns their number.
fn write_list(path: &Path, most: impl Fn(usize) -> u8) -> io::Result<usize> {
    let tool = |n| {
        json!({"name": format!("search_{n:06}"), "description": "Finds records.", "inputSchema": {
            "type": "object", "required": ["query"], "properties": {
                "query": {"type": "string", "minLength": 1},
                "limit": {"type": "integer", "minimum": 1, "maximum": most(n)},
                "state": {"anyOf": [{"type": "string", "enum": ["open", "closed"]}, {"type": "null"}]},
                "labels": {"type": "array", "items": {"type": "string"}},
            },
        }})
    };
    let count = (LIMIT - "]".len()) / (tool(0).to_string().len() + ",".len());
    let mut file = BufWriter::new(File::create(path)?);
    for n in 0..count {
        write!(file, "{}{}", if n == 0 { '[' } else { ',' }, tool(n))?;
    }
    write!(file, "]")?;
    file.flush()?;
    Ok(count)
}
