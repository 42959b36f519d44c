//! A world of TOML and Rust, with a typed component: `cargo run -p mud-examples --example no_lua`.

use std::error::Error;

use mud_core::{Command, Engine, Message, Output, Phase, Rules};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Charges(u32);

const WORLD: &str = r#"
[room.study]
name = "Wizard's Study"
desc = "Dust hangs in the air, undecided."

[item.wand]
name = "birch wand"
at = "study"
charges = 2
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let zap = Command::new("zap").pattern("zap|wave <wand:held>").help("Use a wand.").perform(|act| {
        let wand = act.entity("wand")?;
        match act.component_mut::<Charges>(wand) {
            Some(Charges(left @ 1..)) => *left -= 1,
            _ => return act.refuse("Nothing comes out of {wand}."),
        }
        act.tell("{Actor} {wave|waves} {wand}, and sparks fly. It has {wand.charges} left.")
    });
    let rules = Rules::builder()
        .register::<Charges>("charges")
        .toml("study.toml", None, WORLD)
        .command(zap)
        .hook(Phase::After, "take", |act| act.reply(Message::new("{Item} {hum|hums} faintly.")))
        .build()?;

    let mut engine = Engine::new(rules, 0)?;
    let player = engine.connect("Alice")?;
    for command in ["take wand", "zap wand", "zap wand", "zap wand"] {
        engine.input(player, command)?;
    }
    for output in engine.output() {
        if let Output::Text { text, .. } = output {
            println!("{text}");
        }
    }

    let wands: Vec<_> = engine.world().query::<Charges>().map(|(_, charges)| charges).collect();
    assert_eq!(wands, [&Charges(0)]);
    Ok(())
}

#[test]
fn the_wand_runs_out() {
    main().unwrap();
}
