//! A question as it is asked.

/// What a question accepts, and which of the asker's methods gets `(player, answer)`.
#[derive(Debug, Clone, Copy)]
pub enum Answers<'a> {
    /// Each answer and its method. In `"red|crimson"`, only the first word is shown, and the method gets that one.
    OneOf(&'a [(&'a str, &'a str)]),
    /// The next line, whatever it is, goes to this method.
    Any(&'a str),
}

/// What ends a question that has not been answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Lapse {
    /// The player leaves the room or the game, or the asker leaves them.
    Leave,
    /// That, or the player types anything else.
    Line,
}

/// A question, for [`Game::ask`](crate::Game::ask). [`Answers`] alone convert to one.
///
/// ```
/// # use mud_core::input::{Answers, Lapse, Question};
/// let dare = Question::new(Answers::OneOf(&[("yes", "fight"), ("no", "sneer")]))
///     .text("With your bare hands?")
///     .lapse(Lapse::Line);
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Question<'a> {
    pub(super) answers: Answers<'a>,
    pub(super) text: Option<&'a str>,
    pub(super) is_modal: bool,
    pub(super) is_anywhere: bool,
    pub(super) lapse: Option<Lapse>,
    pub(super) lapsed: Option<&'a str>,
}

impl<'a> Question<'a> {
    /// One that other commands leave open, and that can be answered only near its asker, if it was asked there.
    pub fn new(answers: Answers<'a>) -> Self {
        Self { answers, text: None, is_modal: false, is_anywhere: false, lapse: None, lapsed: None }
    }

    /// Sets its words: a template with `{self}` and `{actor}`, which is told each time that the question is put.
    pub fn text(self, template: &'a str) -> Self {
        Self { text: Some(template), ..self }
    }

    /// Until it has an answer that is not refused, the player has only the commands without hooks.
    pub fn modal(self, is_modal: bool) -> Self {
        Self { is_modal, ..self }
    }

    /// Lets it be answered away from its asker.
    pub fn anywhere(self, is_anywhere: bool) -> Self {
        Self { is_anywhere, ..self }
    }

    /// Has it end unanswered.
    pub fn lapse(self, when: Lapse) -> Self {
        Self { lapse: Some(when), ..self }
    }

    /// Names the asker's method that gets the player when it lapses.
    pub fn lapsed(self, method: &'a str) -> Self {
        Self { lapsed: Some(method), ..self }
    }
}

impl<'a> From<Answers<'a>> for Question<'a> {
    fn from(answers: Answers<'a>) -> Self {
        Self::new(answers)
    }
}
