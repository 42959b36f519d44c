//! `#OBJECTS`, in the layouts of Merc, ROM 2.3 and ROM 2.4.

use super::dialects;
use crate::model::{Format, Object, Vnum};
use crate::read::records::{extra_fields, interpret};
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::{MERC, WEAR};

pub fn object(file: &mut Scanner<'_>, vnum: Vnum, of_file: &mut Format) -> Read<Object> {
    let mut object = Object { vnum, place: file.place(), names: file.names()?, ..Object::default() };
    let fourth = file.string("the object's material")?;
    let kind = file.word("the object's type")?;
    object.kind = match &*MERC.kinds.name_or_word(kind) {
        "armor" => "armour".into(),
        "drink_con" | "drinkcon" | "drinkcontainer" => "drink".into(),
        kind => kind.into(),
    };
    object.flags = MERC.objects.flags(file.bits('A', "the object's flags")?);
    object.wear = WEAR.flags(file.bits('A', "where the object is worn")?);
    dialects::check_numbers(file)?;

    // Before 2.4, ROM numbers its types as Merc does, but has a level, a letter for the condition, and in 2.3 a fifth value.
    let mut ahead = file.clone();
    let (count, is_rom) = match (ahead.line().words().len(), &ahead.line().words()[..]) {
        _ if kind.parse::<i64>().is_err() => (5, true),
        (count @ (4 | 5), [_, _, _, last]) if count == 5 || last.parse::<i64>().is_err() => (count, true),
        _ => (4, false),
    };
    let format = if is_rom { Format::Rom } else { Format::Merc };
    *of_file = format.max(*of_file);
    let values = (0..count).map(|_| file.word("each of the object's values"));
    let values = values.collect::<Read<Vec<_>>>()?;
    interpret(&mut object, &values, &MERC, format);
    if is_rom {
        object.kept.maybe("material", fourth);
        object.level = file.number("the object's level")?;
    } else {
        object.kept.maybe("action_description", fourth);
    }
    [object.weight, object.cost] = file.numbers(["the object's weight", "its cost"])?;
    if !is_rom {
        object.kept.maybe("rent", file.number("its rent")?);
    } else if !file.eat('P') {
        let Some(letter) = file.peek().filter(char::is_ascii_alphanumeric) else {
            return file.expected("a letter for the object's condition");
        };
        object.kept.set("condition", file.advance(letter.len_utf8()));
    }

    loop {
        if file.eat('A') {
            let [what, amount] = file.numbers(["what the object changes", "by how much"])?;
            object.bonuses.push((MERC.bonuses.name(what), amount));
        } else if file.eat('F') {
            let set = file.word("A, I, R or V, for the flags that the object gives")?;
            let [what, amount] = file.numbers(["what the object changes", "by how much"])?;
            object.bonuses.push((MERC.bonuses.name(what), amount));
            object.kept.push("affects", format!("{set} {}", file.word("the flags that the object gives")?));
        } else if file.eat('E') {
            object.details.push(file.detail()?);
        } else if file.peek().is_some_and(|next| next == '-' || next.is_ascii_digit()) {
            extra_fields(&file.line(), &mut object.kept);
        } else {
            return dialects::check_part(file, "Q").map(|()| object);
        }
    }
}
