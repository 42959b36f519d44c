//! `ignore` for everyone, and `mute` and `kick` for administrators.

use super::named_player;
use crate::base::fold;
use crate::text::style;
use crate::world::{ADDRESS, Sanctions, Suspect};
use crate::{Act, Entity, Game, Message, Note, Outcome, Str, Table, Value, World};

const MOST_IGNORED: usize = 200;
/// The guests who left last, so that one cannot get away by leaving at once. It is a ring.
const DEPARTED: Note<Table> = Note::new("$departed");
const DEPARTURES: Note<i64> = Note::new("$departures");
const MOST_DEPARTED: i64 = 200;

pub(super) fn ignore(act: &mut Act<'_>) -> Outcome {
    let (actor, list) = (act.actor(), Sanctions::ignored_by(act.actor()));
    let mut ignored: Vec<Str> = act.ignored(actor).map(|other| act.name(other).into()).collect();
    for suspect in list.suspects(act).filter(|suspect| !act.exists(suspect.player)) {
        ignored.extend(Some(suspect.name).filter(|name| !ignored.contains(name)));
    }
    if act.slot("name").is_nil() {
        // Newcomers whom it covers are listed too, or nobody could tell why they go unheard.
        let covered = act.players().filter(|&other| other != actor && act.ignores(actor, other));
        let covered: Vec<Str> =
            covered.map(|other| act.name(other).into()).filter(|name| !ignored.contains(name)).collect();
        let names: Vec<_> = ignored.iter().chain(&covered).map(Str::as_str).collect();
        let key = if names.is_empty() { "ignore.none" } else { "ignore.list" };
        return act.reply(Message::key(key).with("names", &names[..]));
    }
    match named(act, list)? {
        other if other.player == actor => return act.refuse(Message::key("ignore.self")),
        _ if ignored.len() >= MOST_IGNORED => return act.refuse(Message::key("ignore.full")),
        other if act.exists(other.player) => act.set_ignoring(actor, other.player, true)?,
        other => list.add(act, &other)?,
    }
    act.reply(Message::key("ignore.done"))
}

pub(super) fn unignore(act: &mut Act<'_>) -> Outcome {
    let (actor, list) = (act.actor(), Sanctions::ignored_by(act.actor()));
    match named(act, list)? {
        other if act.exists(other.player) => act.set_ignoring(actor, other.player, false)?,
        other => list.lift(act, &other)?,
    }
    act.reply(Message::key("unignore.done"))
}

pub(super) fn mute(act: &mut Act<'_>, muted: bool) -> Outcome {
    let other = named(act, Sanctions::MUTED)?;
    let command = if muted { "mute_player" } else { "unmute_player" };
    act.reply(Message::key(&format!("{command}.done")))?;
    if act.exists(other.player) {
        act.set_muted(other.player, muted)?;
        act.tell_to(other.player, Message::key(&format!("{command}.notice")).style(style::ALERT))?;
    } else if muted {
        Sanctions::MUTED.add(act, &other)?;
    } else {
        Sanctions::MUTED.lift(act, &other)?;
    }
    log(act)
}

pub(super) fn kick(act: &mut Act<'_>) -> Outcome {
    let player = named_player(act)?;
    if act.holder(player).is_none() {
        return act.refuse(Message::key("kick_player.absent"));
    }
    act.reply(Message::key("kick_player.done"))?;
    let key = if act.slot("text").is_nil() { "kick_player.notice" } else { "kick_player.notice_why" };
    act.tell_to(player, Message::key(key).style(style::ALERT))?;
    log(act)?;
    act.disconnect(player)
}

/// Starts afresh the term for which a player's sanctions cover newcomers, since now is when they could come back as one.
pub(super) fn see_off(game: &mut Game, player: Entity) -> Outcome {
    let suspect = Suspect::of(game, player);
    let lists = game.players().map(Sanctions::ignored_by).chain([Sanctions::MUTED]);
    let is_guest = game.is_guest(player);
    // An account that comes and goes all day must not keep its neighbours out of the conversation for good.
    for list in lists.filter(|list| is_guest && list.names(game, player)).collect::<Vec<_>>() {
        list.add(game, &suspect)?;
    }
    if is_guest {
        let count = game.note(Entity::WORLD, DEPARTURES).unwrap_or(0);
        game.set_note(Entity::WORLD, DEPARTURES, count + 1)?;
        let departed = Value::from_serde(&suspect)?;
        game.set_note_entry(Entity::WORLD, DEPARTED, count % MOST_DEPARTED + 1, departed)?;
    }
    Ok(())
}

fn departed(world: &World) -> impl Iterator<Item = Suspect> {
    let all = world.note(Entity::WORLD, DEPARTED).into_iter().flat_map(Table::values);
    all.filter_map(|value| Suspect::read(world, value))
}

/// The player in the slot `name`, or else the last guest of that name who is on the list or has lately left.
fn named(act: &mut Act<'_>, list: Sanctions) -> Outcome<Suspect> {
    let name = act.text("name")?;
    let gone = || {
        let all = list.suspects(act).chain(departed(act));
        all.filter(|suspect| fold(&suspect.name) == fold(&name)).max_by_key(|suspect| suspect.player)
    };
    match act.player_named(&name).map(|player| Suspect::of(act, player)).or_else(gone) {
        Some(suspect) => Ok(suspect),
        None => act.refuse(Message::key("community.nobody")),
    }
}

fn log(act: &mut Act<'_>) -> Outcome {
    let (by, name) = (act.name(act.actor()).to_owned(), act.text("name")?);
    let line = format!("{by} used {} on {name}", act.action().name());
    Ok(act.log(&line)?)
}

/// Records where a player has connected from, as any text that is the same for the same address. Then muting, ignoring
/// and the limits on mail and notices follow them to a new name.
pub fn set_address(game: &mut Game, player: Entity, address: &str) -> Outcome {
    game.set_note(player, ADDRESS, Str::from(address))?;
    if game.is_muted(player) && !Sanctions::MUTED.names(game, player) {
        game.tell(player, Message::key("mute_player.newcomer").style(style::ALERT))?;
    }
    Ok(())
}
