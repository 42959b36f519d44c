//! A socket that does not block, with or without TLS.

use std::io::{self, Read, Write};
use std::time::Duration;

use mio::net::TcpStream;
use socket2::{SockRef, TcpKeepalive};

pub trait Socket: Read + Write {
    /// Whether a read that does not fill its buffer has left nothing behind.
    fn short_read_empties(&self) -> bool {
        true
    }

    /// Whether its handshake, if it has one, is over.
    fn is_ready(&self) -> bool {
        true
    }

    /// Says that nothing more will be written.
    fn end(&mut self) {}
}

impl Socket for TcpStream {}

/// Has the system give up on a peer that has answered nothing for this long. A quiet player's system still answers.
pub fn keep_alive(stream: &TcpStream, patience: Duration) -> io::Result<()> {
    // The system counts in whole seconds, and up to about nine hours.
    let part = |parts: u32| (patience / parts).clamp(Duration::from_secs(1), Duration::from_secs(30_000));
    let probes = TcpKeepalive::new().with_time(part(2)).with_interval(part(6)).with_retries(3);
    let socket = SockRef::from(stream);
    // Probes are not sent while output is unacknowledged, so that case needs a limit of its own.
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(part(1)))?;
    socket.set_tcp_keepalive(&probes)
}
