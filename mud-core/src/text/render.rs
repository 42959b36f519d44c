//! Writes one message for one reader.

use std::fmt::Write;
use std::ops::Range;

use smallvec::SmallVec;

use super::message::Source;
use super::naming::{Namer, Pronoun};
use super::template::{Form, Piece, Pieces, unknown_slot};
use super::{Arg, Message, Outbox};
use crate::{Entity, Fault, Kind, World, did_you_mean};

/// What a verb agrees with.
#[derive(Clone, Copy)]
struct Subject<'a> {
    slot: &'a str,
    entity: Option<Entity>,
    plural: bool,
}

impl Outbox {
    /// Writes the message as `reader` reads it; `None` is a bystander.
    pub fn render(
        &mut self,
        world: &World,
        message: &Message<'_>,
        reader: Option<Entity>,
        style: &str,
    ) -> Result<Range<usize>, Fault> {
        let mark = self.mark();
        self.write_pieces(world, message, reader, style).map(|()| self.finish()).map_err(|why| {
            self.rollback(mark);
            Fault::new(why)
        })
    }

    fn write_pieces(
        &mut self,
        world: &World,
        message: &Message<'_>,
        reader: Option<Entity>,
        base: &str,
    ) -> Result<(), String> {
        let template = match message.source {
            Source::Template(template) => template,
            Source::Key(key) => world.rules.catalogue.get(key)?,
        };
        let namer = Namer { world, reader };
        let mut styles = SmallVec::<[&str; 4]>::new();
        let mut start = self.text.len();
        // A verb agrees with the name just before it, else with the last verb's subject, else with the last name.
        let (mut named, mut adjacent, mut subject) = (None::<Subject<'_>>, false, None::<Subject<'_>>);
        let mut pieces = Pieces(template);
        while let Some(piece) = pieces.next() {
            match piece? {
                Piece::Text(text) => {
                    adjacent &= text == " ";
                    subject = subject.filter(|_| !text.contains(". "));
                    self.write(text);
                }
                Piece::Verb(base, third) => {
                    subject = if adjacent { named } else { subject.or(named) };
                    let plural = subject
                        .map_or(reader.is_some() && reader == message.actor(), |subject| subject.plural);
                    self.write(if plural { base } else { third });
                    adjacent = false;
                }
                Piece::Slot { name, property, form, capital } => {
                    let found = message.args().find(|(slot, _)| slot.eq_ignore_ascii_case(name));
                    let (slot, mut arg) =
                        found.ok_or_else(|| unknown_slot(name, message.args().map(|(slot, _)| slot)))?;
                    let value;
                    if let Some(property) = property {
                        value = if let Arg::Entity(entity) = arg {
                            world.get(entity, property)
                        } else {
                            Default::default()
                        };
                        arg = Arg::of(&value).ok_or_else(|| {
                            format!("{{{name}.{property}}} is {value}, which cannot be shown")
                        })?;
                    }
                    let (from, entity) =
                        (self.text.len(), if let Arg::Entity(entity) = arg { Some(entity) } else { None });
                    let reflexive = subject
                        .or(named)
                        .is_some_and(|subject| subject.entity == entity && subject.slot != slot)
                        && !pieces.are_at_verb();
                    let plural = self.write_arg(&namer, arg, form, reflexive);
                    // A player's name is spelt as they spell it.
                    let first = if let Arg::Things(things) = arg { things.first().copied() } else { entity };
                    let is_name = |player| {
                        world.kind(player) == Some(Kind::Player)
                            && Some(player) != reader
                            && self.text[from..].starts_with(world.name(player))
                    };
                    if capital && !first.is_some_and(is_name) {
                        capitalise(&mut self.text, from);
                    }
                    (named, adjacent) = (Some(Subject { slot, entity, plural }), true);
                }
                piece => {
                    self.end_span(start, styles.last().unwrap_or(&base));
                    start = self.text.len();
                    let theme = &world.rules.theme;
                    match piece {
                        Piece::Style(style) if theme.get(style).is_some() => styles.push(style),
                        Piece::Style(style) => {
                            return Err(format!(
                                "there is no style \"{style}\"{}",
                                did_you_mean(style, theme.names())
                            ));
                        }
                        _ => drop(styles.pop()),
                    }
                }
            }
        }
        self.end_span(start, styles.last().unwrap_or(&base));
        Ok(())
    }

    /// Returns whether a verb after it takes the plural form.
    fn write_arg(&mut self, namer: &Namer<'_>, arg: Arg<'_>, form: Form, reflexive: bool) -> bool {
        match arg {
            Arg::Entity(entity) if reflexive && matches!(form, Form::Definite | Form::Object) => {
                namer.pronoun(&mut self.text, entity, Pronoun::Reflexive)
            }
            Arg::Entity(entity) => namer.name(&mut self.text, entity, form),
            Arg::Things(things) => namer.list(&mut self.text, things, form),
            Arg::Words(words) => {
                namer.words(&mut self.text, words, form);
                words.len() != 1
            }
            Arg::Text(text) => {
                self.write(text);
                false
            }
            Arg::Number(number) => {
                let _ = write!(self.text, "{number}");
                number != 1.0
            }
        }
    }
}

fn capitalise(text: &mut String, at: usize) {
    match text[at..].chars().next() {
        Some(first) if first.is_ascii() => text[at..=at].make_ascii_uppercase(),
        Some(first) => text.replace_range(at..at + first.len_utf8(), &first.to_uppercase().to_string()),
        None => {}
    }
}
