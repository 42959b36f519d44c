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
    pub fn feed(&mut self, mut bytes: &[u8], mut heard: impl FnMut(u32, &[u8])) -> Result<(), Oversized> {
        while !self.partial.is_empty() {
            let (id, size) = self.head(&self.partial)?;
            if self.partial.len() == size {
                heard(id, &std::mem::take(&mut self.partial)[HEAD..]);
            } else if bytes.is_empty() {
                return Ok(());
            } else {
                let (more, rest) = bytes.split_at(bytes.len().min(size - self.partial.len()));
                self.partial.extend_from_slice(more);
                bytes = rest;
            }
        }
        loop {
            // A head that is refused is kept, so that the answer is the same from then on.
            let head = self.head(bytes).inspect_err(|_| self.partial.extend_from_slice(&bytes[..HEAD]))?;
            let Some((frame, rest)) = bytes.split_at_checked(head.1) else { break };
            heard(head.0, &frame[HEAD..]);
            bytes = rest;
        }
        self.partial.extend_from_slice(bytes);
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

    /// The id and whole size of the frame that these bytes start, as far as they tell.
    fn head(&self, bytes: &[u8]) -> Result<(u32, usize), Oversized> {
        let Some(head) = bytes.first_chunk::<HEAD>().copied().map(u64::from_be_bytes) else {
            return Ok((0, HEAD));
        };
        let (id, length, limit) = ((head >> 32) as u32, head as u32 as usize, self.limit);
        if length > limit {
            Err(Oversized { id, length, limit })
        } else {
            Ok((id, length.saturating_add(HEAD)))
        }
    }
}
