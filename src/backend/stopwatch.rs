//! Time that a backend is charged for.

use std::time::{Duration, Instant};

/// Counts the time that this process has been running, and leaves out time spent suspended.
///
/// It must be read often. A long gap between two readings is taken for a suspension, as by Ctrl-Z.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch {
    last_read: Instant,
    counted: Duration,
}

impl Stopwatch {
    /// How often to read it.
    pub const TICK: Duration = Duration::from_millis(50);

    pub fn start() -> Self {
        Self {
            last_read: Instant::now(),
            counted: Duration::ZERO,
        }
    }

    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        self.counted += (now - self.last_read).min(Self::TICK * 3);
        self.last_read = now;
        self.counted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_counts_as_a_few_ticks() {
        let mut stopwatch = Stopwatch::start();
        stopwatch.last_read -= Duration::from_secs(2);
        assert_eq!(stopwatch.elapsed(), Stopwatch::TICK * 3);
    }
}
