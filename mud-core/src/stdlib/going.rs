//! `go`.

use crate::{Act, Action, Message, Outcome, Str, style};

pub(super) fn go(act: &mut Act<'_>) -> Outcome {
    let (actor, from) = (act.actor(), act.here()?);
    let direction = act.text("direction")?;
    let direction = act.rules().exit_name(&direction)?;
    let Some((to, door)) = act.exit(from, &direction).map(|exit| (exit.to, exit.door)) else {
        return act.refuse(Message::key("go.no_exit"));
    };
    if let Some(door) = door.filter(|&door| !act.is_open(door)) {
        if act.flag(door, "locked") {
            return act.refuse(Message::key("open.locked").with("item", door));
        }
        act.reply(Message::key("go.opening").with("item", door).style(style::HINT))?;
        act.must(Action::new(actor, "open").with("item", door))?;
        if !act.is_open(door) {
            return Err(crate::Halt::Stopped);
        }
    }
    let mut left_behind = act.listeners(from);
    left_behind.retain(|&mut player| player != actor);
    if !left_behind.is_empty() {
        let label = Str::from(act.rules().direction_label(&direction));
        let key = if act.rules().is_compass(&direction) { "go.leaves" } else { "go.leaves_by" };
        act.tell_each(&left_behind, Message::key(key).with("direction", &label))?;
    }
    let waiting = act.listeners(to);
    if !waiting.is_empty() && to != from {
        let back = act.exits(to).find(|exit| exit.to == from && act.rules().is_compass(exit.direction));
        let key = match back.map(|exit| exit.direction) {
            None | Some("in" | "out") => "go.arrives",
            Some("up") => "go.arrives_down",
            Some("down") => "go.arrives_up",
            Some(_) => "go.arrives_from",
        };
        let label = Str::from(back.map_or("", |exit| act.rules().direction_label(exit.direction)));
        act.tell_each(&waiting, Message::key(key).with("direction", &label))?;
    }
    act.move_and(actor, to, |game| game.show_room(actor))
}
