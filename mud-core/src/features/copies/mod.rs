//! Private copies of areas and grids: making them, joining them, and closing them when the last player has gone.

mod members;
use std::sync::OnceLock;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use crate::maps::Recipe;
use crate::rules::{DefId, EntityEvent, Field, Scripting};
use crate::world::{COPY, INNER, LEFT_BY, MEMBERS, OUTSIDE};
use crate::{Entity, Fault, Game, Key, Kind, Message, Outcome, RulesBuilder, Str, Value};
use members::companions;

/// The timer that closes a copy which nobody has entered.
const CLOSE: &str = "$close";
const UNENTERED: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Settings {
    /// The property by which players share a copy.
    group: Option<Str>,
    belongings: OnceLock<members::Belongings>,
}

pub(super) fn add_to(rules: &mut RulesBuilder) {
    let extensions = rules.field(Field::in_play(LEFT_BY)).extensions();
    extensions.data_mut::<Settings>();
    extensions.timers.push((CLOSE, |game, root, _| close_if_empty(game, root)));
    extensions.vacated.push(close_if_empty);
    extensions.opening.push(|game, is_edited| if is_edited { fit_copies(game) } else { Ok(()) });
    extensions.destroying.push(|game, entity| match game.has_note(entity, MEMBERS) {
        true => clear_away(game, entity, living_members(game, entity)).map(|()| true),
        false => Ok(false),
    });
}

/// Has a private exit take players who have the same value of this property into the same copy.
pub fn share_copies_by(rules: &mut RulesBuilder, property: &str) {
    rules.extensions().data_mut::<Settings>().group = Some(property.into());
}

/// Makes a private copy of a room or grid, as its definition has it. One that exists once and is in an area comes
/// with all of that area. `fields` are set on it; a generated grid takes `width`, `height`, `density`, `seed` and
/// `generate` from them.
///
/// The copy closes when its last player leaves, or after a minute if none has come. What players put down in it
/// goes back to them.
pub fn copy(game: &mut Game, id: &str, fields: &[(&str, Value)]) -> Outcome<Entity> {
    let (rules, def) = (Arc::clone(&game.rules), game.rules.lookup(id)?);
    let whole = rules.grid_or_self(def);
    if !matches!(rules[whole].kind, Kind::Room | Kind::Grid) {
        return Err(Fault::new(format!("\"{id}\" is not a room or a grid, so it cannot be copied")).into());
    }
    game.attempt(|game| {
        let root = create_copy(game, whole, None)?;
        game.set_note_entry(root, MEMBERS, rules[whole].id.clone(), root)?;
        let is_recipe = |field: &str| rules[whole].grid().is_some() && Recipe::FIELDS.contains(&field);
        let (recipe, others): (Vec<_>, Vec<_>) =
            fields.iter().cloned().partition(|(field, _)| is_recipe(field));
        others.into_iter().try_for_each(|(field, value)| game.set(root, field, value))?;
        game.generate(root, &recipe)?;
        game.start_timer(root, UNENTERED, false, CLOSE, &[])?;
        populate(game, root, whole, Some(root))?;
        Ok(game.landmark(root, def).unwrap_or(root))
    })
}

/// Makes the members that a copy has never had, and sets them up along with `new`.
fn populate(game: &mut Game, root: Entity, def: DefId, new: Option<Entity>) -> Outcome {
    let (rules, mut made) = (Arc::clone(&game.rules), Vec::new());
    for other in companions(&rules, def) {
        let id = Key::from(rules[other].id.clone());
        if game.note_entry(root, MEMBERS, id.clone()).is_nil() {
            let member = create_copy(game, other, Some(root))?;
            game.set_note_entry(root, MEMBERS, id, member)?;
            game.generate(member, &[])?;
            made.push((member, rules[other].at));
        }
    }
    for (member, at) in made.iter().filter_map(|&(member, at)| Some((member, at?))) {
        let home = game.instance_near(root, at).unwrap_or(game.entrance(root));
        game.put(member, Some(home), true)?;
    }
    let members = || new.into_iter().chain(made.iter().map(|&(member, _)| member));
    members().try_for_each(|member| game.fill_stock(member))?;
    members().try_for_each(|member| game.raise_for(member, EntityEvent::Spawn, &[]))
}

/// After an edit, gives each copy what has been added to its area, and clears away what has woken in one that has closed.
fn fit_copies(game: &mut Game) -> Outcome {
    let mut copies = BTreeMap::<Entity, Vec<Entity>>::new();
    for member in game.with_note(COPY) {
        copies.entry(game.note(member, COPY).unwrap_or(member)).or_default().push(member);
    }
    for (root, mut places) in copies {
        places.retain(|&member| game.holder(member).is_none());
        match game.node(root).map(|node| node.def) {
            // What was carried out of a copy outlives it.
            _ if places.is_empty() => {}
            Some(def) => {
                game.set_up(|game| populate(game, root, def, None))?;
                let was_entered = game.has_note(root, OUTSIDE);
                game.world.vacated.extend(was_entered.then_some(root));
            }
            None => game.set_up(|game| clear_away(game, root, places))?,
        }
    }
    Ok(())
}

/// Where a private exit takes someone: into the copy that whoever they follow is in, or anyone of their group,
/// or else a new one. Only a player gets a new one.
pub(crate) fn private_destination(
    game: &mut Game,
    actor: Entity,
    from: Entity,
    direction: &str,
) -> Outcome<Option<Entity>> {
    let Some(def) = game.def(from).and_then(|def| def.exit(direction)?.to) else { return Ok(None) };
    let group = |who| game.rules.extensions.data::<Settings>().group.as_ref().map(|name| game.get(who, name));
    let own = group(actor).filter(Value::is_true);
    let mates = game.players().filter(|&player| own.is_some() && group(player) == own);
    let company = [actor].into_iter().chain(game.get(actor, "following").as_entity()).chain(mates);
    let joined = company.filter(|&it| game.copy_of(it).is_some()).find_map(|it| game.local_instance(it, def));
    match joined {
        Some(joined) => Ok(Some(joined).filter(|&joined| game.exists(joined))),
        None if game.kind(actor) == Some(Kind::Player) => {
            copy(game, &game.rules[def].id.clone(), &[]).map(Some)
        }
        None => Ok(None),
    }
}

fn create_copy(game: &mut Game, def: DefId, root: Option<Entity>) -> Result<Entity, Fault> {
    let member = game.create_as(def, false)?;
    game.set_note(member, COPY, root.unwrap_or(member)).map(|()| member)
}

fn close_if_empty(game: &mut Game, root: Entity) -> Outcome {
    let is_passage =
        game.note_entries(root, INNER).filter_map(|(copy, _)| copy.as_entity()).any(|it| game.exists(it));
    let members = living_members(game, root);
    let is_empty = places_among(game, &members).into_iter().all(|place| game.listeners(place).is_empty());
    if game.exists(root) && is_empty && !is_passage { clear_away(game, root, members) } else { Ok(()) }
}

/// Closes a copy, whoever is in it. They go out the way that it was entered.
fn clear_away(game: &mut Game, root: Entity, members: Vec<Entity>) -> Outcome {
    let outside = game.note(root, OUTSIDE).filter(|&room| game.exists(room));
    let (outside, outer) = (outside.unwrap_or(game.start()), outside.and_then(|room| game.copy_of(room)));
    let places = places_among(game, &members);
    rescue(game, root, &places, outside)?;
    let doomed: Vec<_> = members.iter().filter(|&&member| game.holder(member).is_none()).copied().collect();
    let warned: Vec<_> = doomed.iter().flat_map(|&it| game.doomed(it)).filter(|it| !it.is_cell()).collect();
    // Its hooks may destroy it again.
    if game.exists(root) {
        game.set_note(root, MEMBERS, None)?;
    }
    warned
        .into_iter()
        .for_each(|thing| game.isolate(|game| game.raise_for(thing, EntityEvent::Destroy, &[])));
    let places: Vec<_> = places.into_iter().filter(|&place| game.exists(place)).collect();
    let players: Vec<_> = places.iter().flat_map(|&place| game.players_in(place)).collect();
    players.iter().try_for_each(|&player| game.put(player, Some(outside), false))?;
    for member in doomed {
        if game.exists(member) {
            game.erase(member)?;
        }
    }
    if let Some(outer) = outer.filter(|&outer| outer != root && game.exists(outer)) {
        game.set_note_entry(outer, INNER, root, Value::Nil)?;
        game.world.vacated.push(outer);
    }
    players.into_iter().try_for_each(|player| game.show_room(player))
}

/// Gives players back what they put down, and puts outside whatever else came from there.
fn rescue(game: &mut Game, root: Entity, places: &[Entity], outside: Entity) -> Outcome {
    let mut waiting: Vec<_> =
        places.iter().flat_map(|&place| game.contents(place)).map(|thing| (thing, false)).collect();
    waiting.reverse();
    while let Some((thing, is_kept)) = waiting.pop() {
        let owner = game.prop(thing, LEFT_BY).as_entity();
        let is_placed = game.node(thing).is_some_and(|node| node.placed);
        if game.kind(thing) == Some(Kind::Player) || !game.exists(thing) {
            continue;
        }
        if !game.prop(thing, LEFT_BY).is_true() && !is_placed && (is_kept || thing > root) {
            let is_kept = is_kept || game.kind(thing) == Some(Kind::Npc);
            waiting.extend(game.contents(thing).map(|inner| (inner, is_kept)));
            continue;
        }
        game.set(thing, LEFT_BY, Value::Nil)?;
        match owner.filter(|&owner| game.exists(owner) && game.players_in(thing).next().is_none()) {
            Some(owner) => give_back(game, thing, owner, root, outside)?,
            None => game.put(thing, Some(outside), false)?,
        }
    }
    Ok(())
}

/// What they have no room for is put at their feet, unless they are absent.
fn give_back(game: &mut Game, thing: Entity, owner: Entity, root: Entity, outside: Entity) -> Outcome {
    let has_room = !game.is_playing(owner) || game.attempt(|game| game.require_room(thing, owner)).is_ok();
    let feet = game.room(owner).filter(|&room| game.copy_of(room) != Some(root)).unwrap_or(outside);
    let (holder, key) = if has_room { (owner, "engine.returned") } else { (feet, "engine.returned_down") };
    let from = game.holder(thing);
    game.put(thing, Some(holder), false)?;
    game.hint(owner, Message::key(key).with("thing", thing))?;
    game.isolate(|game| game.raise_for(holder, EntityEvent::Enter, &[thing.into(), from.into()]));
    Ok(())
}

fn living_members(game: &Game, root: Entity) -> Vec<Entity> {
    let listed = game.note_entries(root, MEMBERS).filter_map(|(_, member)| member.as_entity());
    BTreeSet::from_iter(listed.filter(|&member| game.exists(member))).into_iter().collect()
}

/// The rooms, and the grids' cells that have anything in them.
fn places_among(game: &Game, members: &[Entity]) -> Vec<Entity> {
    let parts = members.iter().flat_map(|&member| game.parts(member));
    parts.filter(|&part| game.kind(part) == Some(Kind::Room)).collect()
}
