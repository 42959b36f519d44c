//! Commands about the game, and not in it.

use crate::base::fold;
use crate::game::aliases;
use crate::perception::is_concealed;
use crate::text::{Colours, Look, columns};
use crate::{Act, Entity, Message, Outcome};

pub(super) fn wait(act: &mut Act<'_>) -> Outcome {
    act.reply(Message::key("wait.done"))
}

/// The parser repeats the last command itself, so this runs only when there was none.
pub(super) fn again(act: &mut Act<'_>) -> Outcome {
    act.refuse(Message::key("again.nothing"))
}

/// The parser corrects the last command itself, so this runs only when there was nothing wrong with that.
pub(super) fn oops(act: &mut Act<'_>) -> Outcome {
    act.refuse(Message::key("oops.nothing"))
}

pub(super) fn who(act: &mut Act<'_>) -> Outcome {
    let is_listed =
        |&player: &Entity| act.node(player).is_some_and(|node| !is_concealed(act, Some(act.actor()), node));
    let players: Vec<_> = act.players().filter(is_listed).collect();
    act.reply(Message::key("who.players").with("count", players.len()).with("players", &players[..]))
}

pub(super) fn score(act: &mut Act<'_>) -> Outcome {
    let [score, most] = ["score", "max_score"].map(|name| act.get(act.actor(), name).as_float());
    let key = if most.is_some() { "score.out_of" } else { "score.done" };
    act.reply(Message::key(key).with("score", score.unwrap_or(0.0)).with("most", most.unwrap_or(0.0)))
}

pub(super) fn restart(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    if act.has_reached_an_ending(actor) {
        act.restart(actor)
    } else {
        act.refuse(Message::key("restart.not_over"))
    }
}

pub(super) fn quit(act: &mut Act<'_>) -> Outcome {
    act.reply(Message::key("quit.done"))?;
    let actor = act.actor();
    act.disconnect(actor)
}

pub(super) fn alias(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    if let (Ok(name), Ok(text)) = (act.text("topic"), act.text("text")) {
        act.set_alias(actor, &name, Some(&text))?;
        return act.reply(Message::key("alias.done"));
    }
    let only = act.slot("topic").as_str().map(fold);
    let rows: Vec<_> = aliases(act, actor)
        .filter(|(name, _)| only.as_ref().is_none_or(|only| only == name))
        .map(<[_; 2]>::from)
        .collect();
    match columns(&rows) {
        table if table.is_empty() => act.reply(Message::key("alias.none")),
        table => act.reply(Message::plain(&table)),
    }
}

pub(super) fn unalias(act: &mut Act<'_>) -> Outcome {
    let (actor, name) = (act.actor(), act.text("topic")?);
    act.set_alias(actor, &name, None)?;
    act.reply(Message::key("unalias.done"))
}

pub(super) fn option(act: &mut Act<'_>) -> Outcome {
    let (actor, rules) = (act.actor(), act.rules().clone());
    let choices = |key: &str| rules.message(key).split('|').map(|choice| choice.split('/'));
    let mut preferences = act.preferences(actor);
    if let (Ok(name), Ok(value)) = (act.text("topic"), act.text("text")) {
        let position =
            |key, word: &str| choices(key).position(|mut names| names.any(|name| fold(name) == fold(word)));
        let (is_auto, width) = (position("option.auto", &value).is_some(), fold(&value).parse().ok());
        match (
            position("option.names", &name),
            position("option.off_on", &value),
            position("option.colours", &value),
        ) {
            (Some(0), Some(on), _) => preferences.screen_reader = on == 1,
            (Some(1), _, depth) if is_auto || depth.is_some() => {
                preferences.colours = depth.and_then(|depth| Colours::ALL.get(depth).copied())
            }
            (Some(2), Some(0), _) => preferences.width = Some(0),
            (Some(2), ..) if is_auto || width >= Some(Look::NARROWEST) => preferences.width = width,
            (Some(3), Some(on), _) => preferences.lines_only = on == 0,
            _ => return act.refuse(Message::key("option.usage")),
        }
        act.set_preferences(actor, preferences)?;
    }
    let word = |key, index| choices(key).nth(index).and_then(|mut names| names.next()).unwrap_or_default();
    let colours = preferences
        .colours
        .map_or(word("option.auto", 0), |colours| word("option.colours", colours as usize));
    let width = match preferences.width {
        None => word("option.auto", 0).into(),
        Some(0) => word("option.off_on", 0).into(),
        Some(width) => width.to_string(),
    };
    let reader = word("option.off_on", usize::from(preferences.screen_reader));
    let keys = word("option.off_on", usize::from(!preferences.lines_only));
    let done = Message::key("option.done").with("reader", reader).with("colours", colours);
    act.reply(done.with("width", &*width).with("keys", keys))
}
