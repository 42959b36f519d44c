//! TOML is refused with a message that can be shown, or is a world that plays and saves.
#![no_main]

libfuzzer_sys::fuzz_target!(|toml: &str| {
    match mud_core::Rules::builder().toml("world.toml", None, toml).build() {
        Ok(rules) => mud_fuzz::game::try_out(rules),
        Err(problems) => {
            let shown = problems.to_string();
            assert!(!shown.is_empty() && !shown.contains(mud_fuzz::is_control), "{shown:?}");
        }
    }
});

mud_fuzz::mutate_by_words!();
