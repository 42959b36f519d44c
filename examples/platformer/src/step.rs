//! One step of play: the keys steer the hero, the bodies move, and Lua is told what met what.

use mud_core::{Engine, Entity, Fault, Rules, RulesBuilder, Value, World};

use crate::physics::{Body, Contact, Gait, Level};

/// How often the bodies move, whatever the frame rate.
pub const STEPS_PER_SECOND: u32 = 60;
const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;
/// For how many steps a press of jump waits for its chance.
const JUMP_PATIENCE: u32 = 6;
const EARSHOT: f32 = 3.0;

/// What the host adds to the world's rules: two components and a function.
pub(crate) fn host_rules() -> RulesBuilder {
    let mut rules = Rules::builder();
    rules.register::<Body>("body").register::<Gait>("gait");
    rules.function("stand", |game, (thing,): (Entity,)| {
        let place = game.holder(thing).and_then(|cell| game.position(cell));
        let (_, x, y) = place.ok_or_else(|| Fault::new("`stand` needs something that is in a level"))?;
        if let Some(body) = game.component_mut::<Body>(thing) {
            let (x, y) = (x as f32 + 0.5, y as f32 + 1.0);
            *body =
                Body { x, y, width: body.width, height: body.height, floats: body.floats, ..Body::default() };
        }
        Ok(())
    });
    rules
}

/// Which keys are held down.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[expect(missing_docs)]
pub struct Keys {
    pub left: bool,
    pub right: bool,
    pub jump: bool,
    pub talk: bool,
}

/// The player's entity, and what their keys were doing.
#[derive(Debug, Clone, Copy)]
pub struct Hero {
    /// Who they are in the engine.
    pub entity: Entity,
    held: Keys,
    jump_wanted: u32,
}

impl Hero {
    pub(crate) fn new(entity: Entity) -> Self {
        Self { entity, held: Keys::default(), jump_wanted: 0 }
    }

    /// The grid that they are in.
    pub fn level(&self, world: &World) -> Option<Entity> {
        world.position(world.holder(self.entity)?).map(|(grid, ..)| grid)
    }

    /// Where they are in it.
    pub fn body(&self, world: &World) -> Body {
        world.component(self.entity).copied().unwrap_or_default()
    }

    /// Whoever is near enough to talk to.
    pub fn listener(&self, world: &World) -> Option<Entity> {
        let earshot = Body { width: EARSHOT, ..self.body(world) };
        self.neighbours(world, earshot).into_iter().find(|&other| world.flag(other, "talk"))
    }

    /// Plays one step with these keys down.
    pub fn step(&mut self, engine: &mut Engine, keys: Keys) {
        self.press(engine, keys);
        let Some(grid) = self.level(engine.world()) else { return };
        for (entity, contact) in self.move_bodies(engine, grid) {
            let methods = [
                (contact.wall, "blocked"),
                (contact.brink, "brink"),
                (contact.landed, "landed"),
                (contact.fell_out, "fell"),
            ];
            for (_, method) in methods.into_iter().filter(|&(happened, _)| happened) {
                call(engine, entity, method, &[]);
            }
            if let Some(block) = contact.ceiling.filter(|_| entity == self.entity) {
                call(engine, block, "bump", &[entity.into()]);
            }
        }

        let world = engine.world();
        let body = self.body(world);
        let mut touched = self.neighbours(world, body);
        touched.extend(Level::new(world, grid).cells(&body));
        for other in touched {
            if !engine.world().flag(self.entity, "frozen") {
                call(engine, other, "touch", &[self.entity.into()]);
            }
        }
    }

    fn press(&mut self, engine: &mut Engine, keys: Keys) {
        let before = std::mem::replace(&mut self.held, keys);
        self.jump_wanted =
            if keys.jump && !before.jump { JUMP_PATIENCE } else { self.jump_wanted.saturating_sub(1) };
        if self.jump_wanted > 0 && call(engine, self.entity, "jump", &[]).is_true() {
            self.jump_wanted = 0;
        }
        if keys.talk
            && !before.talk
            && let Some(listener) = self.listener(engine.world())
        {
            call(engine, listener, "talk", &[self.entity.into()]);
        }
    }

    fn move_bodies(&self, engine: &mut Engine, grid: Entity) -> Vec<(Entity, Contact)> {
        let moved = engine.transact(|game| {
            let mut contacts = Vec::new();
            for (entity, mut body) in bodies(game) {
                if let Some(&gait) = game.component::<Gait>(entity) {
                    body.run(gait, self.heading(game, entity), DT);
                }
                // Letting go of jump cuts the rise short.
                let is_cut_short = entity == self.entity && body.vy < 0.0 && !self.held.jump;
                body.fall(if is_cut_short { 2.0 * DT } else { DT });
                contacts.push((entity, body.travel(&Level::new(game, grid), DT)));
                game.set_component(entity, Some(body))?;
            }
            Ok(contacts)
        });
        moved.unwrap_or_default()
    }

    fn heading(&self, world: &World, entity: Entity) -> f32 {
        if entity == self.entity && !world.flag(entity, "frozen") {
            f32::from(self.held.right) - f32::from(self.held.left)
        } else {
            world.get(entity, "heading").as_float().unwrap_or_default() as f32
        }
    }

    fn neighbours(&self, world: &World, own: Body) -> Vec<Entity> {
        let near =
            bodies(world).into_iter().filter(|(other, body)| *other != self.entity && body.overlaps(&own));
        near.map(|(other, _)| other).collect()
    }
}

/// Oldest first, since a query's own order may differ after a save is resumed.
fn bodies(world: &World) -> Vec<(Entity, Body)> {
    let mut bodies: Vec<_> = world.query::<Body>().map(|(entity, &body)| (entity, body)).collect();
    bodies.sort_by_key(|&(entity, _)| entity);
    bodies
}

/// Calls a Lua method, if the entity has it. One that fails is undone alone, and its fault is in the output.
pub(crate) fn call(engine: &mut Engine, entity: Entity, method: &str, args: &[Value]) -> Value {
    if !engine.world().flag(entity, method) {
        return Value::Nil;
    }
    engine.call(entity, method, args).unwrap_or_default()
}
