//! The command line.

use std::io::{ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use mud_core::Role;

use crate::log::{Log, inform};

const EXAMPLES: &str = "\
Examples:
  mud                         play the built-in world
  mud new cottage             start a world of your own
  mud play cottage            play it, and see your edits at once
  mud check cottage           find its mistakes
  mud serve cottage --guests  host it";

/// Plays and hosts text worlds written in Lua. With no command, plays the built-in world.
#[derive(Parser)]
#[command(name = "mud", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: PlayOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Play a world here, alone
    #[command(
        after_help = "Examples:\n  mud play cottage --build\n  mud play cottage --transcript cottage/tests/win.txt"
    )]
    Play(PlayOptions),
    /// Host a world for many players, by telnet and on the web
    #[command(
        after_help = "Examples:\n  mud serve cottage --guests --watch\n  mud serve cottage --bind 0.0.0.0"
    )]
    Serve {
        #[command(flatten)]
        options: ServeOptions,
        /// The least that is logged: error, warn, info or debug
        #[arg(long, value_name = "LEVEL", default_value = "info")]
        log: tracing::Level,
    },
    #[command(flatten)]
    Tool(crate::tools::Tool),
    /// Make a world from the areas of CircleMUD, tbaMUD, Merc or ROM
    #[cfg(feature = "import")]
    #[command(
        after_help = "Examples:\n  mud import tbamud/lib/world realm\n  mud import keep.are keep --start 11400"
    )]
    Import(crate::ImportOptions),
    /// Make or change an account of a hosted world that is not running, or list them
    #[command(after_help = "Example:\n  mud account cottage --name Alice --role admin")]
    Account(AccountOptions),
    /// Show a recorded game again, exactly as it went
    #[command(
        after_help = "Example:\n  mud play cottage --record game.log\n  mud replay cottage game.log --until 20"
    )]
    Replay(ReplayOptions),
    #[command(flatten)]
    Save(crate::saves::Command),
    /// Print a script that completes these commands in your shell
    #[command(after_help = "Example:\n  source <(mud completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Which world to run, and where its state goes.
#[derive(Debug, Clone, Default, Args)]
pub struct GameOptions {
    /// A .lua file or a folder [default: the built-in world]
    pub world: Option<PathBuf>,
    /// Save to this file [default: beside the world]
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Start a new game, and keep nothing
    #[arg(long, conflicts_with_all = ["save", "start_over"])]
    pub no_save: bool,
    /// Start a new game, and keep the old save as a backup
    #[arg(long)]
    pub start_over: bool,
    /// Keep the save's backups in this folder [default: among the user's data]
    #[arg(long, value_name = "FOLDER")]
    pub backups: Option<PathBuf>,
    /// Make no backups
    #[arg(long, conflicts_with = "backups")]
    pub no_backups: bool,
    /// Seed the dice of a new game [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Record the game to this file, for `mud replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

/// How to play.
#[derive(Debug, Clone, Default, Args)]
pub struct PlayOptions {
    /// The game.
    #[command(flatten)]
    pub game: GameOptions,
    /// Your character's name [default: Player]
    #[arg(long)]
    pub name: Option<String>,
    /// Have the builders' commands, such as dig, inspect and lua
    #[arg(long)]
    pub build: bool,
    /// Play a new game that is not saved, and write it to this file for `mud test`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "start_over"])]
    pub transcript: Option<PathBuf>,
}

/// How to host.
#[derive(Debug, Clone, Args)]
pub struct ServeOptions {
    /// The game.
    #[command(flatten)]
    pub game: GameOptions,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = Self::default().port)]
    pub port: u16,
    /// The web client's port [default: the next one up]
    #[arg(long, value_name = "PORT", hide = cfg!(not(feature = "web")))]
    pub web_port: Option<u16>,
    /// Do not serve the web client
    #[arg(long, conflicts_with = "web_port", hide = cfg!(not(feature = "web")))]
    pub no_web: bool,
    /// Take framed messages on this port, for clients that are not terminals
    #[arg(long, value_name = "PORT")]
    pub frame_port: Option<u16>,
    /// Serve /health and /metrics on this port, on loopback whatever --bind says
    #[arg(long, value_name = "PORT", hide = cfg!(not(feature = "metrics")))]
    pub metrics_port: Option<u16>,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Self::default().bind)]
    pub bind: IpAddr,
    /// Let people in without an account; they are not kept
    #[arg(long)]
    pub guests: bool,
    /// Reload when the world's files change, as well as on SIGHUP
    #[arg(long)]
    pub watch: bool,
}

impl Default for ServeOptions {
    fn default() -> Self {
        Self {
            game: GameOptions::default(),
            port: 4000,
            web_port: None,
            no_web: false,
            frame_port: None,
            metrics_port: None,
            bind: Ipv4Addr::LOCALHOST.into(),
            guests: false,
            watch: false,
        }
    }
}

/// Which account to change, and how.
#[derive(Debug, Clone, Default, Args)]
pub struct AccountOptions {
    /// A .lua file or a folder [default: the built-in world]
    pub world: Option<PathBuf>,
    /// The world's save, if that is not beside it
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// The account, which is made if there is none [default: list them all]
    #[arg(long)]
    pub name: Option<String>,
    /// Give it this role: player, builder or admin
    #[arg(long, requires = "name", value_parser = |word: &str| Role::named(word).ok_or("there is no such role"))]
    pub role: Option<Role>,
    /// Ask for a new password
    #[arg(long, requires = "name")]
    pub password: bool,
}

/// What to replay.
#[derive(Debug, Clone, Default, Args)]
#[command(allow_missing_positional = true)]
pub struct ReplayOptions {
    /// The world that was recorded [default: the built-in world]
    pub world: Option<PathBuf>,
    /// The recording
    pub file: PathBuf,
    /// Print only what this player read, with nothing added
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Stop after this step, and play on from the keyboard
    #[arg(long, value_name = "STEP")]
    pub until: Option<usize>,
    /// If the world has changed, use the copy in the recording
    #[arg(long)]
    pub as_recorded: bool,
    /// If the world has changed, use it as it is now, to try a fix
    #[arg(long, conflicts_with = "as_recorded")]
    pub as_edited: bool,
}

/// Runs the `mud` command with the process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(options) => Log::start().and_then(|()| crate::play(&options)),
        Command::Serve { options, log } => {
            tracing_subscriber::fmt()
                .with_max_level(log)
                .with_writer(|| Log)
                .with_target(false)
                .log_internal_errors(false)
                .init();
            Log::start().and_then(|()| crate::serve(&options))
        }
        Command::Account(options) => crate::account(&options),
        Command::Replay(options) => crate::replay(&options),
        Command::Tool(tool) => tool.run(),
        #[cfg(feature = "import")]
        Command::Import(options) => crate::import(&options),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mud", &mut script);
            std::io::stdout().write_all(&script).map_err(Into::into)
        }
        Command::Save(command) => command.run(),
    };
    Log::finish();
    let Err(error) = result else { return ExitCode::SUCCESS };
    // Whoever was reading has had enough.
    if error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    inform(&mud_host::describe(&*error));
    ExitCode::FAILURE
}
