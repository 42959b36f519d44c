//! Articles, pronouns, plurals and lists.

use std::fmt::Write;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::render::Viewpoint;
use super::senses::{is_concealed, needs_light};
use crate::base::Entity;
use crate::rules::{Flag, Flags, Kind};
use crate::text::{Buffer, Form, Grammar, Link};
use crate::world::{Node, World};

/// A position in the catalogue's lists of pronouns.
#[derive(Clone, Copy)]
pub(super) enum Pronoun {
    Subject,
    Object,
    Possessive,
    Reflexive,
}

/// Names things for one reader. Each method returns whether a verb after the name takes the plural form.
pub(super) struct Namer<'a> {
    pub out: &'a mut Buffer,
    pub world: &'a World,
    pub viewpoint: Viewpoint,
    /// Writing stops past this length of the buffer. The budget is charged afterwards, and refuses that much.
    pub limit: usize,
}

impl<'a> Namer<'a> {
    pub fn name(&mut self, entity: Entity, form: Form) -> bool {
        let is_reader = self.viewpoint.reader == Some(entity);
        let pronoun = match form {
            Form::Object => Pronoun::Object,
            Form::Their => Pronoun::Possessive,
            Form::Possessive if is_reader => Pronoun::Possessive,
            Form::Subject => Pronoun::Subject,
            _ if is_reader && form != Form::Bare => Pronoun::Subject,
            _ => match self.world.node(entity) {
                Some(node) => return self.noun(node, form),
                None => Pronoun::Subject,
            },
        };
        self.pronoun(entity, pronoun)
    }

    pub fn pronoun(&mut self, entity: Entity, pronoun: Pronoun) -> bool {
        let grammar = self.grammar();
        let (forms, plural) = match self.viewpoint.reader {
            Some(reader) if reader == entity => (&grammar.you, true),
            _ => match pronouns(self.world, entity) {
                "he" => (&grammar.he, false),
                "she" => (&grammar.she, false),
                "it" => (&grammar.it, false),
                _ => (&grammar.they, true),
            },
        };
        self.out.text.push_str(forms.get(pronoun as usize).map_or("", |word| word));
        plural
    }

    pub fn list(&mut self, things: &[Entity], form: Form) -> bool {
        if let [thing] = things {
            return self.name(*thing, form);
        }
        let groups = self.group(things);
        if let ([], [first, ..]) = (&groups[..], things) {
            return self.name(*first, form);
        }
        let mut plural = groups.len() > 1;
        for (index, &(node, count)) in groups.iter().enumerate() {
            if self.out.text.len() > self.limit {
                break;
            }
            self.separate(index, groups.len(), form);
            plural |= match count {
                _ if self.viewpoint.reader == Some(node.entity) => self.name(node.entity, form),
                1 => self.noun(node, form),
                _ => self.count(node, count),
            };
        }
        plural
    }

    pub fn words(&mut self, words: &[&str], form: Form) -> bool {
        for (index, word) in words.iter().enumerate() {
            self.separate(index, words.len(), form);
            self.out.write(word);
        }
        words.len() != 1
    }

    pub fn exits(&mut self, room: Entity) -> bool {
        let (world, mut count) = (self.world, 0);
        for exit in world.exits(room).filter(|exit| !exit.hidden) {
            self.separate(count, usize::MAX, Form::Bare);
            self.out.write_link(world.rules.direction_label(exit.direction), Link::Exit);
            count += 1;
        }
        if count == 0 {
            self.out.text.push_str(&self.grammar().none);
        }
        count > 1
    }

    fn noun(&mut self, node: &Node, form: Form) -> bool {
        let (grammar, name) = (self.grammar(), self.world.name_of(node));
        let unseen = self.is_unknown(node);
        let many = node.has(Flag::Many) && node.kind != Kind::Player && !unseen;
        let is_given = node.flags.are(Flags::PROPER_GIVEN);
        let proper = node.kind == Kind::Player
            || if is_given { node.has(Flag::Proper) } else { name.starts_with(char::is_uppercase) };
        let article = match form {
            _ if unseen && node.kind.is_person() => &grammar.someone,
            _ if unseen => &grammar.something,
            _ if proper => "",
            Form::Bare => "",
            Form::Indefinite if node.has(Flag::Article) => {
                let article = self.world.prop_of(node, "article").as_str().unwrap_or_default();
                self.out.write(article);
                if article.is_empty() { "" } else { &grammar.space }
            }
            Form::Indefinite if many => &grammar.some,
            Form::Indefinite => grammar.indefinite(name),
            _ => &grammar.the,
        };
        self.out.text.push_str(article);
        if !unseen {
            self.out.write_link(name, Link::Thing(node.entity));
        }
        if form == Form::Possessive {
            self.out.text.push_str(&grammar.possessive);
        }
        many
    }

    /// Whether the reader may not be told what it is.
    #[inline]
    pub fn is_unknown(&mut self, node: &Node) -> bool {
        self.is_hidden(node) || self.is_unlit(node)
    }

    #[inline]
    fn is_hidden(&mut self, node: &Node) -> bool {
        let is_hidden = is_concealed(self.world, self.viewpoint.reader, node) && !self.viewpoint.sees_hidden;
        if is_hidden {
            self.out.veiled.push(node.entity);
        }
        is_hidden
    }

    #[inline]
    fn is_unlit(&self, node: &Node) -> bool {
        let reader = self.viewpoint.reader.filter(|_| self.viewpoint.in_the_dark);
        reader.is_some_and(|reader| needs_light(self.world, reader, node))
    }

    /// One of each name, in order of first appearance, with how many bear it. What is hidden is left out, and
    /// things in the dark come to one "something".
    fn group(&mut self, things: &[Entity]) -> SmallVec<[(&'a Node, usize); 8]> {
        let (world, mut groups) = (self.world, SmallVec::<[(&Node, usize); 8]>::new());
        let mut by_name = HashMap::default();
        for node in things.iter().filter_map(|&thing| world.node(thing)) {
            if self.is_hidden(node) {
                continue;
            }
            let is_unlit = self.is_unlit(node);
            let index = match node.kind {
                Kind::Player => groups.len(),
                kind if is_unlit => {
                    *by_name.entry(if kind.is_person() { "\0" } else { "" }).or_insert(groups.len())
                }
                _ => *by_name.entry(world.name_of(node)).or_insert(groups.len()),
            };
            match groups.get_mut(index) {
                Some((_, count)) => *count += usize::from(!is_unlit),
                None => groups.push((node, 1)),
            }
        }
        groups
    }

    fn count(&mut self, node: &Node, count: usize) -> bool {
        let grammar = self.grammar();
        match grammar.numbers.get(count - 1) {
            Some(word) => self.out.text.push_str(word),
            None => drop(write!(self.out.text, "{count}")),
        }
        self.out.write(self.world.prop_of(node, "counter").as_str().unwrap_or(&grammar.counter));
        self.out.write_link(&plural_of(self.world, node), Link::Thing(node.entity));
        true
    }

    #[inline]
    fn separate(&mut self, index: usize, length: usize, form: Form) {
        let grammar = self.grammar();
        self.out.text.push_str(match index {
            0 => "",
            _ if index + 1 < length || form == Form::Bare => &grammar.comma,
            _ if form == Form::Either => &grammar.or,
            _ => &grammar.and,
        });
    }

    #[inline]
    fn grammar(&self) -> &'a Grammar {
        &self.world.rules.catalogue.grammar
    }
}

/// `"he"`, `"she"`, `"it"` or `"they"`.
pub fn pronouns(world: &World, entity: Entity) -> &str {
    let usual = |node: &Node| if node.kind.is_person() || node.has(Flag::Many) { "they" } else { "it" };
    world.node(entity).map_or("it", |node| world.prop_of(node, "pronouns").as_str().unwrap_or(usual(node)))
}

pub(crate) fn plural_of(world: &World, node: &Node) -> String {
    match world.prop_of(node, "plural").as_str() {
        Some(plural) => plural.into(),
        None if node.has(Flag::Many) => world.name_of(node).into(),
        None => world.rules.catalogue.grammar.plural(world.name_of(node)),
    }
}
