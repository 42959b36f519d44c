//! Runs code that players wrote, each bot in a Lua of its own that has nothing of the world in it.

pub(crate) mod meter;
mod vm;

use std::time::Instant;

use foldhash::HashMap;
use mud_core::Entity;
use mud_core::bots::{Job, Runner, Verdict};
use parking_lot::Mutex;

use vm::Vm;

/// Making a VM costs several times what a simple move does, so this many are kept between jobs.
const KEPT: usize = 512;
/// Lua lets calls through its library nest 200 deep, on the machine's stack.
const STACK: usize = 6 << 20;

/// A bot's owner, and the hash of its source.
type Whose = (Entity, u128);

#[derive(Default)]
pub struct Bots {
    /// Each with when it last ran.
    idle: Mutex<HashMap<Whose, (Vm, Instant)>>,
}

impl Bots {
    fn keep(&self, whose: Whose, vm: Vm) {
        let mut idle = self.idle.lock();
        if idle.len() >= KEPT
            && let Some((&oldest, _)) = idle.iter().min_by_key(|(_, (_, ran))| *ran)
        {
            idle.remove(&oldest);
        }
        idle.insert(whose, (vm, Instant::now()));
    }
}

impl Runner for Bots {
    fn run(&self, job: &Job) -> Verdict {
        meter::start(&job.limits);
        let whose = (job.owner, xxhash_rust::xxh3::xxh3_128(job.source.as_bytes()));
        let kept = self.idle.lock().remove(&whose);
        let outcome = stacker::maybe_grow(STACK, 2 * STACK, || {
            let vm = kept.map_or_else(|| Vm::new(job), |(vm, _)| Ok(vm))?;
            let answer = vm.run(job)?;
            if vm.is_small() {
                self.keep(whose, vm);
            }
            Ok(answer)
        });
        job.verdict(outcome, meter::take_printed())
    }

    fn rest(&self) {
        let _freed_once_unlocked = std::mem::take(&mut *self.idle.lock());
    }
}
