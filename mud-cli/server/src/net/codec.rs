//! What the server needs of a protocol, and how telnet gives it.

use mud_core::World;
use mud_core::text::Text;
use mud_core::wire::{Heard, Lines, Telnet};

use super::inbox::{Inbound, Inbox};
use super::renderings::Renderings;

/// Whether a client that can come back by itself should.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CloseReason {
    Goodbye,
    TryLater,
}

/// Each method adds to `out` what the client should be sent.
pub trait Codec {
    /// Returns whether the client may have more to say.
    fn receive(&mut self, bytes: &[u8], lines: &mut Lines, inbox: &mut Inbox, out: &mut Vec<u8>) -> bool;

    fn line(&mut self, text: &str, out: &mut Vec<u8>);

    /// For a protocol that has its own way to show styles.
    fn styled(&mut self, text: Text<'_>, _: &Styling, _: &mut Renderings, out: &mut Vec<u8>) {
        self.line(text.as_str(), out);
    }

    fn prompt(&mut self, text: &str, secret: bool, out: &mut Vec<u8>);

    fn data(&mut self, package: &str, json: &str, out: &mut Vec<u8>);

    fn close(&mut self, reason: CloseReason, out: &mut Vec<u8>);

    fn telnet(&mut self) -> Option<&mut Telnet> {
        None
    }

    /// For a protocol that takes framed messages.
    fn frame(&mut self, _id: u32, _json: &str, _out: &mut Vec<u8>) {}

    fn is_framed(&self) -> bool {
        false
    }

    /// Whether it says for itself when it has opened.
    fn has_handshake(&self) -> bool {
        false
    }

    /// The codec that its handshake has chosen to take its place.
    fn successor(&mut self) -> Option<Box<dyn Codec>> {
        None
    }
}

/// What is needed of the rules while the engine is busy handing out text.
#[derive(Default)]
pub struct Styling {
    pub theme: mud_core::text::Theme,
    /// What a click on a thing types, before and after its name.
    examine: (String, String),
}

impl Styling {
    pub fn of(world: &World) -> Self {
        let command = mud_host::message_text(world, "web.examine", "\n");
        let (before, after) = command.split_once('\n').unwrap_or((&command, ""));
        Self { theme: world.rules().theme().clone(), examine: (before.into(), after.into()) }
    }

    /// The colour that the world has given a style, as CSS, if the web client has none of its own for that.
    #[cfg(feature = "web")]
    pub fn own_colour(&self, style: &str) -> Option<String> {
        static USUAL: std::sync::LazyLock<mud_core::text::Theme> = std::sync::LazyLock::new(Default::default);
        let look = self.theme.get(style).filter(|&look| USUAL.get(style) != Some(look))?;
        let rgb = anstyle_lossy::color_to_rgb(look.get_fg_color()?, anstyle_lossy::palette::WIN10_CONSOLE);
        Some(format!("#{:02x}{:02x}{:02x}", rgb.r(), rgb.g(), rgb.b()))
    }

    #[cfg(not(feature = "web"))]
    pub fn own_colour(&self, _: &str) -> Option<String> {
        None
    }

    pub fn examine(&self, name: &str) -> String {
        [&self.examine.0, name, &self.examine.1].concat()
    }
}

impl Codec for Telnet {
    fn receive(&mut self, bytes: &[u8], lines: &mut Lines, inbox: &mut Inbox, out: &mut Vec<u8>) -> bool {
        Telnet::receive(self, bytes, out, |heard| {
            let inbound = match heard {
                Heard::Text(text) => return lines.feed(text),
                Heard::Terminal => return,
                Heard::Key(key) => Inbound::Key(key.into()),
                Heard::KeyMode => Inbound::KeyMode,
                Heard::Agreed(protocol) => Inbound::Agreed(protocol),
                Heard::Gmcp(package, json) => Inbound::Data(package.into(), json.into()),
                Heard::Msdp(name, values) => {
                    Inbound::Msdp(name.into(), values.into_iter().map(String::from).collect())
                }
                Heard::TooLong => Inbound::TooLong,
            };
            inbox.push(inbound, lines);
        });
        true
    }

    fn line(&mut self, text: &str, out: &mut Vec<u8>) {
        self.send_line(text, out);
    }

    fn prompt(&mut self, text: &str, secret: bool, out: &mut Vec<u8>) {
        if secret {
            self.hide_input(out);
        }
        self.send_prompt(text, out);
    }

    fn data(&mut self, package: &str, json: &str, out: &mut Vec<u8>) {
        self.send_gmcp(package, json, out);
    }

    fn close(&mut self, _: CloseReason, out: &mut Vec<u8>) {
        // Or a terminal would be left without its echo.
        self.want_keys(false, out);
        self.line_entered(out);
        self.finish(out);
    }

    fn telnet(&mut self) -> Option<&mut Telnet> {
        Some(self)
    }
}
