//! CPU time, which other programs on the machine disturb less than they do the clock's.

use std::time::Duration;

use nix::time::ClockId;

use mud_benches::server::Result;

const SHORTEST_SAMPLE: Duration = Duration::from_millis(3);
/// No more samples are begun once they have taken this long.
const ENOUGH: Duration = Duration::from_millis(300);
const SAMPLES: usize = 3;

/// What a process spends, on all its threads, on one piece of work. `work` does as many as it is told to.
pub fn of_process(id: u32, work: impl FnMut(u32) -> Result<()>) -> Result<Duration> {
    least(|| Ok(mud_benches::process::cpu_time(id)?), work)
}

/// What this process spends on one call.
pub fn of_call<T>(mut call: impl FnMut() -> Result<T>) -> Result<Duration> {
    let work = |count| (0..count).try_for_each(|_| call().map(|kept| drop(std::hint::black_box(kept))));
    least(|| Ok(ClockId::CLOCK_PROCESS_CPUTIME_ID.now()?.into()), work)
}

/// What the programs that `run` starts and waits for spend.
pub fn of_children(mut run: impl FnMut() -> Result<()>) -> Result<Duration> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        Ok(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds().try_into()?))
    };
    least(spent, |count| (0..count).try_for_each(|_| run()))
}

fn least(clock: impl Fn() -> Result<Duration>, mut work: impl FnMut(u32) -> Result<()>) -> Result<Duration> {
    let (start, mut count, mut samples) = (clock()?, 1, Vec::new());
    while samples.is_empty() || samples.len() < SAMPLES && clock()? - start < ENOUGH {
        let before = clock()?;
        work(count)?;
        match clock()? - before {
            spent if spent < SHORTEST_SAMPLE => count *= 2,
            spent => samples.push(spent / count),
        }
    }
    Ok(samples.into_iter().min().unwrap_or_default())
}
