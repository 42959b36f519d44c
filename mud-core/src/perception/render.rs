//! Writes one message for one reader.

use std::fmt::Write;
use std::ops::Range;

use smallvec::SmallVec;

use super::naming::{Namer, Pronoun};
use crate::base::{Entity, Fault, Value, did_you_mean};
use crate::rules::{Flag, Kind};
use crate::text::{Arg, Buffer, Form, Message, Piece, Pieces, Source, style, unknown_slot};
use crate::world::World;

/// All that a message's text depends on. Readers who are alike in these share one copy of it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Viewpoint {
    /// Who reads it, if that matters: it names them or something hidden, or they are in the dark.
    pub reader: Option<Entity>,
    pub in_the_dark: bool,
    pub screen_reader: bool,
    /// Hidden things are named like any other.
    pub sees_hidden: bool,
}

impl Viewpoint {
    /// For text that is meant for no player in particular, such as a host's own words.
    pub const NOBODY: Self =
        Self { reader: None, in_the_dark: false, screen_reader: false, sees_hidden: true };

    #[inline(always)]
    pub fn of(world: &World, reader: Entity, in_the_dark: bool, message: &Message<'_>) -> Self {
        let screen_reader = world.has(reader, Flag::ScreenReader);
        Self {
            reader: (in_the_dark || message.concerns(reader)).then_some(reader),
            in_the_dark,
            screen_reader,
            sees_hidden: false,
        }
    }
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
    let (mark, catalogue) = (buffer.mark(), &world.rules.catalogue);
    let limit = buffer.text.len().saturating_add(world.rules.limits.output as usize);
    let mut namer = Namer { out: buffer, world, viewpoint, limit };
    let written = match message.source {
        Source::Key(key) => catalogue.pieces(key).and_then(|all| namer.write::<true, _>(all, message, style)),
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
        let write =
            |out: &mut Buffer, text: &str| if PRINTABLE { out.text.push_str(text) } else { out.write(text) };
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
                    write(self.out, text);
                }
                Piece::Verb(base, third) => {
                    subject = if adjacent { named } else { subject.or(named) };
                    let reader = self.viewpoint.reader;
                    let plural = subject
                        .map_or(reader.is_some() && reader == message.actor(), |subject| subject.plural);
                    write(self.out, if plural { base } else { third }.as_ref());
                    adjacent = false;
                }
                Piece::Slot { name, property, form, capital } => {
                    let name = name.as_ref();
                    let (slot, mut arg) =
                        message.arg(name).ok_or_else(|| unknown_slot(name, message.slot_names()))?;
                    let value;
                    let property = property.as_ref().map(S::as_ref);
                    let owner = arg.entity().filter(|_| matches!(property, Some("name" | "plural")));
                    if owner
                        .and_then(|owner| self.world.node(owner))
                        .is_some_and(|node| self.is_unknown(node))
                    {
                        // The entity stands in for its name, and so reads as "someone".
                    } else if let Some(property) = property {
                        let owner = arg.entity().filter(|_| !property.starts_with('$'));
                        value = owner.map_or(Value::Nil, |owner| self.world.get(owner, property));
                        arg = Arg::of(&value).ok_or_else(|| {
                            format!("{{{name}.{property}}} is {value}, which cannot be shown")
                        })?;
                    }
                    if self.is_secret(message, slot) {
                        arg = Arg::Text(&self.world.rules.catalogue.grammar.somewhere);
                    }
                    let (from, entity) = (self.out.text.len(), arg.entity());
                    let is_same = |subject: Subject<'_>| subject.entity == entity && subject.slot != slot;
                    let reflexive = subject.or(named).is_some_and(is_same)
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

    /// Whether the slot holds the word of a hidden exit, which only the one who took it knows.
    #[inline]
    fn is_secret(&self, message: &Message<'_>, slot: &str) -> bool {
        let Viewpoint { reader, sees_hidden, .. } = self.viewpoint;
        message.action.is_some_and(|action| {
            action.is_secret
                && slot == "direction"
                && reader != Some(action.actor())
                && !(sees_hidden && reader.is_none())
        })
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
        let other = first.filter(|&first| Some(first) != self.viewpoint.reader);
        let player = other.filter(|&other| self.world.kind(other) == Some(Kind::Player));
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

/// A message as plain text, with everything named in full. It is for a host's own words, such as a greeting.
pub fn plain_text(world: &World, message: Message<'_>) -> Result<String, Fault> {
    let mut buffer = Buffer::default();
    let runs = render(&mut buffer, world, &message, Viewpoint::NOBODY, style::PLAIN)?;
    Ok(buffer.text(runs).to_string())
}

/// The player's `prompt` property, filled in, if the world has given them one. It runs no script.
#[inline]
pub fn prompt(world: &World, player: Entity) -> Option<String> {
    let template = world.has(player, Flag::Prompt).then(|| world.prop(player, "prompt"))?.as_str()?;
    let message = Message::new(template).with("actor", player).with("self", player);
    Some(plain_text(world, message).unwrap_or_else(|fault| format!("({fault}) ")))
}
