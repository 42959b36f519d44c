//! TLS.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use mio::net::TcpStream;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection};

use super::socket::Socket;
use crate::settings::Tls;

const MAX_PEM: u64 = 1 << 20;

/// A certificate and its key.
pub struct Identity(Arc<ServerConfig>);

impl Identity {
    pub fn read(settings: &Tls, folder: &Path) -> Result<Self> {
        let (certificate, key) = (folder.join(&settings.certificate), folder.join(&settings.key));
        let chain = read_pem(&certificate)
            .and_then(|pem| Ok(CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>()?))
            .with_context(|| format!("cannot read the TLS certificate {}", certificate.display()))?;
        let private = read_pem(&key)
            .and_then(|pem| Ok(PrivateKeyDer::from_pem_slice(&pem)?))
            .with_context(|| format!("cannot read the TLS key {}", key.display()))?;
        let config =
            ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into())
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(chain, private)
                .with_context(|| {
                    format!("cannot use {} with the key {}", certificate.display(), key.display())
                })?;
        Ok(Self(config.into()))
    }

    pub fn secure(&self, stream: TcpStream) -> io::Result<Box<dyn Socket>> {
        let tls = ServerConnection::new(Arc::clone(&self.0)).map_err(io::Error::other)?;
        Ok(Box::new(Secure { stream, tls }))
    }
}

fn read_pem(path: &Path) -> Result<Vec<u8>> {
    anyhow::ensure!(std::fs::metadata(path)?.len() <= MAX_PEM, "it may hold {MAX_PEM} bytes");
    Ok(std::fs::read(path)?)
}

struct Secure {
    stream: TcpStream,
    tls: ServerConnection,
}

impl Read for Secure {
    /// Reads the socket once at most, so that records with no text cannot hold up the game.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.tls.wants_read() {
            self.tls.read_tls(&mut self.stream)?;
            let processed = self.tls.process_new_packets();
            // The handshake's answers, or an alert. What does not fit goes when the socket has room.
            let _ = self.flush();
            processed.map_err(io::Error::other)?;
        }
        self.tls.reader().read(buffer).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::Interrupted.into(),
            _ => error,
        })
    }
}

impl Write for Secure {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.tls.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        while self.tls.wants_write() {
            self.tls.write_tls(&mut self.stream)?;
        }
        Ok(())
    }
}

impl Socket for Secure {
    fn short_read_empties(&self) -> bool {
        false
    }

    fn is_ready(&self) -> bool {
        !self.tls.is_handshaking()
    }

    fn end(&mut self) {
        self.tls.send_close_notify();
        let _ = self.flush();
    }
}
