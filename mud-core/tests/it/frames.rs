//! The frame codec.

use mud_core::wire::{Frames, Oversized};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

const LIMIT: usize = 20;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn however_the_bytes_are_split_the_frames_up_to_the_first_oversized_one_come_out(
        sent in vec((any::<u32>(), vec(any::<u8>(), 0..=LIMIT + 1)), 0..8),
        sizes in vec(1..40usize, 1..8),
    ) {
        let mut bytes = Vec::new();
        sent.iter().for_each(|(id, json)| Frames::write(*id, json, &mut bytes));
        let (mut frames, mut heard, mut last, mut rest) = (Frames::new(LIMIT), Vec::new(), Ok(()), &bytes[..]);
        for size in sizes.iter().cycle() {
            let Some(piece) = rest.split_off(..rest.len().min(*size)).filter(|piece| !piece.is_empty()) else { break };
            last = frames.feed(piece, |id, json| heard.push((id, json.to_vec())));
        }

        let good = sent.iter().take_while(|(_, json)| json.len() <= LIMIT).count();
        prop_assert_eq!(&heard[..], &sent[..good]);
        prop_assert_eq!(last.err(), sent.get(good).map(|&(id, _)| Oversized { id, length: LIMIT + 1, limit: LIMIT }));
    }
}
