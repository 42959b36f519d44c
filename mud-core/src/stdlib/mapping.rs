//! `map`: the surroundings, drawn in text.

use std::collections::BTreeMap;

use crate::{Act, Exit, Flag, Message, Outcome, offset};

const STEPS: usize = 3;

pub(super) fn map(act: &mut Act<'_>) -> Outcome {
    let here = act.here()?;
    if act.is_in_the_dark(act.actor()) {
        return act.refuse(Message::key("look.dark"));
    }
    let is_shut = |exit: &Exit<'_>| exit.door.is_some_and(|door| !act.has(door, Flag::Open));
    let rooms = act.lay_out(here, STEPS, |exit| !exit.hidden && !is_shut(exit));
    // A room is three characters wide, with a column and a row between rooms for their exits.
    let mut marks = BTreeMap::new();
    for &(room, (x, y)) in &rooms {
        let has = |way| act.exit(room, way).is_some_and(|exit| !exit.hidden);
        let inside = match (room == here, has("up"), has("down")) {
            (true, ..) => '@',
            (_, true, true) => '%',
            (_, true, _) => '^',
            (_, _, true) => 'v',
            _ => ' ',
        };
        marks.extend((-1..).zip(['[', inside, ']']).map(|(side, mark)| ((y * 2, x * 4 + side), mark)));
        for (exit, (east, south)) in act
            .exits(room)
            .filter(|exit| !exit.hidden)
            .filter_map(|exit| Some((exit, offset(exit.direction)?)))
        {
            let line = match (east, south) {
                _ if is_shut(&exit) => '+',
                (0, _) => '|',
                (_, 0) => '-',
                _ if east == south => '\\',
                _ => '/',
            };
            marks
                .entry((y * 2 + south, x * 4 + east * 2))
                .and_modify(|old| {
                    *old = if matches!((*old, line), ('/', '\\') | ('\\', '/')) { 'X' } else { *old }
                })
                .or_insert(line);
        }
    }
    let left = marks.keys().map(|&(_, column)| column).min().unwrap_or(0);
    let mut rows = BTreeMap::<i32, String>::new();
    for ((row, column), mark) in marks {
        let row = rows.entry(row).or_default();
        *row = format!("{row:width$}{mark}", width = (column - left) as usize);
    }
    let picture = rows.into_values().collect::<Vec<_>>().join("\n");
    // For a screen reader, what lies each way.
    let way = |exit: Exit<'_>| {
        (
            act.rules().direction_label(exit.direction).to_owned(),
            exit.door.filter(|_| is_shut(&exit)).unwrap_or(exit.to),
        )
    };
    let ways: Vec<_> = act.exits(here).filter(|exit| !exit.hidden).map(way).collect();
    act.reply(Message::key("map.done").with("text", &*picture).with("room", here))?;
    ways.into_iter().try_for_each(|(way, what)| {
        act.reply(Message::key("map.way").with("direction", &*way).with("to", what))
    })
}
