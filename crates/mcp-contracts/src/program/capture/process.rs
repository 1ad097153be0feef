//! The server's process, and all that it starts.

use std::{
    ffi::OsString,
    process::Stdio,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::{Context, Result};
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, ChildStdin, ChildStdout},
    task::JoinHandle,
    time::timeout,
};

/// How long the server gets at each step of stopping.
const GRACE: Duration = Duration::from_secs(1);
const MOST_BYTES: usize = 4096;
const MOST_LINES: usize = 20;

pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    /// The end of its stderr so far.
    tail: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    #[cfg(target_os = "linux")]
    strays: strays::Strays,
}

impl Process {
    pub(super) fn start(words: &[OsString]) -> Result<(Self, (ChildStdin, ChildStdout))> {
        let (program, arguments) = words.split_first().context("the command is empty")?;
        let mut command = CommandWrap::with_new(program, |command| {
            command
                .args(arguments)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        command.wrap(KillOnDrop);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        #[cfg(target_os = "linux")]
        let strays = strays::Strays::adopt();
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let pipes = child
            .stdin()
            .take()
            .zip(child.stdout().take())
            .zip(child.stderr().take());
        let (pipes, stderr) = pipes.context("the server has no pipes")?;
        let tail = Arc::default();
        let reader = tokio::spawn(keep_tail(stderr, Arc::clone(&tail)));
        let process = Self {
            child,
            tail,
            reader,
            #[cfg(target_os = "linux")]
            strays,
        };
        Ok((process, pipes))
    }

    /// Stops it as the protocol says, once its stdin is closed. Returns what to add to an error.
    pub(super) async fn stop(mut self) -> String {
        let status = timeout(GRACE, self.child.inner_mut().wait())
            .await
            .ok()
            .and_then(Result::ok);
        #[cfg(unix)]
        if status.is_none() && self.child.signal(nix::sys::signal::SIGTERM as i32).is_ok() {
            let _ = timeout(GRACE, self.child.inner_mut().wait()).await;
        }
        let _ = self.child.start_kill();
        let _ = timeout(GRACE, self.child.inner_mut().wait()).await;
        #[cfg(target_os = "linux")]
        self.strays.kill();
        let _ = timeout(GRACE, self.reader).await;

        let code = status
            .and_then(|status| status.code())
            .filter(|code| *code != 0);
        let ending = code.map(|code| format!(", and exited with {code}"));
        let tail = self
            .tail
            .lock()
            .map(|tail| String::from_utf8_lossy(&tail).into_owned())
            .unwrap_or_default();
        let lines: Vec<_> = tail.trim().lines().collect();
        let stderr = match &lines[lines.len().saturating_sub(MOST_LINES)..] {
            [] => "; its stderr is empty".into(),
            last => format!("; its stderr ends:\n{}", last.join("\n")),
        };
        ending.unwrap_or_default() + &stderr
    }
}

async fn keep_tail(mut stderr: ChildStderr, tail: Arc<Mutex<Vec<u8>>>) {
    let mut chunk = [0; MOST_BYTES];
    while let Ok(length @ 1..) = stderr.read(&mut chunk).await {
        if let Ok(mut tail) = tail.lock() {
            tail.extend(&chunk[..length]);
            let excess = tail.len().saturating_sub(MOST_BYTES);
            tail.drain(..excess);
        }
    }
}

/// A descendant can leave the process group. Linux hands it to us once its parent is gone.
#[cfg(target_os = "linux")]
mod strays {
    use std::{fs, process};

    use nix::{
        sys::{prctl, signal, wait},
        unistd::Pid,
    };

    /// The children that we had before, as a shell that ran us by `exec` leaves them.
    pub(super) struct Strays(Vec<Pid>);

    impl Strays {
        pub(super) fn adopt() -> Self {
            let _ = prctl::set_child_subreaper(true);
            Self(children())
        }

        pub(super) fn kill(&self) {
            let is_killed =
                |pid: &Pid| !self.0.contains(pid) && signal::kill(*pid, signal::SIGKILL).is_ok();
            while let Some(pid) = children().into_iter().find(is_killed) {
                if wait::waitpid(pid, None).is_err() {
                    break;
                }
            }
        }
    }

    fn children() -> Vec<Pid> {
        let own_id = process::id().to_string();
        let child = |entry: fs::DirEntry| {
            let pid = entry.file_name().to_str()?.parse().ok()?;
            let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
            // After the name, which can hold anything, come the state and the parent.
            (stat.rsplit_once(')')?.1.split_whitespace().nth(1)? == own_id)
                .then(|| Pid::from_raw(pid))
        };
        fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(child)
            .collect()
    }
}
