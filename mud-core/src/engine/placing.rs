//! Finds a place for what an edit has left without one.

use crate::base::{Entity, Outcome};
use crate::game::Game;
use crate::rules::{Kind, Rules};
use crate::save::Homeless;
use crate::world::displace;

/// Finds a place for all that lacks one.
pub(super) fn place_things(game: &mut Game, rules: &Rules, homeless: &[Homeless]) -> Outcome {
    let start = game.start();
    let home_of = |game: &Game, thing, at| game.instance(at).filter(|&home| !game.holds(thing, home));
    // Players come last, since their refuge may be one of the things.
    let (players, things): (Vec<_>, Vec<_>) =
        homeless.iter().partition(|homeless| game.kind(homeless.thing) == Some(Kind::Player));
    for &Homeless { thing, from, carrier, .. } in things {
        let placed = game.node(thing).filter(|node| node.placed && carrier.is_none());
        let at = placed.and_then(|node| rules[node.def].at);
        let to = carrier.or_else(|| home_of(game, thing, at?)).unwrap_or(start);
        displace(game, thing, from, to, at.is_some())?;
    }
    for &Homeless { thing, from, refuge, .. } in players {
        let to = refuge.and_then(|refuge| game.room(refuge)).unwrap_or(start);
        displace(game, thing, from, to, false)?;
    }
    for (id, at) in rules.all().filter_map(|(id, def)| Some((id, def.at?))) {
        let Some(thing) = game.instance(id) else { continue };
        let Some(place) = game.node(thing).map(|node| game.place(node)) else { continue };
        let home = home_of(game, thing, at);
        if place.holder.is_none() || place.original && home.is_some() && place.holder != home {
            game.put(thing, home.or(Some(start)), true)?;
        }
    }
    game.pause_all_that_are_away();
    Ok(())
}

/// Moves what is in a wall or off the edge of its grid to the nearest open cell.
pub(super) fn clear_walls(game: &mut Game, places: &[Entity]) -> Outcome {
    for &place in places {
        // A grid may have become a room.
        let whole = Some(game.grid_or_self(place)).filter(|&whole| game.kind(whole) == Some(Kind::Room));
        let refuge = game.nearest_open(place).or(whole).unwrap_or(game.start());
        let is_on_the_map = place.square().is_some_and(|(grid, (x, y))| game.cell(grid, x, y).is_some());
        let things =
            game.children(place).filter(|_| refuge != place).map(|node| (node.entity, game.place(node)));
        // What the world's files put in a wall is meant to be there.
        for (thing, from) in things.filter(|(_, from)| !(from.original && is_on_the_map)).collect::<Vec<_>>()
        {
            displace(game, thing, from, refuge, false)?;
        }
        if place.is_cell() && game.grid_size(game.grid_or_self(place)).is_none() {
            game.delete(place)?;
        }
    }
    Ok(())
}
