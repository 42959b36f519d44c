//! Several commands on one line.

use smallvec::SmallVec;

use crate::base::{Line, Role, Word, Words};
use crate::rules::{Pattern, Rephrasing, Rules, Verb};
use crate::text::Meaning;

/// The first command of some text, and the rest. One that takes free text, as speech does, has all of it.
pub(crate) fn first_command<'a>(
    rules: &Rules,
    text: &'a str,
    role: impl Fn() -> Role,
) -> (Line<'a>, &'a str) {
    let (mut words, mut line) = (Words::new(text), Line { text, words: SmallVec::new() });
    // A separator may be more than one word, so it is looked for a little behind.
    const AHEAD: usize = 3;
    let (mut checked, mut is_spoken) = (0, None);
    loop {
        let more = words.next().map(|word| line.words.push(word)).is_some();
        while checked + if more { AHEAD } else { 0 } < line.words.len() && is_spoken != Some(true) {
            let takes_text = || takes_text(rules, &line.words, role()) && !stops_short(rules, &line, checked);
            if let Some(rest) = separator(rules, &line, checked)
                && !*is_spoken.get_or_insert_with(takes_text)
            {
                // "take it, and then go"
                let is_kept = |word| rules.lexicon.length(std::slice::from_ref(word), Meaning::And) == 0;
                let kept = line.words[..checked].iter().rposition(is_kept).map_or(0, |last| last + 1);
                line.words.truncate(kept);
                line.text = &text[..line.words.last().map_or(0, |word| word.end)];
                return (line, text[rest..].trim_start());
            }
            checked += 1;
        }
        if !more {
            return (line, "");
        }
    }
}

/// Whether the word at `index` is a semicolon between a bare verb and another command, as in "shout; tell bo hi".
fn stops_short(rules: &Rules, line: &Line<'_>, index: usize) -> bool {
    let (verb, [semicolon, next @ ..]) = line.words.split_at(index) else { return false };

    // With a mark after it, it is a wink.
    semicolon.text == ";"
        && line.typed(index + 1..index + 1).is_empty()
        && patterns_for(rules, verb).any(|(_, pattern)| pattern.takes_text() && pattern.has_words_for(verb))
        && patterns_for(rules, next).any(|(_, pattern)| pattern.starts(next))
}

/// Whether a command that starts with these words takes free text. They may be other words for it, as "em" is.
pub(crate) fn takes_text(rules: &Rules, words: &[Word], role: Role) -> bool {
    let is_spoken = |words: &[Word]| {
        patterns_for(rules, words)
            .any(|(verb, pattern)| verb.role() <= role && pattern.takes_text() && pattern.starts(words))
    };
    let is_meant = |rephrasing: &Rephrasing| match rephrasing.meaning.starts_with('<') {
        // As in "please say".
        true => (1..words.len().min(4)).any(|at| is_spoken(&words[at..])),
        false => is_spoken(&Line::new(&rephrasing.meaning).words),
    };
    is_spoken(words)
        || patterns_for(rules, words).all(|(_, pattern)| !pattern.starts(words))
            && rules.commands.rephrasings.starting(words).any(is_meant)
}

/// Whether the words start as some command may, in any of the ways to type it.
pub(crate) fn starts_a_command(rules: &Rules, words: &[Word]) -> bool {
    let (commands, Some(first)) = (&rules.commands, words.first()) else { return false };
    let indexes = [&commands.by_word, &commands.spare_by_word];
    let mut patterns = indexes.into_iter().filter_map(|index| index.get(&*first.text)).flatten();
    patterns.any(|&(id, index)| commands.verbs[id].patterns[index].starts(words))
        || commands.rephrasings.starting(words).next().is_some()
        || first.text.len() > 2 && commands.rephrasings.completions(&first.text).next().is_some()
}

/// The patterns that start with the first of these words.
#[inline]
pub(crate) fn patterns_for<'a>(
    rules: &'a Rules,
    words: &[Word],
) -> impl Iterator<Item = (&'a Verb, &'a Pattern)> {
    let (verbs, by_word) = (&rules.commands.verbs, &rules.commands.by_word);
    let all = words.first().and_then(|word| by_word.get(&*word.text));
    all.into_iter().flatten().map(|&(id, index)| (&verbs[id], &verbs[id].patterns[index]))
}

/// If the word at `index` ends the command before it, where the next starts.
#[inline]
fn separator(rules: &Rules, line: &Line<'_>, index: usize) -> Option<usize> {
    let words = &line.words[index..];
    let length = rules.lexicon.length(words, Meaning::Then);
    if length > 0 {
        return Some(words[length - 1].end);
    }
    // A full stop also ends "Mr", so it counts only before a verb or a direction.
    let gap = &line.text[line.words[index.checked_sub(1)?].end..words[0].start];
    let is_command = || {
        rules.commands.by_word.contains_key(&*words[0].text)
            || starts_a_command(rules, words)
            || rules.directions.compass(&words[0].text).is_some()
    };
    (gap != " " && gap.contains(['.', '。']) && !words[0].quoted && is_command()).then_some(words[0].start)
}

/// The steps of "3n2e": a count, if any, and a one-letter direction each. With no digit at all it is a word.
pub(crate) fn speedwalk(rules: &Rules, words: &[Word]) -> Option<Vec<(usize, char)>> {
    let letters = || words.iter().flat_map(|word| word.text.chars());
    letters().find(char::is_ascii_digit)?;
    let (mut steps, mut count) = (Vec::new(), None::<usize>);
    for letter in letters() {
        if let Some(digit) = letter.to_digit(10) {
            count = Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
        } else {
            rules.directions.compass(letter.encode_utf8(&mut [0; 4]))?;
            steps.push((count.take().unwrap_or(1), letter));
        }
    }
    count.is_none().then_some(steps)
}
