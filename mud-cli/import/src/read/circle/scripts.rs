//! tbaMUD's `.trg` and `.qst` files, which are only kept.

use crate::data::{Data, Fields};
use crate::model::{Program, Vnum};
use crate::read::scanner::{Read, Scanner};

pub fn trigger(file: &mut Scanner<'_>, vnum: Vnum) -> Read<Program> {
    let mut fields = Fields::default().with("name", file.string("the trigger's name")?);
    let line = &mut file.line();
    fields.set("attach_type", line.number("what the trigger attaches to")?);
    fields.set("events", line.word("the trigger's events")?);
    fields.maybe("number", Data::word(line.rest().trim()));
    fields.maybe("argument", file.string("the trigger's argument")?);
    fields.set("script", file.string("the trigger's script")?);
    Ok(Program { sort: "triggers", vnum, fields })
}

/// Their layout has changed from version to version.
pub fn quest(file: &mut Scanner<'_>, vnum: Vnum) -> Read<Program> {
    let mut fields = Fields::default().with("name", file.string("the quest's name")?);
    fields.set("text", file.up_to(|line| line.starts_with(['#', '$'])));
    Ok(Program { sort: "quests", vnum, fields })
}
