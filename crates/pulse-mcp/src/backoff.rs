//! How long to wait before trying a server again.

use std::time::Duration;

use crate::failure::Failure;

const SHORTEST: Duration = Duration::from_secs(1);
const LONGEST: Duration = Duration::from_secs(30);
/// The most that a `Retry-After` is believed.
const LONGEST_ASKED: Duration = Duration::from_secs(3600);

/// The least pause that a server has asked for.
pub(crate) fn asked_pause(failure: &Failure) -> Duration {
    failure.retry_after.unwrap_or_default().min(LONGEST_ASKED)
}

/// Pauses that double from 1 s to 30 s, spread so that many clients do not return at once.
pub(crate) struct Backoff {
    floor: Duration,
}

impl Backoff {
    pub(crate) fn new() -> Self {
        Self { floor: SHORTEST }
    }

    pub(crate) fn next_pause(&mut self) -> Duration {
        let pause = self.floor.mul_f64(1.0 + fastrand::f64() / 2.0);
        self.floor = (self.floor * 2).min(LONGEST * 2 / 3);
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_from_one_second_to_thirty_and_keep_their_jitter() {
        fastrand::seed(1);
        let mut backoff = Backoff::new();
        let pauses: Vec<_> = (0..50).map(|_| backoff.next_pause()).collect();
        assert!(pauses[0] < SHORTEST * 2);
        assert!(pauses[..5].is_sorted());
        assert!(pauses.iter().all(|it| (SHORTEST..=LONGEST).contains(it)));
        assert!(pauses[5..].iter().all(|it| *it >= Duration::from_secs(20)));
        assert_ne!(pauses[48], pauses[49]);
    }
}
