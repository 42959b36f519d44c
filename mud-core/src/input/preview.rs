//! What a line would do, worked out without running it.

use std::borrow::Cow;

use crate::parse::{Line, fold};
use crate::rules::{Allow, Verb};
use crate::{Entity, Key, MAX_LINE, Value, World};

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

/// Where the first of a line's commands that `is_wanted` starts, in bytes. An alias is spelt out if words follow it.
/// A host can use this to keep a line from the game, such as one that holds a password.
#[inline]
pub fn find_command(
    world: &World,
    player: Entity,
    line: &str,
    mut is_wanted: impl FnMut(&str, Typed<'_>) -> bool,
) -> Option<usize> {
    let (mut text, mut at, mut alias_start, mut spelt_out) = (Cow::Borrowed(line), 0, None, 0);
    while at < text.len() {
        let (start, remainder) = (alias_start.unwrap_or(at), &text[at..]);
        let (command, rest) = world.rules.first_command(remainder, || world.role(player));
        let next = text.len() - rest.len();
        // Aliases may lead to others, so their work has a bound.
        let alias = (spelt_out < 4 * MAX_LINE).then(|| world.expand_alias(player, &command, remainder));
        if let Some((expanded, true)) = alias.flatten() {
            drop(command);
            spelt_out += expanded.len().max(64);
            (text, at, alias_start) = (expanded.into(), 0, Some(start));
            continue;
        }
        let typed = match action_of(world, player, &command) {
            Some(action) => Typed::Action(action),
            None => match answers(world, player) {
                Value::Text(_) => Typed::Answer,
                Value::Table(offered) if !offered.field(&fold(command.text)).is_nil() => Typed::Choice,
                _ => Typed::Unknown,
            },
        };
        if is_wanted(command.text, typed) {
            return Some(start);
        }
        at = next;
    }
    None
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
    let commands = &world.rules.commands;
    let patterns = line.words.first().and_then(|word| commands.by_word.get(&*word.text));
    patterns.into_iter().flatten().filter_map(move |&(id, index)| {
        let verb = &commands.verbs[id];
        (verb.patterns[index].starts(&line.words) && has_role(world, player, verb)).then_some(verb)
    })
}

#[inline]
pub(super) fn has_role(world: &World, player: Entity, verb: &Verb) -> bool {
    !matches!(verb.allow, Some(Allow::Role(role)) if role > world.role(player))
}

/// Whether the world has asked the player a question that takes any line.
pub(super) fn awaits_any_line(world: &World, player: Entity) -> bool {
    answers(world, player).as_str().is_some()
}

/// What the world's open question takes: a table of answers, or the name of the method that takes any.
fn answers(world: &World, player: Entity) -> &Value {
    let question = world.note(player, "$prompt");
    match question.at(&[Key::Int(1)]).as_entity().is_some_and(|asker| world.exists(asker)) {
        true => question.at(&[Key::Int(2)]),
        false => &crate::value::NIL,
    }
}
