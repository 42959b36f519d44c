//! Writes one message for one reader.

use std::fmt::Write;
use std::ops::Range;

use smallvec::SmallVec;

use super::naming::{Namer, Pronoun};
use super::senses::is_in_the_dark;
use crate::base::{Entity, Fault, did_you_mean};
use crate::rules::{Flag, Kind};
use crate::text::{Arg, Buffer, Form, Message, Piece, Pieces, Source, style, unknown_slot};
use crate::world::World;

/// All that a message's text depends on. Readers who are alike in these share one copy of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Viewpoint {
    /// Who reads it, if that matters: it names them, or they are in the dark.
    pub reader: Option<Entity>,
    pub in_the_dark: bool,
    pub screen_reader: bool,
}

/// What a verb agrees with.
#[derive(Clone, Copy)]
struct Subject<'a> {
    slot: &'a str,
    entity: Option<Entity>,
    plural: bool,
}

pub(crate) fn render(
    buffer: &mut Buffer,
    world: &World,
    message: &Message<'_>,
    viewpoint: Viewpoint,
    style: &str,
) -> Result<Range<usize>, Fault> {
    let mark = buffer.mark();
    let limit = buffer.text.len().saturating_add(world.rules.limits.output as usize);
    let mut namer = Namer { out: buffer, world, viewpoint, limit };
    let written = match message.source {
        Source::Key(key) => world
            .rules
            .catalogue
            .pieces(key)
            .and_then(|pieces| namer.write::<true, _>(pieces, message, style)),
        // Most descriptions have no markup.
        Source::Template(text) if memchr::memchr2(b'{', b'}', text.as_bytes()).is_none() => {
            namer.out.write(text);
            namer.end_run(style);
            Ok(())
        }
        Source::Template(template) => {
            let mut pieces = SmallVec::<[_; 8]>::new();
            let read = Pieces(template).try_for_each(|piece| piece.map(|piece| pieces.push(piece)));
            read.and_then(|()| namer.write::<false, _>(&pieces, message, style))
        }
    };
    written.map(|()| buffer.since(mark)).map_err(|why| {
        buffer.rollback(mark);
        Fault::new(why)
    })
}

impl Namer<'_> {
    fn write<const PRINTABLE: bool, S: AsRef<str>>(
        &mut self,
        pieces: &[Piece<S>],
        message: &Message<'_>,
        base: &str,
    ) -> Result<(), String> {
        let mut styles = SmallVec::<[&str; 4]>::new();
        // Art is for those who look, and its description for those who listen.
        let left_out = if self.viewpoint.screen_reader { style::ART } else { style::ALT };
        // A verb agrees with the name just before it, else with the last verb's subject, else with the last name.
        let (mut named, mut adjacent, mut subject) = (None::<Subject<'_>>, false, None::<Subject<'_>>);
        for (index, piece) in pieces.iter().enumerate() {
            if self.out.text.len() > self.limit {
                break;
            }
            match piece {
                Piece::Style(style) => {
                    let (style, theme) = (style.as_ref(), &self.world.rules.theme);
                    theme.get(style).ok_or_else(|| {
                        format!("there is no style \"{style}\"{}", did_you_mean(style, theme.names()))
                    })?;
                    self.end_run(styles.last().unwrap_or(&base));
                    styles.push(style);
                }
                Piece::EndStyle => self.end_run(styles.pop().unwrap_or(base)),
                _ if !styles.is_empty() && styles.contains(&left_out) => {}
                Piece::Text(text) => {
                    let text = text.as_ref();
                    adjacent &= text == " ";
                    subject = subject.filter(|_| index + 1 == pieces.len() || !text.contains(". "));
                    if PRINTABLE { self.out.text.push_str(text) } else { self.out.write(text) }
                }
                Piece::Verb(base, third) => {
                    subject = if adjacent { named } else { subject.or(named) };
                    let reader = self.viewpoint.reader;
                    let plural = subject
                        .map_or(reader.is_some() && reader == message.actor(), |subject| subject.plural);
                    let verb = if plural { base } else { third }.as_ref();
                    if PRINTABLE {
                        self.out.text.push_str(verb)
                    } else {
                        self.out.write(verb)
                    }
                    adjacent = false;
                }
                Piece::Slot { name, property, form, capital } => {
                    let name = name.as_ref();
                    let (slot, mut arg) =
                        message.arg(name).ok_or_else(|| unknown_slot(name, message.slot_names()))?;
                    let value;
                    if let Some(property) = property.as_ref().map(S::as_ref) {
                        value = arg
                            .entity()
                            .filter(|_| !property.starts_with('$'))
                            .map(|entity| self.world.get(entity, property))
                            .unwrap_or_default();
                        arg = Arg::of(&value).ok_or_else(|| {
                            format!("{{{name}.{property}}} is {value}, which cannot be shown")
                        })?;
                    }
                    let (from, entity) = (self.out.text.len(), arg.entity());
                    let reflexive = subject
                        .or(named)
                        .is_some_and(|subject| subject.entity == entity && subject.slot != slot)
                        && !pieces[index + 1..].iter().take(2).any(|piece| matches!(piece, Piece::Verb(..)));
                    let plural = self.write_arg(arg, *form, reflexive);
                    if *capital {
                        self.capitalise(from, arg);
                    }
                    (named, adjacent) = (Some(Subject { slot, entity, plural }), true);
                }
            }
        }
        self.end_run(styles.last().unwrap_or(&base));
        Ok(())
    }

    #[inline]
    fn end_run(&mut self, style: &str) {
        self.out.end_run(if self.viewpoint.screen_reader { style::PLAIN } else { style });
    }

    /// Returns whether a verb after it takes the plural form.
    fn write_arg(&mut self, arg: Arg<'_>, form: Form, reflexive: bool) -> bool {
        match arg {
            Arg::Entity(entity) if reflexive && matches!(form, Form::Definite | Form::Object) => {
                self.pronoun(entity, Pronoun::Reflexive)
            }
            Arg::Entity(entity) => self.name(entity, form),
            Arg::Things(things) => self.list(things, form),
            Arg::Words(words) => self.words(words, form),
            Arg::Exits(room) => self.exits(room),
            Arg::Text(text) => {
                self.out.write(text);
                false
            }
            Arg::Number(number) => {
                let _ = write!(self.out.text, "{number}");
                number != 1.0
            }
        }
    }

    fn capitalise(&mut self, at: usize, arg: Arg<'_>) {
        let text = &mut self.out.text;
        let Some(letter) = text[at..].chars().next().filter(|letter| letter.is_lowercase()) else { return };
        // A player's name is spelt as they spell it.
        let first = if let Arg::Things(things) = arg { things.first().copied() } else { arg.entity() };
        let player = first.filter(|&first| {
            Some(first) != self.viewpoint.reader && self.world.kind(first) == Some(Kind::Player)
        });
        if player.is_some_and(|player| text[at..].starts_with(self.world.name(player))) {
            return;
        }
        if letter.is_ascii() {
            return text[at..=at].make_ascii_uppercase();
        }
        // Links are byte offsets, so the rare capital of another length is not used.
        let capital = letter.to_uppercase().to_string();
        if capital.len() == letter.len_utf8() {
            text.replace_range(at..at + capital.len(), &capital);
        }
    }
}

#[inline]
pub(crate) fn viewpoint(world: &World, reader: Entity, message: &Message<'_>) -> Viewpoint {
    viewpoint_by(world, is_in_the_dark(world, reader), reader, message)
}

#[inline(always)]
pub(crate) fn viewpoint_by(
    world: &World,
    in_the_dark: bool,
    reader: Entity,
    message: &Message<'_>,
) -> Viewpoint {
    Viewpoint {
        reader: Some(reader).filter(|&reader| in_the_dark || message.concerns(reader)),
        in_the_dark,
        screen_reader: world.has(reader, Flag::ScreenReader),
    }
}

/// A message as plain text, as a bystander would read it. It is for a host's own words, such as a greeting.
pub fn plain_text(world: &World, message: Message<'_>) -> Result<String, Fault> {
    let mut buffer = Buffer::default();
    render(&mut buffer, world, &message, Viewpoint::default(), style::PLAIN)
        .map(|runs| buffer.text(runs).to_string())
}

/// The player's `prompt` property, filled in, if the world has given them one. It runs no script.
#[inline]
pub fn prompt(world: &World, player: Entity) -> Option<String> {
    let template = world
        .node(player)
        .filter(|node| node.has(Flag::Prompt))
        .and_then(|node| world.prop_of(node, "prompt").as_str())?;
    let message = Message::new(template).with("actor", player).with("self", player);
    Some(plain_text(world, message).unwrap_or_else(|fault| format!("({fault}) ")))
}
