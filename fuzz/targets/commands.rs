//! Whatever players type, nothing faults, no thing is made or lost, their text stays text, and the save keeps up.
#![no_main]

use std::sync::{Arc, LazyLock};

use mud_core::Rules;
use mud_fuzz::game::{HOUSE, Play, house, things};

static CHINESE: LazyLock<Arc<Rules>> = LazyLock::new(|| house().language("zh", None).build().unwrap().into());

libfuzzer_sys::fuzz_target!(|lines: &str| {
    let mut play = Play::new(if lines.starts_with(|c: char| !c.is_ascii()) { &CHINESE } else { &HOUSE });
    let at_first = things(play.engine.world());
    play.type_lines(lines, |world| assert_eq!(things(world), at_first));
    play.save();
});

mud_fuzz::mutate_by_words!();
