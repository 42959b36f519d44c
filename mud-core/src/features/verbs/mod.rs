//! The standard verbs. They use only what any world can, and their words are in the catalogue.

mod following;
mod going;
mod helping;
mod looking;
mod mapping;
mod meta;
mod opening;
mod riding;
pub(crate) mod socials;
mod taking;
mod talking;
mod trying;
mod using;
mod ways;

use crate::rules::{Field, GivesWay, Scripting, Storage};
use crate::{Act, Command, Outcome, RulesBuilder};

const SOCIALS: [&str; 12] =
    ["bow", "cheer", "frown", "grin", "hug", "laugh", "nod", "shrug", "sigh", "smile", "thank", "wave"];

type Effect = fn(&mut Act<'_>) -> Outcome;

pub(super) fn add_to(rules: &mut RulesBuilder) {
    let in_the_world: &[(&str, Effect)] = &[
        ("look", looking::look),
        ("show_room", looking::show_room),
        ("examine", looking::examine),
        ("examine_detail", looking::examine_detail),
        ("exits", looking::exits),
        ("read", looking::read),
        ("inventory", looking::inventory),
        ("go", going::go),
        ("travel", mapping::travel_to),
        ("enter", going::enter),
        ("exit", going::exit),
        ("leave", going::leave),
        ("stand", going::stand),
        ("follow", following::follow),
        ("unfollow", following::unfollow),
        ("take", taking::take),
        ("drop", taking::drop),
        ("put", taking::put),
        ("give", taking::give),
        ("open", opening::open),
        ("close", opening::close),
        ("lock", opening::lock),
        ("unlock", opening::unlock),
        ("wear", using::wear),
        ("remove", using::remove),
        ("wield", using::wield),
        ("eat", using::eat),
        ("drink", using::drink),
        ("switch_on", |act| using::switch(act, true)),
        ("switch_off", |act| using::switch(act, false)),
        ("wait", meta::wait),
        ("ask", talking::ask),
        ("say", talking::say),
        ("emote", talking::emote),
        ("whisper", talking::confide),
        ("tell", talking::confide),
        ("reply", talking::reply),
        ("shout", talking::shout),
    ];
    let about_the_game: &[(&str, Effect)] = &[
        ("again", meta::again),
        ("alias", meta::alias),
        ("unalias", meta::unalias),
        ("halt", mapping::stop),
        ("help", helping::help),
        ("map", mapping::map),
        ("option", meta::option),
        ("quit", meta::quit),
        ("restart", meta::restart),
        ("score", meta::score),
        ("who", meta::who),
    ];
    let command = |&(name, effect): &(&str, Effect)| Command::new(name).perform(effect);
    let socials = SOCIALS.map(|name| Command::new(name).perform(talking::social).group("social"));
    let about_the_game = about_the_game.iter().map(|entry| command(entry).hooks(false));
    for command in in_the_world.iter().map(command).chain(socials).chain(about_the_game) {
        rules.command(command.standard());
    }
    rules.command(Command::new("shake_off").perform(following::shake_off).consent(false).standard());
    add_those_that_give_way(rules);
    for name in ["wearable", "wear_limits", "wieldable", "edible", "drinkable", "liquid"] {
        rules.field(Field::new(name, Storage::Either, "any"));
    }
    rules
        .field(Field::new("text", Storage::Either, "any").template())
        .field(Field::plain("openable", "boolean"))
        .field(Field::plain("no_npcs", "any"))
        .field(Field::texts("topics"));
    rules.registry(socials::REGISTRY, socials::shape());
    rules.extensions().command_makers.push((socials::REGISTRY, socials::command));
}

/// Many worlds have a `push` or a `use` of their own, and these leave theirs as they are.
fn add_those_that_give_way(rules: &mut RulesBuilder) {
    let ordinary: &[(&str, Effect)] = &[
        ("search", trying::search),
        ("climb", |act| trying::pass_to(act, "enter")),
        ("look_toward", ways::look_toward),
    ];
    let spare: &[(&str, Effect)] = &[
        ("use", trying::use_thing),
        ("show", trying::show),
        ("look_through", ways::look_through),
        ("go_back", ways::go_back),
        ("say_to", talking::say_to),
        ("whisper_to", talking::whisper_to),
        ("tell_about", talking::tell_about),
        ("order", talking::order),
    ];
    let about_the_game: &[(&str, Effect)] = &[
        ("brief", |act| looking::set_brief(act, true)),
        ("verbose", |act| looking::set_brief(act, false)),
        ("oops", meta::oops),
    ];
    let command = |&(name, effect): &(&str, Effect)| Command::new(name).perform(effect);
    for command in ordinary.iter().map(command) {
        rules.command(command.group("idle").standard().giving_way(GivesWay::Name));
    }
    let handling =
        trying::HANDLING.map(|name| Command::new(name).perform(move |act| trying::handle(act, name)));
    let gestures =
        trying::GESTURES.map(|name| Command::new(name).perform(move |act| trying::gesture(act, name)));
    let about_the_game = about_the_game.iter().map(|entry| command(entry).hooks(false));
    let in_the_world = spare.iter().map(command).chain(handling).chain(gestures);
    for command in in_the_world.map(|command| command.group("idle")).chain(about_the_game) {
        rules.command(command.standard().giving_way(GivesWay::Words));
    }
}
