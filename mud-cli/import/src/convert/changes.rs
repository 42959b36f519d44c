//! Values that the engine cannot take as they are. Each gets a warning, and is kept as it was written.

use std::fmt::Display;

use super::Converter;
use crate::data::{Data, Fields};
use crate::model::{Dice, Place};

/// The most that the modules take.
const MAX_DICE: i64 = 1000;

impl Converter<'_> {
    fn warn_of_change(&mut self, place: &Place, field: &str, old: impl Display, new: impl Display) {
        self.report.warn(place, format!("{field} {old} becomes {new}, and is kept under `original`"));
    }

    /// The nearest number that is inside the bounds.
    pub(super) fn within<N: Copy + PartialOrd + Display + Into<Data>>(
        &mut self,
        field: &'static str,
        value: N,
        [least, most]: [N; 2],
        place: &Place,
        kept: &mut Fields,
    ) -> N {
        let raised = if value < least { least } else { value };
        let nearest = if raised > most { most } else { raised };
        if nearest != value {
            self.warn_of_change(place, field, value, nearest);
            kept.set(field, value);
        }
        nearest
    }

    pub(super) fn amount(
        &mut self,
        field: &'static str,
        value: i64,
        place: &Place,
        kept: &mut Fields,
    ) -> i64 {
        self.within(field, value, [0, i64::MAX], place, kept)
    }

    /// Dice as the modules take them, or else a number, which is no less than `least`.
    pub(super) fn dice(
        &mut self,
        field: &'static str,
        dice: Dice,
        least: i64,
        place: &Place,
        kept: &mut Fields,
    ) -> Data {
        let (Dice { count, sides, bonus }, most) = (dice, u32::MAX.into());
        let (average, is_exact) = match () {
            () if count <= 0 || sides <= 0 => (bonus, count >= 0 && sides >= 0),
            () if count > MAX_DICE || sides == 1 => (count.saturating_mul(sides + 1) / 2 + bonus, sides == 1),
            () => return Dice { bonus: bonus.min(most), ..dice }.to_string().into(),
        };
        let number = average.clamp(least, most);
        if !is_exact || number != average {
            self.warn_of_change(place, field, dice, number);
            kept.set(field, dice.to_string());
        }
        number.into()
    }

    /// For each list of keywords that loses a bar.
    pub(super) fn warn_of_bars<'a>(
        &mut self,
        lists: impl IntoIterator<Item = &'a String>,
        place: &Place,
        kept: &mut Fields,
    ) {
        for written in lists.into_iter().filter(|written| written.contains('|')) {
            let new = self.keywords(written).join(" ");
            self.warn_of_change(place, "keyword", format!("\"{written}\""), format!("\"{new}\""));
            kept.push("keywords", &**written);
        }
    }
}
