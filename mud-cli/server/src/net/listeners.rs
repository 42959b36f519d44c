//! The ports, and taking connections from them.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use mio::net::{TcpListener, TcpStream};
use mio::{Interest, Registry, Token};
use mud_core::wire::Telnet;
use mud_host::WorldFiles;

use super::Clients;
use super::codec::Codec;
use super::framed::{Bare, Framed};
use super::socket::{Socket, keep_alive};
use crate::settings::Settings;
use crate::{Error, Options, Result};

/// Connections taken from a port before those who are playing have their turn.
const BATCH: usize = 32;
/// So many past a limit are let in to be told why they cannot stay. Any more are closed without a word.
const OVERFLOW: usize = 2 * BATCH;

/// What counts as one address. Each IPv6 subscriber has at least a /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 64)).into(),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Service {
    Telnet,
    Frames,
    #[cfg(feature = "tls")]
    Tls,
    #[cfg(feature = "web")]
    Web,
}

pub struct Listeners {
    registry: Registry,
    ports: Vec<(Service, TcpListener, SocketAddr)>,
    #[cfg(feature = "tls")]
    identity: Option<super::tls::Identity>,
    /// A port may have connections waiting.
    pub are_due: bool,
    /// Accepting failed, most likely for want of file descriptors, and must be tried again later.
    pub are_stuck: bool,
}

impl Listeners {
    pub const TOKEN: Token = Token(usize::MAX - 1);

    pub fn open(
        registry: Registry,
        options: &Options,
        settings: &Settings,
        files: &WorldFiles,
    ) -> Result<Self> {
        let mut listeners = Self {
            registry,
            ports: Vec::new(),
            #[cfg(feature = "tls")]
            identity: None,
            are_due: false,
            are_stuck: false,
        };
        listeners.read_certificate(settings, files)?;
        listeners.listen(Service::Telnet, options.bind, options.port)?;
        if let Some(port) = options.frame_port {
            let address = listeners.listen(Service::Frames, options.bind, port)?;
            let secured = if settings.tls.is_some() { ", over TLS," } else { "" };
            tracing::info!("Framed messages{secured} are on {address}");
        }
        #[cfg(any(feature = "tls", feature = "web"))]
        let above = |step| if options.port == 0 { 0 } else { options.port.saturating_add(step) };
        #[cfg(feature = "tls")]
        if let Some(tls) = &settings.tls {
            let address = listeners.listen(Service::Tls, options.bind, tls.port.unwrap_or(above(2)))?;
            tracing::info!("Telnet over TLS is on {address}");
        }
        #[cfg(feature = "web")]
        if !options.no_web {
            let scheme = if settings.tls.is_some() { "https" } else { "http" };
            match listeners.listen(Service::Web, options.bind, options.web_port.unwrap_or(above(1))) {
                Ok(address) => tracing::info!("The web client is at {scheme}://{address}/"),
                Err(error) if options.web_port.is_some() => return Err(error),
                Err(error) => {
                    let error = anyhow::Error::from(error);
                    tracing::warn!("There is no web client: {error:#}. Choose a port with --web-port.")
                }
            }
        }
        Ok(listeners)
    }

    /// Applies a renewed certificate. Connections that are open keep the old one.
    #[cfg(feature = "tls")]
    pub fn read_certificate(&mut self, settings: &Settings, files: &WorldFiles) -> anyhow::Result<()> {
        // The settings' paths start from the world's folder. Only a folder has settings.
        let folder = files.path.as_deref().unwrap_or(".".as_ref());
        let is_same = self.ports.is_empty() || settings.tls.is_some() == self.identity.is_some();
        anyhow::ensure!(is_same, "turning TLS on or off takes a restart");
        self.identity =
            settings.tls.as_ref().map(|tls| super::tls::Identity::read(tls, folder)).transpose()?;
        Ok(())
    }

    #[cfg(not(feature = "tls"))]
    pub fn read_certificate(&mut self, settings: &Settings, _: &WorldFiles) -> anyhow::Result<()> {
        anyhow::ensure!(
            settings.tls.is_none(),
            "the settings ask for TLS, and this mud was built without it"
        );
        Ok(())
    }

    /// Where plain telnet is served.
    pub fn address(&self) -> SocketAddr {
        self.ports[0].2
    }

    pub fn tls_port(&self) -> Option<u16> {
        #[cfg(feature = "tls")]
        return self.ports.iter().find(|port| port.0 == Service::Tls).map(|port| port.2.port());
        #[cfg(not(feature = "tls"))]
        None
    }

    pub fn accept(&mut self, clients: &mut Clients, settings: &Settings) {
        let was_stuck = std::mem::take(&mut self.are_stuck);
        self.are_due = false;
        for (service, listener, _) in &self.ports {
            for left in (0..BATCH).rev() {
                match listener.accept() {
                    Ok((stream, from)) => {
                        self.are_due |= left == 0;
                        if let Err(error) = self.take(*service, stream, from.ip(), clients, settings) {
                            tracing::debug!(%from, "Could not take a connection: {error}");
                        }
                    }
                    Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                    Err(error) => {
                        if !std::mem::replace(&mut self.are_stuck, true) && !was_stuck {
                            tracing::warn!("Cannot accept connections for now: {error}");
                        }
                        break;
                    }
                }
            }
        }
    }

    fn listen(&mut self, service: Service, bind: IpAddr, port: u16) -> Result<SocketAddr> {
        let address = SocketAddr::new(bind, port);
        let mut listener = TcpListener::bind(address).map_err(|error| Error::Listen(address, error))?;
        // With mio's queue of 128, many of those who come back together after a restart would wait a second or more.
        socket2::SockRef::from(&listener).listen(4096)?;
        self.registry.register(&mut listener, Self::TOKEN, Interest::READABLE)?;
        let address = listener.local_addr()?;
        self.ports.push((service, listener, address));
        Ok(address)
    }

    fn take(
        &self,
        service: Service,
        mut stream: TcpStream,
        address: IpAddr,
        clients: &mut Clients,
        settings: &Settings,
    ) -> io::Result<()> {
        let address = address.to_canonical();
        let from_there = if settings.proxies.contains(&address) { 0 } else { clients.count_from(address) };
        if clients.count().saturating_sub(OVERFLOW) >= settings.max_connections.size()
            || from_there.saturating_sub(OVERFLOW) >= settings.connections_per_address.size()
        {
            return Err(io::Error::other("there are too many"));
        }
        stream.set_nodelay(true)?;
        settings.keepalive_seconds.seconds().map_or(Ok(()), |patience| keep_alive(&stream, patience))?;
        self.registry.register(&mut stream, clients.next_token(), Interest::READABLE | Interest::WRITABLE)?;
        let codec: Box<dyn Codec> = match service {
            Service::Frames => Box::new(Framed::new(Bare, settings.max_frame as usize)),
            #[cfg(feature = "web")]
            Service::Web => Box::new(super::web::Web::new(settings, self.address().ip().is_loopback())),
            _ => {
                let mut telnet = Telnet::default();
                (telnet.encoding, telnet.limit) = (settings.encoding, settings.max_subnegotiation.size());
                Box::new(telnet)
            }
        };
        clients.add(self.secure(service, stream)?, codec, address);
        Ok(())
    }

    #[cfg_attr(not(feature = "tls"), expect(unused_variables))]
    fn secure(&self, service: Service, stream: TcpStream) -> io::Result<Box<dyn Socket>> {
        #[cfg(feature = "tls")]
        if let Some(identity) = self.identity.as_ref().filter(|_| service != Service::Telnet) {
            return identity.secure(stream);
        }
        Ok(Box::new(stream))
    }
}
