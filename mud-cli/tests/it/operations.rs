//! Metrics and TLS.
#![cfg(all(feature = "metrics", feature = "tls", feature = "web"))]

use std::io::{Read, Write};
use std::sync::Arc;

use crate::support::{Folder, assert_has, connect, get};

#[test]
fn metrics_count_what_has_happened() {
    let folder = Folder::new(
        "room 'a' { start = true, exits = { east = 'b' } } room 'b' {} command 'oops' { 'oops', perform = function() error 'x' end }",
    );
    let server = folder.serve("--guests --metrics-port 0");
    let address = server.address_of("Metrics");
    let mut alice = server.enter("login Alice");
    alice.ask("east\r\nnorth\r\nxyzzy\r\noops", "Sorry");
    assert!(get(&address, "/health").ends_with("\r\n\r\nok\n"));
    let metrics = get(&address, "/metrics");
    for line in [
        "mud_connections 1\n",
        "mud_players 1\n",
        "mud_commands_total 4\n",
        "mud_refusals_total{verb=\"go\"} 1\n",
        "mud_refusals_total{verb=\"(none)\"} 1\n",
        "mud_room_changes_total 1\n",
        "mud_faults_total 1\n",
        "mud_latency_seconds_count 4\n",
        "mud_slowest_script_seconds{script=\"oops\"} ",
    ] {
        assert_has(&metrics, line);
    }
    assert!(
        metrics.contains("mud_save_lag_seconds_count") && !metrics.contains("mud_save_lag_seconds_count 0")
    );
}

/// Gives the world a new certificate, and returns a client that trusts only that.
fn certify(folder: &Folder) -> Arc<rustls::ClientConfig> {
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    folder.write("world/cert.pem", &made.cert.pem());
    folder.write("world/key.pem", &made.signing_key.serialize_pem());
    let mut roots = rustls::RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    let builder =
        rustls::ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth()
        .into()
}

fn exchange(config: &Arc<rustls::ClientConfig>, address: &str, text: &str) -> String {
    let tls = rustls::ClientConnection::new(Arc::clone(config), "localhost".try_into().unwrap()).unwrap();
    let (mut stream, mut reply) = (rustls::StreamOwned::new(tls, connect(address)), Vec::new());
    stream.write_all(text.as_bytes()).and_then(|()| stream.read_to_end(&mut reply)).unwrap();
    String::from_utf8_lossy(&reply).into_owned()
}

#[test]
fn tls_covers_telnet_and_the_web_and_a_reload_renews_it() {
    let folder = Folder::new(
        "room 'hall' {} command 'roar' { 'roar', perform = function(act) act:tell(('x'):rep(500000)) end }",
    );
    folder.write("world/world.toml", "[server.tls]\ncertificate = 'cert.pem'\nkey = 'key.pem'");
    assert_has(&folder.run("serve world --port 0", "").err, "world/cert.pem: No such file");
    let first = certify(&folder);
    let server = folder.serve("--guests");
    let address = server.address_of("over TLS");
    let lines = format!(
        "login Alice\n{}{}quit\n",
        format!("say {}\n", "y".repeat(3000)).repeat(20),
        "roar\n".repeat(20)
    );
    let reply = exchange(&first, &address, &lines);
    assert_eq!(
        (reply.matches(&"y".repeat(3000)).count(), reply.matches(&"x".repeat(500_000)).count()),
        (20, 20)
    );
    assert!(reply.ends_with("Goodbye.\r\n"));

    let mut plain = connect(&address);
    plain.write_all(b"login Alice\r\n").and_then(|()| plain.read_to_end(&mut Vec::new())).unwrap();
    let second = certify(&folder);
    server.process.signal("HUP");
    server.process.err.expect("have not changed");
    assert_has(
        &exchange(&second, &server.address_of("web client"), "GET / HTTP/1.1\r\n\r\n"),
        "<!doctype html>",
    );
}
