//! Starts a server, and puts `mudload` on it.

use std::error::Error;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// A benchmark stops at any error.
pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A file of this package.
pub fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Another program of the same build.
pub fn program(name: &str) -> Result<Command> {
    Ok(command(&std::env::current_exe()?.with_file_name(name)))
}

/// A program whose games leave their backups beside it, and not among the user's own.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("XDG_DATA_HOME", program.with_file_name("bench-data"));
    command
}

/// Beside the build, because the system's folder for these may be in memory, where a commit costs nothing.
pub fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(std::env::current_exe()?.with_file_name(""))?)
}

/// A server on loopback, which is killed when this is dropped.
#[derive(Debug)]
pub struct Server {
    /// Its process.
    pub process: Child,
    /// Where it listens.
    pub port: u16,
}

impl Server {
    /// `flag` is the option that takes its port.
    pub fn start(flag: &str, command: &mut Command) -> Result<Self> {
        Self::start_logging(flag, command, Stdio::null())
    }

    /// Likewise, with its log kept.
    pub fn start_logging(flag: &str, command: &mut Command, log: Stdio) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let server = Self { process: command.args([flag, &port.to_string()]).stderr(log).spawn()?, port };
        let listening = |_| {
            std::thread::sleep(Duration::from_millis(100));
            TcpStream::connect((Ipv4Addr::LOCALHOST, port)).ok()
        };
        (0..600).find_map(listening).ok_or("the server did not start")?;
        Ok(server)
    }

    /// Runs `mudload` with a profile and these arguments, and returns its figures.
    pub fn load(&self, profile: &str, args: &str) -> Result<serde_json::Value> {
        let load = program("mudload")?
            .args(format!("--port {} --pid {} {args}", self.port, self.process.id()).split_whitespace())
            .arg("--profile")
            .arg(here(&format!("profiles/{profile}.toml")))
            .stderr(Stdio::inherit())
            .output()?;
        if !load.status.success() {
            return Err(format!("the {profile} run had errors").into());
        }
        Ok(serde_json::from_slice(&load.stdout)?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
