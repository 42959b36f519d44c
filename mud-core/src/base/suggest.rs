//! Guesses at what a misspelt word was meant to be.

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    let slips = (length / 3).clamp(1, 3);
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= slips)
        .map(|candidate| (strsim::osa_distance(&word, candidate), candidate))
        .filter(|&(distance, _)| distance <= slips && distance < length.max(1))
        // A slip is seldom in the first letter.
        .min_by_key(|&(distance, candidate)| {
            (distance, candidate.chars().next() != word.chars().next(), candidate)
        })
        .map(|(_, candidate)| candidate)
}

/// The verb that a player's folded word is a slip of the fingers for, or the start of. Players try many real words that
/// are one letter from a verb, so this asks for more than [`nearest`] does.
pub(crate) fn mistyped<'a>(word: &str, verbs: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: Vec<_> = word.chars().collect();
    let slips = |verb: &str| {
        let first = verb.chars().next()?;
        if !typed.iter().take(2).any(|&letter| letter == first) {
            return None;
        }
        let known: Vec<_> = verb.chars().collect();
        let same = typed.iter().zip(&known).take_while(|(one, other)| one == other).count();
        let is_slip = match (&typed[same..], &known[same..]) {
            ([], []) => return Some(0),
            _ if typed.len() < 3 => false,
            ([], [_]) => true,
            ([], _) => return Some(3),
            ([a, b, rest @ ..], [c, d, others @ ..]) if (a, b, rest) == (d, c, others) => true,
            _ if same == 0 => false,
            // The space after it has been left out.
            (_, []) if same >= 4 => true,
            // A double letter is the likeliest to be typed once.
            (rest, [lost, others @ ..]) if rest == others && *lost == known[same - 1] => return Some(1),
            (rest, [_, others @ ..]) if rest == others => true,
            ([wrong, rest @ ..], [right, others @ ..])
                if rest == others && are_neighbours(*wrong, *right) =>
            {
                true
            }
            ([extra, rest @ ..], others) if rest == others => {
                known[same - 1..].iter().take(2).any(|&letter| are_neighbours(*extra, letter))
            }
            _ => false,
        };
        // A long word is seldom near another by chance.
        let allowed = typed.len().min(known.len()).saturating_sub(3) / 3;
        let is_near =
            || typed.len().abs_diff(known.len()) <= allowed && strsim::osa_distance(word, verb) <= allowed;
        if is_slip { Some(2) } else { (allowed > 0 && is_near()).then_some(4) }
    };
    verbs.into_iter().filter_map(|verb| Some((slips(verb)?, verb))).min().map(|(_, verb)| verb)
}

/// Whether two letters are on one key, or on keys that touch. Nothing is known of those of other scripts.
fn are_neighbours(one: char, other: char) -> bool {
    let place = |letter| {
        let mut rows = ["qwertyuiop", "asdfghjkl", "zxcvbnm"].into_iter().enumerate();
        rows.find_map(|(row, keys)| Some((row, 2 * keys.find(letter)? + row)))
    };
    place(one).zip(place(other)).is_none_or(|(a, b)| a.0.abs_diff(b.0) <= 1 && a.1.abs_diff(b.1) <= 2)
}

/// `; did you mean "x"?` or nothing, to end an author's error with.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!("; did you mean \"{near}\"?")).unwrap_or_default()
}
