//! The codes in a social's messages: `$n` and the like name the actor, and in capitals the target.

const IRREGULAR: [(&str, &str); 7] = [
    ("is", "are"),
    ("isn't", "aren't"),
    ("was", "were"),
    ("has", "have"),
    ("does", "do"),
    ("doesn't", "don't"),
    ("goes", "go"),
];

/// Turns the codes in a template into slots. `target` is the slot for the capitals.
pub fn gesture(template: &str, target: &str) -> String {
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        out.push_str(before);
        let code = after.chars().next().unwrap_or(' ');
        let who = if code.is_ascii_lowercase() { "actor" } else { target };
        let (mut slot, length) = match code.to_ascii_lowercase() {
            'n' if after[1..].starts_with("'s") => (format!("{who}'s"), 3),
            'n' => (who.into(), 1),
            'e' => (format!("they {who}"), 1),
            'm' => (format!("them {who}"), 1),
            's' => (format!("their {who}"), 1),
            // This asks for a capital, which a sentence gets anyway.
            'u' => (String::new(), 1),
            _ => {
                out.push('$');
                (String::new(), usize::from(code == '$'))
            }
        };
        rest = &after[length..];
        if slot.is_empty() {
            continue;
        }
        if out.is_empty() || [". ", "! ", "? "].iter().any(|end| out.ends_with(end)) && !out.ends_with(".. ")
        {
            slot[..1].make_ascii_uppercase();
        }
        out.extend(["{", &slot, "}"]);
        // A player is "they", so "$e is" must be able to read "they are".
        if let Some((verb, plural)) = verb_after(rest).filter(|_| code.eq_ignore_ascii_case(&'e')) {
            out.push_str(&format!(" {{{plural}|{verb}}}"));
            rest = &rest[1 + verb.len()..];
        }
    }
    out + rest
}

/// The verb after a space, and its form after "they".
fn verb_after(text: &str) -> Option<(&str, String)> {
    let verb = text.strip_prefix(' ')?.split(|c: char| !c.is_ascii_lowercase() && c != '\'').next()?;
    let ends = |endings: &[&str]| endings.iter().any(|ending| verb.ends_with(ending));
    let plural = match IRREGULAR.into_iter().find(|(singular, _)| *singular == verb) {
        Some((_, plural)) => plural.into(),
        None if ends(&["ss", "always", "sometimes", "perhaps"]) => return None,
        None if ends(&["ies"]) && verb.len() > 4 => format!("{}y", &verb[..verb.len() - 3]),
        None if ends(&["ches", "shes", "sses", "xes"]) => verb[..verb.len() - 2].into(),
        None => verb.strip_suffix('s')?.into(),
    };
    Some((verb, plural))
}
