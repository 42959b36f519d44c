//! A world's own socials: commands that are only words.

use crate::text::did_you_mean;
use crate::{Act, Command, Entity, Entry, Key, Message, Outcome, Problem, Table, Value};

pub const REGISTRY: &str = "social";
const FORMS: [&str; 3] = ["alone", "at", "at_self"];
const READERS: [&str; 3] = ["actor", "to", "others"];

pub fn command(entry: &Entry) -> Result<Command, Problem> {
    let verb = entry.id.as_str();
    let problem = |why| Problem::new(format!("social \"{verb}\": {why}"), Some(entry.origin.clone()));
    if verb.is_empty() || !verb.chars().all(|c| c.is_alphanumeric() || "_-'".contains(c)) {
        return Err(problem("its verb must be one word".into()));
    }
    let forms = check(&entry.value).map_err(problem)?.clone();
    let mut command = Command::declared(verb, entry.origin.clone()).help("");
    if !forms.field("alone").is_nil() {
        command = command.pattern(verb);
    }
    if !forms.field("at").is_nil() || !forms.field("at_self").is_nil() {
        command = command.pattern(&format!("{verb} [at|to] <to:seen person>"));
    }
    Ok(command.perform(move |act| perform(act, &forms)))
}

fn check(social: &Value) -> Result<&Table, String> {
    let forms = fields(social, FORMS)?;
    for (form, value) in forms.iter() {
        let slots = if *form == Key::from("alone") { &["actor"][..] } else { &["actor", "to"] };
        let check =
            |text: &Value| crate::text::check(text.as_str().ok_or(format!("{text} is not text"))?, slots);
        match value {
            Value::Table(_) => fields(value, READERS)?.values().try_for_each(check)?,
            _ => check(value)?,
        }
    }
    Ok(forms)
}

/// A table with some of these fields, and no others.
fn fields<'a>(value: &'a Value, known: [&str; 3]) -> Result<&'a Table, String> {
    let wanted = format!("expected some of `{}`", known.join("`, `"));
    let table = value.as_table().filter(|table| table.iter().next().is_some()).ok_or(&wanted)?;
    for (key, _) in table.iter() {
        let Key::Text(name) = key else { return Err(wanted) };
        if !known.contains(&name.as_str()) {
            return Err(format!("{wanted}, not `{name}`{}", did_you_mean(name, known)));
        }
    }
    Ok(table)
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
