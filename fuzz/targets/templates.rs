//! A template is refused, or reads the same on every terminal. As typed text, it is shown just as it is.
#![no_main]

use std::sync::Arc;

use mud_core::text::{Colours, Look, Text, printable, verbatim};
use mud_core::{Message, Output};
use mud_fuzz::game::{HOUSE, Play};
use mud_fuzz::is_control;

/// Without spaces, line ends and colours.
fn letters(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let first = parts.next();
    let rest = parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
    let uncoloured = first.into_iter().chain(rest.map(|part| part.strip_prefix('m').unwrap()));
    uncoloured.flat_map(str::split_whitespace).collect()
}

fn check(text: Text<'_>, width: u16) {
    assert!(!text.as_str().contains(is_control));
    assert_eq!(text.spans().map(|span| span.text).collect::<String>(), text.as_str());
    for colours in [Colours::None, Colours::Sixteen] {
        assert_eq!(letters(&text.render(HOUSE.theme(), Look { colours, width })), letters(text.as_str()));
        let view = text.render_view(HOUSE.theme(), Look { colours, width }, 3);
        assert!(view.lines().count() <= 3 && !letters(&view).contains(is_control));
    }
}

thread_local!(static PLAY: Play = Play::new(&Arc::clone(&HOUSE)));

libfuzzer_sys::fuzz_target!(|template: &str| {
    let (mut engine, [alice, bob]) = PLAY.with(|play| (play.engine.fork(), play.players));
    let hall = engine.world().start();
    let (things, typed) = (Vec::from_iter(engine.world().contents(hall)), verbatim(template));
    let message = Message::new(template).with("actor", alice).with("to", bob).with("item", things[0]);
    let message = message.with("things", &things[..]).with("count", 2).with("text", &*typed);
    let told = engine.transact(|game| Ok(game.tell(hall, message)?));
    for output in engine.output() {
        let Output::Text { text, .. } = output else { panic!("{output:?}") };
        assert!(told.is_ok());
        check(text, template.len() as u16 % 40);
    }

    engine.transact(|game| Ok(game.tell(alice, &*format!("{{#alert}}{typed}{{/}}"))?)).unwrap();
    for output in engine.output() {
        let Output::Text { text, .. } = output else { panic!("{output:?}") };
        assert!(text.as_str() == printable(&typed) && text.spans().all(|span| span.style == "alert"));
    }
});
