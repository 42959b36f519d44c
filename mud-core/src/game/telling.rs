//! Who hears what.

use std::ops::Range;

use super::Game;
use super::outbox::{Item, Veiled};
use crate::base::{Entity, Fault, Halt, Outcome, Refusal, Value, printable};
use crate::perception::{Viewpoint, is_in_the_dark, render};
use crate::rules::Kind;
use crate::text::{Message, style};
use crate::world::WorldEvent;

impl Game {
    /// Tells a player, everyone in a room or container, or everyone on both sides of a door.
    #[inline]
    pub fn tell<'m>(&mut self, audience: Entity, message: impl Into<Message<'m>>) -> Result<(), Fault> {
        match self.kind(audience) {
            Some(Kind::Player) => self.deliver_one(audience, &message.into()),
            _ => self.deliver_each(&self.listeners(audience), &message.into()),
        }
    }

    /// Tells each of these players, from their own side.
    #[inline]
    pub fn tell_each<'m>(
        &mut self,
        readers: &[Entity],
        message: impl Into<Message<'m>>,
    ) -> Result<(), Fault> {
        self.deliver_each(readers, &message.into())
    }

    /// Tells in the style of hints.
    pub(crate) fn hint(&mut self, audience: Entity, message: Message<'_>) -> Result<(), Fault> {
        self.tell(audience, message.style(style::HINT))
    }

    /// Sends data to a player's client, if it takes any. It is undone with the rest of the output.
    pub fn send(&mut self, player: Entity, package: &str, value: Value) -> Result<(), Fault> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        if !(1..=100).contains(&package.len()) || !package.bytes().all(is_allowed) {
            let why = format!("\"{package:.100}\" is not a package's name, such as \"Char.Status\"");
            return Err(Fault::new(why));
        }
        let value = self.storable(value, 0)?.map_text(&|text| printable(text).as_ref().into());
        self.budget.output(64)?;
        if self.is_playing(player) {
            self.outbox.push(Item::Data(player, Box::new((package.into(), value))));
        }
        Ok(())
    }

    /// Makes a [`WorldEvent::Spoke`] of words that no action has spoken. It tells no player.
    pub fn announce_speech(
        &mut self,
        speaker: Entity,
        manner: &str,
        to: Option<Entity>,
        text: &str,
    ) -> Result<(), Fault> {
        self.announce(|_| WorldEvent::Spoke {
            speaker,
            manner: manner.into(),
            to,
            text: printable(text).into(),
        });
        self.budget.output(text.len())
    }

    /// A message as plain text, as `reader` would read it. With no reader, as a bystander with light would.
    pub fn format<'m>(
        &mut self,
        reader: Option<Entity>,
        message: impl Into<Message<'m>>,
    ) -> Result<String, Fault> {
        let (mark, message) = (self.outbox.mark(), message.into());
        let of = |reader| Viewpoint::of(self, reader, is_in_the_dark(self, reader), &message);
        let viewpoint = Viewpoint { reader, ..reader.map(of).unwrap_or_default() };
        let runs = render(&mut self.outbox.buffer, &self.world, &message, viewpoint, style::PLAIN)?;
        let text = self.outbox.buffer.text(runs).as_str().to_owned();
        self.outbox.rollback(mark);
        self.outbox.buffer.veiled.clear();
        self.budget.output(text.len())?;
        Ok(text)
    }

    /// Undoes the action and gives the reason to the player whose command it is. Return what this returns.
    pub fn refuse<'m, T>(&mut self, reason: impl Into<Message<'m>>) -> Outcome<T> {
        let reason = reason.into();
        let key = self.rules.catalogue.key_of(&reason);
        // Worded now, because the rollback may take away things that it names.
        Err(Halt::Refused(Refusal::new(self.format(self.reader, reason)?, key)))
    }

    pub(crate) fn deliver_each(&mut self, readers: &[Entity], message: &Message<'_>) -> Result<(), Fault> {
        self.spend(1 + readers.len() as u64 / 8)?;
        let mut for_bystanders = None::<Range<usize>>;
        // Readers mostly stand side by side, and share their light.
        let mut light = None;
        for &reader in readers {
            let holder = self.holder(reader);
            let in_the_dark = match light {
                Some((last, is_dark)) if last == holder => is_dark,
                _ => light.insert((holder, is_in_the_dark(self, reader))).1,
            };
            let viewpoint = Viewpoint::of(self, reader, in_the_dark, message);
            let is_bystander = viewpoint == Viewpoint::default();
            match &for_bystanders {
                Some(text) if is_bystander => self.outbox.send(reader, text.clone()),
                _ => {
                    let text = self.deliver_own(reader, viewpoint, message)?;
                    for_bystanders = text.filter(|_| is_bystander).or(for_bystanders);
                }
            }
        }
        Ok(())
    }

    /// Tells one entity, if it is a player who is in the game.
    #[inline]
    pub(crate) fn deliver_one(&mut self, reader: Entity, message: &Message<'_>) -> Result<(), Fault> {
        if self.is_playing(reader) {
            let viewpoint = Viewpoint::of(self, reader, is_in_the_dark(self, reader), message);
            self.deliver_own(reader, viewpoint, message)?;
        }
        Ok(())
    }

    /// Returns the text, if others with the same viewpoint can share it.
    #[inline]
    fn deliver_own(
        &mut self,
        reader: Entity,
        viewpoint: Viewpoint,
        message: &Message<'_>,
    ) -> Result<Option<Range<usize>>, Fault> {
        let before = self.outbox.buffer.text.len();
        let usual = if Some(reader) == message.actor() { style::OWN } else { style::PLAIN };
        let style = message.style.unwrap_or(usual);
        let text = render(&mut self.outbox.buffer, &self.world, message, viewpoint, style)?;
        self.world.budget.output(self.outbox.buffer.text.len() - before)?;
        if !self.outbox.buffer.veiled.is_empty() {
            return self.deliver_veiled(reader, viewpoint, message, style).map(|()| None);
        }
        self.outbox.send(reader, text.clone());
        Ok(Some(text))
    }

    /// What is hidden from a bystander may not be from this reader, who could be inside it.
    #[cold]
    fn deliver_veiled(
        &mut self,
        reader: Entity,
        viewpoint: Viewpoint,
        message: &Message<'_>,
        style: &str,
    ) -> Result<(), Fault> {
        let (buffer, viewpoint) = (&mut self.outbox.buffer, Viewpoint { reader: Some(reader), ..viewpoint });
        buffer.veiled.clear();
        let sent = render(buffer, &self.world, message, viewpoint, style)?;
        let things = std::mem::take(&mut buffer.veiled);
        let named =
            render(buffer, &self.world, message, Viewpoint { sees_hidden: true, ..viewpoint }, style)?;
        self.outbox.send(reader, sent.clone());
        self.outbox.veiled.push(Veiled { reader, things, sent, named });
        Ok(())
    }
}
