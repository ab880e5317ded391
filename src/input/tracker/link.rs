//! A thread that keeps one connection to a tracker, and makes it again when it breaks.

use std::collections::BTreeSet;
use std::io::{ErrorKind, Read, Write};
use std::net::{IpAddr, Ipv4Addr, TcpStream, ToSocketAddrs, UdpSocket};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::{Address, Report, dtrack, vrpn};

const POLL: Duration = Duration::from_millis(100);
const RETRY: Duration = Duration::from_millis(500);
const PING: Duration = Duration::from_secs(1);
/// VRPN's own client complains after this long.
const PATIENCE: Duration = Duration::from_secs(3);
const MOST_NAMES: usize = 20;

pub enum Heard<'a> {
    Report(&'a Address, Report),
    /// Each is said once, until the tracker has worked again.
    Trouble(String),
}

/// Dropping it ends the thread.
pub struct Link {
    _alive: Arc<()>,
}

struct Worker<F> {
    addresses: Vec<Address>,
    hear: F,
    alive: Weak<()>,
    last_trouble: String,
}

impl Link {
    /// The addresses are devices of one server.
    pub fn start(addresses: Vec<Address>, hear: impl FnMut(Heard) + Send + 'static) -> Link {
        let alive = Arc::new(());
        let mut worker = Worker { addresses, hear, alive: Arc::downgrade(&alive), last_trouble: String::new() };
        std::thread::spawn(move || {
            while worker.is_wanted() {
                let outcome = if worker.addresses[0].device.is_some() { worker.vrpn() } else { worker.dtrack() };
                if let Err(error) = outcome {
                    worker.complain(format!("{}: {error:#}", worker.addresses[0]));
                    std::thread::sleep(RETRY);
                }
            }
        });
        Link { _alive: alive }
    }
}

impl<F: FnMut(Heard)> Worker<F> {
    fn is_wanted(&self) -> bool {
        self.alive.strong_count() > 0
    }

    fn complain(&mut self, trouble: String) {
        if self.last_trouble != trouble {
            self.last_trouble.clone_from(&trouble);
            (self.hear)(Heard::Trouble(trouble));
        }
    }

    fn vrpn(&mut self) -> Result<()> {
        let Address { host, port, .. } = &self.addresses[0];
        let places = (host.as_str(), *port).to_socket_addrs().context("its host's name is not known")?;
        let mut stream = places
            .into_iter()
            .find_map(|place| TcpStream::connect_timeout(&place, PING).ok())
            .context("no server answers; start it, and check the host and port")?;
        stream.set_read_timeout(Some(POLL))?;
        stream.set_write_timeout(Some(PING))?;
        let devices: Vec<String> = self.addresses.iter().filter_map(|address| address.device.clone()).collect();
        // A failed write shows in the next read, after whatever had already arrived.
        _ = stream.write_all(&[vrpn::greeting(&devices), vrpn::pings(&devices)].concat());

        let (mut decoder, mut buffer) = (vrpn::Decoder::default(), [0; 8192]);
        let (mut answering, mut others) = (vec![false; devices.len()], BTreeSet::new());
        let [opened, mut pinged, mut heard] = [Instant::now(); 3];
        while self.is_wanted() {
            let count = received(stream.read(&mut buffer)).unwrap_or(Some(0));
            decoder.feed(&buffer[..count.unwrap_or(0)], |device, report| {
                heard = Instant::now();
                match devices.iter().position(|wanted| wanted == device) {
                    Some(index) => {
                        answering[index] = true;
                        (self.hear)(Heard::Report(&self.addresses[index], report));
                    }
                    None if others.len() < MOST_NAMES => _ = others.insert(device.to_owned()),
                    None => {}
                }
            })?;
            match answering.iter().position(|answers| !answers) {
                Some(silent)
                    if opened.elapsed() > PING * if others.is_empty() { 3 } else { 1 }
                        || count == Some(0) && !others.is_empty() =>
                {
                    let trouble = no_such_device(&self.addresses[silent], &others);
                    self.complain(trouble);
                    if count == Some(0) {
                        std::thread::sleep(RETRY);
                        break;
                    }
                }
                Some(_) => {}
                None => self.last_trouble.clear(),
            }
            ensure!(count != Some(0), "the server has closed the connection");
            ensure!(heard.elapsed() < 2 * PATIENCE || !answering.contains(&true), "the server has fallen silent");
            if pinged.elapsed() > PING {
                (_, pinged) = (stream.write_all(&vrpn::pings(&devices)), Instant::now());
            }
        }
        Ok(())
    }

    fn dtrack(&mut self) -> Result<()> {
        let Address { host, port, .. } = &self.addresses[0];
        let socket = match host.parse() {
            Ok(IpAddr::V4(group)) if group.is_multicast() => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, *port))
                .and_then(|socket| socket.join_multicast_v4(&group, &Ipv4Addr::UNSPECIFIED).map(|()| socket)),
            _ => UdpSocket::bind((host.as_str(), *port)),
        };
        let socket = socket.context("cannot listen there; give this PC's own address, not the controller's")?;
        socket.set_read_timeout(Some(POLL))?;
        let (mut decoder, mut buffer, mut heard) = (dtrack::Decoder::default(), vec![0; 1 << 16], Instant::now());
        while self.is_wanted() {
            if let Some(count) = received(socket.recv(&mut buffer))? {
                heard = Instant::now();
                self.last_trouble.clear();
                for report in decoder.frame(&buffer[..count]) {
                    (self.hear)(Heard::Report(&self.addresses[0], report));
                }
            } else if heard.elapsed() > PATIENCE {
                self.complain(format!(
                    "{}: nothing arrives; set DTrack's output to this PC and port",
                    self.addresses[0]
                ));
            }
        }
        Ok(())
    }
}

fn no_such_device(address: &Address, others: &BTreeSet<String>) -> String {
    let others = Vec::from_iter(others.iter().map(String::as_str)).join(", ");
    let hint = if others.is_empty() { others } else { format!(" (these do: {others})") };
    format!("{address}: no device of that name answers; check its spelling and its capitals{hint}")
}

/// Nothing if the read timed out.
fn received(outcome: std::io::Result<usize>) -> Result<Option<usize>> {
    match outcome {
        Ok(count) => Ok(Some(count)),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {
            Ok(None)
        }
        Err(error) => bail!(error),
    }
}
