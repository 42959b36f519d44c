//! Runs a line a command at a time, so that each is charged for and others can go between them.

use mud_core::Entity;
use mud_core::internal::Hosting;
use mud_host::Step;

use crate::net::{Client, ClientId, State};
use crate::{Result, Server};

impl Server {
    /// Runs the line's first command, or all of it if clients' rates have no limit.
    #[inline]
    pub(crate) fn begin_line(&mut self, id: ClientId, player: Entity, line: &str) -> Result<()> {
        match self.clients.are_metered() {
            true => self.run_part(id, player, Step::Begin(player, line.into())),
            false => self.run_command(Step::Input(player, line.into())),
        }
    }

    pub(crate) fn continue_line(&mut self, id: ClientId) -> Result<()> {
        let Some(client) = self.clients.get(id) else { return Ok(()) };
        client.is_mid_line = false;
        if let State::Playing(player) = client.state() {
            client.session.pager.iter_mut().for_each(|pager| pager.resume());
            self.run_part(id, player, Step::Continue(player))?;
        }
        self.follow_input(id);
        self.clients.with(id, Client::finish_line);
        Ok(())
    }

    fn run_part(&mut self, id: ClientId, player: Entity, step: Step<'_>) -> Result<()> {
        self.run_command(step)?;
        if let Some(client) = self.clients.get(id) {
            client.is_mid_line = self.host.engine().has_more_input(player);
        }
        Ok(())
    }
}
