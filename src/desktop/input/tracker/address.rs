//! A tracker's address: `vrpn://HOST:PORT/DEVICE` or `dtrack://ADDRESS:PORT`.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

const VRPN_PORT: u16 = 3883;
const DTRACK_PORT: u16 = 5000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    /// A VRPN server's host, or the interface or multicast group that DTrack sends to.
    pub host: String,
    pub port: u16,
    /// VRPN's name for the device; DTrack has none.
    pub device: Option<String>,
}

impl Address {
    pub fn shares_link_with(&self, other: &Address) -> bool {
        self.host == other.host && self.port == other.port && self.device.is_some() == other.device.is_some()
    }
}

fn parse(text: &str) -> Option<Address> {
    let (endpoint, device) = match text.split_once("://") {
        Some(("dtrack", endpoint)) => (endpoint.trim_end_matches('/'), None),
        Some(("vrpn", rest)) => {
            let (endpoint, device) = rest.split_once('/')?;
            (endpoint, Some(device))
        }
        _ => {
            let (device, endpoint) = text.split_once('@')?;
            (endpoint.trim_start_matches("tcp://"), Some(device))
        }
    };
    let default_port = if device.is_some() { VRPN_PORT } else { DTRACK_PORT };
    let (host, port) = match endpoint.rsplit_once(':') {
        // A colon within brackets belongs to an IPv6 address.
        Some((host, port)) if !endpoint.ends_with(']') => (host, port.parse().ok()?),
        _ => (endpoint, default_port),
    };
    if host.is_empty() || device == Some("") {
        return None;
    }
    Some(Address { host: host.trim_matches(['[', ']']).into(), port, device: device.map(Into::into) })
}

impl std::str::FromStr for Address {
    type Err = String;

    /// Also takes VRPN's own `Device@host:port`.
    fn from_str(text: &str) -> Result<Address, String> {
        parse(text)
            .ok_or(format!("`{text}` is no tracker's address; give vrpn://HOST:PORT/DEVICE or dtrack://ADDRESS:PORT"))
    }
}

impl Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        match &self.device {
            Some(device) => write!(formatter, "vrpn://{host}:{}/{device}", self.port),
            None => write!(formatter, "dtrack://{host}:{}", self.port),
        }
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Address, String> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> String {
        address.to_string()
    }
}
