//! `.shp` files.

use crate::data::Fields;
use crate::model::Shop;
use crate::read::scanner::{Read, Scanner};
use crate::read::tables::CIRCLE;

const MESSAGES: [&str; 7] =
    ["not_stocked", "not_carried", "not_wanted", "keeper_too_poor", "buyer_too_poor", "sold", "bought"];
/// The kinds that the server spells otherwise.
const SPELLINGS: [(&str, &str); 5] = [
    ("liq container", "drink"),
    ("liquid container", "drink"),
    ("fire weapon", "furniture"),
    ("armor", "armour"),
    ("worn", "clothing"),
];

pub fn shops(file: &mut Scanner<'_>) -> Read<Vec<Shop>> {
    let (mut shops, mut has_open_lists) = (Vec::new(), false);
    while !matches!(file.peek(), None | Some('$')) {
        let (start, heading) = (file.clone(), file.string("a # and the shop's number")?);
        match heading.strip_prefix('#') {
            Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) && !number.contains('\n') => {
                shops.push(shop(file, has_open_lists)?)
            }
            None if heading.contains("v3.0") => has_open_lists = true,
            None if shops.is_empty() && !heading.contains('\n') => {}
            _ => return start.expected("a # and the number of the next shop, then a ~"),
        }
    }
    Ok(shops)
}

fn shop(file: &mut Scanner<'_>, has_open_lists: bool) -> Read<Shop> {
    let mut shop = Shop { place: file.place(), ..Shop::default() };
    let length = |fixed| Some(fixed).filter(|_| !has_open_lists);
    shop.goods = Some(list(file, length(5), |line| line.number("a vnum that the shop sells, or -1"))?);
    shop.sell_rate = rate(file)?;
    shop.buy_rate = rate(file)?;
    shop.buys = list(file, length(5), |line| kind(line, &mut shop.kept))?;
    let mut messages = Fields::default();
    for name in MESSAGES {
        messages.set(name, file.string("each of the keeper's seven messages")?);
    }
    shop.kept.maybe("temper", file.line().number("the keeper's temper")?);
    shop.kept.maybe("flags", file.line().bits('a', "the shop's flags")? as i64);
    shop.keeper = file.line().number("the keeper's vnum")?;
    shop.kept.maybe("refuses", file.line().bits('a', "whom the keeper refuses")? as i64);
    shop.kept.maybe("rooms", list(file, length(1), |line| line.number("a room of the shop, or -1"))?);
    shop.kept.set("messages", messages);
    let mut hour = |what| file.line().number(what);
    for _ in 0..2 {
        shop.hours.push([hour("an hour that it opens")?, hour("an hour that it closes")?]);
    }
    Ok(shop)
}

/// Entries a line each: so many with -1 for the unused, or else up to a -1.
fn list<T>(
    file: &mut Scanner<'_>,
    length: Option<usize>,
    mut entry: impl FnMut(&mut Scanner<'_>) -> Read<T>,
) -> Read<Vec<T>> {
    let mut entries = Vec::new();
    for _ in 0..length.unwrap_or(usize::MAX) {
        let line = &mut file.line();
        match line.rest().starts_with('-') {
            true if length.is_none() => break,
            true => {}
            false => entries.push(entry(line)?),
        }
    }
    Ok(entries)
}

fn rate(file: &mut Scanner<'_>) -> Read<f64> {
    let line = file.line();
    let rate = line.words().first().and_then(|word| word.parse().ok()).filter(|rate: &f64| rate.is_finite());
    rate.map_or_else(|| line.expected("a rate of profit, such as 1.15"), Ok)
}

/// A kind of object, by number or by name, and perhaps words that it must answer to.
fn kind(line: &mut Scanner<'_>, kept: &mut Fields) -> Read<String> {
    let what = "a type of object that the shop buys, or -1";
    let written = line.rest();
    if written.ends_with('~') {
        return line.expected(what);
    }
    let starts = |name: &str| written.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let kind = match (SPELLINGS.into_iter().find(|(name, _)| starts(name)), line.number(what)) {
        (Some((name, kind)), _) => (line.advance(name.len()), kind.into()).1,
        (None, Ok(number)) => CIRCLE.kinds.name(number),
        (None, Err(_)) => line.word(what)?.to_lowercase(),
    };
    if !line.words().is_empty() {
        kept.push("buys_only", written);
    }
    Ok(kind)
}
