//! Makes a saved world agree with the rules. Starting, restarting and reloading are all this.

use std::sync::Arc;

use super::notices;
use super::placing::{clear_walls, place_things};
use crate::base::{Call, Entity, Fault};
use crate::game::{Error, GONE, Game, Probe};
use crate::perception::look_around;
use crate::rules::{EntityEvent, Event, Kind, Rules};
use crate::save::{FORMAT, Snapshot, VERSION, fit};
use crate::text::Message;
use crate::world::{World, finish_loading_components};

pub(crate) fn open(
    rules: Arc<Rules>,
    snapshot: Snapshot,
    saving: bool,
    probe: Option<Box<Probe>>,
) -> Result<Game, Error> {
    let Snapshot { format, header, records } = snapshot;
    if format > FORMAT {
        return Err(Error::NewerFormat(format));
    }
    if header.world != rules.id {
        return Err(Error::OtherWorld { saved: header.world, loaded: rules.id.clone() });
    }
    let is_new = records.len() == 1;
    let fitted = fit(&rules, &header, records)?;
    // Once for each version of the source, so that a restart does not show. A host's own rules may have no
    // fingerprint to tell of an edit.
    let is_edited = header.fingerprint != rules.fingerprint || is_new || !fitted.shifted.is_empty();
    let notice = notices::dormancy(&rules, &fitted.dormant);
    let (mut players, mut spatial, mut cells, mut stocked, mut timed) =
        (vec![], vec![], vec![], vec![], vec![]);
    for &(entity, def, ref record) in &fitted.awake {
        let kind = rules[def].kind;
        players.extend((kind == Kind::Player).then_some(entity));
        timed.extend((is_edited && !record.timers.is_empty()).then_some(entity));
        if entity.is_cell() {
            cells.push(entity);
        } else {
            spatial.extend((kind == Kind::Grid).then_some(entity));
            stocked.extend((kind == Kind::Grid || !rules.stock(def).is_empty()).then_some(entity));
        }
    }
    spatial.extend(cells);

    let unusable = |fault: Fault| Error::BadSnapshot(fault.to_string());
    let changes = (saving && !is_new).then_some(fitted.changes);
    let world = World::from_records(Arc::clone(&rules), header, fitted.awake, fitted.dormant, changes);
    let mut game = Game::new(world.map_err(unusable)?);
    game.budget.watchdog = rules.watchdog();
    game.probe = probe;
    for line in rules.log.iter().chain(&notice).chain(&fitted.shifted).filter(|_| is_edited) {
        game.outbox.log(Ok(line.clone()));
    }
    players.iter().for_each(|&player| game.index_account(player));

    let version = game.note(Entity::WORLD, VERSION);
    let latest = rules.migrations.last().map_or(0, |&(number, ..)| i64::from(number));
    if let Some(version) = version.filter(|&version| version > latest) {
        let why = format!("it has had migration {version}, which this world no longer declares");
        return Err(Error::BadSnapshot(why));
    }
    let migrates = version.is_some_and(|version| version < latest);
    if !migrates {
        finish_loading_components(&mut game).map_err(unusable)?;
    }
    game.transaction(None, |game| {
        let made = make_missing(game, &rules)?;
        spatial.iter().chain(&made).try_for_each(|&grid| game.generate(grid, &[]))?;
        place_things(game, &rules, &fitted.homeless)?;
        let returned_to = fitted.sent_back.iter().filter_map(|&thing| game.holder(thing));
        let returned_to: Vec<_> = returned_to.filter(|holder| holder.is_cell()).collect();
        clear_walls(game, if is_edited { &spatial } else { &returned_to })?;
        let move_of = |before: &Vec<_>| Some((before[0], notices::move_of(game, before, &fitted.sent_back)?));
        let moved: Vec<_> = fitted.whereabouts.iter().filter_map(move_of).collect();
        stocked.iter().chain(&made).try_for_each(|&holder| game.set_up(|game| game.fill_stock(holder)))?;
        made.iter()
            .try_for_each(|&thing| game.set_up(|game| game.raise_for(thing, EntityEvent::Spawn, &[])))?;
        rules.extensions.opening.iter().try_for_each(|handler| handler(game, is_edited))?;
        let starts = rules.handlers(Event::Start).filter(|_| version.is_none());
        let is_due = |number| version.is_some_and(|version| i64::from(number) > version);
        let migrations = rules.migrations.iter().filter(|&&(number, ..)| is_due(number));
        for function in starts.chain(migrations.map(|(_, function, _)| function)) {
            game.set_up(|game| game.invoke(function, Call::default()).map(drop))?;
        }
        if migrates {
            finish_loading_components(game)?;
        }
        let args = &[fitted.renames.to_table(&rules).into()];
        for function in rules.handlers(Event::Edit).filter(|_| version.is_some() && is_edited) {
            game.set_up(|game| game.invoke(function, Call { args, ..Call::default() }).map(drop))?;
        }
        game.set_note(Entity::WORLD, VERSION, latest)?;
        // An edit can put a light out.
        game.world.relit.extend(&players);
        for (player, key) in moved {
            if game.is_playing(player) {
                game.tell(player, Message::key(key))?;
                look_around(game, player)?;
                game.isolate(|game| game.show_room(player));
            }
        }
        Ok(())
    })?;
    if is_edited {
        for line in notices::missing_methods(&game, &timed, &players) {
            game.outbox.log(Ok(line));
        }
    }
    game.world.shrink_journal();
    // What a new world has come to is much less than the steps that made it.
    if saving && is_new {
        game.world.start_saving();
    }
    Ok(game)
}

/// Makes what exists once and is missing, and returns that.
fn make_missing(game: &mut Game, rules: &Rules) -> Result<Vec<Entity>, Fault> {
    let mut made = Vec::new();
    for (id, def) in rules.all().filter(|(_, def)| def.unique) {
        let destroyed = || game.has_note(Entity::WORLD, GONE.of(&def.id));
        if game.instance(id).is_none() && (id == rules.grid_or_self(rules.start) || !destroyed()) {
            made.push(game.create(id)?);
        }
    }
    Ok(made)
}
