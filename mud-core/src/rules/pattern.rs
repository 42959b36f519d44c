//! The patterns by which commands are typed: `fill|refuel <lamp:near> [with] <flask:held fuel>`.

use strum::{EnumString, VariantNames};

use crate::base::{Phrase, Str, Value, Word, did_you_mean, phrase};
use crate::text::Catalogue;

/// Each optional part doubles the forms of a pattern.
const MAX_OPTIONAL: usize = 6;
const MAX_TOKENS: usize = 32;
/// Names that already mean something in an action.
const RESERVED: [&str; 8] = ["actor", "self", "owner", "action", "tell", "reply", "stop", "default"];

#[derive(Debug, Clone, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SlotKind {
    /// Carried, if need be by taking it first.
    Held,
    /// Carried already.
    Carried,
    Near,
    /// Near, and preferably something to pick up.
    Loose,
    /// In sight, even if out of reach.
    Seen,
    /// Inside what fills another slot.
    In(Str),
    Player,
    Direction,
    /// The name of one of the `details` in sight.
    Detail,
    Number,
    Word,
    /// Any words, up to the end of the command.
    Topic,
    /// All that was typed, `then` and semicolons included.
    Text,
}

impl SlotKind {
    #[inline]
    pub fn is_thing(&self) -> bool {
        matches!(self, Self::Held | Self::Carried | Self::Near | Self::Loose | Self::Seen | Self::In(_))
    }

    /// Whether a value may fill it, and what should.
    pub fn check(&self, value: &Value) -> Result<(), &'static str> {
        match self {
            Self::Number => value.as_float().map(drop).ok_or("a number"),
            _ if self.is_thing() || *self == Self::Player => value.as_entity().map(drop).ok_or("an entity"),
            _ => value.as_str().map(drop).ok_or("text"),
        }
    }

    /// How far away its entity may be.
    fn range(&self) -> u8 {
        match self {
            Self::Carried => 0,
            Self::Held => 1,
            Self::Near | Self::Loose => 2,
            Self::In(_) => 3,
            Self::Seen => 4,
            _ => 5,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct SlotSpec {
    pub name: Str,
    pub kind: SlotKind,
    /// What makes a thing the likelier one: each trait, and whether it should have it or lack it.
    pub traits: Vec<(Str, bool)>,
    /// It stands next to another name with no word between, and so takes only the sort of thing that it wants.
    pub is_crowded: bool,
    /// Its command supplies some. Unless it is a slot for a thing, it takes nothing else.
    pub has_candidates: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Token {
    Words(Vec<Phrase>),
    Slot(SlotSpec),
}

/// One form of a pattern, with each optional part in or out.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub(crate) tokens: Vec<Token>,
    /// How many of them are words.
    pub(crate) fixed: usize,
}

/// A slot as the pipeline sees it, over all of a command's patterns.
pub(crate) struct Slot {
    pub name: Str,
    pub kind: SlotKind,
    pub required: bool,
}

/// The words, slots and brackets of a pattern, as written.
fn lex(written: &str) -> impl Iterator<Item = &str> {
    let mut rest = written.trim();
    std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            '[' | ']' => 1,
            '<' => rest.find('>').map_or(rest.len(), |end| end + 1),
            _ => rest.find(|c: char| c.is_whitespace() || "[]<".contains(c)).unwrap_or(rest.len()),
        };
        let (lexeme, tail) = rest.split_at(length);
        rest = tail.trim_start();
        Some(lexeme)
    })
}

impl Pattern {
    /// All the forms of a pattern, the fullest first.
    pub fn compile(written: &str) -> Result<Vec<Self>, String> {
        let (mut forms, mut optional) = (vec![Vec::new()], None::<Vec<Token>>);
        for lexeme in lex(written) {
            match (lexeme, optional.take()) {
                ("[", None) => optional = Some(Vec::new()),
                ("]", Some(_)) if forms.len() >= 1 << MAX_OPTIONAL => {
                    return Err(format!("a pattern may have {MAX_OPTIONAL} optional parts"));
                }
                ("]", Some(part)) => {
                    forms = forms.into_iter().flat_map(|form| [[&form[..], &part].concat(), form]).collect()
                }
                ("[" | "]", _) => return Err("square brackets must pair up, and cannot nest".into()),
                (_, Some(part)) => optional = Some([part, vec![Token::read(lexeme)?]].concat()),
                (_, None) => {
                    let token = Token::read(lexeme)?;
                    forms.iter_mut().for_each(|form| form.push(token.clone()));
                }
            }
        }
        if optional.is_some() {
            return Err("a [ has no closing ]".into());
        }
        forms.into_iter().map(Self::new).collect()
    }

    /// A pattern as help shows it: `pour <flask> in <lamp>`.
    pub fn usage(written: &str, catalogue: &Catalogue) -> String {
        let shown = lex(written).map(|lexeme| match Token::read(lexeme) {
            Ok(Token::Slot(slot)) => format!("<{}>", slot.label(catalogue)),
            _ => lexeme.split('|').next().unwrap_or_default().into(),
        });
        shown.collect::<Vec<_>>().join(&catalogue.grammar.space).replace("[ ", "[").replace(" ]", "]")
    }

    pub fn first_words(&self) -> Option<&[Phrase]> {
        if let Some(Token::Words(choices)) = self.tokens.first() { Some(choices) } else { None }
    }

    pub fn starts(&self, words: &[Word]) -> bool {
        self.first_words().is_some_and(|choices| choices.iter().any(|phrase| Word::lead(words, phrase)))
    }

    /// How many of the words are the verb that it starts with, if they do.
    pub fn verb_in(&self, words: &[Word]) -> Option<usize> {
        self.first_words()?.iter().filter(|phrase| Word::lead(words, phrase)).map(|phrase| phrase.len()).max()
    }

    /// Whether it is only a slot that any words fit.
    pub fn is_catch_all(&self) -> bool {
        matches!(&self.tokens[..], [Token::Slot(slot)] if matches!(slot.kind, SlotKind::Text | SlotKind::Topic | SlotKind::Word))
    }

    /// Whether these words leave nothing for its text, being its own or filling a slot each.
    pub fn has_words_for(&self, mut words: &[Word]) -> bool {
        for token in &self.tokens {
            let length = match token {
                Token::Words(choices) => {
                    choices.iter().find(|phrase| Word::lead(words, phrase)).map(Phrase::len)
                }
                Token::Slot(slot) => matches!(slot.kind, SlotKind::Player | SlotKind::Word).then_some(1),
            };
            let Some(rest) = length.and_then(|length| words.get(length..)) else { break };
            words = rest;
        }
        words.is_empty()
    }

    /// Whether some line would fit both equally well, whatever is there.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let alike = |pair: (&Token, &Token)| match pair {
            (Token::Words(one), Token::Words(other)) => one.iter().any(|phrase| other.contains(phrase)),
            (Token::Slot(one), Token::Slot(other)) => one.kind == other.kind && one.traits == other.traits,
            _ => false,
        };
        self.tokens.len() == other.tokens.len() && self.tokens.iter().zip(&other.tokens).all(alike)
    }

    /// A line that fits it, with each slot filled by `fill`.
    pub fn sample(&self, mut fill: impl FnMut(&SlotSpec) -> String) -> String {
        let words =
            self.tokens.iter().map(|token| token.slot().map_or_else(|| token.usual_words(), &mut fill));
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn takes_text(&self) -> bool {
        Self::slots_of(&self.tokens).any(|slot| slot.kind == SlotKind::Text)
    }

    #[inline]
    pub(crate) fn slots_of(tokens: &[Token]) -> impl Iterator<Item = &SlotSpec> {
        tokens.iter().filter_map(Token::slot)
    }

    fn new(mut tokens: Vec<Token>) -> Result<Self, String> {
        if !(1..=MAX_TOKENS).contains(&tokens.len()) {
            return Err(format!("a pattern must have from 1 to {MAX_TOKENS} words and slots"));
        }
        let slots = || Self::slots_of(&tokens);
        for SlotSpec { name, kind, .. } in slots() {
            if slots().filter(|other| other.name == *name).count() > 1 {
                return Err(format!("two slots are called \"{name}\""));
            }
            let can_hold = |other: &SlotSpec| other.kind.is_thing() && !matches!(other.kind, SlotKind::In(_));
            if let SlotKind::In(holder) = kind
                && !slots().any(|other| other.name == *holder && can_hold(other))
            {
                return Err(format!(
                    "<{name}:in {holder}> needs a slot for a thing called \"{holder}\" beside it"
                ));
            }
        }
        let fixed = tokens.len() - slots().count();
        for index in 1..tokens.len() {
            if let [Token::Slot(slot), Token::Slot(next)] = &mut tokens[index - 1..=index] {
                slot.is_crowded = next.kind.is_thing() && !slot.traits.is_empty();
            }
        }
        Ok(Self { tokens, fixed })
    }
}

impl Token {
    #[inline]
    pub fn slot(&self) -> Option<&SlotSpec> {
        if let Self::Slot(slot) = self { Some(slot) } else { None }
    }

    /// The first of its choices.
    pub fn usual_words(&self) -> String {
        if let Self::Words(choices) = self { choices[0].concat() } else { String::new() }
    }

    fn read(written: &str) -> Result<Self, String> {
        let Some(slot) = written.strip_prefix('<') else {
            let choices: Vec<_> = written.split('|').map(phrase).collect();
            if choices.iter().any(Phrase::is_empty) {
                return Err(format!(
                    "\"{written}\" is not a word or a choice of words; write those without spaces, as in fill|refuel"
                ));
            }
            return Ok(Self::Words(choices));
        };
        let slot = slot.strip_suffix('>').ok_or("a slot has no closing >")?;
        let (name, rest) =
            slot.split_once(':').ok_or_else(|| format!("{written} needs a kind, as in <{slot}:near>"))?;
        let (name, mut words) = (name.trim(), rest.split_whitespace());
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err(format!("{written} needs a name of letters and digits"));
        }
        if RESERVED.contains(&name) {
            return Err(format!(
                "a slot cannot be called \"{name}\", which already means something in an action"
            ));
        }
        let kind = match words.next().unwrap_or_default() {
            "in" => SlotKind::In(words.next().unwrap_or_default().into()),
            word => word.parse().map_err(|_| {
                let names = Vec::from_iter(SlotKind::VARIANTS.iter().copied().filter(|&name| name != "in"));
                let (list, hint) = (names.join(", "), did_you_mean(word, names));
                format!("a slot is {list} or `in` another, not \"{word}\"{hint}")
            })?,
        };
        let traits: Vec<_> =
            words.map(|word| (word.trim_start_matches('!').into(), !word.starts_with('!'))).collect();
        if !traits.is_empty() && !kind.is_thing() {
            return Err(format!("in {written}, only a slot for a thing can name traits"));
        }
        Ok(Self::Slot(SlotSpec { name: name.into(), kind, traits, is_crowded: false, has_candidates: false }))
    }
}

impl SlotSpec {
    pub fn is_for_people(&self) -> bool {
        self.kind == SlotKind::Player || self.traits.iter().any(|(name, wanted)| name == "person" && *wanted)
    }

    /// The standard names are for scripts; players get the catalogue's word.
    fn label<'a>(&'a self, catalogue: &'a Catalogue) -> &'a str {
        match self.name.as_str() {
            "item" | "from" | "to" | "with" if self.is_for_people() => catalogue.text("slots.person"),
            "item" | "from" | "to" | "with" => catalogue.text("slots.thing"),
            name => Some(catalogue.text(&format!("slots.{name}")))
                .filter(|label| !label.is_empty())
                .unwrap_or(name),
        }
    }
}

impl Slot {
    /// In the order in which the patterns first name them.
    pub fn merge(patterns: &[Pattern]) -> Vec<Self> {
        let mut slots = Vec::<Self>::new();
        let each = || patterns.iter().map(|pattern| Pattern::slots_of(&pattern.tokens));
        for SlotSpec { name, kind, .. } in each().flatten() {
            match slots.iter_mut().find(|slot| slot.name == *name) {
                // Reach must allow whatever any pattern does.
                Some(slot) if kind.range() > slot.kind.range() => slot.kind = kind.clone(),
                Some(_) => {}
                None => {
                    let required = each().all(|mut slots| slots.any(|other| other.name == *name));
                    slots.push(Self { name: name.clone(), kind: kind.clone(), required });
                }
            }
        }
        slots
    }
}
