//! A player at the far end of each interface.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::time::Duration;

use flate2::write::ZlibDecoder;
use mud_core::wire::Frames;
use mud_server::frame_ids;
use serde_json::json;
use tungstenite::WebSocket;

use crate::cases::Interface;
use mud_benches::server::Result;

/// WILL TTYPE, which is "XTERM"; WILL NAWS, 80 by 24; DO GMCP; DO MSDP, and REPORT ROOM.
const EVERYTHING: &[u8] =
    b"\xff\xfb\x18\xff\xfa\x18\0XTERM\xff\xf0\xff\xfb\x1f\xff\xfa\x1f\0\x50\0\x18\xff\xf0\
    \xff\xfd\xc9\xff\xfd\x45\xff\xfa\x45\x01REPORT\x02ROOM\xff\xf0";
/// WONT TTYPE, DO MCCP2.
const COMPRESS: &[u8] = b"\xff\xfc\x18\xff\xfd\x56";
const COMPRESSION_BEGINS: &[u8] = b"\xff\xfa\x56\xff\xf0";

/// How to reach a server on loopback.
#[derive(Default)]
pub struct Ports {
    telnet: u16,
    tls: u16,
    web: u16,
    frames: u16,
    trust: Option<Arc<rustls::ClientConfig>>,
}

impl Ports {
    /// Gives a world a certificate, and trusts it.
    pub fn certify(&mut self, world: &Path) -> Result<()> {
        let made = rcgen::generate_simple_self_signed(["localhost".into()])?;
        fs::write(world.join("cert.pem"), made.cert.pem())?;
        fs::write(world.join("key.pem"), made.signing_key.serialize_pem())?;
        let mut settings = File::options().append(true).open(world.join("world.toml"))?;
        settings.write_all(b"\n[server.tls]\ncertificate = 'cert.pem'\nkey = 'key.pem'\n")?;
        let mut roots = rustls::RootCertStore::empty();
        roots.add(made.cert.der().clone())?;
        let config =
            rustls::ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions()?.with_root_certificates(roots);
        self.trust = Some(config.with_no_client_auth().into());
        Ok(())
    }

    /// Reads a server's log until it is listening.
    pub fn read(&mut self, log: impl Iterator<Item = io::Result<String>>) -> Result<()> {
        let mut seen = String::new();
        for line in log {
            let line = line?;
            let port = || line.rsplit(':').next().unwrap_or_default().trim_end_matches('/').parse();
            match () {
                () if line.contains("Framed messages") => self.frames = port()?,
                () if line.contains("Telnet over TLS") => self.tls = port()?,
                () if line.contains("web client") => self.web = port()?,
                () if line.contains("Listening on") => return Ok(port().map(|port| self.telnet = port)?),
                () => seen += &line,
            }
        }
        Err(format!("the server did not start: {seen}").into())
    }
}

/// Guests who only listen.
#[derive(Default)]
pub struct Crowd(Vec<TcpStream>);

impl Crowd {
    /// All log in at once, so that they share the server's commits.
    pub fn enter(ports: &Ports, names: impl Iterator<Item = String>) -> Result<Self> {
        let knock = |name| connect(ports.telnet, format!("login {name}\nmark 0\n").as_bytes());
        let guests: Vec<_> = names.map(knock).collect::<io::Result<_>>()?;
        for guest in &guests {
            let is_mark =
                |line: &io::Result<Vec<u8>>| line.as_ref().map_or(true, |line| line.starts_with(b"MARK"));
            BufReader::new(guest).split(b'\n').find(is_mark).ok_or("a guest was turned away")??;
            guest.set_nonblocking(true)?;
        }
        Ok(Self(guests))
    }

    /// Reads what has come, or the server would stop writing to them.
    pub fn listen(&self) {
        self.0.iter().for_each(|mut guest| drop(io::copy(&mut guest, &mut io::sink())));
    }
}

fn connect(port: u16, greeting: &[u8]) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    stream.write_all(greeting).map(|()| stream)
}

trait Duplex: Read + Write {}
impl<T: Read + Write> Duplex for T {}

enum Wire {
    Pipes(std::process::ChildStdin, std::process::ChildStdout),
    Telnet(Box<dyn Duplex>),
    Compressed(TcpStream, Box<ZlibDecoder<Vec<u8>>>),
    Web(Box<WebSocket<TcpStream>>),
    Frames(TcpStream),
}

pub struct Client {
    wire: Wire,
    marks: u64,
}

impl Client {
    pub fn piped(game: &mut Child) -> Result<Self> {
        let (input, output) = game.stdin.take().zip(game.stdout.take()).ok_or("no pipes")?;
        Ok(Self { wire: Wire::Pipes(input, output), marks: 0 })
    }

    /// Connects and logs in, as a guest if there is no password.
    pub fn enter(ports: &Ports, interface: Interface, name: &str, password: Option<&str>) -> Result<Self> {
        let wire = match interface {
            Interface::Gmcp => Wire::Telnet(Box::new(connect(ports.telnet, EVERYTHING)?)),
            Interface::Mccp => {
                let (mut stream, mut plain) = (connect(ports.telnet, COMPRESS)?, Vec::new());
                while !plain.ends_with(COMPRESSION_BEGINS) {
                    let mut byte = [0];
                    stream.read_exact(&mut byte).map(|()| plain.extend(byte))?;
                }
                Wire::Compressed(stream, ZlibDecoder::new(Vec::new()).into())
            }
            Interface::Tls => {
                let trust = ports.trust.clone().ok_or("no certificate")?;
                let tls = rustls::ClientConnection::new(trust, "localhost".try_into()?)?;
                Wire::Telnet(Box::new(rustls::StreamOwned::new(tls, connect(ports.tls, b"")?)))
            }
            Interface::Web => {
                let address = format!("ws://127.0.0.1:{}/ws", ports.web);
                let mut socket = tungstenite::client(address, connect(ports.web, b"")?)?.0;
                socket.write(
                    json!({ "type": "data", "package": "Mud.Hello", "data": {} }).to_string().into(),
                )?;
                Wire::Web(socket.into())
            }
            Interface::Frames => {
                let (mut login, mut frame) = (json!({ "name": name }), Vec::new());
                password.inspect(|&password| login["password"] = password.into());
                Frames::write(frame_ids::LOGIN, login.to_string().as_bytes(), &mut frame);
                Wire::Frames(connect(ports.frames, &frame)?)
            }
            _ => Wire::Telnet(Box::new(connect(ports.telnet, b"")?)),
        };
        let mut client = Self { wire, marks: 0 };
        let login = format!("login {name} {}", password.unwrap_or_default());
        client.exchange(&Vec::from_iter((interface != Interface::Frames).then_some(login))).map(|_| client)
    }

    /// Quits, and waits for the game to hang up.
    pub fn leave(mut self) -> Result<()> {
        self.send([&"quit".into()].into_iter())?;
        while self
            .receive(&mut Vec::new())
            .map_or_else(|error| error.kind() == io::ErrorKind::Interrupted, |()| true)
        {}
        Ok(())
    }

    /// Types lines, and returns all that came of them, in the interface's own markup.
    pub fn exchange(&mut self, lines: &[String]) -> Result<String> {
        self.marks += 1;
        let (ask, mark) = (format!("mark {}", self.marks), format!("MARK{};", self.marks));
        self.send(lines.iter().chain([&ask]))?;
        let mut reply = Vec::new();
        loop {
            let searched = reply.len().saturating_sub(mark.len());
            // Stopping and continuing this process interrupts a read.
            let is_real = |error: &io::Error| error.kind() != io::ErrorKind::Interrupted;
            if let Some(error) = self.receive(&mut reply).err().filter(is_real) {
                return Err(format!("{error}, after {:.600?}", String::from_utf8_lossy(&reply)).into());
            }
            if String::from_utf8_lossy(&reply[searched..]).contains(&mark) {
                return Ok(String::from_utf8_lossy(&reply).into());
            }
        }
    }

    fn send<'a>(&mut self, lines: impl Iterator<Item = &'a String>) -> Result<()> {
        let mut bytes = Vec::new();
        for line in lines {
            match (&mut self.wire, line.strip_prefix("@send ")) {
                (Wire::Web(socket), _) => {
                    socket.write(json!({ "type": "input", "text": line }).to_string().into())?
                }
                (Wire::Frames(_), Some(json)) => Frames::write(1, json.as_bytes(), &mut bytes),
                (Wire::Frames(_), None) => {
                    Frames::write(
                        frame_ids::LINE,
                        json!({ "text": line }).to_string().as_bytes(),
                        &mut bytes,
                    );
                }
                _ => writeln!(bytes, "{line}")?,
            }
        }
        match &mut self.wire {
            Wire::Pipes(input, _) => input.write_all(&bytes)?,
            Wire::Telnet(stream) => stream.write_all(&bytes)?,
            Wire::Compressed(stream, _) | Wire::Frames(stream) => stream.write_all(&bytes)?,
            Wire::Web(socket) => socket.flush()?,
        }
        Ok(())
    }

    fn receive(&mut self, reply: &mut Vec<u8>) -> io::Result<()> {
        let mut buffer = [0; 1 << 16];
        let length = match &mut self.wire {
            Wire::Pipes(_, output) => output.read(&mut buffer)?,
            Wire::Telnet(stream) => stream.read(&mut buffer)?,
            Wire::Compressed(stream, _) | Wire::Frames(stream) => stream.read(&mut buffer)?,
            Wire::Web(socket) => match socket.read() {
                Ok(message) => return reply.write_all(&message.into_data()),
                Err(tungstenite::Error::Io(error)) => return Err(error),
                Err(_) => 0,
            },
        };
        match &mut self.wire {
            _ if length == 0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            Wire::Compressed(_, inflater) => {
                inflater.write_all(&buffer[..length]).and_then(|()| inflater.flush())?;
                reply.append(inflater.get_mut());
            }
            _ => reply.extend(&buffer[..length]),
        }
        Ok(())
    }
}
