//! `.obj` files.

use super::{bits, format_of, triggers};
use crate::model::{Format, Object, Vnum};
use crate::read::records::{extra_fields, interpret};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::{CIRCLE, CIRCLE_AFFECTS, WEAR};

pub fn object(file: &mut Scanner<'_>, vnum: Vnum, format: &mut Format) -> Read<Object> {
    let mut object = Object { vnum, place: file.place(), names: file.names()?, ..Object::default() };
    let action = file.string("the object's action description")?;

    let line = &mut file.line();
    let format = format_of(line, 13, format);
    object.kind = CIRCLE.kinds.name(line.number("the object's type")?);
    object.flags = CIRCLE.objects.flags(bits(line, format, "the object's flags")?);
    object.wear = WEAR.flags(bits(line, format, "where the object is worn")?);
    if !line.words().is_empty() {
        let affects = bits(line, format, "the object's affects")? >> u8::from(format == Format::Tba);
        object.kept.maybe("affects", CIRCLE_AFFECTS.flags(affects));
    }
    extra_fields(line, &mut object.kept);
    match &*object.kind {
        "note" => object.text = action,
        _ => drop(object.kept.maybe("action_description", action)),
    }

    let line = &mut file.line();
    let values = line.words();
    line.numbers(["each of the object's four values"; 4])?;
    interpret(&mut object, &values, &CIRCLE, format);

    let line = &mut file.line();
    [object.weight, object.cost] = line.numbers(["the object's weight", "its cost"])?;
    let [rent, level, timer] = [(); 3].map(|()| line.number("").unwrap_or(0));
    object.level = level;
    object.kept.maybe("rent", rent).maybe("timer", timer);
    extra_fields(line, &mut object.kept);

    loop {
        triggers(file, &mut object.kept)?;
        if let None | Some('#' | '$') = file.peek() {
            return Ok(object);
        }
        let mut line = file.line();
        match line.words()[..] {
            ["E"] => object.details.push(file.detail()?),
            ["A", ref numbers @ ..] => {
                line.eat('A');
                let mut line = if numbers.is_empty() { file.line() } else { line };
                let [what, amount] = line.numbers(["what the object changes", "by how much"])?;
                object.bonuses.push((CIRCLE.bonuses.name(what), amount));
                extra_fields(&line, &mut object.kept);
            }
            // What a server has added of its own, as a letter and numbers.
            [first, ..] if first.len() == 1 || first.parse::<i64>().is_ok() => {
                object.kept.push("extra_fields", line.rest());
            }
            _ => return line.expected("E for an extra description, A for a bonus, or the next object"),
        }
    }
}
