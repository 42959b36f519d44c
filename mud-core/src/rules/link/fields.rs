//! Reads a definition's fields, and resolves the ids in them.

use super::{Linker, MAX_PROBLEMS};
use crate::base::{Key, Str, Table, Value, did_you_mean};
use crate::rules::{DefExit, DefId, Definition, Field, Hook, Kind, Passage, Phase, Stock, Trigger, find_in};
use crate::text::check;

const MAX_STOCK: i64 = 10_000;

/// What is wrong, and the word to point at.
pub(super) struct Mistake(pub String, pub Str);

pub(super) type Read<T = ()> = Result<T, Mistake>;

pub(super) fn expected<T>(field: &str, what: &str, found: &Value) -> Read<T> {
    Err(Mistake(format!("`{field}` must be {what}, not {found}"), field.into()))
}

/// The entries of a table whose keys are all words.
pub(super) fn named<'a>(field: &str, value: &'a Value, example: &str) -> Read<Vec<(&'a Str, &'a Value)>> {
    let entry =
        |(key, value): (&'a Key, _)| if let Key::Text(name) = key { Some((name, value)) } else { None };
    let entries = value.as_table().and_then(|table| table.iter().map(entry).collect());
    entries.ok_or_else(|| Mistake(format!("`{field}` must look like {example}"), field.into()))
}

/// One word, or a list of them.
pub(super) fn words(field: &str, value: &Value) -> Read<Table> {
    match value {
        Value::Text(_) => Ok(Table::list([value.clone()])),
        Value::Table(list)
            if list.iter().count() == list.len() && list.values().all(|word| word.as_str().is_some()) =>
        {
            Ok(list.clone())
        }
        other => expected(field, "text or a list of texts", other),
    }
}

impl Linker<'_> {
    pub(super) fn read_fields(&mut self, id: DefId, mut definition: Definition) {
        if self.problems.len() > MAX_PROBLEMS {
            return;
        }
        // Lua gives fields in no useful order.
        definition.fields.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (field, value) in std::mem::take(&mut definition.fields) {
            if self.shapes.fields.contains_key(&field) {
                self.shaped.push((id, definition.area.clone(), field, value, definition.origin.clone()));
                continue;
            }
            let read = self.read_field(id, definition.area.as_deref(), field, value);
            self.keep(read);
        }
        for Mistake(message, word) in std::mem::take(&mut self.mistakes) {
            self.faulty.insert(id.index());
            self.problems.push(definition.problem(message, &word));
        }
    }

    fn read_field(&mut self, id: DefId, area: Option<&str>, field: Str, value: Value) -> Read {
        let kind = self.defs[id.index()].kind;
        let only = |allowed: bool| match allowed {
            true => Ok(()),
            false => Err(Mistake(format!("`{field}` means nothing on a {}", kind.word()), field.clone())),
        };
        let flag = || {
            if let Value::Bool(flag) = value { Ok(flag) } else { expected(&field, "true or false", &value) }
        };
        match field.as_str() {
            "parent" => {
                let parent = self.reference(&field, &value, area)?;
                let other = self.defs[parent.index()].kind;
                if other != if kind == Kind::Grid { Kind::Room } else { kind } {
                    let message = format!(
                        "its parent {value} is of another kind; declare both with `{}`",
                        other.word()
                    );
                    return Err(Mistake(message, field));
                }
                self.defs[id.index()].parent = Some(parent);
            }
            "at" => {
                only(matches!(kind, Kind::Item | Kind::Container | Kind::Npc))?;
                let at = self.place(&field, &value, area)?;
                let def = &mut self.defs[id.index()];
                (def.at, def.unique) = (Some(at), true);
            }
            "start" => {
                only(matches!(kind, Kind::Room | Kind::Grid))?;
                let id = self.entrance(id);
                self.starts.retain(|&start| start != id);
                self.starts.extend(flag()?.then_some(id));
            }
            "template" => self.defs[id.index()].unique &= !flag()?,
            "exits" => only(kind == Kind::Room).and_then(|()| self.read_exits(id, area, &value))?,
            "between" => only(kind == Kind::Door).and_then(|()| self.read_between(id, area, &value))?,
            "stock" => only(!matches!(kind, Kind::Door | Kind::Grid))
                .and_then(|()| self.read_stock(id, area, &value))?,
            name if kind == Kind::Grid && super::grids::is_shaping(name) => {
                return Err(Mistake(format!("`{field}` belongs where the grid is declared"), field));
            }
            "renamed_from" => self.read_renamed(id, area, &value)?,
            "on" => self.read_hooks(id, None, &value)?,
            name => match Phase::ALL.into_iter().find(|phase| phase.word() == name) {
                Some(phase) => self.read_hooks(id, Some(phase), &value)?,
                None => {
                    let known = self.fields.iter().find(|known| field == known.name);
                    let value = self.read_property(area, &field, known, value)?;
                    let props = &mut self.defs[id.index()].props;
                    let value =
                        merged(props.get(&field).filter(|_| known.is_some_and(|known| known.merges)), value);
                    props.put(&field, &[], Some(value));
                }
            },
        }
        Ok(())
    }

    fn read_property(
        &mut self,
        area: Option<&str>,
        field: &str,
        known: Option<&Field>,
        mut value: Value,
    ) -> Read<Value> {
        if field.starts_with('$') {
            return Err(Mistake("names that start with $ are the engine's".into(), field.into()));
        }
        if let Some(known) = known {
            known.fit(&mut value).map_err(|(why, word)| Mistake(why, word))?;
        }
        let mut column = self.columns.iter().filter(|column| column.name() == field);
        column
            .try_for_each(|column| column.check(&value))
            .map_err(|fault| Mistake(fault.to_string(), field.into()))?;
        match field {
            "key" => Ok(self.defs[self.reference(field, &value, area)?.index()].id.clone().into()),

            _ => Ok(match value {
                Value::Text(text) if text.len() > Str::INLINE_LIMIT => shared(&mut self.texts, text).into(),
                other => other,
            }),
        }
    }

    /// Records a mistake in one entry of a field, so that the other entries are still read.
    fn keep<T>(&mut self, read: Read<T>) -> Option<T> {
        read.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    fn reference(&self, field: &str, value: &Value, area: Option<&str>) -> Read<DefId> {
        let Value::Text(id) = value else { return expected(field, "an id in quotes", value) };
        find_in(&self.ids, id, area).map_err(|why| Mistake(why, id.clone()))
    }

    /// A grid stands for its entrance.
    fn place(&self, field: &str, value: &Value, area: Option<&str>) -> Read<DefId> {
        self.reference(field, value, area).map(|place| self.entrance(place))
    }

    fn entrance(&self, place: DefId) -> DefId {
        self.defs[place.index()].grid().map_or(place, |grid| grid.entrance)
    }

    fn direction(&self, written: &Str) -> Read<Str> {
        self.directions.exit_name(written).map_err(|why| Mistake(why, written.clone()))
    }

    fn read_exits(&mut self, id: DefId, area: Option<&str>, value: &Value) -> Read {
        let mut exits = Vec::new();
        for (direction, exit) in named("exits", value, "{ north = \"hall\" }")? {
            exits.extend(self.keep(self.read_exit(area, direction, exit)));
        }
        self.add_exits(id, exits);
        Ok(())
    }

    fn read_exit(&self, area: Option<&str>, direction: &Str, value: &Value) -> Read<DefExit> {
        let (way, mut to) = (self.direction(direction)?, None);
        if value.as_table().is_none() {
            return Ok(DefExit::new(way, Some(self.place(direction, value, area)?), None, None));
        }
        let mut passage = Passage { hidden: false, private: false, message: None, allow: None };
        let example = "{ to = \"cave\", hidden = true } or { message = \"It is too steep.\" }";
        for (field, value) in named(direction, value, example)? {
            let mistake = |why| Mistake(why, field.clone());
            match (field.as_str(), value) {
                ("to", _) => to = Some(self.place(field, value, area)?),
                ("allow", _) => passage.allow = Some(value.try_into().map_err(mistake)?),
                ("hidden", &Value::Bool(hidden)) => passage.hidden = hidden,
                ("private", &Value::Bool(private)) => passage.private = private,
                ("hidden" | "private", _) => return expected(field, "true or false", value),
                ("message", Value::Text(text)) => {
                    check(text, &["actor", "direction"]).map_err(mistake)?;
                    passage.message = Some(text.clone());
                }
                ("message", _) => return expected(field, "text", value),
                _ => {
                    return Err(mistake(format!(
                        "an exit has no `{field}`{}",
                        did_you_mean(field, ["to", "allow", "hidden", "private", "message"])
                    )));
                }
            }
        }
        if to.is_none() && passage.message.is_none() {
            return Err(Mistake(format!("`{direction}` must look like {example}"), direction.clone()));
        }
        Ok(DefExit::new(way, to, None, Some(passage)))
    }

    fn read_between(&mut self, id: DefId, area: Option<&str>, value: &Value) -> Read {
        let example = "{ hall = \"north\", yard = \"south\" }: two rooms, and the way to the door from each";
        let (one, there, beyond) = match named("between", value, example)?[..] {
            [(one, Value::Text(there))] => (one, there, None),
            [(one, Value::Text(there)), (other, Value::Text(back))] => (one, there, Some((other, back))),
            _ => return Err(Mistake(format!("`between` must look like {example}"), "between".into())),
        };
        let room = |room: &Str| self.place("between", &room.clone().into(), area);
        let sides = [room(one)?, room(beyond.map_or(one, |(other, _)| other))?];
        let (there, back) =
            (self.direction(there)?, beyond.map(|(_, back)| self.direction(back)).transpose()?);
        if self.defs[id.index()].sides.replace(sides).is_some() {
            self.doors.retain(|(door, ..)| *door != id);
        }
        self.doors.push((id, there, back));
        Ok(())
    }

    fn read_stock(&mut self, id: DefId, area: Option<&str>, value: &Value) -> Read {
        let Some(list) = value.as_table().filter(|list| list.iter().count() == list.len()) else {
            return Err(Mistake(
                "`stock` must look like { \"rope\", { \"coin\", count = 5 } }".into(),
                "stock".into(),
            ));
        };
        let mut stock = self.defs[id.index()].stock.as_deref().unwrap_or_default().to_vec();
        for entry in list.values() {
            let Some(new) = self.keep(self.read_stock_entry(area, entry)) else { continue };
            match stock.iter_mut().find(|old| old.def == new.def) {
                Some(old) => {
                    (old.count, old.every) = (old.count.saturating_add(new.count), new.every.or(old.every))
                }
                None => stock.push(new),
            }
        }
        self.defs[id.index()].stock = Some(shared(&mut self.stocks, stock.into()));
        Ok(())
    }

    fn read_stock_entry(&self, area: Option<&str>, entry: &Value) -> Read<Stock> {
        let Value::Table(entry) = entry else {
            return Ok(Stock { def: self.reference("stock", entry, area)?, count: 1, every: None });
        };
        // TOML cannot mix a list and named fields, so there the id has a name.
        let known = ["id", "count", "every"];
        for (key, _) in entry.iter() {
            match key {
                Key::Int(1) => {}
                Key::Text(name) if known.contains(&name.as_str()) => {}
                Key::Text(name) => {
                    return Err(Mistake(
                        format!("a stock entry has no `{name}`{}", did_you_mean(name, known)),
                        name.clone(),
                    ));
                }
                _ => {
                    return Err(Mistake(
                        "a stock entry names one thing; give each its own braces".into(),
                        "stock".into(),
                    ));
                }
            }
        }
        let id = Some(entry.get(&Key::Int(1))).filter(|id| !id.is_nil()).unwrap_or(entry.field("id"));
        let count = match entry.field("count") {
            Value::Nil => 1,
            &Value::Int(count @ 0..=MAX_STOCK) => count as u32,
            other => return expected("count", &format!("a whole number up to {MAX_STOCK}"), other),
        };
        let every =
            Some(entry.field("every")).filter(|every| !every.is_nil()).map(Value::to_duration).transpose();
        let every = every.map_err(|fault| Mistake(fault.to_string(), "every".into()))?;
        Ok(Stock { def: self.reference("stock", id, area)?, count, every })
    }

    fn read_hooks(&mut self, id: DefId, phase: Option<Phase>, value: &Value) -> Read {
        let (field, example) = phase.map_or(("on", "{ enter = function(self, who) ... end }"), |phase| {
            (phase.word(), "{ take = function(self, act) ... end }")
        });
        let mut hooks = Vec::new();
        for (key, value) in named(field, value, example)? {
            let Value::Function(function) = value else { return expected(key, "a function", value) };
            let trigger =
                phase.map_or_else(|| Trigger::on(key), |phase| Trigger::action(phase, key, self.commands));
            let trigger = self.keep(trigger.map_err(|why| Mistake(why, key.clone())));
            hooks.extend(trigger.map(|trigger| Hook { trigger, function: function.clone() }));
        }
        // An extension is more particular than what it extends, so its hooks go first.
        let own = &mut self.defs[id.index()].hooks;
        hooks.extend(std::mem::take(own));
        *own = hooks.into();
        Ok(())
    }
}

/// The first of those that are equal to this one.
fn shared<T: Clone + Eq + std::hash::Hash>(known: &mut foldhash::HashSet<T>, new: T) -> T {
    known.get(&new).cloned().unwrap_or_else(|| {
        known.insert(new.clone());
        new
    })
}

fn merged(old: Option<&Value>, new: Value) -> Value {
    let Some((old, more)) = old.and_then(Value::as_table).zip(new.as_table()) else { return new };
    Table::from_iter(old.iter().chain(more.iter()).map(|(key, value)| (key.clone(), value.clone()))).into()
}
