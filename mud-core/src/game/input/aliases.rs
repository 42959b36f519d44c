//! Players' own words for commands.

use super::answers::is_vital;
use crate::base::{Entity, Line, Note, Outcome, Role, Table, fold};
use crate::game::Game;
use crate::parse::first_command;
use crate::text::Message;
use crate::world::World;

const ALIASES: Note<Table> = Note::new("$aliases");
const MAX_ALIASES: usize = 100;

/// A player's aliases and what each stands for, in order.
pub(crate) fn aliases(world: &World, player: Entity) -> impl Iterator<Item = (&str, &str)> {
    let all = world.note_entries(player, ALIASES);
    all.filter_map(|(name, text)| name.as_str().zip(text.as_str()))
}

/// The command with its alias spelt out, and whether that has taken in the rest of the line.
#[inline]
pub(super) fn expand_alias(
    world: &World,
    player: Entity,
    command: &Line<'_>,
    line: &str,
) -> Option<(String, bool)> {
    let aliases = world.note(player, ALIASES)?;
    let name = command.text.split_whitespace().next()?;
    let text = aliases.field(&fold(name)).as_str()?;
    // What follows may turn out to be speech, so it must not be split yet.
    let has_more = name.len() < command.text.trim().len();
    Some(([text, if has_more { &line.trim_start()[name.len()..] } else { "" }].concat(), has_more))
}

/// Whether running the text would come to the alias `name`.
fn leads_to(world: &World, aliases: &Table, text: &str, name: &str) -> bool {
    let (mut waiting, mut seen) = (vec![text], Vec::new());
    while let Some(text) = waiting.pop() {
        let (command, rest) = first_command(&world.rules, text, Role::default);
        waiting.extend(Some(rest).filter(|rest| !rest.is_empty()));
        let first = fold(command.text.split_whitespace().next().unwrap_or_default());
        if first == name {
            return true;
        }
        if let Some(text) = aliases.field(&first).as_str().filter(|_| !seen.contains(&first)) {
            waiting.push(text);
            seen.push(first);
        }
    }
    false
}

impl Game {
    /// Sets one of a player's aliases, or with `None` removes it. It refuses a loop, and a word that they could
    /// not do without.
    pub(crate) fn set_alias(&mut self, player: Entity, name: &str, text: Option<&str>) -> Outcome {
        let (name, mut aliases) = (fold(name), self.note(player, ALIASES).cloned().unwrap_or_default());
        let is_new = aliases.field(&name).is_nil();
        let refusal = match text {
            None if is_new => "unalias.unknown",
            Some(_) if self.rules.commands.verbs.iter().any(|verb| is_vital(verb, &name)) => "alias.vital",
            Some(text) if leads_to(self, &aliases, text, &name) => "alias.loop",
            Some(_) if is_new && aliases.iter().count() >= MAX_ALIASES => "alias.too_many",
            _ => {
                aliases.insert(&*name, text);
                return Ok(self.set_note(player, ALIASES, Some(aliases).filter(|all| !all.is_empty()))?);
            }
        };
        self.refuse(Message::key(refusal).with("topic", &*name).with("count", MAX_ALIASES))
    }
}
