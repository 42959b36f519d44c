//! What is told at the end of a transaction, once it is known what each player can see.

use std::mem::take;

use super::Game;
use crate::base::{Entity, Fault, Note, Outcome};
use crate::perception::{can_name, is_in_the_dark, look_around};
use crate::rules::{Flag, Kind};
use crate::text::Message;
use crate::world::{Deed, Mark};

const IN_THE_DARK: Note<bool> = Note::new(Flag::InTheDark.name());
/// A description can put a light out, which shows a description again. That must end.
const ROUNDS: usize = 3;

impl Game {
    /// Records that a player has been shown where they are, and so knows whether it is dark.
    #[inline]
    pub(crate) fn note_light(&mut self, player: Entity) -> Result<(), Fault> {
        if self.has_news_of_light(player) {
            let is_dark = is_in_the_dark(self, player);
            self.set_note(player, IN_THE_DARK, is_dark.then_some(true))?;
            look_around(self, player)?;
        }
        Ok(())
    }

    #[inline]
    fn has_news_of_light(&self, player: Entity) -> bool {
        is_in_the_dark(self, player) != self.has(player, Flag::InTheDark) && self.is_playing(player)
    }

    /// Leaves in `relit` only the players whose light has come or gone, and says whether there are any.
    #[inline]
    pub(super) fn find_changes_of_light(&mut self) -> bool {
        !self.relit.is_empty() && self.sift_relit()
    }

    fn sift_relit(&mut self) -> bool {
        let mut relit = take(&mut self.world.relit);
        if relit.len() > 1 {
            relit.sort_unstable();
            relit.dedup();
        }
        let places = relit.len();
        for index in 0..places {
            let Some(place) = self.node(relit[index]) else { continue };
            for node in
                [place].into_iter().chain(place.tracked().iter().filter_map(|&inner| self.node(inner)))
            {
                if node.kind == Kind::Player && self.has_news_of_light(node.entity) {
                    relit.push(node.entity);
                }
            }
        }
        relit.drain(..places);
        self.world.relit = relit;
        !self.relit.is_empty()
    }

    /// Tells each that their light has gone, or shows them what it has come back to.
    #[cold]
    pub(super) fn tell_changes_of_light(&mut self) -> Outcome {
        for _ in 0..ROUNDS {
            self.find_changes_of_light();
            for player in take(&mut self.world.relit) {
                if self.has_news_of_light(player) {
                    self.note_light(player)?;
                    self.isolate(|game| match is_in_the_dark(game, player) {
                        true => Ok(game.tell(player, Message::key("look.dark"))?),
                        false => game.show_room(player),
                    });
                }
            }
        }
        Ok(())
    }

    /// Puts back the names of hidden things that have since been found, so that "You find {key}" may come before
    /// `key.hidden = false`.
    #[inline]
    pub(super) fn unveil(&mut self) {
        if self.outbox.veiled.is_empty() {
            return;
        }
        let world = &self.world;
        // What has been destroyed is no longer inside whatever hid it.
        let was_found = |thing| {
            world
                .deeds_since(Mark::default())
                .any(|deed| matches!(deed, Deed::Set { entity, name: "hidden", .. } if entity == thing))
        };
        self.outbox.unveil(|reader, thing| {
            can_name(world, reader, thing) && (world.exists(thing) || was_found(thing))
        });
    }
}
