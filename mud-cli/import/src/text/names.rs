//! The files write a name with its article, which the engine keeps apart.

use mud_core::text::verbatim;

use crate::data::Fields;

const ARTICLES: [&str; 4] = ["a", "an", "the", "some"];

/// The words that a thing answers to. Quotes hold several together.
pub fn keywords(written: &str) -> Vec<String> {
    let (mut all, mut seen, mut rest) = (Vec::new(), foldhash::HashSet::default(), written.trim());
    while let Some(first) = rest.chars().next() {
        let quoted = rest.strip_prefix(['\'', '"']).and_then(|inside| inside.split_once(first));
        let (word, after) = quoted.or_else(|| rest.split_once(' ')).unwrap_or((rest, ""));
        // A bar would part it in two.
        let word = verbatim(word.trim()).to_lowercase().replace('|', "");
        all.extend(Some(word).filter(|word| !word.is_empty() && seen.insert(word.clone())));
        rest = after.trim_start();
    }
    all
}

/// Sets `name`, `aliases`, and whatever the engine would guess wrong about them.
pub fn name(short: &str, mut aliases: Vec<String>, fields: &mut Fields) {
    let short = verbatim(if short.ends_with("..") { short } else { short.trim_end_matches('.') });
    let (article, name) = match short.split_once(' ') {
        Some((first, rest)) if ARTICLES.contains(&&*first.to_lowercase()) => (first.to_lowercase(), rest),
        _ if short.is_empty() => ("a".into(), aliases.first().map_or("thing", String::as_str)),
        _ => (String::new(), &*short),
    };
    let name = name.to_owned();
    fields.set("name", &*name);
    let has_capital = name.starts_with(char::is_uppercase);
    let is_guessed = match &*article {
        "" => has_capital,
        "a" => !name.starts_with(['a', 'e', 'i', 'o', 'u', 'h']),
        "an" => name.starts_with(['a', 'i']),
        _ => false,
    };
    if !is_guessed {
        fields.set("article", &*article);
    }
    if has_capital && !article.is_empty() {
        fields.set("proper", false);
    }
    let head = name.split(" of ").next().unwrap_or_default();
    let is_named = head.rsplit(' ').next().is_some_and(|noun| noun.starts_with(char::is_uppercase));
    let ends_plural = head.ends_with('s') && !["ss", "us", "is", "'s"].iter().any(|end| head.ends_with(end));
    fields.maybe("many", ends_plural && (article == "some" || !is_named && !article.starts_with('a')));
    aliases
        .retain(|alias| !alias.eq_ignore_ascii_case(&name) && !ARTICLES.contains(&&**alias) && alias != "of");
    fields.maybe("aliases", aliases);
}
