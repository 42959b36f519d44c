//! Tells the missing words of `say` or `shout` from a new command. In doubt it is a command: a wrong guess that way
//! costs a retyped line, and the other way it gives a private line to everyone.

use strsim::osa_distance;

use super::aliases::expand_alias;
use super::preview::{find_command, verbs_of};
use crate::base::{Entity, Line, fold};
use crate::parse::{EFFORT, Failure, Parser, Pronouns, is_claimed, speedwalk, starts_a_command};
use crate::perception::has_role;
use crate::rules::{SlotKind, Verb};
use crate::world::World;

/// `line` is the first command of `text`, if that is read as commands.
pub(super) fn is_speech(world: &World, player: Entity, line: &Line<'_>, text: &str) -> bool {
    let (memory, mut effort) = (&Pronouns::default(), EFFORT);
    let mut parser = Parser {
        world,
        actor: player,
        line,
        memory,
        picks: &[],
        effort: &mut effort,
        supply: Default::default(),
    };
    let is_spare = starts_a_command(&world.rules, &line.words)
        && !is_claimed(world, player, &line.words)
        && parser.parse_spare().is_ok();
    let is_command = match parser.parse() {
        // A world's pattern for all that nothing else fits does not make a command of it.
        Ok(reading) => {
            let slots = world.rules.commands.verbs[reading.command].slots.iter();
            let mut texts = slots.filter(|slot| slot.kind == SlotKind::Text);
            !texts.any(|slot| reading.action.slot(&slot.name).as_str() == Some(text))
        }
        Err(Failure::Unknown) if is_spare => true,
        Err(Failure::Unknown) => speedwalk(&world.rules, &line.words).is_some(),
        // "I think so" is no try at `inventory`.
        Err(Failure::Usage(_)) => verbs_of(world, player, line).any(|verb| !verb.slots.is_empty()),
        Err(_) => true,
    };
    let is_to_a_player =
        |command: &str| second_is_a_player(world, command) && looks_addressed(world, player, command);
    !is_command
        && expand_alias(world, player, line, text).is_none()
        && !looks_addressed(world, player, text)
        && find_command(world, player, text, |command, _| is_to_a_player(command)).is_none()
}

/// Whether it looks like a try at a command that carries words to someone, such as "tel bo hello" or "/w bo hello".
pub(super) fn looks_addressed(world: &World, player: Entity, text: &str) -> bool {
    let Some((first, _)) = text.split_once(char::is_whitespace) else { return false };
    let is_called = first.strip_suffix([':', '：']).is_some_and(|name| world.player_named(name).is_some());
    if is_called || first.strip_prefix('/').is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        return true;
    }
    let (first, is_to_a_player) = (fold(first), second_is_a_player(world, text));
    let is_like = |known: &str| {
        let starts_alike = known.chars().next() == first.chars().next();
        let slips = usize::from(starts_alike) + usize::from(is_to_a_player);
        (is_to_a_player || known == "reply") && known.starts_with(&*first)
            || first.len() <= known.len() + 8
                && osa_distance(&first, known) <= slips.min(known.chars().count() - 1)
            || first.strip_prefix(known).is_some_and(|name| world.player_named(name).is_some())
    };
    let verbs = world.rules.commands.verbs.iter();
    let verbs = verbs.filter(|verb| is_addressed(verb) && !verb.is_spare() && has_role(world, player, verb));
    verbs.flat_map(|verb| &verb.words).any(|known| is_like(known))
        || is_to_a_player && world.rules.message("tell.other_words").split('|').any(|word| word == first)
}

fn is_addressed(verb: &Verb) -> bool {
    verb.name == "reply" || verb.slots.len() > 1 && verb.slots.iter().any(|slot| slot.kind == SlotKind::Text)
}

fn second_is_a_player(world: &World, text: &str) -> bool {
    let mut words = text.split([' ', ',', ':', '，', '：', '\u{3000}']).filter(|word| !word.is_empty());
    words.nth(1).is_some_and(|name| world.player_named(name).is_some()) && words.next().is_some()
}
