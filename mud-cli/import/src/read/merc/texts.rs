//! `#HELPS` and `#SOCIALS`.

use super::ends_section;
use crate::model::{Help, Social};
use crate::read::scanner::{Read, Scanner};

pub fn helps(file: &mut Scanner<'_>, helps: &mut Vec<Help>) -> Read {
    while !ends_section(file.peek_line()) {
        let (place, level) = (file.place(), file.number("a help's level, or 0 $~ to end the section")?);
        let keywords = file.string("the help's keywords")?;
        if keywords.starts_with('$') {
            break;
        }
        let text = file.string("the help's text")?;
        // A leading dot only protects the spaces after it.
        helps.push(Help { place, keywords, level, text: text.strip_prefix('.').unwrap_or(&text).into() });
    }
    Ok(())
}

/// A name, then eight messages, of which `$` skips one and `#` the rest.
pub fn socials(file: &mut Scanner<'_>, socials: &mut Vec<Social>) {
    loop {
        let line = file.line();
        let Some(name) = line.words().first().copied().filter(|name| !name.starts_with('#')) else { return };
        let mut is_over = false;
        let mut message = || {
            let mut text = "";
            // Not `line`, since a message may start with a star.
            while !is_over && text.is_empty() {
                text = file.raw_line().trim_start();
                is_over = text == "#" || file.rest().is_empty();
            }
            if is_over || text == "$" { String::new() } else { text.to_owned() }
        };
        let mut social = Social { place: line.place(), name: name.into(), ..Social::default() };
        (social.alone, social.at) = ([message(), message()], [message(), message(), message()]);
        social.kept.maybe("not_found", message());
        social.at_self = [message(), message()];
        socials.push(social);
    }
}
