//! What menus need to know of the standard verbs, and the commands that only they and the parser use.

use std::sync::Arc;

use crate::perception::{offers, scope};
use crate::rules::{Candidate, Offer, group};
use crate::{Act, Action, Command, Entity, Game, Message, Outcome, RulesBuilder, Str};

/// The rest are in "things".
const GROUPS: [(&str, &[&str]); 3] = [
    (group::MOVE, &["go", "travel", "enter", "exit", "leave", "stand", "follow", "unfollow", "wait"]),
    ("look", &["look", "examine", "examine_detail", "exits", "read", "inventory"]),
    ("talk", &["ask", "say", "emote", "whisper", "tell", "reply", "shout"]),
];

pub(super) fn add_to(rules: &mut RulesBuilder) {
    for (group, names) in GROUPS {
        names.iter().for_each(|name| rules.amend(name, |command| command.group(group)));
    }
    rules.amend("ask", |ask| ask.offers(topics));
    rules.amend("examine", |examine| examine.candidates("item", described));
    let answer = Command::new("answer_question").candidates("text", answers).perform(answer);
    let examine = Command::new("examine_candidate").perform(|act| {
        let desc = act.text("text")?;
        act.reply(Message::plain(&desc))
    });
    rules.command(answer.group(group::ANSWER).hooks(false).standard()).command(examine.standard());
}

fn answers(game: &mut Game, player: Entity) -> Outcome<Vec<Candidate>> {
    let candidate =
        |answer: &Str| Candidate { line: Some(answer.clone()), ..Candidate::new(answer.clone(), answer) };
    Ok(game.all_open_answers(player).iter().map(candidate).collect())
}

fn answer(act: &mut Act<'_>) -> Outcome {
    let (player, text) = (act.actor(), act.text("text")?);
    act.give_answer(player, &text)
}

/// Each of the `topics` of those in sight, by its first name.
fn topics(game: &mut Game, actor: Entity) -> Outcome<Vec<Offer>> {
    let mut offers = Vec::new();
    for node in scope(game, actor).into_iter().filter(|node| node.entity != actor) {
        let topics = game.prop_of(node, "topics").as_table().into_iter().flat_map(|topics| topics.iter());
        let names = topics.filter_map(|(names, _)| names.as_str()?.split('|').find(|&name| name != "*"));
        offers.extend(
            names.map(|name| Action::new(actor, "ask").with("to", node.entity).with("topic", name).into()),
        );
    }
    Ok(offers)
}

/// Every command's candidates that have a `desc`.
fn described(game: &mut Game, actor: Entity) -> Outcome<Vec<Candidate>> {
    let (rules, mut all) = (Arc::clone(&game.rules), Vec::new());
    let verbs: Vec<_> = {
        let offers = offers(game, actor);
        rules
            .commands
            .verbs
            .iter()
            .filter(|verb| verb.is_the_worlds() && !verb.sources.is_empty() && offers(verb))
            .collect()
    };
    for source in verbs.into_iter().flat_map(|verb| &verb.sources).filter(|source| !source.is_open) {
        for candidate in game.supply(actor, &source.supplier).unwrap_or_default() {
            if let Some(desc) = &candidate.desc {
                let (id, slots) = (candidate.name.clone().into(), vec![("text".into(), desc.clone().into())]);
                all.push(Candidate {
                    id,
                    slots,
                    action: Some("examine_candidate".into()),
                    stock: None,
                    label: None,
                    line: None,
                    ..candidate
                });
            }
        }
    }
    Ok(all)
}
