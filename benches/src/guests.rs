//! A hosted world, and those who come into it.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::server::{Result, Server, here, program, scratch};

/// Hosts a square of rooms, with this Lua too.
pub fn host(side: usize, more: &str) -> Result<(Server, TempDir)> {
    let folder = scratch()?;
    std::fs::write(folder.path().join("grid.lua"), crate::grid(side).file("grid.lua").unwrap_or_default())?;
    std::fs::write(folder.path().join("more.lua"), more)?;
    std::fs::copy(here("worlds/grid/world.toml"), folder.path().join("world.toml"))?;
    let server = Server::start("--port", program("mud")?.arg("serve").arg(folder.path()).arg("--guests"))?;
    visit(&server, "login First")?;
    Ok((server, folder))
}

/// Logs in, and reads the first room.
pub fn visit(server: &Server, login: &str) -> Result<TcpStream> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port))?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    stream.write_all(format!("{login}\r\n").as_bytes())?;
    for line in BufReader::new(&stream).split(b'\n') {
        if line?.starts_with(b"Exits:") {
            return Ok(stream);
        }
    }
    Err(format!("\"{login}\" was refused").into())
}

/// The latencies among `mudload`'s figures.
pub fn latency(figures: &Value) -> String {
    let [p50, p99, max] =
        ["p50_us", "p99_us", "max_us"].map(|field| figures[field].as_f64().unwrap_or(f64::NAN) / 1000.0);
    format!("p50 {p50:.1} ms, p99 {p99:.1} ms, longest {max:.1} ms")
}
