//! Reads a definition's fields, and resolves the ids in them.

use std::sync::LazyLock;

use super::{Linker, MAX_PROBLEMS};
use crate::base::{Key, Str, Table, Value};
use crate::rules::{
    DefExit, DefId, Definition, Hook, Kind, Mistake, Passage, Phase, Schema, Stock, Trigger, find_in, mistake,
};
use crate::text::check;

const MAX_STOCK: i64 = 10_000;

static EXIT: LazyLock<Schema> = LazyLock::new(|| {
    Schema::optional_fields([
        ("to", "any"),
        ("allow", "role or function"),
        ("hidden", "boolean"),
        ("private", "boolean"),
        ("message", "text"),
    ])
});
static STOCK: LazyLock<Schema> = LazyLock::new(|| {
    let fields = Schema::optional_fields([("id", "any"), ("count", "any"), ("every", "any")]);
    Schema::Short("id".into(), fields.into())
});

pub(super) fn fitted(name: &str, schema: &Schema, value: &Value) -> Read<Table> {
    let mut value = value.clone();
    schema.fit(&mut value, &()).map_err(|misfit| misfit.for_author(name))?;
    Ok(value.as_table().cloned().unwrap_or_default())
}

pub(super) type Read<T = ()> = Result<T, Mistake>;

pub(super) fn expected<T>(field: &str, what: &str, found: &Value) -> Read<T> {
    mistake(format!("`{field}` must be {what}, not {found}"), field)
}

/// The entries of a table whose keys are all words.
pub(super) fn named<'a>(field: &str, value: &'a Value, example: &str) -> Read<Vec<(&'a Str, &'a Value)>> {
    let entry =
        |(key, value): (&'a Key, _)| if let Key::Text(name) = key { Some((name, value)) } else { None };
    let entries = value.as_table().and_then(|table| table.iter().map(entry).collect());
    entries.ok_or_else(|| Mistake(format!("`{field}` must look like {example}"), field.into()))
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
            self.faulty.insert(id);
            self.problems.push(definition.problem(message, &word));
        }
    }

    fn read_field(&mut self, id: DefId, area: Option<&str>, field: Str, value: Value) -> Read {
        let kind = self.rules[id].kind;
        let article = if matches!(kind, Kind::Item | Kind::Npc) { "an" } else { "a" };
        let only = |allowed: bool| match allowed {
            true => Ok(()),
            false => {
                Err(Mistake(format!("`{field}` means nothing on {article} {}", kind.word()), field.clone()))
            }
        };
        let flag = || {
            if let Value::Bool(flag) = value { Ok(flag) } else { expected(&field, "true or false", &value) }
        };
        match field.as_str() {
            "parent" => {
                let parent = self.reference(&field, &value, area)?;
                let other = self.rules[parent].kind;
                if other != if kind == Kind::Grid { Kind::Room } else { kind } {
                    let word = other.word();
                    return mistake(
                        format!("its parent {value} is of another kind; declare both with `{word}`"),
                        &field,
                    );
                }
                self.rules[id].parent = Some(parent);
            }
            "at" => {
                only(kind.is_movable())?;
                self.shared.retain(|&(thing, _)| thing != id);
                if let Value::Table(rooms) = &value {
                    return self.read_rooms(id, area, rooms);
                }
                let at = self.place(&field, &value, area)?;
                let def = &mut self.rules[id];
                (def.at, def.unique) = (Some(at), true);
            }
            "start" => {
                only(matches!(kind, Kind::Room | Kind::Grid))?;
                let id = self.entrance(id);
                self.starts.retain(|&start| start != id);
                self.starts.extend(flag()?.then_some(id));
            }
            "template" => self.rules[id].unique &= !flag()?,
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
                None => self.read_property(id, area, &field, value)?,
            },
        }
        Ok(())
    }

    fn read_property(&mut self, id: DefId, area: Option<&str>, field: &Str, mut value: Value) -> Read {
        if field.starts_with('$') {
            return Err(Mistake("names that start with $ are the engine's".into(), field.clone()));
        }
        if let Some(known) = self.rules.field(field) {
            known.fit(&mut value)?;
            let old = self.rules[id].props.get(field).filter(|_| known.merges);
            if let (Some(Value::Table(old)), Value::Table(more)) = (old, &value) {
                let entries = old.iter().chain(more.iter()).map(|(key, entry)| (key.clone(), entry.clone()));
                value = Table::from_iter(entries).into();
            }
        }
        if let Some(column) = self.rules.columns.iter().find(|column| column.name() == field) {
            column.check(&value).map_err(|fault| Mistake(fault.to_string(), field.clone()))?;
        }
        let value = match value {
            _ if field == "key" => self.rules[self.reference(field, &value, area)?].id.clone().into(),
            Value::Text(text) if text.len() > Str::INLINE_LIMIT => shared(&mut self.texts, text).into(),
            other => other,
        };
        self.rules[id].props.put(field, &[], Some(value));
        Ok(())
    }

    /// Records a mistake in one entry of a field, so that the other entries are still read.
    fn keep<T>(&mut self, read: Read<T>) -> Option<T> {
        read.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    fn reference(&self, field: &str, value: &Value, area: Option<&str>) -> Read<DefId> {
        let Value::Text(id) = value else { return expected(field, "an id in quotes", value) };
        find_in(&self.rules.ids, id, area).map_err(|why| Mistake(why, id.clone()))
    }

    /// A grid stands for its entrance.
    fn place(&self, field: &str, value: &Value, area: Option<&str>) -> Read<DefId> {
        self.reference(field, value, area).map(|place| self.entrance(place))
    }

    pub(super) fn entrance(&self, place: DefId) -> DefId {
        self.rules[place].grid().map_or(place, |grid| grid.entrance)
    }

    fn direction(&self, written: &Str) -> Read<Str> {
        self.rules.directions.exit_name(written).map_err(|why| Mistake(why, written.clone()))
    }

    /// Reads an `at` that is a list.
    fn read_rooms(&mut self, id: DefId, area: Option<&str>, rooms: &Table) -> Read {
        if self.rules[id].kind == Kind::Npc {
            return mistake("an npc can be in only one place; for a crowd, declare an item", "at");
        }
        if !rooms.is_list() || rooms.is_empty() {
            return mistake("`at` must be an id, or a list of rooms such as { \"bank\", \"ford\" }", "at");
        }
        self.rules[id].unique = true;
        for written in rooms.values() {
            let room = self.reference("at", written, area).and_then(|room| match self.rules[room].kind {
                Kind::Room | Kind::Grid => Ok(room),
                _ => mistake(format!("a list in `at` takes only rooms, and {written} is not one"), "at"),
            });
            let room = self.keep(room);
            self.shared.extend(room.map(|room| (id, room)));
        }
        Ok(())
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
        let way = self.direction(direction)?;
        if let Value::Function(_) = value {
            return self.read_exit(area, direction, &Table::from_iter([("to", value.clone())]).into());
        }
        if value.as_table().is_none() {
            return Ok(DefExit::new(way, Some(self.place(direction, value, area)?), None, None));
        }
        let example = "{ to = \"cave\", hidden = true } or { message = \"It is too steep.\" }";
        let exit = named(direction, value, example).and_then(|_| fitted(direction, &EXIT, value))?;
        let message = exit.field("message").as_str().map(Str::from);
        if let Some(text) = &message {
            check(text, &["actor", "direction"]).map_err(|why| Mistake(why, "message".into()))?;
        }
        let destination = if let Value::Function(to) = exit.field("to") { Some(to.clone()) } else { None };
        let to = match exit.field("to") {
            Value::Function(_) if exit.field("private").is_true() => {
                return mistake(
                    "a private exit needs the id of a room; in a function, use `copy`",
                    "private",
                );
            }
            Value::Function(_) => None,
            Value::Nil if message.is_some() => None,
            Value::Nil => return mistake(format!("`{direction}` must look like {example}"), direction),
            to => Some(self.place("to", to, area)?),
        };
        let [hidden, private] = ["hidden", "private"].map(|flag| exit.field(flag).is_true());
        let passage =
            Passage { hidden, private, message, allow: exit.field("allow").try_into().ok(), destination };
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
        if self.rules[id].sides.replace(sides).is_some() {
            self.doors.retain(|(door, ..)| *door != id);
        }
        self.doors.push((id, there, back));
        Ok(())
    }

    fn read_stock(&mut self, id: DefId, area: Option<&str>, value: &Value) -> Read {
        let Some(list) = value.as_table().filter(|list| list.is_list()) else {
            return mistake("`stock` must look like { \"rope\", { \"coin\", count = 5 } }", "stock");
        };
        let mut stock = self.rules[id].stock.as_deref().unwrap_or_default().to_vec();
        for entry in list.values() {
            let Some(new) = self.keep(self.read_stock_entry(area, entry)) else { continue };
            match stock.iter_mut().find(|old| old.def == new.def) {
                Some(old) => {
                    (old.count, old.every) = (old.count.saturating_add(new.count), new.every.or(old.every))
                }
                None => stock.push(new),
            }
        }
        self.rules[id].stock = Some(shared(&mut self.stocks, stock.into()));
        Ok(())
    }

    fn read_stock_entry(&self, area: Option<&str>, entry: &Value) -> Read<Stock> {
        let entry = match entry.as_table() {
            None => return Ok(Stock { def: self.reference("stock", entry, area)?, count: 1, every: None }),
            Some(list) if list.len() > 1 => {
                return mistake("a stock entry names one thing; give each its own braces", "stock");
            }
            Some(_) => fitted("stock", &STOCK, entry)?,
        };
        let count = match entry.field("count") {
            Value::Nil => 1,
            &Value::Int(count @ 0..=MAX_STOCK) => count as u32,
            other => return expected("count", &format!("a whole number up to {MAX_STOCK}"), other),
        };
        let every = match entry.field("every") {
            Value::Nil => None,
            every => Some(
                crate::base::Delay::try_from(every)
                    .map_err(|fault| Mistake(fault.to_string(), "every".into()))?,
            ),
        };
        Ok(Stock { def: self.reference("stock", entry.field("id"), area)?, count, every })
    }

    fn read_hooks(&mut self, id: DefId, phase: Option<Phase>, value: &Value) -> Read {
        let (field, example) = phase.map_or(("on", "{ enter = function(self, who) ... end }"), |phase| {
            (phase.word(), "{ take = function(self, act) ... end }")
        });
        let mut hooks = Vec::new();
        for (key, value) in named(field, value, example)? {
            let Value::Function(function) = value else { return expected(key, "a function", value) };
            let trigger = match phase {
                Some(phase) => Trigger::action(phase, key, &mut self.rules.commands),
                None => Trigger::on(key),
            };
            let Some(trigger) = self.keep(trigger.map_err(|why| Mistake(why, key.clone()))) else { continue };
            if let Trigger::On(event) = trigger {
                self.rules.has_hooks_for[event as usize] = true;
            }
            hooks.push(Hook { trigger, function: function.clone() });
        }
        // An extension is more particular than what it extends, so its hooks go first.
        let own = &mut self.rules[id].hooks;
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
