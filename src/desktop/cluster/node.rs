//! A node receives the leader's frames, and its orders to draw and to present them.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::wire::{self, Channel, Delivery, Identity, Message, Received};
use crate::app::Snapshot;
use crate::desktop::cave::Cluster;
use crate::desktop::pattern::Pattern;
use crate::formats::hashed::{Hash, hash};

pub struct Node {
    /// The leader's.
    pub pattern: Option<Pattern>,
    channel: Channel<Message, Delivery>,
    /// The blobs that have arrived since the last frame.
    blobs: HashMap<Hash, Vec<u8>>,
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
        let channel = wire::connect(cluster.address, identity, name.into())?;
        Ok(Node { pattern: None, channel, blobs: HashMap::new(), last: None, following: false })
    }

    /// The last snapshot that the leader sent.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.last.as_ref()
    }

    pub fn ready(&self, frame: u64, took: Duration) {
        self.channel.send(Message::Ready(frame, took));
    }

    /// The leader's next order, if one comes in time.
    pub fn next(&mut self, timeout: Duration) -> Result<Option<Order>> {
        let Ok(event) = self.channel.receiver.recv_timeout(timeout) else { return Ok(None) };
        let Some(Received { message, signed }) = event else {
            if self.following {
                self.following = false;
                tracing::warn!("the leader has gone; waiting for it to come back");
            }
            return Ok(None);
        };
        match message {
            // A node with the wrong secret cannot verify its refusal, so an unsigned refusal counts,
            // unless an earlier frame has shown that the secret is right.
            Message::Refused(reason) if signed || self.last.is_none() => {
                bail!("the leader refuses this node: {:.200}", reason.escape_debug().to_string().replace("\\'", "'"))
            }
            Message::Blob(bytes) if signed => {
                self.blobs.insert(hash(&bytes), bytes);
                Ok(None)
            }
            Message::Frame(frame, bytes) if signed => {
                self.receive_snapshot(&bytes)?;
                Ok(Some(Order::Draw(frame)))
            }
            Message::Present(frame) if signed => Ok(Some(Order::Present(frame))),
            _ => Ok(None),
        }
    }

    fn receive_snapshot(&mut self, bytes: &[u8]) -> Result<()> {
        let (snapshot, pattern): (Snapshot, _) =
            postcard::from_bytes(bytes).context("the leader runs another build")?;
        let received = std::mem::take(&mut self.blobs);
        snapshot.resolve(self.last.as_ref(), &received)?;
        self.pattern = pattern;
        if !self.following {
            self.following = true;
            tracing::info!("following the leader");
        }
        self.last = Some(snapshot);
        Ok(())
    }
}
