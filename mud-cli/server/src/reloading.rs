//! Applies edits to the world, its settings and its certificate while the game goes on.

use mud_core::Role;
use mud_host::{Error, Hold, describe};

use crate::Server;
use crate::settings::Settings;

impl Server {
    pub(crate) fn start_reload(&mut self, hold: Hold) {
        let mut start = || {
            let source = self.host.files().read_again()?;
            self.listeners.read_certificate(&Settings::of(&source)?, self.host.files())?;
            self.host.start_reload(source, hold)
        };
        match start() {
            Ok(true) => {}
            other => self.report_reload(other),
        }
    }

    pub(crate) fn finish_reload(&mut self) {
        let Some(result) = self.host.finish_reload(&mut self.clients) else { return };
        let result = result.and_then(|()| Ok(Settings::of(&self.host.files().source)?));
        let result = result.map(|settings| self.settings = settings);
        self.configure();
        self.mark_data_stale();
        self.report_reload(result.map(|()| true));
    }

    fn report_reload(&mut self, changed: Result<bool, Error>) {
        let (key, why) = match changed {
            Ok(true) => {
                tracing::info!("Reloaded.");
                ("reload_world.done", String::new())
            }
            Ok(false) => {
                tracing::info!("The world's files have not changed.");
                ("reload_world.same", String::new())
            }
            Err(error @ Error::HeldBack(_)) => {
                tracing::warn!("The edit is held back; `reload` or SIGHUP takes it.\n{error}");
                let world = self.host.world();
                let admins = world.players().filter(|&player| world.role(player) == Role::Admin);
                self.reloaders = admins.filter_map(|admin| self.clients.of(admin)).collect();
                ("reload_world.held", error.to_string())
            }
            Err(error) => {
                let why = describe(&error);
                tracing::error!("The edit was not taken; the game goes on as it was.\n{why}");
                ("reload_world.failed", why)
            }
        };
        for id in std::mem::take(&mut self.reloaders) {
            self.say(id, key, &why);
        }
    }
}
