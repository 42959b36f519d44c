//! An edit that removes a method which something waits to call strands nobody.

use super::both_ways;
use crate::assert_has;

const WORLD: &str = "
room 'hall' {} npc 'clerk' { at = 'hall' }
command 'offer' { 'offer', perform = function(act) the('clerk'):ask(act.actor, { yes = 'hear' }) end }
command 'quiz' { 'quiz', perform = function(act) the('clerk'):ask(act.actor, 'hear') end }
command 'write' { 'write', perform = function(act) the('clerk'):ask_lines(act.actor, 'hear') end }";
const METHOD: &str =
    "extend 'clerk' { hear = function(self, who, text) who:tell('Heard {text}', { text = text }) end }";

#[test]
fn a_question_closes_and_the_line_is_a_command() {
    both_ways(&format!("{WORLD} {METHOD}"), |game| {
        for (ask, line, reply) in [("quiz", "look", "Hall"), ("offer", "yes", "")] {
            game.send(ask);
            assert_has(
                &game.edit(WORLD),
                "An open question names the method \"hear\", which is gone from \"clerk\"",
            );
            assert_has(&game.send(line), &format!("is no longer open.\n{reply}"));
            assert!(game.send("look").starts_with("Hall"));
            game.edit(&format!("{WORLD} {METHOD}"));
        }
        assert_eq!(game.play.engine.stats().faults, 0);
    });
}

#[test]
fn a_draft_goes_back_to_its_writer() {
    both_ways(&format!("{WORLD} {METHOD}"), |game| {
        game.send("write; Dear {sir},");
        assert_has(&game.edit(WORLD), "A draft names the method \"hear\"");
        assert_has(&game.send("Goodbye; ."), "what you wrote:\nDear {sir},\nGoodbye");
        assert!(game.send("look").starts_with("Hall"));
    });
}

#[test]
fn both_go_on_if_the_method_is_back_in_time() {
    both_ways(&format!("{WORLD} {METHOD}"), |game| {
        for (before, after, heard) in
            [("offer", "yes", "Heard yes"), ("write; One", "Two; .", "Heard One\nTwo")]
        {
            game.send(before);
            game.edit(WORLD);
            game.edit(&format!("{WORLD} {METHOD}"));
            assert_has(&game.send(after), heard);
        }
    });
}
