//! Values in the order that they were set, written as TOML that a person can read.

use std::borrow::Cow;
use std::fmt::{Result, Write};

use toml_writer::{ToTomlValue, TomlStringBuilder, TomlWrite, WriteTomlValue};

const WIDTH: usize = 110;

#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Data>),
    Table(Fields),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Fields(pub Vec<(Cow<'static, str>, Data)>);

macro_rules! data_from {
    ($($from:ty => $variant:ident),+) => {
        $(impl From<$from> for Data {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        })+
    };
}

data_from!(bool => Bool, i64 => Int, f64 => Float, String => Text, &str => Text, Fields => Table);

impl<T: Into<Data>> From<Vec<T>> for Data {
    fn from(list: Vec<T>) -> Self {
        Self::List(list.into_iter().map(Into::into).collect())
    }
}

impl Data {
    /// A word of a file: a number if it is one.
    pub fn word(word: &str) -> Self {
        word.parse().map_or_else(|_| word.into(), Self::Int)
    }

    /// Whether it says nothing: false, zero or empty, or a list of such.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Bool(set) => !set,
            Self::Int(number) => *number == 0,
            Self::Float(_) => false,
            Self::Text(text) => text.is_empty(),
            Self::List(list) => list.iter().all(Self::is_blank),
            Self::Table(fields) => fields.0.is_empty(),
        }
    }

    /// A list has an entry to a line, and text is wrapped with backslashes.
    fn write_tall(&self, out: &mut String) -> Result {
        match self {
            Self::List(list) => {
                out.push_str("[\n");
                list.iter().try_for_each(|item| writeln!(out, "  {},", item.to_toml_value()))?;
                out.write_char(']')
            }
            Self::Text(text) => {
                out.push_str("\"\"\"");
                for line in text.split('\n') {
                    let quoted = Self::from(line).to_toml_value();
                    out.push('\n');
                    wrap(&quoted[1..quoted.len() - 1], out);
                }
                out.write_str("\"\"\"")
            }
            _ => out.value(self),
        }
    }
}

/// On one line.
impl WriteTomlValue for Data {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, out: &mut W) -> Result {
        match self {
            Self::Bool(flag) => out.value(flag),
            Self::Int(number) => out.value(number),
            Self::Float(number) => out.value(number),
            Self::Text(text) => out.value(TomlStringBuilder::new(text).as_basic()),
            Self::List(list) => out.value(list),
            Self::Table(fields) => {
                out.write_char('{')?;
                for (index, (key, value)) in fields.0.iter().enumerate() {
                    out.write_str(if index == 0 { " " } else { ", " })?;
                    out.key(&**key)?;
                    out.write_str(" = ")?;
                    out.value(value)?;
                }
                out.write_str(" }")
            }
        }
    }
}

fn wrap(mut line: &str, out: &mut String) {
    // A backslash swallows the spaces after it, so a break comes after the last of them.
    let is_break = |pair: &[u8]| pair[0] == b' ' && pair[1] != b' ';
    while let Some(at) = line.as_bytes().get(..WIDTH).and_then(|start| start.windows(2).rposition(is_break)) {
        out.push_str(&line[..=at]);
        out.push_str("\\\n");
        line = &line[at + 1..];
    }
    out.push_str(line);
}

impl Fields {
    pub fn with(mut self, key: &'static str, value: impl Into<Data>) -> Self {
        self.set(key, value);
        self
    }

    pub fn set(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Data>) -> &mut Self {
        let (key, value) = (key.into(), value.into());
        match self.get_mut(&key) {
            Some(old) => *old = value,
            None => self.0.push((key, value)),
        }
        self
    }

    /// Sets it, unless it [is blank](Data::is_blank).
    pub fn maybe(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Data>) -> &mut Self {
        let value = value.into();
        if value.is_blank() { self } else { self.set(key, value) }
    }

    /// Adds to the list under a key.
    pub fn push(&mut self, key: &'static str, value: impl Into<Data>) -> &mut Self {
        match self.get_mut(key) {
            Some(Data::List(list)) => list.push(value.into()),
            _ => self.0.push((key.into(), vec![value].into())),
        }
        self
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Data> {
        self.0.iter_mut().find(|(old, _)| old == key).map(|(_, value)| value)
    }

    /// Writes the section `[path]`. A table that is too wide for a line gets a section of its own.
    pub fn write(&self, path: &str, out: &mut String) -> Result {
        if !path.is_empty() {
            writeln!(out, "{}[{path}]", if out.is_empty() { "" } else { "\n" })?;
        }
        let mut sections = Vec::new();
        for (key, value) in &self.0 {
            let line = out.len();
            out.key(&**key)?;
            let key_end = out.len();
            out.push_str(" = ");
            out.value(value)?;
            if out.len() - line > WIDTH || out[key_end..].contains("\\n") {
                if let Data::Table(fields) = value {
                    let dot = if path.is_empty() { "" } else { "." };
                    sections.push((format!("{path}{dot}{}", &out[line..key_end]), fields));
                    out.truncate(line);
                    continue;
                }
                out.truncate(key_end + " = ".len());
                value.write_tall(out)?;
            }
            out.push('\n');
        }
        sections.into_iter().try_for_each(|(path, fields)| fields.write(&path, out))
    }
}
