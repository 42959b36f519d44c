//! Who hears what.

use smallvec::SmallVec;

use crate::{Entity, Fault, Game, Halt, Kind, Message, Outcome, style};

impl Game {
    /// Tells a player, everyone in a room or container, or everyone on both sides of a door.
    pub fn tell<'m>(&mut self, audience: Entity, message: impl Into<Message<'m>>) -> Result<(), Fault> {
        match self.kind(audience) {
            Some(Kind::Player) if self.holder(audience).is_some() => self.tell_each(&[audience], message),
            Some(Kind::Player) => Ok(()),
            _ => self.tell_each(&self.listeners(audience), message),
        }
    }

    /// Tells each of these players, from their own side.
    pub fn tell_each<'m>(
        &mut self,
        readers: &[Entity],
        message: impl Into<Message<'m>>,
    ) -> Result<(), Fault> {
        let message = message.into();
        self.spend(1 + readers.len() as u64 / 8)?;
        let mut for_bystanders = None;
        for &reader in readers {
            let side = Some(reader).filter(|&reader| message.concerns(reader));
            let text = match (&for_bystanders, side) {
                (Some(text), None) => std::ops::Range::clone(text),
                _ => {
                    let usual =
                        if side.is_some() && side == message.actor() { style::OWN } else { style::PLAIN };
                    let text =
                        self.outbox.render(&self.world, &message, side, message.style.unwrap_or(usual))?;
                    self.world.budget.output(self.outbox.text(text.clone()).as_str().len() + 1)?;
                    if side.is_none() {
                        for_bystanders = Some(text.clone());
                    }
                    text
                }
            };
            self.outbox.send(reader, text);
        }
        Ok(())
    }

    /// The players in a place, or on both sides of a door.
    pub fn listeners(&self, place: Entity) -> SmallVec<[Entity; 8]> {
        let places = [place].into_iter().chain(self.sides(place));
        places
            .flat_map(|place| self.walk(place, |_| true))
            .filter(|node| node.kind == Kind::Player)
            .map(|node| node.entity)
            .collect()
    }

    /// A message as plain text, as `reader` would read it.
    pub fn format<'m>(
        &mut self,
        reader: Option<Entity>,
        message: impl Into<Message<'m>>,
    ) -> Result<String, Fault> {
        let mark = self.outbox.mark();
        let runs = self.outbox.render(&self.world, &message.into(), reader, style::PLAIN)?;
        let text = self.outbox.text(runs).as_str().to_owned();
        self.outbox.rollback(mark);
        self.budget.output(text.len())?;
        Ok(text)
    }

    /// Undoes the action and gives the reason to the player whose command it is. Return what this returns.
    pub fn refuse<'m, T>(&mut self, reason: impl Into<Message<'m>>) -> Outcome<T> {
        // Worded now, because the rollback may take away things that it names.
        Err(Halt::Refused(self.format(self.reader, reason)?))
    }
}
