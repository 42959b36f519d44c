//! `help`, made from the commands that the player has and the world's topics.

use crate::base::{Line, fold, nearest};
use crate::perception::offers;
use crate::rules::CommandInfo;
use crate::text::style;
use crate::{Act, Message, Outcome, Rules};

/// So many would push the commands off the screen.
const MANY_TOPICS: usize = 100;

pub(super) fn help(act: &mut Act<'_>) -> Outcome {
    let rules = act.rules().clone();
    let typed = act.slot("topic").as_str().map(|topic| fold(topic).into_owned());
    if let Some(text) = typed.as_ref().and_then(|typed| rules.help_on(typed)) {
        return act.reply(text);
    }
    let typed = typed.filter(|typed| !rules.message("help.list_words").split('|').any(|word| word == typed));
    let offers = offers(act, act.actor());
    let is_listed = move |command: &CommandInfo<'_>| !command.is_hidden() && offers(command.verb);
    let commands: Vec<_> = rules.commands().filter(is_listed).collect();
    let Some(typed) = typed else {
        // Those that are only worth a try come apart from those that a player needs.
        let is_minor = |command: &&CommandInfo<'_>| command.verb.is_spare() && command.help().is_empty();
        let usual = commands.iter().filter(|it| !is_minor(it)).filter_map(|command| command.words().next());
        let usual: Vec<_> = usual.collect();
        list(act, "help.commands", usual.iter().copied())?;
        let others = commands.iter().filter(is_minor).filter_map(|command| command.words().next());
        list(
            act,
            "help.others",
            others.filter(|&word| {
                !commands.iter().any(|it| !is_minor(&it) && it.words().any(|own| own == word))
            }),
        )?;
        let count = rules.help_topics().len();
        if count >= MANY_TOPICS {
            act.reply(Message::key("help.many_topics").with("count", count))?;
        } else {
            list(act, "help.topics", rules.help_topics().map(|(names, _)| first_name(names)))?;
        }
        return act.reply(Message::key("help.more"));
    };
    let first_word = typed.split(' ').next().unwrap_or_default();
    let first_word = usual_word(&rules, &commands, first_word);
    let mut named: Vec<_> =
        commands.iter().filter(|command| command.words().any(|word| word == first_word)).collect();
    if named.iter().any(|command| command.verb.has_own_patterns) {
        named.retain(|command| !command.verb.is_spare());
    }
    if named.iter().any(|command| command.verb.is_usually(first_word)) {
        named.retain(|command| command.verb.is_usually(first_word));
    }
    // Where one only adds a case to another, as looking at a detail does, the other says it all.
    if named.iter().any(|command| !command.help().is_empty()) {
        named.retain(|command| !command.help().is_empty());
    }
    if !named.is_empty() {
        return named.into_iter().try_for_each(|command| explain(act, *command));
    }
    let mentions = |text: &str| fold(text).contains(&typed);
    let by_command = commands.iter().filter(|it| mentions(it.help())).filter_map(|it| it.words().next());
    let topics = rules.help_topics().filter(|(names, text)| mentions(names) || mentions(text));
    let by_topic = topics.map(|(names, _)| first_name(names));
    if list(act, "help.found", by_command.chain(by_topic))? {
        return Ok(());
    }
    let topics = rules.help_topics().flat_map(|(names, _)| names.split('|'));
    let near = nearest(&typed, commands.iter().flat_map(|command| command.words()).chain(topics));
    let key = if near.is_some() { "help.unknown_near" } else { "help.unknown" };
    act.refuse(Message::key(key).with("near", near.unwrap_or_default()))
}

/// The verb that a word is another word for, or is short for, unless it is a verb itself.
fn usual_word<'a>(rules: &'a Rules, commands: &[CommandInfo<'_>], word: &'a str) -> &'a str {
    let (rephrasings, line) = (&rules.commands.rephrasings, Line::new(word));
    let meanings = rephrasings.starting(&line.words).filter_map(|other| other.meaning.split(' ').next());
    let mut words = [word].into_iter().chain(meanings).chain(rephrasings.completions(word));
    words.find(|&word| commands.iter().any(|command| command.words().any(|own| own == word))).unwrap_or(word)
}

fn first_name(names: &str) -> &str {
    names.split('|').next().unwrap_or(names)
}

fn explain(act: &mut Act<'_>, command: CommandInfo<'_>) -> Outcome {
    let usage: Vec<_> = command.usage().collect();
    usage.iter().try_for_each(|usage| act.reply(Message::plain(usage).style(style::SAY)))?;
    if !command.help().is_empty() {
        act.reply(Message::key("help.text").with("text", command.help()))?;
    }
    let is_shown =
        |word: &str| word.len() > 1 && usage.iter().any(|it| it.trim_start_matches('[').starts_with(word));
    list(act, "help.also", command.words().filter(|word| !is_shown(word))).map(drop)
}

/// Says whether there were any.
fn list<'w>(act: &mut Act<'_>, key: &str, words: impl Iterator<Item = &'w str>) -> Outcome<bool> {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words.dedup();
    if !words.is_empty() {
        act.reply(Message::key(key).with("words", &words[..]))?;
    }
    Ok(!words.is_empty())
}
