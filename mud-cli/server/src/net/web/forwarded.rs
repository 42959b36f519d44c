//! Whom a proxy says that a request is from.

use std::net::IpAddr;

use crate::http::RequestHead;

/// Each proxy adds its own client to the end of `X-Forwarded-For`, so this is the last that is not one of `proxies`.
/// What comes before that is the client's own claim.
pub fn client_address(request: &RequestHead<'_>, proxies: &[IpAddr]) -> Option<IpAddr> {
    let entries = request.headers("X-Forwarded-For").rev().flat_map(|list| list.rsplit(',')).map(str::trim);
    let mut client = None;
    for address in entries.filter(|entry| !entry.is_empty()).map_while(address_of) {
        client = Some(address);
        if !proxies.contains(&address) {
            break;
        }
    }
    client
}

/// With or without a port, brackets or quotes.
fn address_of(entry: &str) -> Option<IpAddr> {
    let entry = entry.trim_matches('"');
    let bare = |host: &str| host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    let with_port = || bare(entry.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok())?.0);
    bare(entry).or_else(with_port).map(|address| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_last_address_that_is_not_a_proxy() {
        for (headers, client) in [
            (&["192.0.2.1:4711"][..], Some("192.0.2.1")),
            (&["[2001:db8::1]:4711"], Some("2001:db8::1")),
            (&["\"[2001:db8::1]\""], Some("2001:db8::1")),
            (&["2001:db8::1:80"], Some("2001:db8::1:80")),
            (&["2001:db8::1:54321"], Some("2001:db8::1")),
            (&["[::ffff:192.0.2.1]:80"], Some("192.0.2.1")),
            (&["198.51.100.9, 192.0.2.1:80 ,"], Some("192.0.2.1")),
            (&["198.51.100.9", "192.0.2.1:80"], Some("192.0.2.1")),
            (&["198.51.100.9, 192.0.2.1:80", "10.0.0.1:443"], Some("192.0.2.1")),
            (&["198.51.100.9, unknown, 10.0.0.1"], Some("10.0.0.1")),
            (&["198.51.100.9, 192.0.2.1:port"], None),
            (&[], None),
        ] {
            let lines: String = headers.iter().map(|list| format!("x-forwarded-for: {list}\r\n")).collect();
            let head = format!("GET /ws HTTP/1.1\r\n{lines}\r\n");
            let (request, _) = RequestHead::parse(head.as_bytes()).unwrap().unwrap();
            let found = client_address(&request, &["10.0.0.1".parse().unwrap()]);
            assert_eq!(found, client.map(|client| client.parse().unwrap()), "{headers:?}");
        }
    }
}
