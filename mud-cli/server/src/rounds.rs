//! The loop: wait, give each client a turn, save, and let out what has been saved.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use mio::Events;
use mud_core::wire::Lines;
use mud_host::{Hold, Notice};

use crate::net::{ClientId, Listeners};
use crate::server::{Event, WAKER};
use crate::{Result, Server};

/// Commands that one client may run before the next has a turn.
const TURN: usize = 8;
/// A commit costs as much as dozens of commands, so under load they are this far apart, unless everyone is waiting.
const COMMIT_GAP: Duration = Duration::from_millis(2);
/// Under load means that the last commit was of at least this many commands.
const BUSY_COMMIT: u64 = 16;
/// How often clients who are over their rate or their time are looked at.
const HOUSEKEEPING_EVERY: Duration = Duration::from_millis(50);

impl Server {
    pub(crate) fn run_rounds(&mut self) -> Result<()> {
        let mut events = Events::with_capacity(1024);
        loop {
            self.release()?;
            let timeout = self.idle_time();
            match self.poll.poll(&mut events, timeout) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            }
            self.now = Instant::now();
            self.clients.begin_round(self.now);
            self.tick();
            for event in &events {
                match event.token() {
                    Listeners::TOKEN => self.listeners.are_due = true,
                    WAKER => {}
                    _ => self.clients.wake(event),
                }
            }
            let mut has_verdicts = false;
            while let Ok(event) = self.inbox.try_recv() {
                match event {
                    Event::Notice(Notice::Saved) => {
                        self.host.finish_saving()?;
                        self.release_output();
                        self.committed = self.now;
                    }
                    Event::Notice(Notice::Reload) => self.start_reload(Hold::Nothing),
                    Event::Notice(Notice::Edited) => self.start_reload(Hold::Harm),
                    Event::Notice(Notice::Loaded) => self.finish_reload(),
                    Event::Notice(Notice::BotsAnswered) => has_verdicts = true,
                    Event::Notice(Notice::Stop) => return Ok(()),
                    Event::Password(result) => self.handle_password_result(result)?,
                    #[cfg(feature = "metrics")]
                    Event::Scrape(answer) => drop(answer.send(self.scrape())),
                }
            }
            if self.now >= self.last_housekeeping + HOUSEKEEPING_EVERY {
                self.housekeeping()?;
            }
            if self.listeners.are_due {
                self.listeners.accept(&mut self.clients, &self.settings);
            }
            self.take_turns()?;
            if has_verdicts {
                self.host.take_verdicts(&mut self.clients)?;
                self.mark_data_stale();
            }
        }
    }

    fn tick(&mut self) {
        let has_timers = self.host.idle_time() == Some(Duration::ZERO);
        self.host.tick(self.now, &mut self.clients);
        if has_timers {
            self.mark_data_stale();
            #[cfg(feature = "metrics")]
            self.metrics
                .iter_mut()
                .for_each(|metrics| metrics.ran(&self.host.engine().stats().last, self.now));
        }
    }

    /// Serves all who are ready, and then for a moment those who have had to wait.
    fn take_turns(&mut self) -> Result<()> {
        let is_busy = self.owes_replies() || !self.clients.ready.is_empty();
        self.clients.read_ready();
        for _ in 0..self.clients.ready.len() {
            self.clients.begin_turn().map_or(Ok(()), |(id, lines)| self.take_turn(id, lines))?;
        }
        let mut is_first = true;
        while let Some((id, lines)) = self.clients.begin_awaited_turn(std::mem::take(&mut is_first), is_busy)
        {
            self.take_turn(id, lines)?;
        }
        Ok(())
    }

    fn owes_replies(&self) -> bool {
        self.host.is_saving() || self.host.has_unsaved()
    }

    fn take_turn(&mut self, id: ClientId, mut lines: Lines) -> Result<()> {
        for _ in 0..TURN {
            let Some(client) = self.clients.admit(id, &lines) else { break };
            let encoding = client.telnet().map(|telnet| telnet.encoding).unwrap_or_default();
            if client.is_mid_line {
                self.continue_line(id)?;
            } else if let Some(inbound) = client.inbox.pop(&lines) {
                self.handle_inbound(id, inbound)?;
            } else if let Some(line) = lines.next_bytes() {
                client.line_entered();
                let line = line.and_then(|line| encoding.decode(line));
                self.handle_line(id, line.as_deref().map_err(|&bad| bad))?;
            }
            if !self.clients.charge(&lines) {
                break;
            }
        }
        self.clients.end_turn(id, lines);
        Ok(())
    }

    /// Lets out the output whose causes are on the disk, and starts a commit for the rest when one is due.
    fn release(&mut self) -> Result<()> {
        self.run_host_actions()?;
        self.handle_dropped()?;
        self.handle_closed()?;
        while let Some(id) = self.clients.next_owed_prompt() {
            self.follow_text(id);
        }
        self.host.flush_recording();
        #[cfg(feature = "metrics")]
        self.metrics.iter_mut().filter(|_| self.host.has_unsaved()).for_each(|metrics| metrics.has_unsaved());
        if self.commit_wait() == Some(Duration::ZERO) {
            if self.clients.are_all_waiting() && self.clients.ready.is_empty() {
                self.host.save_now()?;
                self.committed = Instant::now();
            } else {
                self.host.start_saving();
            }
            let commands = self.host.engine().stats().commands;
            self.is_busy =
                commands - std::mem::replace(&mut self.commands_committed, commands) >= BUSY_COMMIT;
        }
        if !self.host.has_unsaved() {
            self.clients.seal();
            #[cfg(feature = "metrics")]
            self.metrics.iter_mut().for_each(crate::metrics::Metrics::sealed);
            if !self.host.is_saving() {
                self.release_output();
            }
        }
        Ok(())
    }

    fn release_output(&mut self) {
        self.clients.release_sealed();
        #[cfg(feature = "metrics")]
        self.metrics.iter_mut().for_each(crate::metrics::Metrics::released);
    }

    fn commit_wait(&self) -> Option<Duration> {
        (self.host.has_unsaved() && !self.host.is_saving()).then(|| {
            match !self.is_busy || self.clients.are_all_waiting() {
                true => Duration::ZERO,
                false => COMMIT_GAP.saturating_sub(self.committed.elapsed()),
            }
        })
    }

    fn idle_time(&self) -> Option<Duration> {
        let busy = !self.clients.ready.is_empty()
            || !self.clients.dropped.is_empty()
            || !self.clients.closed.is_empty()
            || !self.clients.host_actions.is_empty()
            || self.listeners.are_due;
        let has_chores =
            self.listeners.are_stuck || !self.clients.throttled.is_empty() || self.stale_subscribers > 0;
        let deadline = self.clients.next_deadline().into_iter().chain(self.presence.next_deadline()).min();
        let waits = [
            busy.then_some(Duration::ZERO),
            self.commit_wait(),
            self.clients.next_awaited(self.owes_replies()),
            self.host.idle_time(),
            has_chores.then_some(HOUSEKEEPING_EVERY),
            deadline.map(|due| due.saturating_duration_since(Instant::now()).max(HOUSEKEEPING_EVERY)),
        ];
        waits.into_iter().flatten().min()
    }

    fn housekeeping(&mut self) -> Result<()> {
        self.last_housekeeping = self.now;
        self.clients.unthrottle();
        self.listeners.are_due |= self.listeners.are_stuck;
        while let Some(id) = self.clients.next_overdue() {
            self.dismiss(id, "login.too_slow", "");
        }
        self.end_graces()?;
        self.refresh_subscribers();
        Ok(())
    }
}
