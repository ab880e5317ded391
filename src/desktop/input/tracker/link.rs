//! A thread that keeps one connection to a tracker, and makes it again when it breaks.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Address, Report, dtrack, vrpn};

const POLL: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(500);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// For connecting and for writing.
const IO_TIMEOUT: Duration = Duration::from_secs(1);
/// VRPN's own client complains after this long.
const TIMEOUT: Duration = Duration::from_secs(3);
const MOST_NAMES: usize = 20;
const NO_POSES: &str =
    "frames arrive, but with no pose; turn on `6d`, `6df2` or `gl` in DTrack's output, and show the cameras a body";

pub enum LinkEvent<'a> {
    Report(&'a Address, Report),
    /// Each warning is given once, until the tracker has worked again.
    Warning(String),
}

/// Dropping the link ends the thread.
pub struct Link {
    _alive: Arc<()>,
}

struct Worker<F> {
    addresses: Vec<Address>,
    on_event: F,
    alive: Weak<()>,
    last_warning: String,
}

impl Link {
    /// The addresses are devices of one server.
    pub fn start(addresses: Vec<Address>, on_event: impl FnMut(LinkEvent) + Send + 'static) -> Link {
        let alive = Arc::new(());
        let mut worker = Worker { addresses, on_event, alive: Arc::downgrade(&alive), last_warning: String::new() };
        std::thread::spawn(move || {
            while worker.is_wanted() {
                let outcome =
                    if worker.addresses[0].device.is_some() { worker.run_vrpn() } else { worker.run_dtrack() };
                if let Err(error) = outcome {
                    worker.warn(format!("{}: {error:#}", worker.addresses[0]));
                    std::thread::sleep(RETRY);
                }
            }
        });
        Link { _alive: alive }
    }
}

impl<F: FnMut(LinkEvent)> Worker<F> {
    fn is_wanted(&self) -> bool {
        self.alive.strong_count() > 0
    }

    fn warn(&mut self, warning: String) {
        if self.last_warning != warning {
            self.last_warning.clone_from(&warning);
            (self.on_event)(LinkEvent::Warning(warning));
        }
    }

    fn run_vrpn(&mut self) -> Result<()> {
        let Address { host, port, .. } = &self.addresses[0];
        let endpoints = (host.as_str(), *port).to_socket_addrs().context("its host's name is not known")?;
        let mut connected = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for endpoint in endpoints {
            connected = TcpStream::connect_timeout(&endpoint, IO_TIMEOUT);
            if connected.is_ok() {
                break;
            }
        }
        let mut stream =
            connected.context("no server answers; start it, and check the host, the port and any firewall")?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(IO_TIMEOUT))?;
        let devices: Vec<String> = self.addresses.iter().filter_map(|address| address.device.clone()).collect();
        // A failed write shows in the next read, after whatever had already arrived.
        _ = stream.write_all(&[vrpn::greeting(&devices), vrpn::pings(&devices)].concat());

        let mut decoder = vrpn::Decoder::default();
        let mut buffer = [0; 8192];
        let mut answering = vec![false; devices.len()];
        // The server's other devices, to suggest when a name is misspelt.
        let mut others = BTreeSet::new();
        let opened = Instant::now();
        let mut last_ping = opened;
        let mut last_report = opened;
        while self.is_wanted() {
            // A read error counts as a closed connection.
            let count = received(stream.read(&mut buffer)).unwrap_or(Some(0));
            let closed = count == Some(0);
            decoder.feed(&buffer[..count.unwrap_or(0)], |device, report| {
                last_report = Instant::now();
                if let Some(index) = devices.iter().position(|wanted| wanted == device) {
                    answering[index] = true;
                    (self.on_event)(LinkEvent::Report(&self.addresses[index], report));
                } else if others.len() < MOST_NAMES {
                    others.insert(device.to_owned());
                }
            })?;
            if let Some(silent) = answering.iter().position(|answers| !answers) {
                // Reports from other devices show that the server works, so the wait is shorter.
                let others_answer = !others.is_empty();
                let wait = if others_answer { PING_INTERVAL } else { PING_INTERVAL * 3 };
                if opened.elapsed() > wait || (closed && others_answer) {
                    let warning = no_such_device(&self.addresses[silent], &others);
                    self.warn(warning);
                    if closed {
                        std::thread::sleep(RETRY);
                        break;
                    }
                }
            } else {
                self.last_warning.clear();
            }
            ensure!(!closed, "the server has closed the connection");
            ensure!(last_report.elapsed() < 2 * TIMEOUT || !answering.contains(&true), "the server has fallen silent");
            if last_ping.elapsed() > PING_INTERVAL {
                _ = stream.write_all(&vrpn::pings(&devices));
                last_ping = Instant::now();
            }
        }
        Ok(())
    }

    fn run_dtrack(&mut self) -> Result<()> {
        let Address { host, port, .. } = &self.addresses[0];
        let socket = bind_udp(host, *port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("another program has that port; stop it, or have DTrack send to a second one")
            }
            _ => anyhow!("cannot listen there ({error}); give this PC's own address, not the controller's"),
        })?;
        socket.set_read_timeout(Some(POLL))?;
        let mut decoder = dtrack::Decoder::default();
        let mut buffer = vec![0; 1 << 16];
        let mut last_datagram = Instant::now();
        let mut has_reported = false;
        while self.is_wanted() {
            let address = &self.addresses[0];
            if let Some(count) = received(socket.recv(&mut buffer))? {
                last_datagram = Instant::now();
                let reports = decoder.frame(&buffer[..count]);
                // A body that has once been seen may hide, and that is no fault.
                has_reported |= !reports.is_empty();
                if has_reported {
                    self.last_warning.clear();
                } else {
                    self.warn(format!("{address}: {NO_POSES}"));
                }
                for report in reports {
                    (self.on_event)(LinkEvent::Report(&self.addresses[0], report));
                }
            } else if last_datagram.elapsed() > TIMEOUT {
                let advice =
                    "set DTrack's output to this PC and port, and let that UDP port through this PC's firewall";
                self.warn(format!("{address}: nothing arrives; {advice}"));
            }
        }
        Ok(())
    }
}

/// `host` is an address of this PC, or a multicast group to join.
fn bind_udp(host: &str, port: u16) -> std::io::Result<UdpSocket> {
    match host.parse() {
        Ok(IpAddr::V4(group)) if group.is_multicast() => {
            // Several programs may listen to one group.
            let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::DGRAM, None)?;
            socket.set_reuse_address(true)?;
            socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, port)).into())?;
            socket.join_multicast_v4(&group, &Ipv4Addr::UNSPECIFIED)?;
            Ok(socket.into())
        }
        _ => UdpSocket::bind((host, port)),
    }
}

fn no_such_device(address: &Address, others: &BTreeSet<String>) -> String {
    let others = others.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
    let hint = if others.is_empty() { String::new() } else { format!(" (these do: {others})") };
    format!("{address}: no device of that name answers; check its spelling and its capitals{hint}")
}

/// The number of bytes read, or nothing if the read timed out.
fn received(outcome: std::io::Result<usize>) -> Result<Option<usize>> {
    match outcome {
        Ok(count) => Ok(Some(count)),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
            Ok(None)
        }
        Err(error) => bail!(error),
    }
}
