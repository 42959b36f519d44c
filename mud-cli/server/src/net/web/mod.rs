//! A browser's connection: one request, which may open a WebSocket that carries JSON.

mod forwarded;
mod site;
mod tunnel;

use std::io::{self, ErrorKind, Read, Write};
use std::net::IpAddr;

use mud_core::text::{Link, Text, style};
use mud_core::wire::Lines;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::codec::{CloseReason, Codec, Styling};
use super::framed::Framed;
use super::inbox::{Inbound, Inbox};
use super::renderings::{Form, Renderings};
use crate::http::RequestHead;
use crate::settings::Settings;
use site::Site;

/// The least room for a message, which leaves the longest line room for its escapes.
const MESSAGE_BYTES: usize = 32 << 10;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Received {
    Input { text: String },
    Data { package: String, data: Option<Value> },
}

#[derive(Serialize)]
struct Span<'a> {
    text: &'a str,
    style: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thing: Option<u64>,
}

pub enum Web {
    Asking {
        site: Site,
        proxies: Vec<IpAddr>,
        head: Vec<u8>,
        limit: usize,
        max_frame: usize,
    },
    /// It has asked for frames, and this takes its place.
    Leaving(Option<Box<dyn Codec>>),
    Open(Box<WebSocketContext>),
}

/// Stands in for the socket, so that the WebSocket does no I/O of its own.
struct Buffers<'a>(&'a [u8], &'a mut Vec<u8>);

impl Read for Buffers<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(buffer) }
    }
}

impl Write for Buffers<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn hang_up(socket: &mut WebSocketContext, code: CloseCode, reason: &str, out: &mut Vec<u8>) {
    let _ = socket.close(&mut Buffers(&[], out), Some(CloseFrame { code, reason: reason.into() }));
}

fn close_code(reason: CloseReason) -> CloseCode {
    if reason == CloseReason::Goodbye { CloseCode::Normal } else { CloseCode::Away }
}

/// Gives `take` each text or binary message that has come whole. It hangs up at an error, and then returns false.
fn read_messages(
    socket: &mut WebSocketContext,
    bytes: &[u8],
    out: &mut Vec<u8>,
    mut take: impl FnMut(Message) -> Result<(), (CloseCode, &'static str)>,
) -> bool {
    let mut buffers = Buffers(bytes, out);
    loop {
        let taken = match socket.read(&mut buffers) {
            Ok(message @ (Message::Text(_) | Message::Binary(_))) => take(message),
            Ok(_) => Ok(()),
            Err(Error::Io(_)) => return true,
            Err(Error::Capacity(_)) => Err((CloseCode::Size, "that message is too long")),
            Err(_) => Err((CloseCode::Protocol, "")),
        };
        if let Err((code, reason)) = taken {
            hang_up(socket, code, reason, out);
            return false;
        }
    }
}

impl Web {
    pub fn new(settings: &Settings, is_on_loopback: bool) -> Self {
        let site = Site { origins: settings.origins.clone(), is_on_loopback };
        // The WebSocket sets memory aside for whatever length a frame claims, so this limit cannot be lifted.
        let limit = MESSAGE_BYTES.max(settings.max_subnegotiation.get().unwrap_or(0) as usize);
        let (proxies, max_frame) = (settings.proxies.clone(), settings.max_frame as usize);
        Self::Asking { site, proxies, head: Vec::new(), limit, max_frame }
    }

    fn send(&mut self, json: String, out: &mut Vec<u8>) {
        if let Self::Open(socket) = self {
            // It fails only once the socket is closing.
            let _ = socket.write(&mut Buffers(&[], out), Message::text(json));
        }
    }

    fn read_json(&mut self, bytes: &[u8], lines: &mut Lines, inbox: &mut Inbox, out: &mut Vec<u8>) -> bool {
        const FORMS: &str = r#"send {"type":"input","text":..} or {"type":"data","package":..}"#;
        let Self::Open(socket) = self else { return false };
        read_messages(socket, bytes, out, |message| {
            let Message::Text(json) = message else {
                return Err((CloseCode::Unsupported, "send JSON as text"));
            };
            match serde_json::from_str(&json).map_err(|_| (CloseCode::Invalid, FORMS))? {
                Received::Input { text } => {
                    lines.feed(text.as_bytes());
                    lines.feed(b"\n");
                }
                Received::Data { package, data } => {
                    let json = data.map(|data| data.to_string()).unwrap_or_default();
                    inbox.push(Inbound::Data(package, json), lines);
                }
            }
            Ok(())
        })
    }
}

fn text_message(text: &str, spans: &[Span<'_>], is_view: bool) -> String {
    let spans = serde_json::to_string(spans).unwrap_or_default();
    let view = if is_view { r#","view":true"# } else { "" };
    format!(r#"{{"type":"text","text":{},"spans":{spans}{view}}}"#, json!(text))
}

impl Codec for Web {
    fn receive(&mut self, bytes: &[u8], lines: &mut Lines, inbox: &mut Inbox, out: &mut Vec<u8>) -> bool {
        let Self::Asking { site, proxies, head, limit, max_frame } = self else {
            return self.read_json(bytes, lines, inbox, out);
        };
        head.extend_from_slice(bytes);
        let opened = RequestHead::parse(head).and_then(|parsed| {
            let Some((request, length)) = parsed else { return Ok(None) };
            out.extend(site.answer(&request)?);
            inbox.push(Inbound::Opened(forwarded::client_address(&request, proxies)), lines);
            Ok(Some((head[length..].to_vec(), request.path == tunnel::PATH)))
        });
        match opened {
            Ok(None) => true,
            Ok(Some((early, is_framed))) => {
                let limit = if is_framed { tunnel::message_limit(*max_frame) } else { *limit };
                let config = WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(0);
                let config = config.max_message_size(Some(limit)).max_frame_size(Some(limit));
                let socket = WebSocketContext::new(Role::Server, Some(config));
                if is_framed {
                    let mut framed = Box::new(Framed::new(socket, *max_frame));
                    let is_open = framed.receive(&early, lines, inbox, out);
                    *self = Self::Leaving(Some(framed));
                    return is_open;
                }
                *self = Self::Open(Box::new(socket));
                self.read_json(&early, lines, inbox, out)
            }
            Err(answer) => {
                out.extend(answer);
                false
            }
        }
    }

    fn line(&mut self, text: &str, out: &mut Vec<u8>) {
        let spans = [Span { text, style: style::PLAIN, colour: None, command: None, thing: None }];
        self.send(text_message(text, &spans, false), out);
    }

    fn styled(&mut self, text: Text<'_>, styling: &Styling, renderings: &mut Renderings, out: &mut Vec<u8>) {
        let spans = text.spans().map(|span| {
            // A room's name is a thing too, but not one to examine.
            let (command, thing) = match span.link.filter(|_| span.style != style::TITLE) {
                Some(Link::Exit) => (Some(span.text.into()), None),
                Some(Link::Thing(thing)) => (Some(styling.examine(span.text)), Some(thing.id())),
                None => (None, None),
            };
            Span {
                text: span.text,
                style: span.style,
                colour: styling.own_colour(span.style),
                command,
                thing,
            }
        });
        let render = || text_message(text.as_str(), &Vec::from_iter(spans), text.is_view());
        self.send(renderings.of(text, Form::Web, render).into(), out);
    }

    fn prompt(&mut self, text: &str, secret: bool, out: &mut Vec<u8>) {
        self.send(json!({ "type": "prompt", "text": text, "secret": secret }).to_string(), out);
    }

    fn data(&mut self, package: &str, json: &str, out: &mut Vec<u8>) {
        let data = if json.is_empty() { "null" } else { json };
        self.send(format!(r#"{{"type":"data","package":{},"data":{data}}}"#, json!(package)), out);
    }

    fn close(&mut self, reason: CloseReason, out: &mut Vec<u8>) {
        if let Self::Open(socket) = self {
            hang_up(socket, close_code(reason), "", out);
        }
    }

    fn has_handshake(&self) -> bool {
        true
    }

    fn successor(&mut self) -> Option<Box<dyn Codec>> {
        if let Self::Leaving(successor) = self { successor.take() } else { None }
    }
}
