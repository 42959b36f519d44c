//! What Linux says of a running server.

use std::io;

/// Its resident memory.
pub fn resident_kib(pid: u32) -> io::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let figure = status.split("VmRSS:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    figure.ok_or_else(|| io::Error::other("the server has gone"))
}
