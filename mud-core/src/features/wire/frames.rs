//! Framed messages: a 4-byte id, a 4-byte length, both big-endian, and that many bytes of JSON.

const HEAD: usize = 8;

/// The ids that no world may use. Those above `ERROR` are for hosts.
pub mod reserved {
    /// The lowest of them.
    pub const FIRST: u32 = crate::rules::RESERVED;
    /// From the server, in place of any response: `code`, `message` and the `request`'s id.
    pub const ERROR: u32 = FIRST;
}

/// A frame that claims more than the limit. Nothing after it can be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a frame may hold {limit} bytes, not {length}")]
pub struct Oversized {
    /// The frame's id.
    pub id: u32,
    /// What it claimed.
    pub length: usize,
    /// What it may hold.
    pub limit: usize,
}

/// Collects bytes and hands out frames.
///
/// ```
/// use mud_core::wire::Frames;
///
/// let (mut bytes, mut heard) = (Vec::new(), Vec::new());
/// Frames::write(7, b"{}", &mut bytes);
/// let mut frames = Frames::new(1024);
/// for piece in bytes.chunks(3) {
///     frames.feed(piece, |id, json| heard.push((id, json.to_vec())))?;
/// }
/// assert_eq!(heard, [(7, b"{}".to_vec())]);
/// # Ok::<(), mud_core::wire::Oversized>(())
/// ```
#[derive(Debug)]
pub struct Frames {
    /// As much of one frame as has come. It grows by what arrives, never by what is claimed.
    partial: Vec<u8>,
    limit: usize,
}

impl Frames {
    /// Takes frames with up to `limit` bytes of JSON.
    pub fn new(limit: usize) -> Self {
        Self { partial: Vec::new(), limit }
    }

    /// Passes `heard` the id and the JSON of each frame that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8], mut heard: impl FnMut(u32, &[u8])) -> Result<(), Oversized> {
        self.partial.extend_from_slice(bytes);
        let mut unread = &self.partial[..];
        while let Some((&head, rest)) = unread.split_first_chunk::<HEAD>() {
            let both = u64::from_be_bytes(head);
            let (id, length, limit) = ((both >> 32) as u32, both as u32 as usize, self.limit);
            if length > limit {
                // The head is kept, so that the answer is the same from then on.
                self.partial = head.into();
                return Err(Oversized { id, length, limit });
            }
            let Some((json, rest)) = rest.split_at_checked(length) else { break };
            heard(id, json);
            unread = rest;
        }
        // Copying the rest frees the room that the frames took.
        if unread.len() < self.partial.len() {
            self.partial = unread.into();
        }
        Ok(())
    }

    /// Adds a frame to `out`.
    ///
    /// # Panics
    /// If the JSON is 4 GiB or more.
    pub fn write(id: u32, json: &[u8], out: &mut Vec<u8>) {
        let length = u32::try_from(json.len()).expect("a frame holds less than 4 GiB");
        out.extend_from_slice(&id.to_be_bytes());
        out.extend_from_slice(&length.to_be_bytes());
        out.extend_from_slice(json);
    }
}
