//! The helps and socials, which a server keeps beside its world.

use std::path::Path;

use anyhow::Result;

use crate::model::{Area, Format, Help, Social};
use crate::read::each;
use crate::read::files::{Files, extension, inside, walk};
use crate::read::scanner::{Read, Scanner, Tilde};
use crate::report::Report;
use crate::text::Codes;

pub fn read(files: &Files<'_>, lib: &Path, format: Format, report: &mut Report) -> Result<Area> {
    let codes = if format == Format::Tba { Codes::At } else { Codes::None };
    let mut area = Area { format, codes, ..Area::default() };
    let mut paths = Vec::new();
    if let Some(folder) = inside(lib, "text").and_then(|text| inside(&text, "help")) {
        let helps = walk(&folder)?.into_iter().filter(|path| extension(path) == "hlp");
        paths = files.listed(helps.collect(), "index", report)?;
    }
    let socials = inside(lib, "misc")
        .and_then(|misc| inside(&misc, "socials.new").or_else(|| inside(&misc, "socials")));
    paths.extend(socials.clone());
    each(&paths, |path| {
        let (name, text) = (files.name(path), files.text(path)?);
        area.codes = area.codes.max(Codes::of_circle(&text));
        let file = &mut Scanner::new(&name, &text, Tilde::First);
        while !matches!(file.rest().trim_start().chars().next(), None | Some('$')) {
            match socials.as_deref() == Some(path) {
                true => area.socials.push(social(file)?),
                false => area.helps.push(help(file)),
            }
        }
        Ok(())
    })?;
    Ok(area)
}

/// A line of keywords, then text up to a line that starts with `#` and may give a level.
fn help(file: &mut Scanner<'_>) -> Help {
    let (place, keywords) = (file.place(), file.raw_line().into());
    let text = file.up_to(|line| line.starts_with('#')).into();
    Help { place, keywords, text, level: file.raw_line().trim_start_matches('#').parse().unwrap_or(0) }
}

fn social(file: &mut Scanner<'_>) -> Read<Social> {
    let line = &mut file.line();
    // tbaMUD's form has a word to sort by, more numbers, and always thirteen messages.
    let is_long = line.eat('~');
    let mut social =
        Social { place: line.place(), name: line.word("a social's name")?.into(), ..Social::default() };
    if is_long {
        line.word("the word that the social sorts by")?;
    }
    social.kept.maybe("conditions", line.rest().trim());
    line.numbers(["whether the social is hidden", "the least position of its target"])?;
    let mut message =
        || Some(file.raw_line()).filter(|line| !line.starts_with('#')).unwrap_or_default().to_owned();
    social.alone = [message(), message()];
    social.at[0] = message();
    if is_long || !social.at[0].is_empty() {
        [social.at[1], social.at[2]] = [message(), message()];
        social.kept.maybe("not_found", message());
        social.at_self = [message(), message()];
    }
    if is_long {
        social.kept.maybe("at_body_part", vec![message(), message(), message()]);
        social.kept.maybe("at_object", vec![message(), message()]);
    }
    Ok(social)
}
