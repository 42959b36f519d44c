//! The web client's files, and who may open its WebSocket.

use std::net::IpAddr;

use tungstenite::handshake::derive_accept_key;

use crate::http::{RequestHead, refusal};

macro_rules! files {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../web/client/", $name)))),+]
    };
}

const FILES: [(&str, &str); 17] = files![
    "index.html",
    "icon.svg",
    "style.css",
    "actions.css",
    "actions.js",
    "bots.css",
    "bots.js",
    "cells.js",
    "completion.js",
    "connection.js",
    "dom.js",
    "keys.js",
    "line.js",
    "log.js",
    "main.js",
    "map.js",
    "panes.js"
];

pub struct Site {
    /// Other sites whose pages may connect.
    pub origins: Vec<String>,
    pub is_on_loopback: bool,
}

impl Site {
    /// The answer that opens a WebSocket, or else one to send before hanging up.
    pub fn answer(&self, request: &RequestHead<'_>) -> Result<Vec<u8>, Vec<u8>> {
        if !["/ws", super::tunnel::PATH].contains(&request.path) {
            return Err(file(request).unwrap_or_else(|| refusal("404 Not Found")));
        }
        let is_upgrade = request.header("Upgrade").is_some_and(|to| to.eq_ignore_ascii_case("websocket"))
            && request.header("Sec-WebSocket-Version") == Some("13");
        let key = request
            .header("Sec-WebSocket-Key")
            .filter(|_| is_upgrade)
            .ok_or_else(|| refusal("400 Bad Request"))?;
        // A browser always names the page's origin. A program need not.
        if let Some(origin) =
            request.header("Origin").filter(|origin| !self.allows(origin, request.header("Host")))
        {
            tracing::info!(?origin, "Refused a page of another site; if it is yours, add it to `origins`");
            return Err(refusal("403 Forbidden"));
        }
        let accept = derive_accept_key(key.as_bytes());
        Ok(format!(
            "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
             Sec-WebSocket-Accept: {accept}\r\n\r\n"
        )
        .into())
    }

    fn allows(&self, origin: &str, host: Option<&str>) -> bool {
        let is_own = origin.split_once("://").zip(host).is_some_and(|((_, authority), host)| {
            // Any site can point its own name at the reader's machine, and so reach a server that is meant to be private.
            authority.eq_ignore_ascii_case(host) && (!self.is_on_loopback || is_local(host))
        });
        is_own || self.origins.iter().any(|known| known.trim_end_matches('/').eq_ignore_ascii_case(origin))
    }
}

fn is_local(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

fn file(request: &RequestHead<'_>) -> Option<Vec<u8>> {
    let wanted =
        Some(request.path.strip_prefix('/')?).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let (name, body) = FILES.into_iter().find(|&(name, _)| name == wanted)?;
    let content_type = match name.rsplit('.').next()? {
        "html" => "text/html",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/javascript",
    };
    Some(request.answer(content_type, body))
}
