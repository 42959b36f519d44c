//! What a line would do, worked out without running it.

use super::aliases::expand_alias;
use super::answers::find_answer;
use crate::base::{Entity, Line, MAX_LINE, fold};
use crate::parse::{first_command, patterns_for};
use crate::perception::has_role;
use crate::rules::Verb;
use crate::world::World;

/// What the start of a command makes of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typed<'a> {
    /// It starts like the action of this name. A direction or an exit is `"go"`.
    Action(&'a str),
    /// It is one of the answers that the world has offered.
    Choice,
    /// The world has asked a question that takes any line.
    Answer,
    /// It starts like no command.
    Unknown,
}

/// Where the first of a line's commands that `is_wanted` starts, in bytes. Aliases are spelt out.
/// A host can use this to keep a line from the game, such as one that holds a password.
#[inline]
pub fn find_command(
    world: &World,
    player: Entity,
    line: &str,
    mut is_wanted: impl FnMut(&str, Typed<'_>) -> bool,
) -> Option<usize> {
    find_within(world, player, line, &mut 0, &mut is_wanted)
}

/// Aliases may lead to others, so there is a bound on how much may be `spelt_out`.
fn find_within(
    world: &World,
    player: Entity,
    text: &str,
    spelt_out: &mut usize,
    is_wanted: &mut impl FnMut(&str, Typed<'_>) -> bool,
) -> Option<usize> {
    let mut at = 0;
    while at < text.len() {
        let (command, rest) = first_command(&world.rules, &text[at..], || world.role(player));
        let alias = (*spelt_out < 4 * MAX_LINE).then(|| expand_alias(world, player, &command, &text[at..]));
        let (is_found, took_all) = match alias.flatten() {
            Some((expanded, took_all)) => {
                *spelt_out += expanded.len().max(128);
                (find_within(world, player, &expanded, spelt_out, is_wanted).is_some(), took_all)
            }
            None => (is_wanted(command.text, typed(world, player, &command)), false),
        };
        if is_found || took_all {
            return is_found.then_some(at);
        }
        at = text.len() - rest.len();
    }
    None
}

#[inline]
fn typed<'w>(world: &'w World, player: Entity, command: &Line<'_>) -> Typed<'w> {
    if let Some(action) = action_of(world, player, command) {
        return Typed::Action(action);
    }
    match find_answer(world, player, command, command.text) {
        Some(answer) if answer.question.takes_any_line() => Typed::Answer,
        Some(_) => Typed::Choice,
        None => Typed::Unknown,
    }
}

/// The action that a command starts like.
#[inline]
pub(super) fn action_of<'w>(world: &'w World, player: Entity, line: &Line<'_>) -> Option<&'w str> {
    verbs_of(world, player, line).next().map(|verb| &*verb.name).or_else(|| {
        let whole = fold(line.text);
        let is_exit = || world.room(player).is_some_and(|room| world.exit(room, &whole).is_some());
        (world.rules.directions.compass(&whole).is_some() || is_exit()).then_some("go")
    })
}

/// The commands that a line starts like, of those that the player's role has.
#[inline]
pub(super) fn verbs_of<'w>(
    world: &'w World,
    player: Entity,
    line: &Line<'_>,
) -> impl Iterator<Item = &'w Verb> {
    let fitting = patterns_for(&world.rules, &line.words).filter(|(_, pattern)| pattern.starts(&line.words));
    fitting.map(|(verb, _)| verb).filter(move |verb| has_role(world, player, verb))
}
