//! The subcommands for authors.

mod check;
#[cfg(feature = "bots")]
mod duel;
mod export;
mod map;
mod new;
mod test;

use std::path::PathBuf;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Tool {
    /// Start a world, with a test and settings for your editor
    #[command(after_help = "Example:\n  mud new cottage && mud play cottage")]
    New {
        /// A folder that is empty, or does not exist yet
        folder: PathBuf,
    },
    /// Find every mistake in a world, without playing it
    #[command(after_help = "Examples:\n  mud check cottage\n  mud check cottage --save cottage/serve.save")]
    Check(check::Options),
    /// Run a world's transcripts, or let automatic players look for faults
    #[command(
        after_help = "Examples:\n  mud test cottage\n  mud test cottage --update\n  mud test cottage --explore"
    )]
    Test(test::Options),
    /// Draw a world
    #[command(after_help = "Examples:\n  mud map cottage -o cottage.svg\n  mud map cottage --format mermaid")]
    Map(map::Options),
    /// Write what builders have made in the game as a file of the world
    #[command(after_help = "Example:\n  mud play cottage --build\n  mud export cottage")]
    Export(export::Options),
    /// Play two snake bots against each other, at full speed
    #[command(
        after_help = "Examples:\n  mud duel mine.lua searcher\n  mud duel mine.lua yours.lua --games 100 --json"
    )]
    #[cfg(feature = "bots")]
    Duel(duel::Options),
}

impl Tool {
    pub fn run(self) -> Result<()> {
        match self {
            Self::New { folder } => new::new(&folder),
            Self::Check(options) => check::check(&options),
            Self::Test(options) => test::test(&options),
            Self::Map(options) => map::map(&options),
            Self::Export(options) => export::export(&options),
            #[cfg(feature = "bots")]
            Self::Duel(options) => duel::duel(&options),
        }
    }
}

/// "1 room", "2 rooms".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
