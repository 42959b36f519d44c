//! A client for the world beside it: makes a player, and levels them up.

use std::error::Error;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

/// Sends a request, and reads its response. This client asks for no pushes, so that is the next frame.
fn ask(server: &mut TcpStream, id: u32, message: &Value) -> Result<Value, Box<dyn Error>> {
    let json = message.to_string();
    server.write_all(
        &[&id.to_be_bytes(), &u32::try_from(json.len())?.to_be_bytes(), json.as_bytes()].concat(),
    )?;

    let mut head = [[0; 4]; 2];
    server.read_exact(head.as_flattened_mut())?;
    let [answer, length] = head.map(u32::from_be_bytes);
    let response: Value = serde_json::from_reader(server.take(length.into()))?;
    if answer != id + 1 {
        return Err(format!("the server said {response}").into());
    }
    println!("{id} {message} -> {answer} {response}");
    Ok(response)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let (address, name) =
        args.next().zip(args.next()).ok_or("give an address and a name: 127.0.0.1:4100 Alice")?;
    let server = &mut TcpStream::connect(address)?;

    let player = ask(server, 1, &json!({ "playerName": name }))?;
    ask(server, 3, &json!({ "playerId": player["playerId"], "exp": 150 }))?;
    ask(server, 5, &player)?;
    ask(server, 7, &player)?;
    Ok(())
}
