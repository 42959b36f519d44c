//! What 45 guests who flood a server with default settings do to those who play beside them.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use clap::Parser;
use mud_benches::process::cpu_time;
use mud_benches::server::{Result, Server, program, scratch};
use mud_core::wire::Frames;
use mud_server::frame_ids;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

const GUESTS: usize = 45;
/// With the guests, they stay within the limit on connections from one address.
const BYSTANDERS: usize = 4;
/// How often each guest's socket is read and filled.
const BEAT: Duration = Duration::from_millis(10);

const WORLD: &str = r#"
room "hall" {}
for number = 1, 200 do item("thing" .. number) { at = "hall" } end
command "ping" {
  "ping",
  perform = function(act)
    act.actor.pings = (act.actor.pings or 0) + 1
    act.actor:tell "PONG"
  end,
}
"#;

/// Measures `mud serve` on loopback, with saving on. Build it first: cargo build --release --workspace
#[derive(Parser)]
struct Args {
    /// Run only the floods with this in their name
    only: Option<String>,
    /// How long to measure the quiet server, and then each flood from its first moment
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=120))]
    seconds: u64,
}

#[derive(Clone, Copy)]
enum Link {
    Telnet,
    Gmcp,
    Web,
    Frames,
}

#[derive(Clone, Copy)]
enum Manner {
    /// As fast as the server takes it.
    Flat,
    /// Once in so many beats.
    Paced(usize),
    /// Likewise, on a new connection each time.
    Reconnecting(usize),
}

struct Flood {
    name: &'static str,
    link: Link,
    manner: Manner,
    /// Sent again and again.
    text: String,
}

fn floods() -> Vec<Flood> {
    let chat = format!("chat {}\n", "x".repeat(4000));
    let (chats, hauls) = (["s"; 50].join(";") + "\n", ["take all;drop all"; 25].join(";") + "\n");
    [
        ("Chains of an alias for a chat of 4,000 letters", Link::Telnet, Manner::Flat, &*chats),
        ("Such chats, a line each", Link::Telnet, Manner::Flat, &chat),
        ("Such chats, five a second from each", Link::Telnet, Manner::Paced(20), &chat),
        ("Such chats, each on a new connection", Link::Telnet, Manner::Reconnecting(50), &chat),
        ("Such chains, in frames", Link::Frames, Manner::Flat, &chats),
        ("Chains of `take all;drop all` among 200 things", Link::Telnet, Manner::Flat, &hauls),
        ("The same with GMCP", Link::Gmcp, Manner::Flat, &hauls),
        ("The same on the web", Link::Web, Manner::Flat, &hauls),
        ("Lines of `say hello`", Link::Telnet, Manner::Flat, "say hello\n"),
        ("Lines of `look`", Link::Telnet, Manner::Flat, "look\n"),
        ("Lines that are each saved", Link::Telnet, Manner::Flat, "ping\n"),
        ("A line that never ends", Link::Telnet, Manner::Flat, "x"),
    ]
    .map(|(name, link, manner, text)| Flood { name, link, manner, text: text.into() })
    .into()
}

struct Ports {
    telnet: u16,
    web: u16,
    frames: u16,
}

impl Link {
    fn wrap(self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::new();
        match self {
            Self::Telnet | Self::Gmcp => bytes.extend(text.bytes()),
            Self::Frames => Frames::write(
                frame_ids::LINE,
                json!({ "text": text.trim() }).to_string().as_bytes(),
                &mut bytes,
            ),
            Self::Web => {
                let json = json!({ "type": "input", "text": text.trim() }).to_string();
                let mut frame = Frame::message(json, OpCode::Data(Data::Text), true);
                frame.header_mut().mask = Some([0; 4]);
                frame.format(&mut bytes).expect("a vector takes all");
            }
        }
        bytes
    }

    fn enter(self, ports: &Ports, name: &str) -> Result<TcpStream> {
        let mut stream = connect(match self {
            Self::Telnet | Self::Gmcp => ports.telnet,
            Self::Web => ports.web,
            Self::Frames => ports.frames,
        })?;
        match self {
            Self::Gmcp => stream.write_all(b"\xff\xfd\xc9")?,
            Self::Web => drop(
                tungstenite::client(format!("ws://127.0.0.1:{}/ws", ports.web), &stream)
                    .map_err(|error| error.to_string())?,
            ),
            _ => {}
        }
        stream.write_all(&self.wrap(&format!("login {name}\n")))?;
        Ok(stream)
    }
}

fn connect(port: u16) -> Result<TcpStream> {
    let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    Ok(stream)
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!(
        "| Flood | Quiet p99, ms | p50; p99; longest, ms | p99 over quiet | Share of a core | KiB a second to a reader |"
    );
    println!("|---|---|---|---|---|---|");
    let is_wanted = |flood: &&Flood| args.only.as_ref().is_none_or(|part| flood.name.contains(part));
    floods().iter().filter(is_wanted).try_for_each(|flood| measure(flood, Duration::from_secs(args.seconds)))
}

fn measure(flood: &Flood, time: Duration) -> Result<()> {
    let folder = scratch()?;
    std::fs::write(folder.path().join("hall.lua"), WORLD)?;
    let free = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr().map(|address| address.port());
    let (web, frames) = (free()?, free()?);
    let mut command = program("mud")?;
    command.arg("serve").arg(folder.path());
    command.args(format!("--guests --web-port {web} --frame-port {frames}").split(' '));
    let server = Server::start("--port", &mut command)?;
    let ports = Ports { telnet: server.port, web, frames };

    let bystander = |number| Link::Telnet.enter(&ports, &format!("Bystander{number}"));
    let bystanders = (0..BYSTANDERS).map(bystander).collect::<Result<Vec<_>>>()?;
    let mut guests = Vec::new();
    for number in 0..GUESTS {
        let mut guest = flood.link.enter(&ports, &format!("Guest{number}"))?;
        guest.write_all(&flood.link.wrap(&format!("alias s chat {}\n", "x".repeat(4000))))?;
        guest.set_nonblocking(true)?;
        guests.push(guest);
    }
    std::thread::sleep(Duration::from_secs(1));

    let mut phase = |is_flooding: bool| {
        let end = Instant::now() + time;
        std::thread::scope(|scope| {
            let start = |(seed, stream)| scope.spawn(move || play(stream, seed, end));
            let playing: Vec<_> = (0..).zip(&bystanders).map(start).collect();
            drive(&mut guests, flood, &ports, is_flooding, end)?;
            let (mut waits, mut bytes) = (Vec::new(), 0);
            for player in playing {
                let (more, read) = player.join().map_err(|_| "a bystander failed")??;
                waits.extend(more);
                bytes = read.max(bytes);
            }
            waits.sort_unstable();
            let percentile =
                |percent: usize| waits[(waits.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3;
            Result::Ok(([50, 99, 100].map(percentile), bytes as f64 / 1024.0 / time.as_secs_f64()))
        })
    };
    let ([_, quiet, _], _) = phase(false)?;
    let before = cpu_time(server.process.id())?;
    let ([p50, p99, longest], kib) = phase(true)?;
    let share = (cpu_time(server.process.id())? - before).div_duration_f64(time) * 100.0;
    println!(
        "| {} | {quiet:.2} | {p50:.2}; {p99:.2}; {longest:.1} | {:.1}× | {share:.1}% | {kib:.0} |",
        flood.name,
        p99 / quiet
    );
    Ok(())
}

/// Reads what has come on a socket that does not block.
fn drain(mut stream: &TcpStream) -> usize {
    let mut buffer = [0; 1 << 16];
    std::iter::from_fn(|| io::Read::read(&mut stream, &mut buffer).ok().filter(|&count| count > 0)).sum()
}

/// The guests read all that they are sent, so that nothing holds them back but the server.
fn drive(
    guests: &mut [TcpStream],
    flood: &Flood,
    ports: &Ports,
    is_flooding: bool,
    end: Instant,
) -> Result<()> {
    let once = flood.link.wrap(&flood.text);
    let many = once.repeat((1usize << 16).div_ceil(once.len()));
    let mut sent = [0; GUESTS];
    for beat in (0..).take_while(|_| Instant::now() < end) {
        for (number, guest) in guests.iter_mut().enumerate() {
            drain(guest);
            let bytes = match flood.manner {
                _ if !is_flooding => continue,
                Manner::Flat => &many,
                Manner::Paced(beats) | Manner::Reconnecting(beats) if (beat + number) % beats > 0 => continue,
                Manner::Paced(_) => &once,
                Manner::Reconnecting(_) => {
                    let _ = guest.shutdown(std::net::Shutdown::Both);
                    *guest = flood.link.enter(ports, &format!("Guest{number}-{beat}"))?;
                    guest.set_nonblocking(true)?;
                    &once
                }
            };
            sent[number] = (sent[number] + guest.write(&bytes[sent[number]..]).unwrap_or(0)) % bytes.len();
        }
        std::thread::sleep(BEAT);
    }
    Ok(())
}

/// Types about twelve commands a second, each of which is saved. Returns the waits, and the bytes read.
fn play(mut stream: &TcpStream, seed: u64, end: Instant) -> Result<(Vec<Duration>, usize)> {
    let (mut dice, mut waits, mut bytes) = (rand_pcg::Pcg64Mcg::seed_from_u64(seed), Vec::new(), 0);
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, stream), Vec::new());
    while Instant::now() < end {
        std::thread::sleep(Duration::from_micros(dice.random_range(55_000..105_000)));
        stream.set_nonblocking(true)?;
        bytes += drain(stream);
        stream.set_nonblocking(false)?;
        let began = Instant::now();
        stream.write_all(b"ping\r\n")?;
        line.clear();
        while !line.ends_with(b"PONG\r\n") {
            line.clear();
            match reader.read_until(b'\n', &mut line)? {
                0 => return Err("a bystander was dropped".into()),
                count => bytes += count,
            }
        }
        waits.push(began.elapsed());
    }
    Ok((waits, bytes))
}
