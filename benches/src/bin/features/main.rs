//! Times each feature through each interface that reaches it, at three sizes, and marks what grows faster than its job.

mod calls;
mod cases;
mod clients;
mod embedded;
mod hosted;
mod subcommands;
mod table;
mod timing;

use std::path::PathBuf;

use clap::Parser;

use mud_benches::server::Result;
use table::Table;

/// Prints the CPU time of each feature at three sizes. Fails if any did not do its work.
#[derive(Parser)]
struct Options {
    /// Run only the cases with one of these in their name, such as "lua/" or "mud/check"
    filters: Vec<String>,
    /// The program to time [default: the one beside this]
    #[arg(long, value_name = "FILE")]
    mud: Option<PathBuf>,
    /// Go only through these interfaces [default: all]
    #[arg(long, value_delimiter = ',')]
    through: Vec<cases::Interface>,
}

fn main() -> Result<()> {
    let Options { filters, mud, through } = Options::parse();
    let mud = mud.unwrap_or(std::env::current_exe()?.with_file_name("mud")).canonicalize()?;
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let mut table = Table::default();
    for (name, case) in cases::read()?.iter().filter(|(name, _)| is_wanted(name)) {
        let mut interfaces = case.interfaces();
        interfaces.retain(|interface| through.is_empty() || through.contains(interface));
        table.add(name, &case.scale, |size| {
            let mut times = embedded::time(case, size, &interfaces)?;
            times.extend(hosted::time(&mud, case, size, &interfaces)?);
            Ok(times.into_iter().map(|(interface, time)| (interface.name(), time)).collect())
        });
    }
    for (name, scale, time) in calls::all().into_iter().filter(|(name, ..)| is_wanted(name)) {
        table.add(name, &scale, |size| Ok(vec![("rust".into(), time(size)?)]));
    }
    for (name, scale, time) in subcommands::all().into_iter().filter(|(name, ..)| is_wanted(name)) {
        table.add(name, &scale, |size| Ok(vec![("mud".into(), time(&subcommands::Desk::new(&mud)?, size)?)]));
    }
    table.finish()
}
