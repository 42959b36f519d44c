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

/// `; did you mean "x"?` or nothing, to end an author's error with.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, candidates).map(|near| format!("; did you mean \"{near}\"?")).unwrap_or_default()
}
