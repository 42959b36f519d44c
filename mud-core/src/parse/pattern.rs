//! The patterns by which commands are typed: `fill|refuel <lamp:near> [with] <flask:held>`.

use super::fold;
use crate::{Str, Value, did_you_mean};

/// Each optional part doubles the forms of a pattern.
const MAX_OPTIONAL: usize = 6;
const MAX_TOKENS: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum SlotKind {
    Held,
    Near,
    /// Near, and preferably not carried already.
    Loose,
    /// Inside what fills another slot.
    In(Str),
    Player,
    Direction,
    Number,
    Word,
    Text,
}

const KINDS: [(&str, SlotKind); 8] = [
    ("held", SlotKind::Held),
    ("near", SlotKind::Near),
    ("loose", SlotKind::Loose),
    ("player", SlotKind::Player),
    ("direction", SlotKind::Direction),
    ("number", SlotKind::Number),
    ("word", SlotKind::Word),
    ("text", SlotKind::Text),
];

impl SlotKind {
    pub fn accepts(&self, value: &Value) -> bool {
        match self {
            Self::Number => value.as_float().is_some(),
            Self::Direction | Self::Word | Self::Text => value.as_str().is_some(),
            _ => value.as_entity().is_some(),
        }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Direction | Self::Word | Self::Text => "text",
            _ => "an entity",
        }
    }
}

#[derive(Debug, Clone)]
pub(super) enum Token {
    Words(Vec<Str>),
    Slot(Str, SlotKind),
}

/// One form of a pattern, with each optional part in or out.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub(super) tokens: Vec<Token>,
}

/// A slot as the pipeline sees it, over all of a command's patterns.
pub(crate) struct Slot {
    pub name: Str,
    pub kind: SlotKind,
    pub required: bool,
}

impl Pattern {
    /// All the forms of a pattern, the fullest first.
    pub fn compile(written: &str) -> Result<Vec<Self>, String> {
        let mut forms = vec![Vec::new()];
        let (mut rest, mut optional) = (written.trim(), None::<Vec<Token>>);
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '[' | ']' => 1,
                '<' => rest.find('>').ok_or("a slot has no closing >")? + 1,
                _ => rest.find(|c: char| c.is_whitespace() || "[]<".contains(c)).unwrap_or(rest.len()),
            };
            match (first, optional.take()) {
                ('[', None) => optional = Some(Vec::new()),
                (']', Some(_)) if forms.len() >= 1 << MAX_OPTIONAL => {
                    return Err(format!("a pattern may have {MAX_OPTIONAL} optional parts"));
                }
                (']', Some(part)) => {
                    forms = forms.into_iter().flat_map(|form| [[&form[..], &part].concat(), form]).collect()
                }
                ('[' | ']', _) => return Err("square brackets must pair up, and cannot nest".into()),
                (_, Some(part)) => optional = Some([part, vec![Token::read(&rest[..length])?]].concat()),
                (_, None) => {
                    let token = Token::read(&rest[..length])?;
                    forms.iter_mut().for_each(|form| form.push(token.clone()));
                }
            }
            rest = rest[length..].trim_start();
        }
        if optional.is_some() {
            return Err("a [ has no closing ]".into());
        }
        forms.into_iter().map(|tokens| Self { tokens }.checked()).collect()
    }

    /// A pattern as help shows it: `pour <flask> in <lamp>`.
    pub fn usage(written: &str) -> String {
        let mut skipping = None;
        let shown = written.trim().chars().filter(|&c| {
            skipping = match (skipping, c) {
                (None, '<') => Some('<'),
                (Some('<'), ':') => Some(':'),
                (None, '|') => Some('|'),
                (Some('<' | ':'), '>') | (Some('|'), ' ' | ']' | '[') => None,
                (state, _) => state,
            };
            !matches!(skipping, Some(':' | '|'))
        });
        shown.collect()
    }

    pub fn first_words(&self) -> Option<&[Str]> {
        if let Some(Token::Words(words)) = self.tokens.first() { Some(words) } else { None }
    }

    pub(super) fn fixed_words(&self) -> usize {
        self.tokens.len() - self.slots().count()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = (&Str, &SlotKind)> {
        self.tokens
            .iter()
            .filter_map(|token| if let Token::Slot(name, kind) = token { Some((name, kind)) } else { None })
    }

    fn checked(self) -> Result<Self, String> {
        if !(1..=MAX_TOKENS).contains(&self.tokens.len()) {
            return Err(format!("a pattern must have from 1 to {MAX_TOKENS} words and slots"));
        }
        for (name, kind) in self.slots() {
            if self.slots().filter(|(other, _)| *other == name).count() > 1 {
                return Err(format!("two slots are called \"{name}\""));
            }
            if let SlotKind::In(holder) = kind
                && !self
                    .slots()
                    .any(|(other, kind)| other == holder && matches!(kind, SlotKind::Near | SlotKind::Held))
            {
                return Err(format!(
                    "<{name}:in {holder}> needs a `near` or `held` slot called \"{holder}\" beside it"
                ));
            }
        }
        Ok(self)
    }
}

impl Token {
    fn read(written: &str) -> Result<Self, String> {
        let Some(slot) = written.strip_prefix('<').and_then(|slot| slot.strip_suffix('>')) else {
            let words: Vec<Str> = written.split('|').map(|word| fold(word).as_ref().into()).collect();
            if words.iter().any(Str::is_empty) {
                return Err("write a choice of words without spaces, as in fill|refuel".into());
            }
            return Ok(Self::Words(words));
        };
        let (name, kind) =
            slot.split_once(':').ok_or_else(|| format!("{written} needs a kind, as in <{slot}:near>"))?;
        let (name, kind) = (name.trim(), kind.trim());
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(format!("{written} needs a name of letters and digits"));
        }
        if ["actor", "self", "action", "tell", "reply", "stop", "default"].contains(&name) {
            return Err(format!(
                "a slot cannot be called \"{name}\", which already means something in an action"
            ));
        }
        let known = KINDS.iter().find(|(known, _)| *known == kind).map(|(_, kind)| kind.clone());
        let kind = known.or_else(|| Some(SlotKind::In(kind.strip_prefix("in ")?.trim().into()))).ok_or_else(
            || {
                let names = KINDS.map(|(name, _)| name);
                format!(
                    "a slot is {} or `in` another, not \"{kind}\"{}",
                    names.join(", "),
                    did_you_mean(kind, names)
                )
            },
        )?;
        Ok(Self::Slot(name.into(), kind))
    }
}

impl Slot {
    /// In the order in which the patterns first name them.
    pub fn merge(patterns: &[Pattern]) -> Vec<Self> {
        let mut slots = Vec::<Self>::new();
        for (name, kind) in patterns.iter().flat_map(Pattern::slots) {
            match slots.iter_mut().find(|slot| slot.name == *name) {
                // Reach must allow whatever any pattern does.
                Some(slot) if slot.kind == SlotKind::Held || *kind == SlotKind::Player => {
                    slot.kind = kind.clone()
                }
                Some(_) => {}
                None => {
                    let required =
                        patterns.iter().all(|pattern| pattern.slots().any(|(other, _)| other == name));
                    slots.push(Self { name: name.clone(), kind: kind.clone(), required });
                }
            }
        }
        slots
    }
}
