//! The VRPN 07 wire format, as a client needs it. Numbers are big-endian.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3};

use super::{Reading, Report};

const COOKIE: &[u8; 24] = b"vrpn: ver. 07.38  0\0\0\0\0\0";
const COOKIE_MAJOR: usize = "vrpn: ver. 07.".len();
const HEADER_BYTES: usize = 24;
/// VRPN's own limits.
const LONGEST_MESSAGE: usize = 64_000;
const MOST_IDS: i32 = 2000;
const LONGEST_NAME: usize = 100;
const MOST_BUTTONS: i32 = 256;
/// The types of the messages that give a name to a sender's id and to a type's id.
const SENDER_DESCRIPTION: i32 = -1;
const TYPE_DESCRIPTION: i32 = -2;

/// Decodes one connection's bytes, in pieces of any size.
#[derive(Default)]
pub struct Decoder {
    unread: Vec<u8>,
    has_cookie: bool,
    senders: HashMap<i32, String>,
    types: HashMap<i32, String>,
}

impl Decoder {
    /// Gives `on_report` each report with its device's name. After an error the stream is of no more use.
    pub fn feed(&mut self, bytes: &[u8], mut on_report: impl FnMut(&str, Report)) -> Result<()> {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend(bytes);
        let mut rest = &unread[..];
        if !self.has_cookie && rest.len() >= COOKIE.len() {
            ensure!(rest.starts_with(&COOKIE[..COOKIE_MAJOR]), "what answers is not a VRPN 7 server");
            rest = &rest[COOKIE.len()..];
            self.has_cookie = true;
        }
        while self.has_cookie
            && let Some([length, _, _, sender, kind, _]) = integers(rest)
        {
            let length = length as usize;
            ensure!((HEADER_BYTES..=LONGEST_MESSAGE).contains(&length), "a message has an impossible length");
            let Some(after) = rest.get(length.next_multiple_of(8)..) else { break };
            self.read(sender, kind, &rest[HEADER_BYTES..length], &mut on_report);
            rest = after;
        }
        self.unread = rest.into();
        Ok(())
    }

    fn read(&mut self, sender: i32, kind: i32, payload: &[u8], on_report: &mut impl FnMut(&str, Report)) {
        if matches!(kind, SENDER_DESCRIPTION | TYPE_DESCRIPTION) && (0..MOST_IDS).contains(&sender) {
            // The payload is a four-byte length and then the name, which ends with a zero.
            let name: Vec<u8> =
                payload.iter().copied().skip(4).take_while(|&byte| byte != 0).take(LONGEST_NAME).collect();
            let names = if kind == SENDER_DESCRIPTION { &mut self.senders } else { &mut self.types };
            names.insert(sender, String::from_utf8_lossy(&name).into());
        } else if let Some(device) = self.senders.get(&sender)
            && let Some(type_name) = self.types.get(&kind)
            && let Some(report) = parse_report(type_name, payload)
        {
            on_report(device, report);
        }
    }

    #[cfg(test)]
    pub fn bytes_held(&self) -> usize {
        self.unread.len()
    }
}

fn parse_report(type_name: &str, payload: &[u8]) -> Option<Report> {
    let floats = || payload.as_chunks().0.iter().copied().map(f64::from_be_bytes);
    match type_name {
        "vrpn_Tracker Pos_Quat" => {
            let [sensor] = integers(payload)?;
            // The sensor and its padding take up the first eight bytes.
            let values: Vec<f64> = floats().skip(1).collect();
            Some(Report::Pose(Reading {
                sensor: sensor.try_into().ok()?,
                alias: None,
                position_m: DVec3::from_slice(values.get(..3)?),
                rotation: DQuat::from_slice(values.get(3..7)?),
            }))
        }
        "vrpn_Button Change" => {
            let [index, state] = integers(payload)?;
            (0..MOST_BUTTONS).contains(&index).then_some(Report::Button { index: index as usize, down: state != 0 })
        }
        "vrpn_Button States" => {
            let [count] = integers(payload)?;
            let states = payload.as_chunks::<4>().0.get(1..=count.try_into().ok()?)?;
            Some(Report::Buttons(states.iter().map(|state| *state != [0; 4]).collect()))
        }
        "vrpn_Analog Channel" => {
            let count = floats().next()? as usize;
            Some(Report::Analogs(floats().skip(1).take(count).collect()))
        }
        "vrpn_Base pong_message" => Some(Report::Alive),
        _ => None,
    }
}

fn integers<const N: usize>(bytes: &[u8]) -> Option<[i32; N]> {
    Some(bytes.as_chunks().0.first_chunk()?.map(i32::from_be_bytes))
}

fn message(sender: i32, kind: i32, payload: &[u8]) -> Vec<u8> {
    let length = HEADER_BYTES + payload.len();
    let header = [length as i32, 0, 0, sender, kind, 0].map(i32::to_be_bytes);
    let mut bytes = [header.as_flattened(), payload].concat();
    bytes.resize(length.next_multiple_of(8), 0);
    bytes
}

/// A message that gives a name to the id of a sender or of a type.
fn description(kind: i32, id: i32, name: &str) -> Vec<u8> {
    let mut payload = (name.len() as u32 + 1).to_be_bytes().to_vec();
    payload.extend(name.as_bytes());
    payload.push(0);
    message(id, kind, &payload)
}

/// What a client first sends: its cookie, and the names that its pings use.
pub fn greeting(devices: &[String]) -> Vec<u8> {
    let mut bytes = COOKIE.to_vec();
    bytes.extend(description(TYPE_DESCRIPTION, 0, "vrpn_Base ping_message"));
    for (id, device) in (0..).zip(devices) {
        bytes.extend(description(SENDER_DESCRIPTION, id, device));
    }
    bytes
}

/// Only an answer shows that a device exists: a server accepts any name.
pub fn pings(devices: &[String]) -> Vec<u8> {
    (0..devices.len() as i32).flat_map(|id| message(id, 0, &[])).collect()
}
