//! The time and memory of a whole `generate` process.

use std::{
    io,
    process::{Command, Stdio},
    time::Instant,
};

use wait4::Wait4;

const RUNS: usize = 21;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-contracts"));
    command.args(["generate", "--out"]).arg(folder.path());
    let (mut times, mut peak_bytes) = (Vec::new(), 0);
    for _ in 0..RUNS {
        let started = Instant::now();
        let ended = command.stderr(Stdio::null()).spawn()?.wait4()?;
        times.push(started.elapsed());
        assert!(ended.status.success(), "generate failed");
        peak_bytes = peak_bytes.max(ended.rusage.maxrss);
    }
    times.sort();
    let (median, megabytes) = (times[RUNS / 2], peak_bytes as f64 / 1e6);
    println!("generate: median {median:.1?} of {RUNS} runs, peak {megabytes:.1} MB");
    Ok(())
}
