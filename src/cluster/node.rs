use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::wire::{self, Identity, Line, Message, Received};
use crate::cave::Cluster;
use crate::exhibit::Snapshot;
use crate::parcel::{Hash, hash};

pub struct Node {
    line: Line<Message, Option<Received>>,
    /// Those that have come since the last frame.
    parcels: HashMap<Hash, Vec<u8>>,
    last: Option<Snapshot>,
    following: bool,
}

#[derive(PartialEq)]
pub enum Order {
    Draw(u64),
    Present(u64),
}

impl Node {
    pub fn start(cluster: &Cluster, name: &str, identity: Identity) -> Result<Node> {
        tracing::info!("looking for the leader at {}", cluster.address);
        let line = wire::connect(cluster.address, identity, name.into())?;
        Ok(Node { line, parcels: HashMap::new(), last: None, following: false })
    }

    /// The last that the leader sent.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.last.as_ref()
    }

    pub fn ready(&self, frame: u64) {
        _ = self.line.send.send(Message::Ready(frame));
    }

    /// The leader's next order, if one comes in time.
    pub fn next(&mut self, patience: Duration) -> Result<Option<Order>> {
        match self.line.receive.recv_timeout(patience) {
            // A wrong secret cannot be told of with a signature, but a node that has followed has the right one.
            Ok(Some((Message::Refused(reason), signed))) if signed || self.last.is_none() => {
                bail!("the leader refuses this node: {:.200}", reason.escape_debug().to_string().replace("\\'", "'"))
            }
            Ok(Some((Message::Parcel(bytes), true))) => _ = self.parcels.insert(hash(&bytes), bytes),
            Ok(Some((Message::Frame(frame, bytes), true))) => {
                let mut snapshot: Snapshot = postcard::from_bytes(&bytes).context("the leader runs another build")?;
                snapshot.unpack(self.last.as_ref(), &std::mem::take(&mut self.parcels))?;
                if !std::mem::replace(&mut self.following, true) {
                    tracing::info!("following the leader");
                }
                self.last = Some(snapshot);
                return Ok(Some(Order::Draw(frame)));
            }
            Ok(Some((Message::Present(frame), true))) => return Ok(Some(Order::Present(frame))),
            Ok(None) if std::mem::take(&mut self.following) => {
                tracing::warn!("the leader has gone; waiting for it to come back")
            }
            _ => {}
        }
        Ok(None)
    }
}
