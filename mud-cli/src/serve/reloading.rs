//! Takes up edits to the world, its settings and its certificate while the game goes on.

use std::sync::Arc;

use anyhow::Result;
use mud_core::Role;
use mud_script::Source;

use super::{Server, Settings, folder};
use crate::args::describe;
use crate::host::{HeldBack, Hold};

impl Server {
    pub(super) fn start_reload(&mut self, hold: Hold) {
        let mut start = || {
            let source = self.host.files.read_again()?;
            self.read_settings(&source)?;
            self.host.files.start_loading(source, hold, Arc::clone(&self.notify))
        };
        match start() {
            Ok(true) => {}
            other => self.report_reload(other),
        }
    }

    pub(super) fn finish_reload(&mut self) {
        let Some(result) = self.host.finish_reload(&mut self.clients) else { return };
        let result = result.and_then(|()| Settings::of(&self.host.files.source).map_err(Into::into));
        let result = result.map(|settings| self.settings = settings);
        self.configure();
        self.stir();
        self.report_reload(result.map(|()| true));
    }

    /// Checks the settings, and takes up the certificate that they name.
    fn read_settings(&mut self, source: &Source) -> Result<()> {
        self.listeners.read_certificate(&Settings::of(source)?, folder(self.host.files.path.as_deref()))
    }

    fn report_reload(&mut self, changed: Result<bool>) {
        let (key, why) = match changed {
            Ok(true) => {
                tracing::info!("Reloaded.");
                ("reload_world.done", String::new())
            }
            Ok(false) => {
                tracing::info!("The world's files have not changed.");
                ("reload_world.same", String::new())
            }
            Err(error) if error.is::<HeldBack>() => {
                tracing::warn!("The edit is held back; `reload` or SIGHUP takes it.\n{error}");
                let world = self.host.engine.world();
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
