//! A connection that speaks framed messages, straight on its socket or inside a WebSocket.

use mud_core::internal::Rejection;
use mud_core::text::{Text, style};
use mud_core::wire::{Frames, Lines};
use serde::Serialize;
use serde_json::json;

use super::codec::{CloseReason, Codec, Styling};
use super::inbox::{Inbound, Inbox};
use super::renderings::{Form, Renderings};
use crate::frame_ids;

/// What the frames travel in. By default that is the bare socket.
pub trait Carrier {
    const HAS_HANDSHAKE: bool = false;

    /// Passes on the stream of frames that is in these bytes, and returns whether more may follow.
    fn unwrap(&mut self, bytes: &[u8], _out: &mut Vec<u8>, mut stream: impl FnMut(&[u8])) -> bool {
        stream(bytes);
        true
    }

    fn send(&mut self, id: u32, json: &str, out: &mut Vec<u8>) {
        Frames::write(id, json.as_bytes(), out);
    }

    fn close(&mut self, _: CloseReason, _out: &mut Vec<u8>) {}
}

pub struct Bare;

impl Carrier for Bare {}

pub struct Framed<C> {
    carrier: C,
    frames: Frames,
}

impl<C> Framed<C> {
    pub fn new(carrier: C, limit: usize) -> Self {
        Self { carrier, frames: Frames::new(limit) }
    }
}

impl<C: Carrier> Codec for Framed<C> {
    fn receive(&mut self, bytes: &[u8], lines: &mut Lines, inbox: &mut Inbox, out: &mut Vec<u8>) -> bool {
        let mut fed = Ok(());
        let is_open = self.carrier.unwrap(bytes, out, |stream| {
            fed = self.frames.feed(stream, |id, json| {
                let json = str::from_utf8(json).map(String::from);
                inbox.push(Inbound::Frame(id, json.map_err(|why| Rejection::new("bad_json", why))), lines);
            });
        });
        if let Err(oversized) = fed {
            inbox.push(Inbound::Frame(oversized.id, Err(Rejection::new("too_long", oversized))), lines);
        }
        is_open && fed.is_ok()
    }

    fn line(&mut self, text: &str, out: &mut Vec<u8>) {
        let output = json!({ "text": text, "spans": [{ "text": text, "style": style::PLAIN }] });
        self.frame(frame_ids::OUTPUT, &output.to_string(), out);
    }

    fn styled(&mut self, text: Text<'_>, _: &Styling, renderings: &mut Renderings, out: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct Span<'a> {
            style: &'a str,
            text: &'a str,
        }
        let json = renderings.of(text, Form::Frame, || {
            let spans = Vec::from_iter(text.spans().map(|span| Span { text: span.text, style: span.style }));
            let spans = serde_json::to_string(&spans).unwrap_or_default();
            format!(r#"{{"spans":{spans},"text":{}}}"#, json!(text.as_str()))
        });
        self.frame(frame_ids::OUTPUT, json, out);
    }

    fn prompt(&mut self, text: &str, secret: bool, out: &mut Vec<u8>) {
        self.frame(frame_ids::PROMPT, &json!({ "text": text, "secret": secret }).to_string(), out);
    }

    fn data(&mut self, package: &str, json: &str, out: &mut Vec<u8>) {
        let data = if json.is_empty() { "null" } else { json };
        self.frame(frame_ids::DATA, &format!(r#"{{"package":{},"data":{data}}}"#, json!(package)), out);
    }

    fn close(&mut self, reason: CloseReason, out: &mut Vec<u8>) {
        self.carrier.close(reason, out);
    }

    fn frame(&mut self, id: u32, json: &str, out: &mut Vec<u8>) {
        self.carrier.send(id, json, out);
    }

    fn is_framed(&self) -> bool {
        true
    }

    fn has_handshake(&self) -> bool {
        C::HAS_HANDSHAKE
    }
}
