//! `mud serve`.

use anyhow::Result;

use crate::ServeOptions;
use crate::world::{self, SERVE};

/// Hosts a game until SIGINT or SIGTERM. SIGHUP reloads it.
pub fn serve(options: &ServeOptions) -> Result<()> {
    mud_server::serve(|| Ok(Server::open(options)?.0))
}

/// A game that is being hosted, as [`serve`] would. It leaves the process's signals and limits alone.
///
/// ```
/// use mud_cli::{GameOptions, ServeOptions, Server};
///
/// let game = GameOptions { no_save: true, ..GameOptions::default() };
/// let server = Server::open(&ServeOptions { game, port: 0, ..ServeOptions::default() })?;
/// std::thread::spawn(server.stopper());
/// server.run()?;
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Debug)]
pub struct Server(mud_server::Server);

impl Server {
    /// Loads the world and its save, and opens the ports.
    pub fn open(options: &ServeOptions) -> Result<Self> {
        let ServeOptions { ref game, port, web_port, no_web, frame_port, metrics_port, bind, guests, watch } =
            *options;
        let (files, host) = (world::read(game.world.as_deref(), SERVE)?, game.for_host(SERVE)?);
        let options = mud_server::Options {
            host,
            bind,
            port,
            web_port,
            no_web,
            frame_port,
            metrics_port,
            guests,
            watch,
        };
        Ok(Self(mud_server::Server::open(files, &options)?))
    }

    /// Where telnet is served.
    pub fn address(&self) -> std::net::SocketAddr {
        self.0.address()
    }

    /// A function that stops the server, from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + Sync + use<> {
        self.0.stopper()
    }

    /// Serves until it is stopped, then tells the players and saves.
    pub fn run(self) -> Result<()> {
        Ok(self.0.run()?)
    }
}
