use std::fmt::Display;

use serde::{Deserialize, Serialize};

const VRPN_PORT: u16 = 3883;
const DTRACK_PORT: u16 = 5000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    /// A VRPN server's, or the interface or multicast group that DTrack sends to.
    pub host: String,
    pub port: u16,
    /// VRPN's name for it; DTrack has none.
    pub device: Option<String>,
}

impl Address {
    pub fn shares_link_with(&self, other: &Address) -> bool {
        (&self.host, self.port, self.device.is_some()) == (&other.host, other.port, other.device.is_some())
    }
}

impl std::str::FromStr for Address {
    type Err = String;

    /// Also takes VRPN's own `Device@host:port`.
    fn from_str(text: &str) -> Result<Address, String> {
        let parse = || {
            let (place, device) = match text.split_once("://") {
                Some(("dtrack", place)) => (place.trim_end_matches('/'), None),
                Some(("vrpn", rest)) => rest.split_once('/').map(|(place, device)| (place, Some(device)))?,
                _ => text.split_once('@').map(|(device, place)| (place.trim_start_matches("tcp://"), Some(device)))?,
            };
            let (host, port) = match place.rsplit_once(':').filter(|_| !place.ends_with(']')) {
                Some((host, port)) => (host, port.parse().ok()?),
                None => (place, if device.is_some() { VRPN_PORT } else { DTRACK_PORT }),
            };
            (!host.is_empty() && device != Some("")).then(|| Address {
                host: host.trim_matches(['[', ']']).into(),
                port,
                device: device.map(Into::into),
            })
        };
        parse()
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
