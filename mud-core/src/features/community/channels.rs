//! `chat` and `channel`.

use super::posts::Posts;
use crate::base::fold;
use crate::game::check_name;
use crate::perception::plain_text;
use crate::text::style;
use crate::{Act, Entity, Message, Note, Outcome, Str, Table, Value, World};

/// On the world, the channels that have been opened. On a player, whether they are on each.
const CHANNELS: Note<Table> = Note::new("$channels");
/// On the world, for each channel.
const LINES: Note<Table> = Note::new("$history:");
const HISTORY: usize = 50;

/// The channel that every game has, and that players are on until they leave it.
fn main_channel(world: &World) -> Str {
    plain_text(world, Message::key("chat.name")).unwrap_or_default().into()
}

/// The names of the channels, the main one first.
pub fn channels(world: &World) -> Vec<Str> {
    let opened = world.note_entries(Entity::WORLD, CHANNELS);
    let opened = opened.filter_map(|(key, _)| key.as_str().map(Str::from));
    [main_channel(world)].into_iter().chain(opened).collect()
}

/// A test of who hears this speaker on this channel.
pub fn hears(world: &World, channel: &str, speaker: Entity) -> impl Fn(Entity) -> bool {
    let is_main = channel == main_channel(world);
    move |reader| {
        let choice = world.note(reader, CHANNELS).map(|choices| choices.field(channel));
        choice.filter(|choice| !choice.is_nil()).map_or(is_main, Value::is_true)
            && !world.ignores(reader, speaker)
    }
}

pub(super) fn chat(act: &mut Act<'_>) -> Outcome {
    let channel = main_channel(act);
    speak_or_read(act, &channel)
}

pub(super) fn channel(act: &mut Act<'_>) -> Outcome {
    if act.slot("channel").is_nil() {
        return list(act);
    }
    let channel = named_channel(act)?;
    speak_or_read(act, &channel)
}

pub(super) fn join(act: &mut Act<'_>, is_joining: bool) -> Outcome {
    let (actor, channel) = (act.actor(), named_channel(act)?);
    act.set_note_entry(actor, CHANNELS, &*channel, is_joining)?;
    act.reply(Message::key(if is_joining { "channel_join.done" } else { "channel_leave.done" }))
}

pub(super) fn open(act: &mut Act<'_>) -> Outcome {
    let (actor, channel) = (act.actor(), Str::from(&*fold(&act.text("channel")?)));
    if channels(act).contains(&channel) || check_name(&channel).is_err() {
        return act.refuse(Message::key("channel_open.bad_name"));
    }
    act.set_note_entry(Entity::WORLD, CHANNELS, &*channel, true)?;
    act.set_note_entry(actor, CHANNELS, &*channel, true)?;
    act.reply(Message::key("channel_open.done"))
}

pub(super) fn close(act: &mut Act<'_>) -> Outcome {
    let channel = named_channel(act)?;
    if channel == main_channel(act) {
        return act.refuse(Message::key("channel_close.main"));
    }
    act.set_note_entry(Entity::WORLD, CHANNELS, &*channel, Value::Nil)?;
    act.set_note(Entity::WORLD, history(&channel).note, None)?;
    act.reply(Message::key("channel_close.done"))
}

/// The channel in the slot `channel`.
fn named_channel(act: &mut Act<'_>) -> Outcome<Str> {
    let typed = act.text("channel")?;
    match channels(act).into_iter().find(|channel| fold(channel) == fold(&typed)) {
        Some(channel) => Ok(channel),
        None => act.refuse(Message::key("channel.unknown")),
    }
}

fn speak_or_read(act: &mut Act<'_>, channel: &Str) -> Outcome {
    if act.slot("text").is_nil() { show_history(act, channel) } else { speak(act, channel) }
}

fn history(channel: &str) -> Posts {
    Posts { owner: Entity::WORLD, note: LINES.of(channel) }
}

fn is_on(act: &Act<'_>, channel: &str) -> bool {
    hears(act, channel, act.actor())(act.actor())
}

fn list(act: &mut Act<'_>) -> Outcome {
    channels(act).iter().try_for_each(|channel| {
        let key = if is_on(act, channel) { "channel.on" } else { "channel.off" };
        act.reply(Message::key(key).with("channel", channel))
    })
}

fn line<'a>(channel: &'a Str, name: &'a Str, text: &'a Str) -> Message<'a> {
    Message::key("channel.line").with("channel", channel).with("name", name).with("text", text)
}

fn speak(act: &mut Act<'_>, channel: &Str) -> Outcome {
    if !is_on(act, channel) {
        return act.refuse(Message::key("channel.not_on").with("channel", channel));
    }
    let (actor, text, posts) = (act.actor(), act.text("text")?, history(channel));
    posts.add(act, actor, &text)?;
    posts.trim(act, HISTORY)?;
    let readers: Vec<_> = {
        let hears = hears(act, channel, actor);
        act.players().filter(|&reader| hears(reader)).collect()
    };
    let name = Str::from(act.name(actor));
    act.tell_each(&readers, line(channel, &name, &text).style(style::PLAIN))?;
    // So that a host can also send it as data, to the few clients that take any.
    act.action().set("channel", channel.clone());
    act.pass_to_host()
}

fn show_history(act: &mut Act<'_>, channel: &Str) -> Outcome {
    let entries = history(channel).entries_for(act, act.actor());
    if entries.is_empty() {
        return act.reply(Message::key("channel.quiet").with("channel", channel));
    }
    entries.iter().try_for_each(|entry| act.reply(line(channel, &entry.name, &entry.text)))
}
