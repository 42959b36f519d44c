//! What is told at the end of a transaction, once it is known what each player can see.

use std::mem::take;

use super::Game;
use crate::base::{Entity, Fault, Note, Outcome};
use crate::perception::{can_name, is_in_the_dark, look_around};
use crate::text::Message;
use crate::world::{Deed, Mark};

/// The player was last shown darkness.
const IN_THE_DARK: Note<bool> = Note::new("$dark");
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
        is_in_the_dark(self, player) != self.has_note(player, IN_THE_DARK) && self.is_playing(player)
    }

    /// Leaves in `relit` only the players whose light has come or gone, and says whether there are any.
    #[inline]
    pub(super) fn find_changes_of_light(&mut self) -> bool {
        if self.relit.is_empty() {
            return false;
        }
        let (mut places, mut players) = (take(&mut self.world.relit), Vec::new());
        places.sort_unstable();
        places.dedup();
        for place in places.drain(..) {
            let inside = self.tracked(place).map(|node| node.entity);
            let all = [place].into_iter().chain(inside).filter(|&entity| self.is_playing(entity));
            players.extend(all.filter(|&player| self.has_news_of_light(player)));
        }
        places.append(&mut players);
        self.world.relit = places;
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
