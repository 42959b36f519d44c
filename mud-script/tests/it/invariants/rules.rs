//! The rules, worked out afresh from plain properties so that they share no code with what they check.

use mud_core::{Entity, Flag, Kind, Value, World};

use super::{Known, Step, WORDS};

type Verdict = Result<(), &'static str>;

fn require(holds: bool, rule: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

pub(super) fn check(step: &Step, after: &World, known: &mut Known) -> Verdict {
    let before = step.before.world();
    perception(step, before, after)?;
    light(step, after, known)?;
    consent(step, before, after, known)?;
    ways(after)?;
    reach(step, before, after)?;
    modifiers(after)?;
    resets(step, before, after)?;
    let is_turncoat =
        |text: &str| text.contains("dog attacks") && !["rat", "ogre"].iter().any(|foe| text.contains(foe));
    require(!step.texts.iter().any(|(_, text)| is_turncoat(text)), "a pet turned on a player")
}

fn all<'a>(world: &'a World, id: &'a str) -> impl Iterator<Item = Entity> {
    world.entities().into_iter().filter(move |&entity| world.is(entity, id))
}

fn holders(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(world.holder(entity), |&inner| world.holder(inner))
}

fn is_shut(world: &World, holder: Entity) -> bool {
    world.kind(holder) == Some(Kind::Container) && !world.flag(holder, "open")
}

fn is_dark_for(world: &World, player: Entity) -> bool {
    let place = |entity| holders(world, entity).find(|&it| is_shut(world, it) || world.holder(it).is_none());
    let is_lit =
        all(world, "torch").any(|torch| world.flag(torch, "active") && place(torch) == place(player));
    !is_lit && place(player).is_some_and(|place| is_shut(world, place) || world.flag(place, "dark"))
}

fn perception(step: &Step, before: &World, after: &World) -> Verdict {
    for (reader, text) in &step.texts {
        let is_typist = step.typed.as_ref().is_some_and(|(typist, _)| typist == reader);
        require(
            !["ghost", "niche", "amulet"].iter().any(|name| text.contains(name)),
            "something hidden was named",
        )?;
        require(is_typist || !text.contains("xyzzy"), "the word of a hidden exit was told")?;
        // Time can light a room and darken it again within one step.
        let is_blind = step.typed.is_some()
            && before.room(*reader) == after.room(*reader)
            && [before, after].iter().all(|world| is_dark_for(world, *reader));
        let names_another =
            ["stalactite", "The rat", "The ogre", "The dealer"].iter().any(|name| text.contains(name));
        require(!(is_blind && names_another), "something was named in the dark")?;
    }
    Ok(())
}

fn light(step: &Step, world: &World, known: &mut Known) -> Verdict {
    for (reader, text) in &step.texts {
        if text == "It is too dark to see." {
            known.in_the_dark.insert(*reader);
        } else if text.starts_with("Exits:") {
            known.in_the_dark.remove(reader);
        }
    }
    let knows = |player| known.in_the_dark.contains(&player) == is_dark_for(world, player);
    require(world.players().all(knows), "a change of light went untold")
}

fn consent(step: &Step, before: &World, after: &World, known: &Known) -> Verdict {
    let Some((actor, line)) = &step.typed else { return Ok(()) };
    let refuses = |&other: &Entity| known.muted.contains(actor) || known.ignoring.contains(&(other, *actor));
    for other in before.players().filter(|other| other != actor).filter(refuses) {
        let is_approach = |text: &str| {
            [WORDS, "hugs you", "invites you", "wants to trade"].iter().any(|it| text.contains(it))
        };
        require(
            !step.texts.iter().any(|(to, text)| *to == other && is_approach(text)),
            "words got past a sanction",
        )?;
        let state = |world: &World| {
            let follows = world.get(*actor, "following") == other.into();
            (
                world.contents(other).count(),
                world.get(other, "money"),
                world.get(other, "invited_by"),
                follows,
            )
        };
        let is_aimed =
            ["give", "pay", "invite", "accept", "follow"].iter().any(|verb| line.starts_with(verb));
        let (was, is) = (state(before), state(after));
        require(
            !is_aimed || (was.0, was.1, was.2) == (is.0, is.1, is.2) && is.3 <= was.3,
            "a deed got past a sanction",
        )?;
    }
    Ok(())
}

fn ways(world: &World) -> Verdict {
    let is_in = |id, kind| all(world, kind).filter_map(|one| world.room(one)).any(|room| world.is(room, id));
    require(!is_in("shrine", "npc"), "an NPC went where none may")?;
    require(!is_in("loft", "npc") && !is_in("loft", "player"), "someone took a builder's exit")
}

fn reach(step: &Step, before: &World, after: &World) -> Verdict {
    for player in before.players().filter(|&player| after.is_playing(player)) {
        let has_ended = [before, after].iter().all(|world| world.has(player, Flag::Ended));
        require(!has_ended || before.room(player) == after.room(player), "a finished player acted")?;
        let load =
            |world: &World| world.contents(player).filter(|&thing| !world.flag(thing, "worn")).count() as i64;
        let most = [before, after].map(|world| world.get(player, "capacity").as_int().unwrap());
        // In time a corpse gives everything back, since nothing may be lost.
        let fits = step.typed.is_none() || load(after) <= most[0].max(most[1]).max(load(before));
        require(fits, "full hands took more")?;
    }
    let Some((actor, _)) = &step.typed else { return Ok(()) };
    let is_anothers = |&corpse: &Entity| {
        before.get(corpse, "owner").as_entity().is_some_and(|owner| owner != *actor && before.exists(owner))
    };
    let inside = |world: &World, corpse| {
        Vec::from_iter(world.descendants(corpse).map(|it| (it, world.get(it, "drinkable"))))
    };
    let is_whole = |corpse| inside(before, corpse) == inside(after, corpse);
    require(all(before, "corpse").filter(is_anothers).all(is_whole), "another's corpse was touched")
}

fn modifiers(world: &World) -> Verdict {
    for player in all(world, "player") {
        let girdles =
            world.contents(player).filter(|&it| world.is(it, "girdle") && world.flag(it, "worn")).count()
                as i64;
        let might = i64::from(world.get_at(player, "effects", &["might".into()]).is_true());
        let figures = ["strength", "capacity"].map(|name| world.get(player, name));
        require(
            figures == [10 + 2 * girdles + 4 * might, 3 + might].map(Value::Int),
            "a property is not its sum",
        )?;
        require(world.get(player, "luck").is_nil() == (girdles == 0), "a modifier left a trace")?;
    }
    Ok(())
}

fn resets(step: &Step, before: &World, after: &World) -> Verdict {
    let the = |id| after.the(id).unwrap().unwrap();
    let is_held =
        |world| holders(world, the("casket")).any(|holder| world.kind(holder) == Some(Kind::Player));
    let is_refilled = after.contents(the("casket")).count() > before.contents(the("casket")).count();
    require(
        !(step.typed.is_none() && is_held(before) && is_held(after) && is_refilled),
        "a reset filled what is held",
    )?;
    let is_inside = after.players().any(|player| after.room(player) == Some(the("vault")));
    require(!(is_inside && after.flag(the("gate"), "locked")), "a reset locked someone in")?;
    let has_closed = before.flag(the("gate"), "open") && !after.flag(the("gate"), "open");
    let is_beside =
        |world: &World, player| [the("green"), the("vault")].map(Some).contains(&world.room(player));
    let was_told = |player| step.texts.iter().any(|(to, text)| *to == player && text.ends_with(" closes."));
    let mut present = after.players().filter(|&player| is_beside(before, player) && is_beside(after, player));
    require(!has_closed || present.all(was_told), "a reset went unseen")
}
