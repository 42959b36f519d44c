//! What each client's input costs, and whose may run now. It is told the time, and touches no socket.
//!
//! A client has a budget of so many commands a second, and may run some seconds ahead of it. A command that is slow,
//! or sends others much, uses it up faster. Clients who have used theirs up, or who have queued up costly commands,
//! draw on one shared budget, so that however many they are, they take little of the thread, the disk or any
//! reader's link. Nobody else ever waits for that one.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::ClientId;

/// How far ahead a budget may run, so that a pasted page goes at once.
const BURST: Duration = Duration::from_secs(5);
/// A client that is no further ahead than this goes before all who are.
const HEAD_START: Duration = Duration::from_millis(400);
/// Within this of the end of its burst, a client has used it up. It covers the wait for housekeeping.
const MARGIN: Duration = Duration::from_millis(100);
/// The most that one command costs, so that a hiccup of the machine silences nobody.
const HIGHEST_PRICE: Duration = Duration::from_secs(2);

/// The time on the game's thread that counts as one command.
const WORK: Duration = Duration::from_micros(500);
/// Likewise for the shared budget, while nobody else is playing.
const WORK_WHEN_ALONE: Duration = Duration::from_millis(25);
/// The bytes for one other reader that count as one command, and likewise for the shared budget.
const BYTES: usize = 100;
const SHARED_BYTES: usize = 6400;
/// Each time that a reader is this far behind, bytes for them cost the shared budget once more.
const BACKLOG: usize = 64 << 10;

/// An address pays off what its closed connections owed as fast as this many clients would.
const ADDRESS_SPEED: u32 = 10;
/// While others are being served, the shared budget waits this much longer for a gap between them.
const COURTESY: Duration = Duration::from_millis(10);

/// What one piece of a client's input has cost.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// False for a read, and for a line of a draft.
    pub is_command: bool,
    pub work: Duration,
    /// The most that any other client was sent.
    pub bytes: usize,
    /// The most that any of those has yet to read.
    pub backlog: usize,
}

/// How soon a client may run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// In this round.
    Prompt,
    /// After those, in the order of who has had least.
    Queued,
    /// After those too, and as the shared budget permits.
    Sharing,
    /// Not until it has paid off more.
    Over,
}

pub struct Budget {
    /// When it will have paid for what it has run.
    paid_until: Instant,
    /// Until then it shares whatever it does: for what did not fit in its burst, or what its address owes.
    shares_until: Instant,
    /// Its place in the queue: what it has had, at the shared budget's prices.
    had: Duration,
    /// Its last command was costly, and more input was waiting behind that.
    is_pressing: bool,
}

impl Budget {
    pub fn new(now: Instant) -> Self {
        Self { paid_until: now, shares_until: now, had: Duration::ZERO, is_pressing: false }
    }

    #[inline]
    pub fn priority(&self, now: Instant) -> Priority {
        match self.paid_until.saturating_duration_since(now) {
            debt if debt > BURST => Priority::Over,
            debt if debt > BURST - MARGIN || self.shares_until > now => Priority::Sharing,
            debt if debt <= HEAD_START => Priority::Prompt,
            _ if self.is_pressing => Priority::Sharing,
            _ => Priority::Queued,
        }
    }
}

/// Commands whose saving and sending are yet to be paid for.
#[derive(Clone, Copy, Default)]
struct Batch {
    all: u32,
    shared: u32,
}

pub struct RateLimiter {
    /// What one command costs.
    pub command: Duration,
    /// When the shared budget will have paid for what has been run on it.
    paid_until: Instant,
    /// Those who wait, and since when.
    queue: BTreeMap<(Priority, Duration, ClientId), Instant>,
    /// The highest place that has been served. A newcomer starts a burst before it.
    served: Duration,
    /// Who last ran a command on their own budget, and when.
    bystander: Option<(ClientId, Instant)>,
    open: Batch,
    /// With when its last command ended.
    sealed: Option<(Batch, Instant)>,
    /// When each address will have paid what its closed connections owed.
    addresses: HashMap<IpAddr, Instant>,
}

impl RateLimiter {
    pub fn new(command: Duration, now: Instant) -> Self {
        Self {
            command,
            paid_until: now,
            queue: BTreeMap::new(),
            served: Duration::ZERO,
            bystander: None,
            open: Batch::default(),
            sealed: None,
            addresses: HashMap::default(),
        }
    }

    /// Charges a client that ran with this priority. `has_more` is whether it has more input waiting.
    pub fn charge(
        &mut self,
        (id, budget): (ClientId, &mut Budget),
        priority: Priority,
        cost: Cost,
        has_more: bool,
        now: Instant,
    ) {
        if budget.paid_until <= now {
            (budget.paid_until, budget.had) = (now, Duration::ZERO);
        }
        // Its cost can use up the client's burst. Past that, it is the shared budget that makes it wait.
        let price = self.price(cost.work.div_duration_f64(WORK).max(cost.bytes as f64 / BYTES as f64));
        let least = if cost.is_command { self.command } else { Duration::ZERO };
        let owed_until = budget.paid_until + price;
        budget.shares_until =
            budget.shares_until.max(now + owed_until.saturating_duration_since(now + BURST));
        budget.paid_until = owed_until.min(now + BURST).max(budget.paid_until + least);

        let is_sharing = priority >= Priority::Sharing;
        if cost.is_command {
            budget.is_pressing = has_more && price > self.command;
            self.open = Batch { all: self.open.all + 1, shared: self.open.shared + u32::from(is_sharing) };
            match is_sharing {
                true => drop(self.bystander.take_if(|(other, _)| *other == id)),
                false => self.bystander = Some((id, now)),
            }
        }
        let bytes = cost.bytes as f64 * (1 + cost.backlog / BACKLOG) as f64 / SHARED_BYTES as f64;
        let shared = self.price(self.work_in_commands(cost.work, now) + bytes);
        budget.had += shared;
        if is_sharing {
            self.paid_until = self.paid_until.max(now) + shared;
        }
    }

    fn price(&self, commands: f64) -> Duration {
        Duration::from_secs_f64((self.command.as_secs_f64() * commands).min(HIGHEST_PRICE.as_secs_f64()))
    }

    fn work_in_commands(&self, work: Duration, now: Instant) -> f64 {
        let has_bystander = self.bystander.is_some_and(|(_, played)| now < played + BURST);
        work.div_duration_f64(if has_bystander { WORK } else { WORK_WHEN_ALONE })
    }

    /// Records that the commands so far, of which the last `ended` then, wait only for the commit under way.
    pub fn seal(&mut self, ended: Instant) {
        let open = std::mem::take(&mut self.open);
        if open.shared > 0 || self.sealed.is_some() {
            let (batch, _) = self.sealed.get_or_insert((Batch::default(), ended));
            *batch = Batch { all: batch.all + open.all, shared: batch.shared + open.shared };
        }
    }

    /// Those have been saved and their output sent. The shared budget pays its part of the time that took.
    pub fn release(&mut self, now: impl FnOnce() -> Instant) {
        let Some((batch, ended)) = self.sealed.take() else { return };
        let now = now();
        let work = now.saturating_duration_since(ended) * batch.shared / batch.all;
        self.paid_until = self.paid_until.max(now) + self.price(self.work_in_commands(work, now));
    }

    // The queue

    pub fn enqueue(&mut self, id: ClientId, budget: &mut Budget, now: Instant) {
        budget.had = budget.had.clamp(self.served.saturating_sub(BURST), self.served + HIGHEST_PRICE);
        self.queue.insert((budget.priority(now), budget.had, id), now);
    }

    /// How long until the first in the queue may run. `is_busy` is whether others are being served.
    pub fn wait(&self, is_busy: bool, now: Instant) -> Option<Duration> {
        let (&(priority, had, _), _) = self.queue.first_key_value()?;
        if priority < Priority::Sharing {
            return Some(Duration::ZERO);
        }
        // One who has had less than the rest does not wait out what they have run up.
        let credit = if had < self.served { HIGHEST_PRICE } else { Duration::ZERO };
        let due = self.paid_until + if is_busy { COURTESY } else { Duration::ZERO };
        Some(due.saturating_duration_since(now + BURST + credit))
    }

    /// Takes the first from the queue, if it may run. [`Self::resume`] must follow.
    pub fn call(&mut self, is_busy: bool, now: Instant) -> Option<(ClientId, Priority, Instant)> {
        self.wait(is_busy, now).filter(Duration::is_zero)?;
        let ((priority, had, id), since) = self.queue.pop_first()?;
        if priority == Priority::Sharing {
            self.served = self.served.max(had);
        }
        Some((id, priority, since))
    }

    /// Waiting for the shared budget pays off nothing, or a flood would come back as a fresh burst.
    pub fn resume(budget: &mut Budget, priority: Priority, since: Instant, now: Instant) {
        if priority == Priority::Sharing {
            budget.paid_until += now.saturating_duration_since(since);
        }
    }

    /// All who wait.
    pub fn into_queue(self) -> impl Iterator<Item = ClientId> {
        self.queue.into_keys().map(|(.., id)| id)
    }

    // Addresses

    /// Passes what a closed connection owes to its address, so that connecting again sheds nothing.
    pub fn leave(&mut self, network: IpAddr, budget: &Budget, now: Instant) {
        let debt = budget.paid_until.saturating_duration_since(now);
        if debt.is_zero() {
            return;
        }
        crate::throttle::sweep(&mut self.addresses, |paid_until| *paid_until > now);
        let paid_until = self.addresses.entry(network).or_insert(now);
        *paid_until = (now.max(*paid_until) + debt / ADDRESS_SPEED).min(now + 2 * BURST);
    }

    pub fn arrive(&self, network: IpAddr, budget: &mut Budget, now: Instant) {
        let paid_until = self.addresses.get(&network).copied().unwrap_or(now);
        budget.shares_until = now + paid_until.saturating_duration_since(now + BURST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);
    const ONE: ClientId = ClientId { slot: usize::MAX, serial: 0 };
    const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

    fn command(micros: u64, bytes: usize) -> Cost {
        Cost { is_command: true, work: Duration::from_micros(micros), bytes, backlog: 0 }
    }

    /// Runs clients who always have another command of this cost, beside one who types twice a second. Returns how
    /// many each ran in the minute after the first ten seconds.
    fn flood(costs: &[Cost], has_more: bool, reconnects: bool) -> Vec<u32> {
        let start = Instant::now();
        let (mut now, mut limiter) = (start, RateLimiter::new(MILLISECOND * 50, start));
        let id = |slot| ClientId { slot, serial: 0 };
        let mut clients: Vec<_> = costs.iter().map(|_| (Budget::new(now), false, 0)).collect();
        let (mut bystander, mut typed) = (Budget::new(now), now);
        while now < start + Duration::from_secs(70) {
            now += MILLISECOND;
            if now > typed + MILLISECOND * 500 {
                assert_eq!(bystander.priority(now), Priority::Prompt);
                limiter.charge((ONE, &mut bystander), Priority::Prompt, command(2000, 300), false, now);
                typed = now;
            }
            for (slot, (budget, is_queued, _)) in clients.iter_mut().enumerate() {
                if !*is_queued && budget.priority(now) != Priority::Over {
                    limiter.enqueue(id(slot), budget, now);
                    *is_queued = true;
                }
            }
            let Some((id, priority, since)) = limiter.call(false, now) else { continue };
            let (budget, is_queued, count) = &mut clients[id.slot];
            RateLimiter::resume(budget, priority, since, now);
            now += costs[id.slot].work;
            limiter.charge((id, budget), priority, costs[id.slot], has_more, now);
            (*is_queued, *count) = (false, *count + u32::from(now > start + Duration::from_secs(10)));
            if reconnects {
                limiter.leave(HERE, budget, now);
                *budget = Budget::new(now);
                limiter.arrive(HERE, budget, now);
            }
        }
        clients.into_iter().map(|(.., count)| count).collect()
    }

    #[test]
    fn any_number_who_flood_take_a_hundredth_of_the_thread_and_each_has_a_part() {
        for (count, has_more) in [(1, true), (45, true), (45, false)] {
            let ran = flood(&vec![command(2000, 0); count], has_more, false);
            assert!((250..=330).contains(&ran.iter().sum::<u32>()), "{ran:?}");
            assert!(ran.iter().all(|&count| count >= 5), "{ran:?}");
        }
    }

    #[test]
    fn a_reader_is_sent_little_and_less_once_behind() {
        let chat = command(20, 4000);
        let bytes_a_second =
            |cost, reconnects| flood(&[cost; 45], true, reconnects).iter().sum::<u32>() * 4000 / 60;
        assert!((100_000..140_000).contains(&bytes_a_second(chat, false)));
        assert!((1000..10_000).contains(&bytes_a_second(Cost { backlog: 1 << 20, ..chat }, false)));
        assert!(bytes_a_second(chat, true) < 200_000);
    }

    #[test]
    fn cheap_commands_keep_their_rate_beside_a_costly_flood() {
        let ran = flood(&[command(20, 30), command(20_000, 0)], true, false);
        assert!(ran[0] > 1100 && ran[1] > 20, "{ran:?}");
    }

    #[test]
    fn costly_commands_at_a_steady_pace_share_too() {
        let mut now = Instant::now();
        let (mut limiter, mut talker) = (RateLimiter::new(MILLISECOND * 50, now), Budget::new(now));
        for count in 0..20 {
            let priority = talker.priority(now);
            assert_eq!(priority == Priority::Sharing, count > 3, "{count}");
            limiter.charge((ONE, &mut talker), priority, command(20, 4000), false, now);
            now += MILLISECOND * 500;
        }
    }

    #[test]
    fn a_pasted_page_never_waits_for_the_shared_allowance() {
        let now = Instant::now();
        let (mut limiter, mut paster) = (RateLimiter::new(MILLISECOND * 50, now), Budget::new(now));
        for _ in 0..95 {
            let priority = paster.priority(now);
            assert!(priority < Priority::Sharing);
            limiter.charge((ONE, &mut paster), priority, command(300, 80), true, now);
        }
    }
}
