//! The syntax of templates.

use crate::base::{Str, did_you_mean};

/// How an entity is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Definite,
    Indefinite,
    Bare,
    Possessive,
    /// As alternatives: "the red box or the blue box".
    Either,
    Subject,
    Object,
    Their,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Piece<S> {
    Text(S),
    Slot {
        name: S,
        property: Option<S>,
        form: Form,
        capital: bool,
    },
    /// The form after "you", and the form after "she".
    Verb(S, S),
    Style(S),
    EndStyle,
}

impl Piece<&str> {
    pub fn kept(self) -> Piece<Str> {
        match self {
            Self::Text(text) => Piece::Text(text.into()),
            Self::Slot { name, property, form, capital } => Piece::Slot {
                name: name.to_ascii_lowercase().into(),
                property: property.map(Str::from),
                form,
                capital,
            },
            Self::Verb(base, third) => Piece::Verb(base.into(), third.into()),
            Self::Style(style) => Piece::Style(style.into()),
            Self::EndStyle => Piece::EndStyle,
        }
    }
}

const FORMS: [(&str, Form); 8] = [
    ("the", Form::Definite),
    ("a", Form::Indefinite),
    ("an", Form::Indefinite),
    ("bare", Form::Bare),
    ("either", Form::Either),
    ("they", Form::Subject),
    ("them", Form::Object),
    ("their", Form::Their),
];

pub(crate) struct Pieces<'a>(pub &'a str);

impl<'a> Iterator for Pieces<'a> {
    type Item = Result<Piece<&'a str>, String>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.0;
        let (length, piece) = match rest.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (2, Ok(Piece::Text(&rest[..1]))),
            [b'}', ..] => (1, Ok(Piece::Text("}"))),
            [b'{', tail @ ..] => match tail.iter().position(|&byte| byte == b'}') {
                Some(end) => (end + 2, markup(&rest[1..=end])),
                None => {
                    let why = format!("\"{rest:.20}\" has no closing brace; write {{{{ for a brace itself");
                    (rest.len(), Err(why))
                }
            },
            bytes => {
                let end = memchr::memchr2(b'{', b'}', bytes).unwrap_or(rest.len());
                (end, Ok(Piece::Text(&rest[..end])))
            }
        };
        self.0 = &rest[length..];
        Some(piece)
    }
}

fn markup(inner: &str) -> Result<Piece<&str>, String> {
    let split = |text, at: u8| -> Option<(&str, &str)> {
        let index = str::bytes(text).position(|byte| byte == at)?;
        Some((&text[..index], &text[index + 1..]))
    };
    let capital = inner.starts_with(|c: char| c.is_ascii_uppercase());
    if inner.bytes().all(|byte| byte.is_ascii_alphabetic()) && !inner.is_empty() {
        return Ok(Piece::Slot { name: inner, property: None, form: Form::Definite, capital });
    }
    if let Some((base, third)) = split(inner, b'|') {
        return Ok(Piece::Verb(base, third));
    }
    if let Some(style) = inner.strip_prefix('#') {
        return Ok(Piece::Style(style));
    }
    if inner == "/" {
        return Ok(Piece::EndStyle);
    }
    let named = match (split(inner, b' '), inner.strip_suffix("'s")) {
        (Some((word, name)), _) => {
            FORMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, form)| (form, name))
        }
        (None, Some(name)) => Some((Form::Possessive, name)),
        (None, None) => Some((Form::Definite, inner)),
    };
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.');
    let (form, name) = named.filter(|(_, name)| is_name(name)).ok_or_else(|| {
        format!("{{{inner:.30}}} is not a slot, a verb or a style; write {{{{ for a brace itself")
    })?;
    let (name, property) = split(name, b'.').map_or((name, None), |(name, property)| (name, Some(property)));
    Ok(Piece::Slot { name, property, form, capital })
}

pub(crate) fn unknown_slot<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    format!("there is no slot {{{name}}} here{}", did_you_mean(name, known))
}

pub(super) fn slots(template: &str) -> impl Iterator<Item = &str> {
    Pieces(template)
        .filter_map(|piece| if let Ok(Piece::Slot { name, .. }) = piece { Some(name) } else { None })
}

pub(crate) fn styles_in(template: &str) -> impl Iterator<Item = &str> {
    Pieces(template).filter_map(|piece| if let Ok(Piece::Style(style)) = piece { Some(style) } else { None })
}

pub(crate) fn check_syntax(template: &str) -> Result<(), String> {
    Pieces(template).try_for_each(|piece| piece.map(drop))
}

/// Checks a template's syntax, and that it names no slots but these.
pub(crate) fn check(template: &str, known: &[&str]) -> Result<(), String> {
    Pieces(template).try_for_each(|piece| match piece? {
        Piece::Slot { name, .. } if !known.iter().any(|known| known.eq_ignore_ascii_case(name)) => {
            Err(unknown_slot(name, known.iter().copied()))
        }
        _ => Ok(()),
    })
}
