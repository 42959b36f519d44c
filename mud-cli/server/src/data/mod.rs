//! Data beside the text: GMCP's packages, which the web client takes too, MSDP's variables and MSSP's status.

mod msdp;
mod packages;
mod questions;
mod view;

use mud_core::perception::plain_text;
use mud_core::text::{Link, Text, style};
use mud_core::wire::{Encoding, Protocol};
use mud_core::{Action, Entity, Message};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

pub use questions::Question;

use super::Server;
use super::commands::slot;
use super::net::{Client, ClientId};

/// How many players' data is brought up to date in one round of housekeeping.
const SUBSCRIBERS_AT_ONCE: usize = 64;

/// What a client wants to be sent, and what it has been.
#[derive(Default)]
pub struct Feed {
    takes_packages: bool,
    /// Modules, in lower case, that it has said it does not want.
    unwanted: Vec<String>,
    /// A digest of what each of the view's packages last held.
    sent: [u64; view::PACKAGES],
    /// The MSDP variables that it is kept told of, with their digests.
    reported: Vec<(String, u64)>,
    watch: Option<questions::Watch>,
    room: Option<Entity>,
    is_subscriber: bool,
    /// It is logging in by a package, and so is owed the result.
    awaits_login: bool,
    wants_token: bool,
}

impl Feed {
    /// Records that its player has typed or read something.
    pub fn mark_watch_due(&mut self) {
        self.watch.iter_mut().for_each(|watch| watch.is_due = true);
    }

    pub fn takes(&self, package: &str) -> bool {
        let is_within = |module: &String| {
            package.split_at_checked(module.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(module) && (rest.is_empty() || rest.starts_with('.'))
            })
        };
        self.takes_packages && (package.starts_with("Char.Login.") || !self.unwanted.iter().any(is_within))
    }
}

fn feed(client: &mut Client) -> &mut Feed {
    client.session.feed.get_or_insert_default()
}

/// Records the digest of what is about to be sent, and returns whether that differs from the last.
fn is_news(digest: &mut u64, text: &str) -> bool {
    std::mem::replace(digest, xxh3_64(text.as_bytes())) != *digest
}

pub fn start_packages(client: &mut Client) {
    feed(client).takes_packages = true;
}

/// Passes on a package from the game.
pub fn relay(client: &mut Client, package: &str, value: &mud_core::Value) {
    if client.session.feed.is_some() {
        client
            .data(package, &if value.is_nil() { String::new() } else { json!(value.as_json()).to_string() });
    }
}

/// Sends speech as a channel too, for a client that gives it a window of its own.
pub fn relay_speech(client: &mut Client, text: Text<'_>) {
    let Some(first) = text.spans().next() else { return };
    if [style::SAY, style::WHISPER, style::SHOUT].contains(&first.style) {
        let talker = if matches!(first.link, Some(Link::Thing(_))) { first.text } else { "" };
        let line = json!({ "channel": first.style, "talker": talker, "text": text.as_str() });
        client.data("Comm.Channel.Text", &line.to_string());
    }
}

/// Answers `Char.Login.Credentials`, if that is how the client is logging in.
pub fn login_result(client: &mut Client, refusal: Option<&str>) {
    if client.session.feed.as_mut().is_some_and(|feed| std::mem::take(&mut feed.awaits_login)) {
        let result =
            refusal.map_or(json!({ "success": true }), |why| json!({ "success": false, "message": why }));
        client.data("Char.Login.Result", &result.to_string());
    }
}

impl Server {
    pub(super) fn start_protocol(&mut self, id: ClientId, protocol: Protocol) {
        match protocol {
            Protocol::Gmcp => {
                self.clients.with(id, start_packages);
                self.start_feed(id);
            }
            Protocol::Msdp => {}
            Protocol::Mssp => {
                let status = self.status();
                self.clients
                    .with(id, |client| client.with_telnet(|telnet, out| telnet.send_mssp(&status, out)));
            }
        }
    }

    /// Sends a player's client all that it takes, afresh, and keeps it up to date from then on.
    pub(super) fn start_feed(&mut self, id: ClientId) {
        let Some((client, player)) = self.clients.playing(id) else { return };
        let (world, Some(feed)) = (self.host.world(), &mut client.session.feed) else { return };
        feed.sent = Default::default();
        let (wants_token, name) = (feed.wants_token, client.session.name.clone());
        let names = json!({ "name": name, "fullname": printable_name(world, player) });
        client.data("Char.Name", &names.to_string());
        client.data("Comm.Channel.List", &view::channels(world).to_string());
        if let Some(token) = wants_token.then(|| self.presence.issue_token(player, name)).flatten() {
            client.data("Mud.Resume", &json!({ "token": token, "player": player.id() }).to_string());
            client.data("Mud.Commands", &view::commands(world, player).to_string());
        }
        self.subscribe(id);
        self.refresh(id);
    }

    fn subscribe(&mut self, id: ClientId) {
        let Some((client, _)) = self.clients.playing(id) else { return };
        if !std::mem::replace(&mut feed(client).is_subscriber, true) {
            self.subscribers.push_back(id);
        }
    }

    /// Sends whatever has changed of what the client takes.
    pub(super) fn refresh(&mut self, id: ClientId) {
        let world = self.host.world();
        let Some((client, player)) = self.clients.playing(id) else { return };
        let Some(&Feed { takes_packages, wants_token, .. }) = client.session.feed.as_deref() else { return };
        let view = view::View { world, player, vitals: &self.settings.vitals };
        let packages = takes_packages.then(|| view.packages(&self.clients.styling, wants_token));
        self.clients.with(id, |client| {
            feed(client).room = world.room(player);
            for (index, (package, json)) in packages.into_iter().flatten().enumerate() {
                if is_news(&mut feed(client).sent[index], &json) && !json.is_empty() {
                    client.data(package, &json);
                }
            }
            msdp::report(client, &view);
        });
        self.refresh_watch(id);
    }

    /// If the action is something said on a channel, sends that as data too.
    pub(super) fn relay_channel(&mut self, action: &Action) {
        let (world, Some(channel)) = (self.host.world(), action.slot("channel").as_str()) else { return };
        let (talker, text) = (printable_name(world, action.actor()), slot(action, "text"));
        let line =
            Message::key("channel.line").with("channel", channel).with("name", &*talker).with("text", text);
        let text = plain_text(world, line).unwrap_or_default();
        let json = json!({ "channel": channel, "talker": talker, "text": text }).to_string();
        let hears = mud_core::internal::hears(world, channel, action.actor());
        for &id in &self.subscribers {
            if self.clients.playing(id).is_some_and(|(_, player)| hears(player)) {
                self.clients.with(id, |client| client.data("Comm.Channel.Text", &json));
            }
        }
    }

    /// After text that a player did not ask for. Unless they have moved, their data can wait for housekeeping.
    pub(super) fn follow_with_data(&mut self, id: ClientId) {
        let Some((client, player)) = self.clients.playing(id) else { return };
        let Some(feed) = &mut client.session.feed else { return };
        feed.mark_watch_due();
        if feed.room != self.host.world().room(player) {
            self.refresh(id);
        } else if feed.watch.is_some() {
            self.mark_data_stale();
        }
    }

    /// Records that the game has changed, which can alter anyone's data without a word to them.
    #[inline]
    pub(super) fn mark_data_stale(&mut self) {
        self.stale_subscribers = self.subscribers.len();
    }

    pub(super) fn refresh_subscribers(&mut self) {
        let mut left = SUBSCRIBERS_AT_ONCE;
        while left > 0 && self.stale_subscribers > 0 {
            self.stale_subscribers -= 1;
            if let Some(id) = self.subscribers.pop_front().filter(|&id| self.clients.get(id).is_some()) {
                // One whose input is waiting is brought up to date when that runs.
                if self.clients.get(id).is_some_and(|client| !client.is_waiting()) {
                    self.refresh(id);
                }
                self.subscribers.push_back(id);
                left -= 1;
            }
        }
    }

    fn status(&self) -> Vec<(String, String)> {
        let world = self.host.world();
        let known = [
            ("NAME", world.rules().name().to_owned()),
            ("PLAYERS", world.players().count().to_string()),
            ("UPTIME", self.started.to_string()),
            ("CODEBASE", concat!("mud ", env!("CARGO_PKG_VERSION")).into()),
            ("PORT", self.address().port().to_string()),
            ("CHARSET", Encoding::name(self.settings.encoding).into()),
        ];
        let tls = self.listeners.tls_port().map(|port| ("TLS", port.to_string()));
        let known = known.into_iter().chain(tls).map(|(name, value)| (name.to_owned(), value));
        let own = self.settings.mssp.iter().map(|(name, value)| (name.to_uppercase(), value.clone()));
        known.chain(own).collect::<std::collections::BTreeMap<_, _>>().into_iter().collect()
    }
}

fn printable_name(world: &mud_core::World, entity: Entity) -> std::borrow::Cow<'_, str> {
    mud_core::text::printable(world.name(entity))
}
