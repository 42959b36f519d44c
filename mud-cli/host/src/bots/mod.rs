//! Runs bots' jobs on a few threads of their own, so that play never waits for one.

mod queue;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mud_core::Output;
use mud_core::bots::{Cause, Job, Runner, Trouble, Verdict};

use crate::{Notice, Notify, Sink};
use queue::Queue;

/// A worker that has been idle this long frees what it kept for the next job, and ends.
const PATIENCE: Duration = Duration::from_secs(30);
/// Verdicts that the game takes before its players have a turn.
const BATCH: usize = 8;
const STACK: usize = 8 << 20;

/// One core is left to the game, but one bot alone must not hold up the rest.
static USUAL_WORKERS: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(2, |cores| (cores.get() - 1).clamp(2, 8)));

#[derive(Default)]
struct State {
    queue: Queue,
    done: VecDeque<Verdict>,
    workers: usize,
    running: usize,
    is_closed: bool,
}

struct Shared {
    state: Mutex<State>,
    work: Condvar,
    notify: Notify,
}

pub struct Pool(Arc<Shared>);

impl Pool {
    /// It sends [`Notice::BotsAnswered`] when there are verdicts to take. It has no thread until it has a job.
    pub fn new(notify: Notify) -> Self {
        Self(Arc::new(Shared { state: Mutex::default(), work: Condvar::new(), notify }))
    }

    /// Forgets every job so far.
    pub fn clear(&mut self) {
        *self = Self::new(Arc::clone(&self.0.notify));
    }

    /// Whether any job's verdict is still to be taken.
    pub fn is_busy(&self) -> bool {
        let state = self.0.lock();
        state.running + state.queue.ready() + state.done.len() > 0
    }

    pub fn take_verdicts(&self) -> Vec<Verdict> {
        let mut state = self.0.lock();
        let count = state.done.len().min(BATCH);
        if state.done.len() > count {
            (self.0.notify)(Notice::BotsAnswered);
        }
        state.done.drain(..count).collect()
    }

    fn submit(&self, job: &Job) {
        let mut state = self.0.lock();
        let most = Some(job.limits.workers).filter(|&workers| workers > 0).unwrap_or(*USUAL_WORKERS);
        if state.workers < most && state.workers <= state.running + state.queue.ready() {
            let shared = Arc::clone(&self.0);
            match std::thread::Builder::new()
                .name("bots".into())
                .stack_size(STACK)
                .spawn(move || shared.work())
            {
                Ok(_) => state.workers += 1,
                Err(error) => tracing::warn!("Cannot start a worker for bots: {error}"),
            }
        }
        if state.workers == 0 || !state.queue.add(job) {
            let full = Trouble::new(Cause::Busy, "the queue of bots is full");
            return self.0.report(&mut state, job.verdict(Err(full), String::new()));
        }
        let is_wanted = state.workers > state.running && state.queue.ready() > 0;
        drop(state);
        if is_wanted {
            self.0.work.notify_one();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.work.notify_all();
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn report(&self, state: &mut State, verdict: Verdict) {
        state.done.push_back(verdict);
        if state.done.len() == 1 {
            (self.notify)(Notice::BotsAnswered);
        }
    }

    fn work(&self) {
        // On Linux each thread has a priority of its own. If it cannot be lowered, that is lived with.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(5);
        let (mut state, mut runner) = (self.lock(), None::<Arc<dyn Runner>>);
        loop {
            let is_idle = |state: &mut State| !state.is_closed && state.queue.ready() == 0;
            (state, _) = self
                .work
                .wait_timeout_while(state, PATIENCE, is_idle)
                .unwrap_or_else(PoisonError::into_inner);
            let Some(job) = state.queue.start().filter(|_| !state.is_closed) else { break };
            state.running += 1;
            drop(state);
            let began = Instant::now();
            let verdict = catch_unwind(AssertUnwindSafe(|| job.run())).unwrap_or_else(|_| {
                job.verdict(Err(Trouble::new(Cause::Error, "it could not be run")), String::new())
            });
            let took = began.elapsed();
            runner = Some(Arc::clone(&job.runner));
            state = self.lock();
            state.running -= 1;
            state.queue.finish(&job, took);
            self.report(&mut state, verdict);
        }
        state.workers -= 1;
        let is_last = state.workers == 0;
        drop(state);
        runner.iter().filter(|_| is_last).for_each(|runner| runner.rest());
    }
}

/// Takes the jobs out of the engine's output, and passes on the rest.
pub struct Dispatch<'a, S>(pub &'a Pool, pub &'a mut S);

impl<S: Sink> Sink for Dispatch<'_, S> {
    #[inline]
    fn send(&mut self, output: Output<'_>) {
        match output {
            Output::Job(job) => self.0.submit(job),
            other => self.1.send(other),
        }
    }
}
