//! The form of MSDP's variables, which MSSP shares.

const VAR: u8 = 1;
const VAL: u8 = 2;
const TABLE_OPEN: u8 = 3;
const TABLE_CLOSE: u8 = 4;
const ARRAY_OPEN: u8 = 5;
const ARRAY_CLOSE: u8 = 6;

/// The value of an MSDP variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Msdp {
    /// Text or a number.
    Text(String),
    /// A list.
    Array(Vec<Msdp>),
    /// Values by name.
    Table(Vec<(String, Msdp)>),
}

impl Msdp {
    pub(super) fn write_variable(&self, name: &str, out: &mut Vec<u8>) {
        out.push(VAR);
        write_text(name, out);
        self.write(out);
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.push(VAL);
        match self {
            Self::Text(text) => write_text(text, out),
            Self::Array(values) => {
                out.push(ARRAY_OPEN);
                values.iter().for_each(|value| value.write(out));
                out.push(ARRAY_CLOSE);
            }
            Self::Table(entries) => {
                out.push(TABLE_OPEN);
                entries.iter().for_each(|(name, value)| value.write_variable(name, out));
                out.push(TABLE_CLOSE);
            }
        }
    }
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    out.extend(text.bytes().filter(|&byte| byte > ARRAY_CLOSE));
}

/// A client's commands, each with its arguments. It makes no difference whether those come as an array.
pub(super) fn commands(bytes: &[u8]) -> impl Iterator<Item = (&str, Vec<&str>)> {
    bytes.split(|&byte| byte == VAR).filter_map(|variable| {
        let words = variable.split(|&byte| byte <= ARRAY_CLOSE).filter(|word| !word.is_empty());
        let mut words = words.filter_map(|word| str::from_utf8(word).ok());
        Some((words.next()?, words.collect()))
    })
}
