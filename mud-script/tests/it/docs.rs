//! The manual's samples run, and it, the type stubs and the real API agree.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use mud_core::{Rules, Severity, transcript};
use mud_script::Source;
use mud_script::internal::{ACT_METHODS, ENTITY_METHODS, TYPES};

use crate::Play;

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)).unwrap()
}

/// Each fenced block, with its language.
fn samples(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn every_sample_loads_and_every_transcript_after_one_passes() {
    let pages = ["docs", "docs/modules"].into_iter().flat_map(|folder| {
        let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)).unwrap();
        pages.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    });
    let mut loaded = 0;
    for name in pages.filter(|name| name.ends_with(".md")).chain(["README.md".into()]) {
        let (page, mut lua) = (page(&name), String::new());
        for (language, text) in samples(&page) {
            let source = match language {
                // The tutorial's samples add up to one world.
                "lua" if name.ends_with("tutorial.md") => {
                    lua += text;
                    crate::source(&lua)
                }
                "lua" => {
                    lua = text.into();
                    with_a_room(text)
                }
                "toml" if text.starts_with("[room") => Source::new("test").with("test.toml", text),
                "toml" => with_a_room("").with("world.toml", text),
                "text" if text.starts_with('@') => {
                    let checked = transcript::check(text, || crate::source(&lua).load().unwrap());
                    checked.unwrap_or_else(|mismatch| {
                        assert!(crate::needs_bots(&mismatch.got), "{name}, {mismatch}")
                    });
                    continue;
                }
                _ => continue,
            };
            let problems = mud_script::check(&source, &mut Rules::builder()).problems;
            if crate::needs_bots(&problems) {
                break;
            }
            assert!(problems.iter().all(|problem| problem.severity != Severity::Error), "{name}: {problems}");
            loaded += 1;
        }
    }
    assert!(loaded > 25);
}

fn with_a_room(lua: &str) -> Source {
    crate::source(&if lua.contains("room \"") { lua.into() } else { format!("{lua}\nroom 'hall' {{}}") })
}

#[test]
fn the_stubs_the_manual_and_the_real_api_agree() {
    let stubbed = |owner: &str| -> BTreeSet<_> {
        let names = TYPES.lines().filter_map(|line| line.strip_prefix("function ")?.split('(').next());
        names.filter_map(|name| name.strip_prefix(owner)).filter(|name| !name.contains(':')).collect()
    };
    let listed = Play::running(
        "",
        "for name, value in pairs(_G) do if type(value) == 'function' then print(name) end end",
    )
    .send("run");
    let lua = mlua::Lua::new();
    let standard = lua.globals();
    let globals: BTreeSet<_> = listed
        .lines()
        .filter(|name| !name.starts_with("__") && !standard.contains_key(*name).unwrap())
        .collect();
    assert_eq!(globals, stubbed(""));

    let manual =
        ["lua", "worlds", "library", "text", "saves", "editing", "modules", "frames", "space", "rules"]
            .map(|name| page(&format!("docs/{name}.md")))
            .concat();
    for name in globals {
        let forms = [format!("{name}("), format!("{name} \""), format!("{name} {{")];
        assert!(forms.iter().any(|form| manual.contains(form)), "the manual lacks `{name}`");
    }
    let reference = page("docs/lua.md");
    for (owner, written, real) in
        [("Entity:", ["`e:", "`player:"], ENTITY_METHODS), ("Act:", ["`act:"; 2], ACT_METHODS)]
    {
        let described = written.iter().flat_map(|start| reference.split(start).skip(1));
        let described: BTreeSet<_> = described.filter_map(|rest| rest.split(['(', ' ']).next()).collect();
        assert_eq!(described, stubbed(owner));
        assert_eq!(described, real.iter().map(|method| method.name).collect());
    }
}
