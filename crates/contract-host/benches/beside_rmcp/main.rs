//! A host beside a bare rmcp server with the same tools, each a process on loopback. Memory is read
//! from `/proc`, so it runs on Linux.

mod load;
mod servers;

use std::{
    env, fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result};

use crate::load::Job;

const ROUNDS: usize = 11;

struct Server {
    process: Child,
    address: String,
}

fn main() -> Result<()> {
    if let [_, flag, kind] = &Vec::from_iter(env::args())[..]
        && flag == "--serve"
    {
        return servers::serve(kind);
    }
    let (bare, ours) = (Server::start("bare")?, Server::start("ours")?);
    println!(
        "{:24}{:>10}{:>10}{:>8}",
        "a second", "bare", "ours", "share"
    );
    for (revision, job, count) in [
        ("2026-07-28", Job::Call, 4000),
        ("2025-11-25", Job::Call, 4000),
        ("2026-07-28", Job::List, 200),
        ("2025-11-25", Job::List, 200),
    ] {
        let mut rounds = Vec::new();
        // In turns, so that a busy moment of the machine falls on both.
        for _ in 0..ROUNDS {
            let [bare, ours] = [&bare, &ours].map(|it| it.rate(revision, job, count));
            rounds.push([bare?, ours?]);
        }
        let median = |of: fn(&[f64; 2]) -> f64| {
            let mut all = Vec::from_iter(rounds.iter().map(of));
            all.sort_by(f64::total_cmp);
            all[ROUNDS / 2]
        };
        let (bare, ours) = (median(|it| it[0]), median(|it| it[1]));
        let (name, share) = (format!("{job:?}, {revision}"), median(|it| it[1] / it[0]));
        println!("{name:24}{bare:>10.0}{ours:>10.0}{:>7.0}%", share * 100.0);
    }
    let fresh = Server::start("ours")?;
    for (total, more) in [("10,000", 10_000), ("100,000", 90_000)] {
        fresh.rate("2026-07-28", Job::Call, more)?;
        println!(
            "peak memory after {total} calls: {:.1} MiB",
            fresh.peak_mib()?
        );
    }
    Ok(())
}

impl Server {
    fn start(kind: &str) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        let mut process = command
            .args(["--serve", kind])
            .stdout(Stdio::piped())
            .spawn()?;
        let mut printed = BufReader::new(process.stdout.take().context("no stdout")?).lines();
        let address = printed.next().context("the server did not start")??;
        Ok(Self { process, address })
    }

    fn rate(&self, revision: &str, job: Job, count: usize) -> Result<f64> {
        let started = Instant::now();
        load::send(&self.address, revision, job, count)?;
        Ok(count as f64 / started.elapsed().as_secs_f64())
    }

    fn peak_mib(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let peak = status.lines().find_map(|it| it.strip_prefix("VmHWM:"));
        let kib: f64 = peak.context("no VmHWM")?.replace("kB", "").trim().parse()?;
        Ok(kib / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
