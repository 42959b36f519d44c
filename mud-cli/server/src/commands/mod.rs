//! The commands that a server adds. Each is an entry in [`COMMANDS`], and a section of the catalogue.

mod admin;
pub mod bans;
pub mod connection;

use mud_core::{Act, Action, Command, Outcome, Role, RulesBuilder};
use mud_host::Profile;

use crate::net::ClientId;
use crate::{Result, Server};

pub const PASSWORD: &str = "change_password";
pub const RESET_PASSWORD: &str = "reset_password";

/// The part of a command that runs in the game. If it passes the action to the host, the server's part follows.
type InGame = fn(&mut Act<'_>) -> Outcome;
type OnServer = fn(&mut Server, ClientId, &Action) -> Result<()>;

const PASS_ON: InGame = |act| act.pass_to_host();

const COMMANDS: &[(&str, Role, InGame, OnServer)] = &[
    (PASSWORD, Role::Player, PASS_ON, connection::change_password),
    ("encoding", Role::Player, PASS_ON, connection::encoding),
    ("set_paging", Role::Player, connection::page, connection::apply_choices),
    ("go_ahead", Role::Player, connection::go_ahead, connection::apply_choices),
    ("add_ban", Role::Admin, bans::ban, bans::enforce),
    ("lift_ban", Role::Admin, bans::unban, |_, _, _| Ok(())),
    ("list_connections", Role::Admin, PASS_ON, admin::list_connections),
    ("reload_world", Role::Admin, PASS_ON, admin::reload),
    (RESET_PASSWORD, Role::Admin, PASS_ON, admin::reset_password),
    ("set_role", Role::Admin, PASS_ON, admin::set_role),
];

/// What a server adds to every world: its words, its commands, and channels, mail and boards.
pub const PROFILE: Profile = Profile { name: "serve", extend: add_commands };

/// Adds only the server's catalogue, for a host that checks how a world rewords it.
pub fn add_words(rules: &mut RulesBuilder) {
    rules.catalogue("en", include_str!("../catalogue/en.toml"));
    rules.catalogue("zh", include_str!("../catalogue/zh.toml"));
}

fn add_commands(rules: &mut RulesBuilder) {
    add_words(rules);
    mud_core::community::add_to(rules);
    for &(name, role, in_game, _) in COMMANDS {
        rules.command(Command::new(name).standard().hooks(false).role(role).perform(in_game));
    }
}

/// One of an action's words, or nothing.
pub fn slot<'a>(action: &'a Action, name: &str) -> &'a str {
    action.slot(name).as_str().unwrap_or_default()
}

impl Server {
    /// Runs the server's part of the commands that the game has passed on.
    #[inline]
    pub(crate) fn run_host_actions(&mut self) -> Result<()> {
        // Those that a reload's own scripts make wait for the next round.
        for _ in 0..self.clients.host_actions.len() {
            let Some(action) = self.clients.host_actions.pop_front() else { break };
            match COMMANDS.iter().find(|command| command.0 == action.name()) {
                Some(&(_, role, _, on_server)) => self.run_host_action(&action, role, on_server)?,
                None => self.relay_channel(&action),
            }
        }
        Ok(())
    }

    fn run_host_action(&mut self, action: &Action, role: Role, on_server: OnServer) -> Result<()> {
        let may = self.host.world().role(action.actor()) >= role;
        let Some(id) = self.clients.of(action.actor()).filter(|_| may) else { return Ok(()) };
        if role == Role::Admin {
            let by = self.clients.get(id).map(|client| client.session.name.to_string());
            let (name, text) = (slot(action, "name"), slot(action, "text"));
            tracing::info!(by, command = action.name(), name, text, "Administered");
        }
        on_server(self, id, action)
    }
}
