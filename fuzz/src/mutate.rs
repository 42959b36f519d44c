//! Edits to whole words and lines, which get past a strict syntax far more often than edits to bytes.

use std::ops::Range;

const EDGES: [&str; 16] = [
    "",
    "0",
    "1",
    "-1",
    "2",
    "999",
    "4096",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "9223372036854775807",
    "0.5",
    "1e30",
    "nan",
    "true",
];

/// The stretches of bytes that pass.
fn runs(text: &[u8], passes: impl Fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = text.chunk_by(|one, other| passes(one) == passes(other)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| passes(&text[run.start])).collect()
}

/// Has a target use [`by_words`].
#[macro_export]
macro_rules! mutate_by_words {
    () => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate::by_words(data, size, most, seed)
        });
    };
}

/// Half of the time, it leaves the work to libFuzzer.
pub fn by_words(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut state = u64::from(seed);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut text = data[..size].to_vec();
    let words = runs(&text, |byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let lines = runs(&text, |&byte| byte != b'\n');
    if words.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }
    let [word, other] = [(); 2].map(|()| words[below(words.len())].clone());
    let [line, after] = [(); 2].map(|()| lines[below(lines.len())].clone());
    let (old, new) = match below(10) {
        0 | 1 => (word, EDGES[below(EDGES.len())].into()),
        2 => (word, text[other].to_vec()),
        3 => (after.end..after.end, [b"\n", &text[line]].concat()),
        4 => (line.start.saturating_sub(1)..line.end, Vec::new()),
        _ => return libfuzzer_sys::fuzzer_mutate(data, size, most),
    };
    text.splice(old, new);
    text.truncate(most);
    data[..text.len()].copy_from_slice(&text);
    text.len()
}
