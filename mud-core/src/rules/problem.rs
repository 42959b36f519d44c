//! Mistakes in a world's source, and how they are shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::{Origin, Str, printable};

/// Problems shown in full; one slip can cause thousands.
const SHOWN: usize = 20;
/// Of the other places that have the same mistake.
const PLACES_SHOWN: usize = 8;

/// How bad a [`Problem`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It is wrong.
    Error,
    /// It is probably not what was meant.
    Warning,
}

/// One mistake in a world.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// What is wrong, and where possible the likely fix.
    pub message: String,
    /// How bad it is.
    pub severity: Severity,
    /// Where.
    pub origin: Option<Origin>,
    /// The word at fault. A definition's origin is its first line; this finds the right one below it.
    word: Option<Str>,
    excerpt: Option<(Box<str>, Range<usize>)>,
}

impl Problem {
    /// A problem, perhaps at a line.
    pub fn new(message: impl AsRef<str>, origin: Option<Origin>) -> Self {
        let message = printable(message.as_ref()).into_owned();
        Self { message, severity: Severity::Error, origin, word: None, excerpt: None }
    }

    /// Makes it a warning.
    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// The word at fault.
    pub fn word(&self) -> Option<&str> {
        self.word.as_deref()
    }

    /// Puts it at a line.
    pub fn at(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Points at the first `word` on or after the line.
    pub fn about(mut self, word: &str) -> Self {
        self.word = Some(word.into()).filter(|_| !word.is_empty());
        self
    }

    fn quote(&mut self, source: &str) -> Option<()> {
        let origin = self.origin.as_mut()?;
        let lines = || (1..).zip(source.lines()).skip(origin.line.saturating_sub(1) as usize).take(200);
        let find = |quote: &'static str| {
            let word = self.word.as_deref()?;
            let needle = format!("{quote}{word}{quote}");
            let inside = |c: char| quote.is_empty() && (c.is_alphanumeric() || c == '_');
            lines().find_map(|(number, line)| {
                let mut spans = line.match_indices(&needle).map(|(at, _)| at..at + needle.len());
                let is_whole = |span: &Range<_>| {
                    !line[..span.start].ends_with(inside) && !line[span.end..].starts_with(inside)
                };
                Some((number, line, spans.find(is_whole)?))
            })
        };
        // A quoted id is better evidence than the same word in a description, if it is as near.
        let nearest = ["\"", "'", ""].into_iter().filter_map(find).min_by_key(|(number, ..)| number / 30);
        let (number, line, span) = nearest.or_else(|| {
            let (number, line) = lines().next()?;
            Some((number, line, line.len() - line.trim_start().len()..line.len()))
        })?;
        origin.line = number;
        self.excerpt = Some((line.into(), span));
        Some(())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let title = level.primary_title(&self.message);
        let group = match (&self.origin, &self.excerpt) {
            (Some(origin), Some((line, span))) => {
                let snippet =
                    Snippet::source(&**line).line_start(origin.line as usize).path(origin.file.as_str());
                title.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())))
            }
            (Some(origin), None) => title
                .element(annotate_snippets::Origin::path(origin.file.as_str()).line(origin.line as usize)),
            (None, _) => Group::with_title(title),
        };
        f.write_str(&printable(&Renderer::plain().render(&[group])))
    }
}

/// Every mistake that kept a world from loading.
#[derive(Clone, Default, PartialEq, derive_more::Debug)]
// The same as `Display`, since this is what `main` and `unwrap` print.
#[debug("\n{self}")]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    /// Adds excerpts from the files that `source` knows, puts the problems in the order of their lines, and makes
    /// one of those that are about the same unknown name.
    pub fn quoting<'a>(self, source: impl Fn(&str) -> Option<&'a str>) -> Self {
        Self(folded(self.with_excerpts(source).0))
    }

    pub(crate) fn with_excerpts<'a>(mut self, source: impl Fn(&str) -> Option<&'a str>) -> Self {
        let place =
            |problem: &Problem| problem.origin.as_ref().map(|origin| (origin.file.clone(), origin.line));
        self.0.sort_by_key(place);
        for problem in self.0.iter_mut().filter(|problem| problem.excerpt.is_none()).take(100 * SHOWN) {
            if let Some(text) = problem.origin.as_ref().and_then(|origin| source(&origin.file)) {
                problem.quote(text);
            }
        }
        self.0.sort_by_key(place);
        self
    }

    pub(crate) fn push(&mut self, problem: Problem) {
        self.0.push(problem);
    }

    /// Adds an error that points at `word`, if that is not empty.
    pub(crate) fn add(&mut self, message: impl AsRef<str>, origin: &Origin, word: &str) {
        self.push(Problem::new(message, Some(origin.clone())).about(word));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }
}

/// One error for each name that is unknown, however often it is used, since the slip may be where it is declared.
fn folded(problems: Vec<Problem>) -> Vec<Problem> {
    const CAUSES: [&str; 3] = ["nothing is defined as \"", "there is no ", "nothing has a method "];
    let (mut kept, mut first) = (Vec::<(Problem, Vec<String>)>::new(), foldhash::HashMap::default());
    for problem in problems {
        let start = CAUSES.iter().find_map(|cause| problem.message.find(cause));
        let cause = start
            .filter(|_| problem.severity == Severity::Error)
            .map(|start| problem.message[start..].to_owned());
        match cause
            .map(|cause| *first.entry(cause).or_insert(kept.len()))
            .and_then(|index| kept.get_mut(index))
        {
            Some((same, others)) => {
                let place = problem.origin.filter(|origin| same.origin.as_ref() != Some(origin));
                others.extend(place.as_ref().map(Origin::to_string));
            }
            None => kept.push((problem, Vec::new())),
        }
    }
    let with_others = |(mut problem, mut others): (Problem, Vec<String>)| {
        others.dedup();
        if others.len() > PLACES_SHOWN {
            let more = others.drain(PLACES_SHOWN..).count();
            others.push(format!("and {more} more"));
        }
        if !others.is_empty() {
            problem.message += &format!(" (also at {})", others.join(", "));
        }
        problem
    };
    kept.into_iter().map(with_others).collect()
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl FromIterator<Problem> for Problems {
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        Self(problems.into_iter().collect())
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown: Vec<_> = self.iter().take(SHOWN).map(Problem::to_string).collect();
        if self.len() > SHOWN {
            shown.push(format!("... and {} more", self.len() - SHOWN));
        }
        f.write_str(&shown.join("\n\n"))
    }
}

impl std::error::Error for Problems {}
