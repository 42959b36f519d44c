//! The Lua modules that ship with the engine. A world switches one on with `use`.

/// A module's source.
#[derive(Debug)]
pub struct Module {
    /// What `use` calls it.
    pub name: &'static str,
    /// Its Lua, which is passed the table to fill with its functions and `options`, and the engine's globals.
    pub code: &'static str,
    /// Its messages in each language, as TOML.
    pub catalogues: &'static [(&'static str, &'static str)],
}

/// `modules/NAME.lua`, with `modules/LANGUAGE/NAME.toml` for each language that is listed. Each bot after a
/// semicolon is `modules/NAME/BOT.lua`, and becomes one of the examples of the `bots` module.
macro_rules! module {
    ($name:literal $(, $language:literal)* $(; $bot:literal)*) => {
        Module {
            name: $name,
            code: concat!(
                include_str!(concat!("../modules/", $name, ".lua")),
                $("use('bots').examples.", $bot, " = [==[\n", include_str!(concat!("../modules/", $name, "/", $bot, ".lua")), "]==]\n",)*
            ),
            catalogues: &[$(($language, include_str!(concat!("../modules/", $language, "/", $name, ".toml")))),*],
        }
    };
}

/// Every module.
#[rustfmt::skip]
pub static MODULES: &[Module] = &[
    module!("actions"),
    module!("combat", "en", "zh"),
    module!("common", "en", "zh"),
    module!("craft", "en", "zh"),
    module!("daylight", "en", "zh"),
    module!("death", "en", "zh"),
    module!("dialogue", "en", "zh"),
    module!("dice"),
    module!("effects", "en", "zh"),
    module!("equipment", "en", "zh"),
    module!("goods"),
    module!("money", "en", "zh"),
    module!("npc", "en", "zh"),
    module!("party", "en", "zh"),
    module!("provisions", "en", "zh"),
    module!("quest", "en", "zh"),
    module!("resets", "en", "zh"),
    module!("scenes"),
    module!("shop", "en", "zh"),
    module!("skills", "en", "zh"),
    module!("states"),
    module!("stats", "en", "zh"),
    module!("temper"),
    module!("trade", "en", "zh"),
    module!("views"),
    #[cfg(feature = "bots")] module!("bots", "en", "zh"),
    #[cfg(feature = "bots")] module!("matchmaking", "en", "zh"),
    #[cfg(feature = "bots")] module!("snake", "en", "zh"; "first_safe"; "searcher"),
];
