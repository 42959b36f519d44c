//! A world's own socials: commands that are only words.

use crate::rules::Entry;
use crate::text::check;
use crate::{Act, Command, Entity, Key, Message, Outcome, Problem, Table, Value};

pub const REGISTRY: &str = "social";
const FORMS: [&str; 3] = ["alone", "at", "at_self"];
const READERS: [&str; 3] = ["actor", "to", "others"];

pub fn shape() -> Value {
    let form = Table::from_iter(READERS.into_iter().chain(["|"]).map(|reader| (reader, "text")));
    Table::from_iter(FORMS.map(|name| (name, form.clone()))).into()
}

pub fn command(entry: &Entry) -> Result<Command, Problem> {
    let verb = entry.id.as_str();
    let problem = |why| Problem::new(format!("social \"{verb}\": {why}"), Some(entry.origin.clone()));
    if verb.is_empty() || !verb.chars().all(|c| c.is_alphanumeric() || "_-'".contains(c)) {
        return Err(problem("its verb must be one word".into()));
    }
    let forms = entry.value.as_table().cloned().unwrap_or_default();
    check_forms(&forms).map_err(problem)?;
    let mut command = Command::declared(verb, entry.origin.clone()).help("").group("social");
    if !forms.field("alone").is_nil() {
        command = command.pattern(verb);
    }
    if !forms.field("at").is_nil() || !forms.field("at_self").is_nil() {
        command = command.pattern(&format!("{verb} [at|to] <to:seen person>"));
    }
    Ok(command.perform(move |act| perform(act, &forms)))
}

/// What its shape cannot say: that it has some words, and which slots those may have.
fn check_forms(forms: &Table) -> Result<(), String> {
    for (form, value) in forms.iter() {
        let slots = if *form == Key::from("alone") { &["actor"][..] } else { &["actor", "to"] };
        let texts = value.with_entries();
        texts.filter_map(Value::as_str).try_for_each(|text| check(text, slots))?;
    }
    match !forms.is_empty() && forms.values().all(|form| form.as_table().is_none_or(|each| !each.is_empty()))
    {
        true => Ok(()),
        false => Err(format!("expected some of `{}`", FORMS.join("`, `"))),
    }
}

fn perform(act: &mut Act<'_>, forms: &Table) -> Outcome {
    let (actor, to) = (act.actor(), act.slot("to").as_entity());
    let choices = match to {
        None => ["alone"; 2],
        Some(to) if to == actor => ["at_self", "at"],
        Some(_) => ["at"; 2],
    };
    let Some(form) = choices.into_iter().map(|form| forms.field(form)).find(|form| !form.is_nil()) else {
        return act.refuse(Message::key("social.unsuited"));
    };
    let sort_of = |reader: Entity| if reader == actor { 0 } else { 1 + usize::from(Some(reader) != to) };
    let onlookers = act.onlookers()?;
    for (sort, name) in READERS.into_iter().enumerate() {
        if let Some(template) = form.as_table().map_or(form, |each| each.field(name)).as_str() {
            let readers = Vec::from_iter(onlookers.iter().copied().filter(|&reader| sort_of(reader) == sort));
            act.speak(&readers, Message::new(template))?;
        }
    }
    Ok(())
}
