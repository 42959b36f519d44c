//! Articles, pronouns, plurals and lists.

use std::fmt::Write;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::template::Form;
use crate::world::Node;
use crate::{Entity, Kind, World};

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
    pub world: &'a World,
    pub reader: Option<Entity>,
}

impl Namer<'_> {
    pub fn name(&self, out: &mut String, entity: Entity, form: Form) -> bool {
        let is_reader = self.reader == Some(entity);
        let node = match (form, self.world.node(entity)) {
            (Form::Subject, _) => return self.pronoun(out, entity, Pronoun::Subject),
            (Form::Object, _) => return self.pronoun(out, entity, Pronoun::Object),
            (Form::Their, _) => return self.pronoun(out, entity, Pronoun::Possessive),
            (Form::Possessive, _) if is_reader => return self.pronoun(out, entity, Pronoun::Possessive),
            (_, Some(node)) if form == Form::Bare || !is_reader => node,
            _ => return self.pronoun(out, entity, Pronoun::Subject),
        };
        let (name, many) = (self.world.name_of(node), self.is_many(node));
        if form != Form::Bare && !self.is_proper(node, name) {
            match self.world.prop_of(node, "article").as_str().filter(|_| form == Form::Indefinite) {
                Some("") => {}
                Some(article) => out.extend([article, self.grammar("grammar.space")]),
                None => out.push_str(self.grammar(match form {
                    Form::Indefinite if many => "grammar.some",
                    Form::Indefinite if name.starts_with(['a', 'e', 'i', 'o', 'u']) => "grammar.an",
                    Form::Indefinite => "grammar.a",
                    _ => "grammar.the",
                })),
            }
        }
        out.push_str(name);
        if form == Form::Possessive {
            out.push_str(self.grammar("grammar.possessive"));
        }
        many
    }

    pub fn pronoun(&self, out: &mut String, entity: Entity, pronoun: Pronoun) -> bool {
        let key = match self.world.node(entity) {
            _ if self.reader == Some(entity) => "pronouns.you",
            None => "pronouns.it",
            Some(node) => match self.world.prop_of(node, "pronouns").as_str() {
                Some("he") => "pronouns.he",
                Some("she") => "pronouns.she",
                Some("it") => "pronouns.it",
                None if !node.kind.is_person() && !self.is_many(node) => "pronouns.it",
                _ => "pronouns.they",
            },
        };
        out.push_str(self.grammar(key).split('|').nth(pronoun as usize).unwrap_or_default());
        matches!(key, "pronouns.you" | "pronouns.they")
    }

    pub fn list(&self, out: &mut String, things: &[Entity], form: Form) -> bool {
        let groups = self.group(things);
        let mut plural = groups.len() > 1;
        for (index, &(node, count)) in groups.iter().enumerate() {
            out.push_str(self.separator(index, groups.len(), form));
            plural |=
                if count == 1 { self.name(out, node.entity, form) } else { self.count(out, node, count) };
        }
        plural
    }

    pub fn words(&self, out: &mut String, words: &[&str], form: Form) {
        for (index, word) in words.iter().enumerate() {
            out.extend([self.separator(index, words.len(), form), word]);
        }
    }

    /// One of each name, in order of first appearance, with how many bear it.
    fn group(&self, things: &[Entity]) -> SmallVec<[(&Node, usize); 8]> {
        let mut groups = SmallVec::<[(&Node, usize); 8]>::new();
        let mut by_name = HashMap::default();
        for node in things.iter().filter_map(|&thing| self.world.node(thing)) {
            let index = match node.kind {
                _ if things.len() == 1 => 0,
                Kind::Player => groups.len(),
                _ => *by_name.entry(self.world.name_of(node)).or_insert(groups.len()),
            };
            match groups.get_mut(index) {
                Some((_, count)) => *count += 1,
                None => groups.push((node, 1)),
            }
        }
        groups
    }

    fn count(&self, out: &mut String, node: &Node, count: usize) -> bool {
        match self.grammar("grammar.numbers").split('|').nth(count - 1) {
            Some(word) => out.push_str(word),
            None => drop(write!(out, "{count}")),
        }
        out.push_str(self.grammar("grammar.counter"));
        self.world.write_plural(out, node);
        true
    }

    fn separator(&self, index: usize, length: usize, form: Form) -> &str {
        match index {
            0 => "",
            _ if index + 1 < length || form == Form::Bare => self.grammar("grammar.comma"),
            _ if form == Form::Either => self.grammar("grammar.or"),
            _ => self.grammar("grammar.and"),
        }
    }

    fn is_many(&self, node: &Node) -> bool {
        node.kind != Kind::Player && self.world.prop_of(node, "many").is_true()
    }

    fn is_proper(&self, node: &Node, name: &str) -> bool {
        node.kind == Kind::Player
            || match self.world.prop_of(node, "proper") {
                crate::Value::Nil => name.starts_with(char::is_uppercase),
                proper => proper.is_true(),
            }
    }

    #[inline]
    fn grammar(&self, key: &str) -> &str {
        self.world.rules.catalogue.text(key)
    }
}

impl World {
    /// Writes the entity's `plural`, or a guess at it: "flasks of oil", "boxes", "berries".
    pub(crate) fn write_plural(&self, out: &mut String, node: &Node) {
        let name = self.name_of(node);
        if let Some(plural) = self.prop_of(node, "plural").as_str() {
            return out.push_str(plural);
        }
        if self.rules.catalogue.text("grammar.plurals") != "english" || self.prop_of(node, "many").is_true() {
            return out.push_str(name);
        }
        let (head, tail) = name.split_at(name.find(" of ").unwrap_or(name.len()));
        let (stem, ending) = match head.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => (stem, "ies"),
            _ if ["s", "x", "z", "ch", "sh"].iter().any(|hiss| head.ends_with(hiss)) => (head, "es"),
            _ => (head, "s"),
        };
        out.extend([stem, ending, tail]);
    }
}
