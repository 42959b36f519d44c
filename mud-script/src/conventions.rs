//! What every world in Lua knows beyond the core, whether or not it uses the modules that rely on it.

use mud_core::internal::{Field, Scripting, ValueType};
use mud_core::space::share_copies_by;
use mud_core::{Entity, Game, RulesBuilder, Value};

const MAX_DICE: u32 = 1000;

const DICE: ValueType = ValueType {
    name: "dice",
    wanted: "a whole number or up to 1000 dice, such as \"2d6+1\"",
    fits: |value| {
        Ok(matches!(value, Value::Int(0..=1_000_000_000_000)) || value.as_str().is_some_and(is_dice))
    },
};

pub fn add_to(rules: &mut RulesBuilder) {
    rules.field(Field::plain("outfit_guests", "boolean")).stock_if(is_outfitted);
    share_copies_by(rules.field(Field::in_play("party")), "party");
    rules.value_type(DICE);
}

/// Whether someone begins with all that their definition gives them. A world denies that to guests with
/// `outfit_guests = false`, since anyone can be a new guest again and again, and hand over what each was given.
pub fn is_outfitted(game: &Game, who: Entity) -> bool {
    !game.is_guest(who) || game.get(who, "outfit_guests") != Value::Bool(false)
}

fn is_dice(text: &str) -> bool {
    let number = |digits: &str| digits.parse::<u32>().ok().filter(|_| !digits.starts_with('+'));
    let (dice, bonus) = text.split_once(['+', '-']).unwrap_or((text, "0"));
    let (count, sides) = dice.split_once('d').unwrap_or_default();
    number(count).is_some_and(|count| count <= MAX_DICE) && number(sides).and(number(bonus)).is_some()
}
