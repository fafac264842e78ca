//! Makes the runs, on every core. The finding is that of the lowest run that fails, so it does not
//! depend on how many cores there are.

use super::coverage::Tally;
use super::plan::Plan;
use super::play::Failure;
use super::{Coverage, Finding, Scenario, determinism, shrink, strategy};
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{panic, thread};

/// Deep enough for the simulator's own limit on nested calls to come first.
const STACK_BYTES: usize = 64 << 20;

/// Lets another thread follow a search, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    runs: AtomicU64,
    tries: AtomicU64,
    is_stopped: AtomicBool,
}

impl Progress {
    /// How many runs have been made.
    pub fn runs(&self) -> u64 {
        self.runs.load(Relaxed)
    }

    /// How many more have been made to shrink a failure.
    pub fn tries(&self) -> u64 {
        self.tries.load(Relaxed)
    }

    /// Ends the search after the runs under way. A failure is reported as far as it has been shrunk.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether that has been asked.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub(super) fn count_try(&self) {
        self.tries.fetch_add(1, Relaxed);
    }
}

/// How a search ended.
#[derive(Debug)]
pub enum Outcome {
    /// No run failed. Some `sometimes` property may still not have been reached.
    Passed(Coverage),
    /// One did.
    Failed(Box<Finding>),
}

struct Found {
    number: u64,
    plan: Plan,
    failure: Box<Failure>,
}

impl Scenario<'_> {
    /// Searches, and shrinks what it finds. Unlike [`check`](Self::check), it neither panics nor writes files.
    pub fn search(&self) -> Outcome {
        self.search_with(&Progress::default())
    }

    /// The same, for another thread to follow.
    pub fn search_with(&self, progress: &Progress) -> Outcome {
        let Found { number, plan, failure } = match self.find(progress) {
            (Some(found), _) => found,
            (None, tally) => return Outcome::Passed(tally.coverage(self)),
        };
        let finding = || match determinism::check(self, &plan) {
            Ok(()) if failure.key != determinism::KEY => {
                Finding::new(self, shrink::shrink(self, plan, &failure.key, progress), *failure)
            }
            checked => Finding::unrepeatable(self, plan, *checked.err().unwrap_or(failure)),
        };
        Outcome::Failed(Box::new(Finding {
            run: number + 1,
            ..on_threads(1, finding).swap_remove(0)
        }))
    }

    /// How many runs it takes to fail, counting the one that does, if any does. Nothing is shrunk.
    pub fn runs_to_failure(&self) -> Option<u64> {
        self.find(&Progress::default()).0.map(|found| found.number + 1)
    }

    fn find(&self, progress: &Progress) -> (Option<Found>, Tally) {
        let threads =
            self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(self.shard.share(self.runs)));
        let work = || {
            let mut tally = Tally::new(self);
            let (found, methods) = sanuki_core::methods_run_by(|| {
                loop {
                    let position = Some(next.fetch_add(1, Relaxed)).filter(|&position| {
                        position < end.load(Relaxed) && !progress.is_stopped()
                    })?;
                    let number = self.shard.run_at(position);
                    let (play, outcome) = strategy::improvise(self, number, usize::MAX);
                    let outcome = outcome.and_then(|()| {
                        if determinism::is_due(position) {
                            determinism::check(self, &play.plan)
                        } else {
                            Ok(())
                        }
                    });
                    progress.runs.fetch_add(1, Relaxed);
                    tally.add(&play);
                    if let Err(failure) = outcome {
                        end.fetch_min(position, Relaxed);
                        return Some(Found { number, plan: play.plan, failure });
                    }
                }
            });
            tally.methods.extend(methods);
            (found, tally)
        };
        let (found, tallies): (Vec<Option<Found>>, Vec<Tally>) =
            on_threads(threads, work).into_iter().unzip();
        (
            found.into_iter().flatten().min_by_key(|found| found.number),
            tallies.into_iter().fold(Tally::new(self), Tally::merge),
        )
    }
}

pub(super) fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Clone + Send) -> Vec<T> {
    thread::scope(|scope| {
        let start = |work| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, work)
                .expect("a thread can be started")
        };
        let workers: Vec<_> = std::iter::repeat_n(work, count).map(start).collect();
        workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
            .collect()
    })
}
