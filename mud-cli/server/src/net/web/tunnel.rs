//! Frames inside a WebSocket: its binary messages are the same stream of bytes.

use mud_core::wire::Frames;
use tungstenite::Message;
use tungstenite::protocol::WebSocketContext;
use tungstenite::protocol::frame::coding::CloseCode;

use super::{Buffers, close_code, hang_up, read_messages};
use crate::net::CloseReason;
use crate::net::framed::Carrier;

pub const PATH: &str = "/frames";

/// The longest message. It has room for many frames, and for one that is too long to get its own error.
pub fn message_limit(max_frame: usize) -> usize {
    max_frame.saturating_mul(2).max(1 << 20)
}

impl Carrier for WebSocketContext {
    const HAS_HANDSHAKE: bool = true;

    fn unwrap(&mut self, bytes: &[u8], out: &mut Vec<u8>, mut stream: impl FnMut(&[u8])) -> bool {
        read_messages(self, bytes, out, |message| {
            let Message::Binary(bytes) = message else {
                return Err((CloseCode::Unsupported, "send frames as binary messages"));
            };
            stream(&bytes);
            Ok(())
        })
    }

    fn send(&mut self, id: u32, json: &str, out: &mut Vec<u8>) {
        let mut frame = Vec::with_capacity(json.len() + 8);
        Frames::write(id, json.as_bytes(), &mut frame);
        // It fails only once the socket is closing.
        let _ = self.write(&mut Buffers(&[], out), Message::binary(frame));
    }

    fn close(&mut self, reason: CloseReason, out: &mut Vec<u8>) {
        hang_up(self, close_code(reason), "", out);
    }
}
