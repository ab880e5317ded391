//! The leader sends each frame to the nodes and holds the barrier at which all present it.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::frame_times::FrameTimes;
use super::wire::{self, Channel, Delivery, Identity, Message, Peer, Received, SILENCE};
use crate::app::Snapshot;
use crate::desktop::cave::Cluster;
use crate::desktop::pattern::Pattern;
use crate::formats::hashed::Hash;

/// A node that has not joined by this time after the start is reported.
const JOIN_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_REFUSALS: usize = 100;

pub struct Leader {
    channel: Channel<(Peer, Message), (Peer, Delivery)>,
    identity: Identity,
    port: u16,
    timeout: Duration,
    /// Every node of the calibration by name, with its state while it is connected.
    nodes: BTreeMap<String, Option<Follower>>,
    /// A refused node may keep trying, so each refusal is logged only once.
    logged_refusals: HashSet<String>,
    /// Cleared once the nodes that have not joined have been reported.
    started: Option<Instant>,
    /// The frame that has been shared, and whose barrier is still to open.
    open_frame: Option<u64>,
    name: String,
    frame_times: FrameTimes,
}

struct Follower {
    peer: Peer,
    run: u64,
    /// The blobs that the node holds.
    blobs: HashSet<Hash>,
    /// A node is sent no frame until it has finished the last, so nothing queues.
    drawing: Option<u64>,
    /// Whether the barrier waits for this node.
    in_step: bool,
    ready: bool,
    /// A late node is reported once, and waited for again only when it answers in time.
    late: bool,
    /// The barrier's deadline for the frame that the node is drawing, once the leader has drawn its own share.
    deadline: Option<Instant>,
}

impl Follower {
    fn new(peer: Peer, run: u64) -> Follower {
        Follower {
            peer,
            run,
            blobs: HashSet::new(),
            drawing: None,
            // A node's first frame may be slow, so the barrier does not wait until that frame is done.
            in_step: false,
            ready: false,
            late: false,
            deadline: None,
        }
    }

    fn is_awaited(&self, frame: Option<u64>) -> bool {
        self.in_step && self.drawing == frame && !self.ready
    }
}

impl Leader {
    pub fn start(cluster: &Cluster, nodes: &[&str], identity: Identity) -> Result<Leader> {
        let channel = wire::listen(cluster.address, identity.clone())?;
        tracing::info!("leading the cluster at {}", cluster.address);
        Ok(Leader {
            channel,
            identity,
            port: cluster.address.port(),
            timeout: Duration::from_millis(cluster.timeout_ms.into()),
            nodes: nodes.iter().map(|&name| (name.into(), None)).collect(),
            logged_refusals: HashSet::new(),
            started: Some(Instant::now()),
            open_frame: None,
            name: cluster.leader.clone(),
            frame_times: FrameTimes::new(),
        })
    }

    /// Sends a frame to every node that is free to draw it.
    pub fn share(&mut self, frame: u64, snapshot: &Snapshot, pattern: Option<Pattern>) -> Result<()> {
        self.poll_nodes();
        self.open_frame = Some(frame);
        let bytes = postcard::to_stdvec(&(snapshot, pattern))?;
        for node in self.nodes.values_mut().flatten().filter(|node| node.drawing.is_none()) {
            // A node keeps only the blobs that its last frame named, so a deleted photograph is deleted everywhere.
            let held_before = std::mem::take(&mut node.blobs);
            for blob in snapshot.blobs() {
                let is_first = node.blobs.insert(blob.hash());
                if is_first && !held_before.contains(&blob.hash()) {
                    self.channel.send((node.peer, Message::Blob(blob.bytes().into())));
                }
            }
            self.channel.send((node.peer, Message::Frame(frame, bytes.clone())));
            node.drawing = Some(frame);
            node.ready = false;
            node.deadline = None;
        }
        Ok(())
    }

    /// Waits until the nodes that are in step have drawn, or for the time-out, and lets them present. The leader's own
    /// drawing `took` this long.
    pub fn barrier(&mut self, took: Duration) {
        self.frame_times.record(&self.name, took);
        let frame = self.open_frame;
        let deadline = Instant::now() + self.timeout;
        for node in self.nodes.values_mut().flatten() {
            if node.drawing == frame {
                node.deadline = Some(deadline);
            }
        }
        while self.nodes.values().flatten().any(|node| node.is_awaited(frame)) && Instant::now() < deadline {
            let wait = deadline.saturating_duration_since(Instant::now()).min(SILENCE / 4);
            if let Ok((peer, received)) = self.channel.receiver.recv_timeout(wait) {
                self.handle_message(peer, received);
            }
            self.poll_nodes();
        }
        let Some(number) = self.open_frame.take() else { return };
        for (name, node) in connected(&mut self.nodes) {
            if node.is_awaited(frame) {
                tracing::warn!("the node `{name}` is slow; the rest go on without waiting for it");
                node.in_step = false;
                node.late = true;
            } else if node.ready && node.drawing == frame {
                self.channel.send((node.peer, Message::Present(number)));
                node.drawing = None;
            }
        }
    }

    /// Handles the messages that have arrived, and reports nodes that never joined.
    fn poll_nodes(&mut self) {
        while let Ok((peer, received)) = self.channel.receiver.try_recv() {
            self.handle_message(peer, received);
        }
        if self.started.take_if(|started| started.elapsed() > JOIN_TIMEOUT).is_some() {
            for (name, _) in self.nodes.iter().filter(|(_, node)| node.is_none()) {
                let port = self.port;
                tracing::warn!(
                    "the node `{name}` has not joined; start it with --node {name}, and let TCP port {port} through this PC's firewall"
                );
            }
        }
    }

    fn handle_message(&mut self, peer: Peer, delivery: Delivery) {
        let sender = self.nodes.iter_mut().find(|(_, node)| node.as_ref().is_some_and(|node| node.peer == peer));
        match (delivery, sender) {
            (None, Some((name, node))) => {
                *node = None;
                tracing::warn!("the node `{name}` has gone; the rest go on");
            }
            (Some(Received { message: Message::Hello { name, version, room, run }, signed }), None) => {
                let refusal = self.refusal(&name, &version, room, run, signed);
                self.answer_hello(Follower::new(peer, run), name, refusal);
            }
            (Some(Received { message: Message::Ready(frame, took), signed: true }), Some((name, Some(node))))
                if node.drawing == Some(frame) =>
            {
                node.ready = true;
                self.frame_times.record(name, took);
                node.in_step = !node.late || node.deadline.is_none_or(|deadline| Instant::now() < deadline);
                if node.in_step && node.late {
                    node.late = false;
                    tracing::info!("the node `{name}` is in step again");
                }
                // A node that the barrier has left behind presents at once.
                if self.open_frame != Some(frame) {
                    node.drawing = None;
                    self.channel.send((peer, Message::Present(frame)));
                }
            }
            _ => {}
        }
    }

    fn refusal(&self, name: &str, version: &str, room: Hash, run: u64, signed: bool) -> Option<String> {
        Some(match self.nodes.get(name) {
            _ if !signed => "its shared secret differs from the leader's".into(),
            _ if version != self.identity.version => {
                format!("it is version {version:.20}, and the leader is {}", self.identity.version)
            }
            _ if room != self.identity.room => "its calibration, head, object or font differs from the leader's".into(),
            None => "the calibration gives it no window".into(),
            Some(Some(other)) if other.run != run => "another node of that name is running".into(),
            Some(_) => return None,
        })
    }

    fn answer_hello(&mut self, follower: Follower, name: String, refusal: Option<String>) {
        let Some(refusal) = refusal else {
            tracing::info!("the node `{name}` has joined");
            self.nodes.insert(name, Some(follower));
            return;
        };
        let warning = format!("the node `{:.40}` is refused: {refusal}", name.escape_debug().to_string());
        if self.logged_refusals.len() < MOST_REFUSALS && self.logged_refusals.insert(warning.clone()) {
            tracing::warn!("{warning}");
        }
        self.channel.send((follower.peer, Message::Refused(refusal)));
    }
}

/// The nodes that are connected, with their names.
fn connected(nodes: &mut BTreeMap<String, Option<Follower>>) -> impl Iterator<Item = (&String, &mut Follower)> {
    nodes.iter_mut().filter_map(|(name, node)| Some((name, node.as_mut()?)))
}
