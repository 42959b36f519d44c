//! Frames inside a WebSocket: its binary messages are the same stream of bytes.

use mud_core::wire::Frames;
use tungstenite::Message;
use tungstenite::protocol::WebSocketContext;
use tungstenite::protocol::frame::coding::CloseCode;

use super::{Buffers, close_code, hang_up, next_message};
use crate::net::CloseReason;
use crate::net::framed::Carrier;

pub const PATH: &str = "/frames";

/// The longest message. It has room for many frames, and for one that is too long to get its own error.
pub fn message_limit(max_frame: usize) -> usize {
    max_frame.saturating_mul(2).max(1 << 20)
}

impl Carrier for WebSocketContext {
    fn unwrap(&mut self, bytes: &[u8], out: &mut Vec<u8>, stream: &mut dyn FnMut(&[u8])) -> bool {
        let mut buffers = Buffers(bytes, out);
        let (code, reason) = loop {
            match next_message(self, &mut buffers) {
                Ok(Some(Message::Binary(bytes))) => stream(&bytes),
                Ok(Some(_)) => break (CloseCode::Unsupported, "send frames as binary messages"),
                Ok(None) => return true,
                Err(why) => break why,
            }
        };
        hang_up(self, code, reason, out);
        false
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
