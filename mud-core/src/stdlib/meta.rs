//! `who`, `help` and `quit`.

use crate::{Act, Message, Outcome, fold, nearest};

pub(super) fn who(act: &mut Act<'_>) -> Outcome {
    let players: Vec<_> = act.players().collect();
    act.reply(Message::key("who.players").with("count", players.len()).with("players", &players[..]))
}

pub(super) fn help(act: &mut Act<'_>) -> Outcome {
    let rules = act.rules().clone();
    let mut commands: Vec<_> = rules.commands().filter(|command| command.words().next().is_some()).collect();
    commands.sort_by_key(|command| command.words().next());
    let Some(topic) = act.slot("topic").as_str().map(|topic| fold(topic).into_owned()) else {
        let mut words: Vec<_> = commands.iter().filter_map(|command| command.words().next()).collect();
        words.dedup();
        return act.reply(Message::key("help.commands").with("words", &words[..]));
    };
    let words = || commands.iter().flat_map(|command| command.words());
    if !words().any(|word| word == topic) {
        let near = nearest(&topic, words());
        let key = if near.is_some() { "help.unknown_near" } else { "help.unknown" };
        return act.refuse(Message::key(key).with("near", near.unwrap_or_default()));
    }
    for command in commands.iter().filter(|command| command.words().any(|word| word == topic)) {
        command.usage().try_for_each(|usage| act.reply(Message::key("help.usage").with("usage", &*usage)))?;
        if !command.help().is_empty() {
            act.reply(Message::key("help.text").with("text", command.help()))?;
        }
    }
    Ok(())
}

pub(super) fn quit(act: &mut Act<'_>) -> Outcome {
    act.reply(Message::key("quit.done"))?;
    let actor = act.actor();
    act.disconnect(actor)
}
