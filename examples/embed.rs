//! Runs a Lua world inside a Rust program: `cargo run -p mud-examples --example embed`.

use std::error::Error;
use std::time::Duration;

use mud_core::{Engine, Output};

const COMMANDS: [&str; 9] = [
    "ask maren about key",
    "yes",
    "east",
    "open chest",
    "take flask from chest",
    "west",
    "unlock hatch",
    "north",
    "fill lamp with flask",
];

fn main() -> Result<(), Box<dyn Error>> {
    let rules = mud_script::load(concat!(env!("CARGO_MANIFEST_DIR"), "/harbour"))?;
    let mut engine = Engine::new(rules, 0)?;
    let player = engine.connect("Alice")?;
    show(&mut engine);

    for command in COMMANDS {
        println!("> {command}");
        engine.input(player, command)?;
        show(&mut engine);
    }

    // The engine has no clock: time passes when the host says so.
    engine.advance(Duration::from_secs(180));
    show(&mut engine);

    // What scripts store is there for Rust to read.
    let job = engine.world().get_at(player, "jobs", &["lamp".into()]);
    println!("The job is {job}.");
    assert_eq!(job.as_str(), Some("done"));
    Ok(())
}

fn show(engine: &mut Engine) {
    for output in engine.output() {
        match output {
            Output::Text { text, .. } => println!("{text}"),
            Output::Fault(fault) => eprintln!("{fault:#}"),
            _ => {}
        }
    }
}

#[test]
fn the_lamp_gets_lit() {
    main().unwrap();
}
