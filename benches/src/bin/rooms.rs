//! What it takes to make 100,000 rooms in a Lua loop, each with an item.

use mud_benches::guests::visit;
use mud_benches::process::{cpu_time, resident_kib};
use mud_benches::server::{Result, Server, here, program, scratch};

const SIDE: usize = 317;
const ROUNDS: usize = 7;

fn main() -> Result<()> {
    let read = |file| std::fs::read_to_string(here("worlds").join(file));
    let spawned = read("spawned.lua")?;
    let forms = [
        ("Spawned, each with a name", spawned.replace("JOINED = true", "JOINED = false")),
        ("Likewise, then given four exits one by one", spawned),
        ("Declared, each with a name and four exits", read("grid/grid.lua")?),
    ];
    println!("| Rooms | KiB for each | CPU, s | Least to most |\n|---|---|---|---|");
    for (name, lua) in forms {
        let (mut memory, mut times) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let ((few_kib, few_seconds), (kib, seconds)) = (start(&lua, 2)?, start(&lua, SIDE)?);
            memory.push((kib - few_kib) / (SIDE * SIDE) as f64);
            times.push(seconds - few_seconds);
        }
        [&mut memory, &mut times].into_iter().for_each(|figures| figures.sort_by(f64::total_cmp));
        let (kib, [least, seconds, most]) =
            (memory[ROUNDS / 2], [0, ROUNDS / 2, ROUNDS - 1].map(|at| times[at]));
        println!("| {name} | {kib:.2} | {seconds:.2} | {least:.2} to {most:.2} |");
    }
    Ok(())
}

/// A new server's memory and CPU time once it has saved the world and shown a room.
fn start(lua: &str, side: usize) -> Result<(f64, f64)> {
    let folder = scratch()?;
    std::fs::write(folder.path().join("rooms.lua"), lua.replace("SIDE = 32", &format!("SIDE = {side}")))?;
    let server = Server::start("--port", program("mud")?.arg("serve").arg(folder.path()).arg("--guests"))?;
    let _guest = visit(&server, "login Guest")?;
    Ok((resident_kib(server.process.id())?, cpu_time(server.process.id())?.as_secs_f64()))
}
