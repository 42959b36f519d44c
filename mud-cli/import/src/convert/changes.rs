//! Values that the engine cannot take as they are. Each gets a warning, and is kept as it was written.

use std::fmt::Display;

use super::Converter;
use crate::data::Data;
use crate::model::Dice;

/// The most that the modules take.
const MAX_DICE: i64 = 1000;

impl Converter<'_> {
    fn warn_of_change(&mut self, field: &str, old: impl Display, new: impl Display) {
        self.warn(format!("{field} {old} becomes {new}, and is kept under `original`"));
    }

    /// The nearest number that is inside the bounds.
    pub(super) fn within<N: Copy + PartialOrd + Display + Into<Data>>(
        &mut self,
        field: &'static str,
        value: N,
        [least, most]: [N; 2],
    ) -> N {
        let raised = if value < least { least } else { value };
        let nearest = if raised > most { most } else { raised };
        if nearest != value {
            self.warn_of_change(field, value, nearest);
            self.kept.set(field, value);
        }
        nearest
    }

    pub(super) fn amount(&mut self, field: &'static str, value: i64) -> i64 {
        self.within(field, value, [0, i64::MAX])
    }

    /// Dice as the modules take them, or else a number, which is no less than `least`.
    pub(super) fn dice(&mut self, field: &'static str, dice: Dice, least: i64) -> Data {
        let (Dice { count, sides, bonus }, most) = (dice, u32::MAX.into());
        let (average, is_exact) = match () {
            () if count <= 0 || sides <= 0 => (bonus, count >= 0 && sides >= 0),
            () if count > MAX_DICE || sides == 1 => (count.saturating_mul(sides + 1) / 2 + bonus, sides == 1),
            () => return Dice { bonus: bonus.min(most), ..dice }.to_string().into(),
        };
        let number = average.clamp(least, most);
        if !is_exact || number != average {
            self.warn_of_change(field, dice, number);
            self.kept.set(field, dice.to_string());
        }
        number.into()
    }

    /// For each list of keywords that loses a bar.
    pub(super) fn warn_of_bars<'a>(&mut self, lists: impl IntoIterator<Item = &'a String>) {
        for written in lists.into_iter().filter(|written| written.contains('|')) {
            let new = self.keywords(written).join(" ");
            self.warn_of_change("keyword", format!("\"{written}\""), format!("\"{new}\""));
            self.kept.push("keywords", &**written);
        }
    }
}
