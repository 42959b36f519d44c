//! A snapshot as bytes: a mark, the format, the game in postcard, and a CRC-32 of all that.

use super::{FORMAT, Snapshot};
use crate::game::Error;

const MARK: &[u8] = b"mud snapshot\n";

impl Snapshot {
    /// The snapshot in a compact form with a checksum, to keep in a file or inside a save of your own. It fails only if
    /// a component's `Serialize` has.
    ///
    /// ```
    /// # use mud_core::{Definition, Engine, Rules, Snapshot};
    /// # let rules = std::sync::Arc::new(Rules::builder().define(Definition::room("hall")).build()?);
    /// # let engine = Engine::new(rules.clone(), 0)?;
    /// let mut bytes = engine.snapshot().to_bytes()?;
    /// let resumed = Engine::restore(rules, Snapshot::from_bytes(&bytes)?)?;
    /// bytes[20] ^= 1;
    /// assert!(Snapshot::from_bytes(&bytes).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let start = [MARK, &FORMAT.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(self, start)
            .map_err(|_| Error::BadSnapshot("one of its components could not be serialised".into()))?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// The reverse of [`to_bytes`](Self::to_bytes). Bytes that have been changed or cut short are refused.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let bad = |why: &str| Error::BadSnapshot(why.into());
        let checked =
            bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
        match checked.and_then(|(rest, _)| rest.strip_prefix(MARK)?.split_first_chunk()) {
            _ if !bytes.starts_with(MARK) => Err(bad("it is not a snapshot")),
            None => Err(bad("it fails its checksum, so it is damaged or cut short")),
            Some((&format, _)) if u32::from_le_bytes(format) > FORMAT => {
                Err(Error::NewerFormat(u32::from_le_bytes(format)))
            }
            Some((_, game)) => postcard::from_bytes(game).map_err(|error| bad(&error.to_string())),
        }
    }
}
