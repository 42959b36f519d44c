//! How text reaches a terminal or a client.

use mud_core::perception::prompt;
use mud_core::text::{Colours, Link, Look, Text, Theme};
use mud_core::{Output, Table};

use crate::Play;

fn shown<T>(play: &mut Play, line: &str, show: impl Fn(Text<'_>, &Theme) -> T) -> Vec<T> {
    let theme = play.engine.world().rules().theme().clone();
    play.engine.input(play.alice, line).unwrap();
    let text = |output| {
        if let Output::Text { to, text } = output {
            (to == play.alice).then(|| show(text, &theme))
        } else {
            None
        }
    };
    play.engine.output().filter_map(text).collect()
}

fn rendered(play: &mut Play, line: &str, colours: Colours, width: u16) -> String {
    let look = Look { colours, width }.preferring(play.engine.world().preferences(play.alice));
    shown(play, line, |text, theme| text.render(theme, look).into_owned()).join("\n")
}

#[test]
fn styles_have_their_colours_at_each_depth_and_none_for_a_screen_reader() {
    let mut play = Play::running("styles { fire = '#ff5f00' }", "act:reply '{#fire}Hot{/}{#art}!!!{/}'");
    let expected = [
        "Hot!!!",
        "\x1b[91mHot\x1b[0m!!!",
        "\x1b[38;5;202mHot\x1b[0m!!!",
        "\x1b[38;2;255;95;0mHot\x1b[0m!!!",
    ];
    assert_eq!(Colours::ALL.map(|colours| rendered(&mut play, "run", colours, 0)), expected);
    for (line, code) in [("tell me hi", "\x1b[34m"), ("shout hi", "\x1b[31m"), ("smile", "\x1b[32m")] {
        assert!(rendered(&mut play, line, Colours::Sixteen, 0).starts_with(code), "{line}");
    }
    play.send("option reader on");
    assert_eq!(rendered(&mut play, "run", Colours::True, 2), "Hot");
}

#[test]
fn lines_wrap_by_display_width_whatever_their_colour() {
    let mut play = Play::running("", "act:reply '{#alert}one two{/} 东方不败 x 东方不败东方不败'");
    assert_eq!(rendered(&mut play, "run", Colours::None, 10), "one two\n东方不败 x\n东方不败东\n方不败");
    assert_eq!(rendered(&mut play, "run", Colours::Sixteen, 10).lines().nth(1), Some("东方不败 x"));
}

#[test]
fn things_and_exits_are_links() {
    let mut play = Play::new("room 'hall' { exits = { up = 'hall' } } item 'lamp' { at = 'hall' }");
    let lamp = play.engine.world().the("lamp").unwrap().unwrap();
    let lines = shown(&mut play, "look", |text, _| {
        text.spans().map(|span| (span.text.to_owned(), span.link)).collect::<Vec<_>>()
    });
    assert_eq!(
        lines[1],
        [("You see a ".into(), None), ("lamp".into(), Some(Link::Thing(lamp))), (".".into(), None)]
    );
    assert_eq!(lines[2], [("Exits: ".into(), None), ("up".into(), Some(Link::Exit))]);
}

#[test]
fn the_prompt_is_the_worlds_and_a_clients_data_stays_text() {
    let mut play = Play::running(
        "extend 'player' { hp = 3, prompt = '{actor.hp} hp> ' }
         on('data', function(player, package, data) player:tell(data.text) player:send('Echo', data) end)",
        "act.actor.hp = 2",
    );
    play.send("run");
    assert_eq!(prompt(play.engine.world(), play.alice).unwrap(), "2 hp> ");

    let data = Table::from_iter([("text", "{#alert}{actor}")]).into();
    play.engine.receive(play.alice, "Note", Clone::clone(&data)).unwrap();
    let output: Vec<_> = play.engine.output().collect();
    assert!(
        matches!(output[..], [Output::Text { text, .. }, Output::Data { value, .. }] if text.as_str() == "{#alert}{actor}" && *value == data)
    );
}

#[test]
fn the_chinese_world_shows_no_english() {
    let transcript = include_str!("../../../examples/teahouse/tests/tea.txt");
    let english: Vec<_> = transcript
        .lines()
        .filter(|line| !line.starts_with('@') && line.contains(|c: char| c.is_ascii_alphabetic()))
        .collect();
    assert_eq!(english, [""; 0]);
}
