//! `say`, `whisper`, `shout` and `ask`.

use crate::{Act, Action, Call, Key, Kind, Message, Outcome, Table, Value, fold, style};

pub(super) fn say(act: &mut Act<'_>) -> Outcome {
    let readers = act.listeners(act.here()?);
    act.speak(&readers, Message::key("say.done").style(style::SAY))
}

pub(super) fn whisper(act: &mut Act<'_>) -> Outcome {
    let mut readers = vec![act.actor(), act.entity("to")?];
    readers.dedup();
    readers.retain(|&reader| act.kind(reader) == Some(Kind::Player));
    act.speak(&readers, Message::key("whisper.done").style(style::WHISPER))
}

pub(super) fn shout(act: &mut Act<'_>) -> Outcome {
    let everyone: Vec<_> = act.players().collect();
    act.speak(&everyone, Message::key("shout.done").style(style::SHOUT))
}

pub(super) fn ask(act: &mut Act<'_>) -> Outcome {
    let (to, topic) = (act.entity("to")?, act.text("topic")?);
    let topics = act.get(to, "topics");
    if to == act.actor() || topics.is_nil() && !act.kind(to).is_some_and(Kind::is_person) {
        return act.refuse(Message::key("ask.not_person"));
    }
    act.tell(Message::key("ask.done"))?;
    match topics.as_table().and_then(|topics| answer_to(topics, &topic)) {
        Some(Value::Function(answer)) => {
            let mut action = act.action().clone();
            act.invoke(answer, Call { this: Some(to), action: Some(&mut action), args: &[] }).map(drop)
        }
        Some(text) => act.must(Action::new(to, "say").with("text", text.clone())),
        None if act.kind(to) == Some(Kind::Player) => Ok(()),
        None => act.reply(Message::key("ask.no_answer")),
    }
}

/// The topic with the most words, all of which were typed. `"lamp|light"` gives it two names, and `"*"` is for the rest.
fn answer_to<'a>(topics: &'a Table, typed: &str) -> Option<&'a Value> {
    let typed = fold(typed);
    let was_typed = |word: &str| typed.split(|c: char| !c.is_alphanumeric()).any(|typed| typed == word);
    let fit = |name: &str| {
        let name = fold(name);
        let words = || name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        (name == "*" || words().next().is_some() && words().all(was_typed)).then(|| words().count())
    };
    let fits = topics.iter().filter_map(|(key, answer)| match key {
        Key::Text(names) => Some((names.split('|').filter_map(fit).max()?, answer)),
        _ => None,
    });
    fits.min_by_key(|&(words, _)| std::cmp::Reverse(words)).map(|(_, answer)| answer)
}
