//! The character encodings that a client may use.

use std::borrow::Cow;

use encoding_rs::EncoderResult;
use serde::Deserialize;

use crate::features::wire::lines::{BadLine, utf8};

/// How a client's text is written as bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Encoding {
    /// UTF-8.
    #[default]
    Utf8,
    /// GBK, for Simplified Chinese.
    Gbk,
    /// Big5, for Traditional Chinese.
    Big5,
    /// ISO 8859-1.
    Latin1,
}

impl Encoding {
    /// All of them, the best first.
    pub const ALL: [Self; 4] = [Self::Utf8, Self::Gbk, Self::Big5, Self::Latin1];

    /// Its registered name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Gbk => "GBK",
            Self::Big5 => "Big5",
            Self::Latin1 => "ISO-8859-1",
        }
    }

    /// The encoding that goes by this name, whatever its case and hyphens.
    pub fn named(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase().replace(['-', '_'], "") {
            "utf8" => Some(Self::Utf8),
            "gbk" | "gb2312" | "gb18030" | "cp936" => Some(Self::Gbk),
            "big5" | "cp950" => Some(Self::Big5),
            "latin1" | "iso88591" => Some(Self::Latin1),
            _ => None,
        }
    }

    /// Reads a line.
    #[inline]
    pub fn decode(self, line: &[u8]) -> Result<Cow<'_, str>, BadLine> {
        let table = match self {
            Self::Utf8 => return utf8(line).map(Cow::from),
            Self::Latin1 => return Ok(encoding_rs::mem::decode_latin1(line)),
            Self::Gbk => encoding_rs::GBK,
            Self::Big5 => encoding_rs::BIG5,
        };
        table.decode_without_bom_handling_and_without_replacement(line).ok_or(BadLine::NotUtf8)
    }

    /// Writes text, with `?` for each character that the encoding lacks.
    #[inline]
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Self::Utf8 => text.as_bytes().into(),
            // Not Windows-1252, whose extra characters are control codes to a Latin-1 terminal.
            Self::Latin1 => text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
            Self::Gbk => encode_by(encoding_rs::GBK, text).into(),
            Self::Big5 => encode_by(encoding_rs::BIG5, text).into(),
        }
    }
}

fn encode_by(table: &'static encoding_rs::Encoding, mut text: &str) -> Vec<u8> {
    let (mut encoder, mut bytes) = (table.new_encoder(), Vec::new());
    while !text.is_empty() {
        bytes.reserve(text.len() + 4);
        let (result, read) = encoder.encode_from_utf8_to_vec_without_replacement(text, &mut bytes, false);
        bytes.extend(matches!(result, EncoderResult::Unmappable(_)).then_some(b'?'));
        text = &text[read..];
    }
    bytes
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let known = Self::ALL.map(Self::name).join(", ");
        Self::named(&name).ok_or_else(|| format!("there is no encoding \"{name}\"; there are {known}"))
    }
}
