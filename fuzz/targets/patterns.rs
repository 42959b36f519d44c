//! The first line is a command's pattern, and the rest are typed. A pattern that loads never leads to a fault.
#![no_main]

use mud_core::Command;
use mud_fuzz::game::{Play, house, things};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (pattern, lines) = text.split_once('\n').unwrap_or((text, ""));
    let command = Command::new("odd").pattern(pattern).perform(|_| Ok(()));
    let Ok(rules) = house().command(command).build() else { return };
    let usage: String = rules.commands().find(|command| command.name() == "odd").unwrap().usage().collect();
    let mut play = Play::new(&rules.into());
    let at_first = things(play.engine.world());
    // What help shows is nearly a line that fits.
    let sample = usage.replace(['[', ']', '<', '>'], "");
    play.type_lines(&format!("help odd\n{sample}\n{lines}"), |world| assert_eq!(things(world), at_first));
});

mud_fuzz::mutate_by_words!();
