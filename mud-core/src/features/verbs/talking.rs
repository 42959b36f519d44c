//! Speech, emotes and socials.

use crate::base::{Call, words};
use crate::perception::{can_name, plain_text};
use crate::text::style;
use crate::{Act, Action, Entity, Fault, Kind, Message, Note, Outcome, Table, Value};

/// Who last spoke to a player in private.
const CONFIDANT: Note<Entity> = Note::new("$confidant");

/// The method that gets a question which none of the `topics` answers. It returns whether it has dealt with it.
const UNANSWERED: &str = "hear_question";

pub(super) fn say(act: &mut Act<'_>) -> Outcome {
    let text = act.text("text")?;
    let key = if act.slot("to").is_nil() { "say.done" } else { "say_to.done" };
    to_the_room(act, Message::key(key).with("text", unquoted(&text)).style(style::SAY))
}

/// It is a `say` as well, so that whatever listens for speech hears it.
pub(super) fn say_to(act: &mut Act<'_>) -> Outcome {
    let (actor, to, text, rules) = (act.actor(), act.entity("to")?, act.text("text")?, act.rules().clone());
    let say = rules.commands.lookup("say").map_err(Fault::new)?;
    act.run(&rules, say, Action::new(actor, "say").with("text", text.clone()).with("to", to))?;
    answer(act, to, &text).map(drop)
}

/// To someone who is no player. Nobody else hears it, since it may have been meant for one.
pub(super) fn whisper_to(act: &mut Act<'_>) -> Outcome {
    let (to, text) = (act.entity("to")?, act.text("text")?);
    act.reply(Message::key("whisper.done").with("text", unquoted(&text)).style(style::WHISPER))?;
    answer(act, to, &text).map(drop)
}

pub(super) fn tell_about(act: &mut Act<'_>) -> Outcome {
    let (to, topic) = (act.entity("to")?, act.text("topic")?);
    if act.kind(to) == Some(Kind::Player) {
        return act.speak(&[act.actor(), to], Message::key("tell_about.done"));
    }
    act.reply(Message::key("tell_about.done"))?;
    if answer(act, to, &topic)? { Ok(()) } else { act.reply(Message::key("ask.no_answer")) }
}

/// "bob, go north"
pub(super) fn order(act: &mut Act<'_>) -> Outcome {
    act.refuse(Message::key("order.refused"))
}

/// The message has quotes of its own. An opening one may have been typed as the verb.
fn unquoted(text: &str) -> &str {
    let inner = text.strip_prefix(['"', '“']).unwrap_or(text).strip_suffix(['"', '”']);
    inner.filter(|inner| !inner.is_empty() && !inner.contains(['"', '“'])).unwrap_or(text)
}

pub(super) fn emote(act: &mut Act<'_>) -> Outcome {
    let actor = act.actor();
    let key = if act.text("text")?.starts_with(['\'', '’', ',']) { "emote.joined" } else { "emote.done" };
    let (seeing, blind): (Vec<_>, Vec<_>) =
        act.onlookers()?.into_iter().partition(|&reader| can_name(act, reader, actor));
    // Even the player reads a name, since only they know how to conjugate what they typed.
    for (readers, viewer) in [(&seeing, None), (&blind, blind.first().copied())] {
        let name = Message::key("emote.name").with("actor", actor);
        let name = if viewer.is_some() { act.format(viewer, name) } else { plain_text(act, name) }?;
        act.speak(readers, Message::key(key).with("name", &*name))?;
    }
    Ok(())
}

pub(super) fn social(act: &mut Act<'_>) -> Outcome {
    let form = if act.slot("to").is_nil() { "alone" } else { "at" };
    let key = format!("{}.{form}", act.action().name());
    act.speak(&act.onlookers()?, Message::key(&key))
}

/// `whisper` and `tell`.
pub(super) fn confide(act: &mut Act<'_>) -> Outcome {
    let (actor, to, text) = (act.actor(), act.entity("to")?, act.text("text")?);
    let mut readers = vec![actor, to];
    readers.dedup();
    readers.retain(|&reader| act.is_playing(reader));
    let key = format!("{}.done", act.action().name());
    act.speak(&readers, Message::key(&key).with("text", unquoted(&text)).style(style::WHISPER))?;
    if act.is_playing(actor) && act.is_playing(to) && !act.ignores(to, actor) {
        act.set_note(to, CONFIDANT, actor)?;
    }
    Ok(())
}

pub(super) fn reply(act: &mut Act<'_>) -> Outcome {
    let (actor, text) = (act.actor(), act.text("text")?);
    match act.note(actor, CONFIDANT).filter(|&other| act.exists(other)) {
        Some(other) => act.perform(Action::new(actor, "tell").with("to", other).with("text", text)),
        None => act.refuse(Message::key("reply.nobody")),
    }
}

#[inline]
fn to_the_room(act: &mut Act<'_>, message: Message<'_>) -> Outcome {
    let readers = act.listeners(act.here()?);
    act.speak(&readers, message)
}

pub(super) fn shout(act: &mut Act<'_>) -> Outcome {
    let (everyone, text) = (Vec::from_iter(act.players()), act.text("text")?);
    act.speak(&everyone, Message::key("shout.done").with("text", unquoted(&text)).style(style::SHOUT))
}

pub(super) fn ask(act: &mut Act<'_>) -> Outcome {
    let (actor, to, topic) = (act.actor(), act.entity("to")?, act.text("topic")?);
    let topics = act.get(to, "topics");
    if to == actor || topics.is_nil() && !act.kind(to).is_some_and(Kind::is_person) {
        return act.refuse(Message::key("ask.not_person"));
    }
    to_the_room(act, Message::key("ask.done"))?;
    if answer(act, to, &topic)? || act.kind(to) == Some(Kind::Player) {
        return Ok(());
    }
    act.reply(Message::key("ask.no_answer"))
}

/// Has someone answer from their `topics`, and says whether they could.
fn answer(act: &mut Act<'_>, to: Entity, topic: &str) -> Outcome<bool> {
    let (actor, topics) = (act.actor(), act.get(to, "topics"));
    match topics.as_table().and_then(|topics| answer_to(topics, topic)) {
        Some(Value::Function(answer)) => {
            let mut action = act.action().clone().with("topic", topic);
            act.invoke(answer, Call { this: Some(to), action: Some(&mut action), args: &[] }).map(|_| true)
        }
        Some(text) => act.perform(Action::new(to, "say").with("text", text.clone())).map(|()| true),
        None if act.has_method(to, UNANSWERED)
            && act.call(to, UNANSWERED, &[actor.into(), topic.into()])?.is_true() =>
        {
            act.action().set("passed_on", true);
            Ok(true)
        }
        None => Ok(false),
    }
}

/// The topic with the most words, all of which were typed. `"lamp|light"` gives it two names, and `"*"` is for the rest.
fn answer_to<'a>(topics: &'a Table, typed: &str) -> Option<&'a Value> {
    let typed = words(typed);
    let was_typed = |word: &str| typed.iter().any(|typed| matches!(typed.strip_prefix(word), Some("" | "s")));
    let fit = |name: &str| match words(name) {
        _ if name == "*" => Some(0),
        name => Some(name.len()).filter(|&count| count > 0 && name.iter().all(|word| was_typed(word))),
    };
    let fits = topics
        .iter()
        .filter_map(|(key, answer)| Some((key.as_str()?.split('|').filter_map(fit).max()?, answer)));
    fits.min_by_key(|&(words, _)| std::cmp::Reverse(words)).map(|(_, answer)| answer)
}
