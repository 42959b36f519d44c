//! Lines and files that nobody should write.

use mud_core::{Definition, Engine, Output, Rules};

/// The reply to the last of the lines.
fn reply(lines: &[&str]) -> String {
    let gem = Definition::item("gem").name("red gem").at("hall");
    let rules = Rules::builder().define(Definition::room("hall")).define(gem).build().unwrap();
    let mut engine = Engine::new(rules, 0).unwrap();
    let player = engine.connect("Alice").unwrap();
    lines.iter().for_each(|line| engine.input(player, line).unwrap());
    let Some(Output::Text { text, .. }) = engine.output().last() else { panic!() };
    text.to_string()
}

#[test]
fn a_pronoun_counts_as_a_name_that_is_looked_up() {
    let take = |times| reply(&["x gem", &format!("take {}it", "it, ".repeat(times))]);
    assert_eq!(take(3), "You take the red gem.");
    assert!(take(1000).contains("too many possible meanings"));
}

#[test]
fn a_name_cannot_be_much_longer_than_its_thing_has_words() {
    assert_eq!(reply(&["take red red gem"]), "You take the red gem.");
    assert!(reply(&[&format!("take {}gem", "red ".repeat(10))]).starts_with("You see no"));
}

#[test]
fn a_quoted_line_of_a_file_cannot_drive_the_terminal() {
    let shown = Rules::builder().toml("a.toml", None, "[i\u{9b}2J").build().unwrap_err().to_string();
    assert!(shown.contains("[i2J"), "{shown:?}");
}
