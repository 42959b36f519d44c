//! What Linux says of a running server.

use std::io;
use std::time::Duration;

use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

/// Its resident memory.
pub fn resident_kib(pid: u32) -> io::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let figure = status.split("VmRSS:").nth(1).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    figure.ok_or_else(|| io::Error::other("the server has gone"))
}

/// Its CPU time so far, on all its threads.
pub fn cpu_time(pid: u32) -> io::Result<Duration> {
    Ok(clock_getcpuclockid(Pid::from_raw(pid.cast_signed()))?.now()?.into())
}
