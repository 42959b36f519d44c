//! Definitions that are only data, written as TOML: `[room.quay]`, `[item.key]`, `[extend.player]`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Definition, Entry, Kind, Problem, RulesBuilder, Scripting};
use crate::base::{MAX_NESTING, Origin, Str, Table, Value, did_you_mean};

struct File<'a> {
    name: Str,
    area: Option<Str>,
    /// Where each line ends.
    ends: Vec<usize>,
    builder: &'a mut RulesBuilder,
}

impl RulesBuilder {
    /// Adds the definitions in a TOML text. `file` names it in errors.
    pub fn toml(&mut self, file: &str, area: Option<&str>, text: &str) -> &mut Self {
        self.sources.insert(file.into(), text.into());
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let mut file = File { name: file.into(), area: area.map(Str::from), ends, builder: self };
        let read = DeTable::parse(text)
            .map_err(|error| file.problem(error.message(), error.span().unwrap_or(0..0).start));
        if let Err(problem) = read.and_then(|document| file.read(document.get_ref())) {
            self.report(problem);
        }
        self
    }
}

impl File<'_> {
    fn read(&mut self, document: &DeTable<'_>) -> Result<(), Problem> {
        for (word, section) in document {
            let (at, word) = (word.span().start, &**word.get_ref());
            if let ("help", Some(topics)) = (word, section.get_ref().as_table()) {
                for (names, text) in topics {
                    let (value, at) = (self.value(text, 0)?, names.span().start);
                    let text = value.as_str().ok_or_else(|| self.problem("help is text", at))?;
                    self.builder.help(names.get_ref(), text, self.origin(at));
                }
                continue;
            }
            let kind = Kind::DECLARED.into_iter().find(|kind| kind.word() == word);
            let is_registry = self.builder.declared.shapes.registries.contains_key(word);
            if kind.is_none() && word != "extend" && !is_registry {
                let registries = self.builder.declared.shapes.registries.keys().map(Str::as_str);
                let known = registries.chain(Kind::DECLARED.map(Kind::word)).chain(["extend", "help"]);
                let hint = did_you_mean(word, known);
                let message =
                    format!("\"{word}\" is not a kind of definition, as in [room.hall] or [item.key]{hint}");
                return Err(self.problem(&message, at).about(word));
            }
            let unnamed = format!("a definition needs an id, as in [{word}.my_id]");
            for (id, fields) in section.get_ref().as_table().ok_or_else(|| self.problem(&unnamed, at))? {
                let (at, id) = (id.span().start, &**id.get_ref());
                let (area, origin) = (self.area.clone(), self.origin(at));
                if is_registry {
                    let value = self.value(fields, 0)?;
                    self.builder.entry(Entry { registry: word.into(), id: id.into(), area, value, origin });
                } else {
                    let fields = fields.get_ref().as_table().ok_or_else(|| self.problem(&unnamed, at))?;
                    let fields = self.fields(fields, 0)?;
                    self.builder.define(Definition::new(kind, id, origin).area(area).fields(fields));
                }
            }
        }
        Ok(())
    }

    fn fields(&self, table: &DeTable<'_>, depth: usize) -> Result<Vec<(Str, Value)>, Problem> {
        table
            .iter()
            .map(|(name, value)| Ok((name.get_ref().as_ref().into(), self.value(value, depth)?)))
            .collect()
    }

    fn value(&self, value: &Spanned<DeValue<'_>>, depth: usize) -> Result<Value, Problem> {
        let problem = |message: &str| self.problem(message, value.span().start);
        match value.get_ref() {
            DeValue::Array(_) | DeValue::Table(_) if depth >= MAX_NESTING => {
                Err(problem(&format!("tables may nest {MAX_NESTING} deep")))
            }
            DeValue::String(text) if text.contains('\r') => Ok(text.replace("\r\n", "\n").into()),
            DeValue::String(text) => Ok((&**text).into()),
            DeValue::Boolean(flag) => Ok((*flag).into()),
            DeValue::Datetime(date) => Ok(date.to_string().into()),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map(Value::Int)
                .map_err(|_| problem("this number is too large")),
            DeValue::Float(number) => {
                number.as_str().parse().map(Value::Float).map_err(|_| problem("this is not a number"))
            }
            DeValue::Array(list) => {
                let items: Result<Vec<_>, _> = list.iter().map(|item| self.value(item, depth + 1)).collect();
                Ok(Table::list(items?).into())
            }
            DeValue::Table(table) => Ok(Table::from_iter(self.fields(table, depth + 1)?).into()),
        }
    }

    fn origin(&self, at: usize) -> Origin {
        Origin { file: self.name.clone(), line: self.ends.partition_point(|&end| end < at) as u32 + 1 }
    }

    fn problem(&self, message: &str, at: usize) -> Problem {
        Problem::new(message, Some(self.origin(at)))
    }
}
