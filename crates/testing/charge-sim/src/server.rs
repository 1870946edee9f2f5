//! The gateway on loopback: CONNECT with a token, then TLS under its own CA, then HTTP/1.1.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::world::Wire;
use crate::{HostFolder, Shared, TOKEN, TunnelFault};

const HOSTS: [&str; 3] = ["www.googleapis.com", "maps.googleapis.com", "api.tessie.com"];

/// A running gateway, with the host's watcher beside it. Both stop when it is dropped.
pub struct Gateway {
    /// The CA's certificate.
    pub ca_pem: String,
    address: SocketAddr,
    stop: Arc<AtomicBool>,
    threads: Vec<JoinHandle<()>>,
}

impl Gateway {
    /// Starts on a free port.
    pub fn start(world: &Shared, host: &HostFolder) -> io::Result<Self> {
        let (ca_pem, tls) = certificates().map_err(io::Error::other)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (address, stop) = (listener.local_addr()?, Arc::new(AtomicBool::new(false)));
        let (stopped, shared) = (stop.clone(), world.clone());
        let accept = thread::spawn(move || {
            for client in
                listener.incoming().flatten().take_while(|_| !stopped.load(Ordering::Relaxed))
            {
                let (world, tls) = (shared.clone(), tls.clone());
                thread::spawn(move || serve(client, &world, tls));
            }
        });
        let (stopped, world, host) = (stop.clone(), world.clone(), host.clone());
        let watch = thread::spawn(move || {
            while !stopped.load(Ordering::Relaxed) {
                host.watch(&world);
                thread::sleep(Duration::from_millis(5));
            }
        });
        Ok(Self { ca_pem, address, stop, threads: vec![accept, watch] })
    }

    /// The proxy URL, with its token.
    pub fn url(&self) -> String {
        format!("http://x:{TOKEN}@{}", self.address)
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        // One more client lets the listener see the flag.
        let _ = TcpStream::connect(self.address);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

fn certificates() -> Result<(String, Arc<ServerConfig>), Box<dyn std::error::Error + Send + Sync>> {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "Simulated gateway CA");
    // The real gateway's curve, which sets the cost of every handshake.
    let new_key = || KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
    let (ca, key) = (CertifiedIssuer::self_signed(params, new_key()?)?, new_key()?);
    let leaf = CertificateParams::new(HOSTS.map(String::from))?.signed_by(&key, &ca)?;
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    #[expect(
        deprecated,
        reason = "the product uses ring, and a second library would slow the build"
    )]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    Ok((
        ca.pem(),
        Arc::new(
            ServerConfig::builder_with_provider(crypto)
                .with_safe_default_protocol_versions()?
                .with_no_client_auth()
                .with_single_cert(vec![leaf.der().clone()], key)?,
        ),
    ))
}

struct Head {
    method: String,
    target: String,
    proxy_authorization: Vec<u8>,
}

fn read_head(stream: &mut impl BufRead) -> io::Result<Head> {
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\r\n\r\n") {
        if stream.take(1 << 20).read_until(b'\n', &mut bytes)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 32];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&bytes).map_err(io::Error::other)?;
    let header =
        |name: &str| request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
    assert!(header("authorization").is_none(), "the gateway adds the credentials");
    assert!(header("transfer-encoding").is_none(), "no request has a body");
    Ok(Head {
        method: request.method.unwrap_or_default().to_owned(),
        target: request.path.unwrap_or_default().to_owned(),
        proxy_authorization: header("proxy-authorization")
            .map(|header| header.value.to_vec())
            .unwrap_or_default(),
    })
}

fn serve(mut client: TcpStream, world: &Shared, tls: Arc<ServerConfig>) -> io::Result<()> {
    client.set_nodelay(true)?;
    let connect = read_head(&mut BufReader::new(&client))?;
    let expected = format!("Basic {}", BASE64_STANDARD.encode(format!("x:{TOKEN}")));
    let host = connect.target.strip_suffix(":443").filter(|_| connect.method == "CONNECT");
    let Some(host) = host.filter(|_| connect.proxy_authorization == expected.as_bytes()) else {
        return client
            .write_all(b"HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
    };
    let fault = world.lock().tunnel_faults.pop_front();
    if fault == Some(TunnelFault::Refused) {
        return client.write_all(b"HTTP/1.1 502 Bad Gateway\r\ncontent-length: 0\r\n\r\n");
    }
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    let mut tunnel = BufReader::new(StreamOwned::new(
        ServerConnection::new(tls).map_err(io::Error::other)?,
        client,
    ));
    if fault == Some(TunnelFault::Closed) {
        let StreamOwned { conn, sock } = tunnel.get_mut();
        return conn.complete_io(sock).map(drop);
    }
    loop {
        let head = read_head(&mut tunnel)?;
        let (delay, wire) =
            world.lock().exchange(&head.method, &format!("https://{host}{}", head.target));
        thread::sleep(delay);
        let (stream, endless) = (tunnel.get_mut(), b"HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n");
        let (chunk, pause) = match wire {
            Wire::Closed => return Ok(()),
            Wire::NoTunnel => {
                world.lock().tunnel_faults.push_back(TunnelFault::Refused);
                return Ok(());
            }
            Wire::Reply { status, headers, body } => {
                let headers: String =
                    headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
                let head = format!(
                    "HTTP/1.1 {status} Simulated\r\n{headers}content-type: application/json\r\nlocation: {}\r\ncontent-length: {}\r\n\r\n",
                    head.target,
                    body.len()
                );
                stream.write_all(&[head.as_bytes(), &body].concat())?;
                stream.flush()?;
                continue;
            }
            Wire::Trickle => (1, Duration::from_millis(200)),
            Wire::Flood => (1 << 16, Duration::ZERO),
        };
        stream.write_all(endless)?;
        // It ends when the client hangs up.
        loop {
            stream.write_all(&vec![b' '; chunk])?;
            stream.flush()?;
            thread::sleep(pause);
        }
    }
}
