use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::wire::{self, Identity, Line, Message, Peer, Received, SILENCE};
use crate::cave::Cluster;
use crate::exhibit::Snapshot;
use crate::parcel::Hash;

/// A node that has never come is named after this long.
const ABSENT: Duration = Duration::from_secs(10);
const MOST_REFUSALS: usize = 100;

pub struct Leader {
    line: Line<(Peer, Message), (Peer, Received)>,
    identity: Identity,
    timeout: Duration,
    nodes: BTreeMap<String, Option<Follower>>,
    /// Those already logged.
    refusals: HashSet<String>,
    started: Option<Instant>,
    /// The frame that has been shared, and whose barrier is still to open.
    open_frame: Option<u64>,
}

struct Follower {
    peer: Peer,
    heard: Instant,
    parcels: HashSet<Hash>,
    /// A node is sent no frame until it has finished the last, so nothing queues.
    drawing: Option<u64>,
    /// Whether the barrier waits for it.
    in_step: bool,
    ready: bool,
    /// It is named as slow once, and waited for again only when it answers in time.
    late: bool,
    /// When the leader's own share of the frame that it is drawing was done.
    due: Option<Instant>,
}

impl Leader {
    pub fn start(cluster: &Cluster, nodes: &[&str], identity: Identity) -> Result<Leader> {
        let line = wire::listen(cluster.address, identity.clone())?;
        tracing::info!("leading the cluster at {}", cluster.address);
        Ok(Leader {
            line,
            identity,
            timeout: Duration::from_millis(cluster.timeout_ms.into()),
            nodes: nodes.iter().map(|&name| (name.into(), None)).collect(),
            refusals: HashSet::new(),
            started: Some(Instant::now()),
            open_frame: None,
        })
    }

    /// Sends a frame to every node that is free to draw it.
    pub fn share(&mut self, frame: u64, snapshot: &Snapshot) -> Result<()> {
        self.call_the_roll();
        self.open_frame = Some(frame);
        let bytes = postcard::to_stdvec(snapshot)?;
        for node in self.nodes.values_mut().flatten().filter(|node| node.drawing.is_none()) {
            let send = |message| _ = self.line.send.send((node.peer.clone(), message));
            // A node keeps only what its last frame named, so a forgotten photograph is forgotten everywhere.
            let had = std::mem::replace(&mut node.parcels, snapshot.parcels().map(|(hash, _)| hash).collect());
            snapshot
                .parcels()
                .filter(|(hash, _)| !had.contains(hash))
                .for_each(|(_, bytes)| send(Message::Parcel(bytes.into())));
            send(Message::Frame(frame, bytes.clone()));
            (node.drawing, node.ready, node.due) = (Some(frame), false, None);
        }
        Ok(())
    }

    /// Waits until the nodes that are in step have drawn, or for the time-out, and lets them present.
    pub fn barrier(&mut self) {
        let (frame, deadline) = (self.open_frame, Instant::now() + self.timeout);
        self.nodes
            .values_mut()
            .flatten()
            .filter(|node| node.drawing == frame)
            .for_each(|node| node.due = Some(deadline));
        let awaited = |node: &Follower| node.in_step && node.drawing == frame && !node.ready;
        while self.nodes.values().flatten().any(awaited) && Instant::now() < deadline {
            let wait = deadline.saturating_duration_since(Instant::now()).min(SILENCE / 4);
            if let Ok((peer, received)) = self.line.receive.recv_timeout(wait) {
                self.hear(peer, received);
            }
            self.call_the_roll();
        }
        let Some(number) = self.open_frame.take() else { return };
        for (name, node) in self.nodes.iter_mut().filter_map(|(name, node)| Some((name, node.as_mut()?))) {
            if awaited(node) {
                tracing::warn!("the node `{name}` is slow; the rest go on without waiting for it");
                (node.in_step, node.late) = (false, true);
            } else if node.ready && node.drawing == frame {
                _ = self.line.send.send((node.peer.clone(), Message::Present(number)));
                node.drawing = None;
            }
        }
    }

    fn call_the_roll(&mut self) {
        while let Ok((peer, received)) = self.line.receive.try_recv() {
            self.hear(peer, received);
        }
        let has_waited = self.started.take_if(|started| started.elapsed() > ABSENT).is_some();
        for (name, node) in &mut self.nodes {
            if node.take_if(|node| node.heard.elapsed() > SILENCE).is_some() {
                tracing::warn!("the node `{name}` has gone; the rest go on");
            } else if node.is_none() && has_waited {
                tracing::warn!("the node `{name}` has not joined; start it with --node {name}");
            }
        }
    }

    fn hear(&mut self, peer: Peer, (message, signed): Received) {
        if let Message::Hello { name, version, room } = message {
            return self.greet(peer, name, &version, room, signed);
        }
        let mut nodes = self.nodes.iter_mut().filter_map(|(name, node)| Some((name, node.as_mut()?)));
        let Some((name, node)) = nodes.find(|(_, node)| signed && node.peer == peer) else {
            // It was given up for gone, and must say hello again.
            _ = signed.then(|| self.line.send.send((peer, Message::Forgotten)));
            return;
        };
        node.heard = Instant::now();
        if matches!(message, Message::Ready(frame) if node.drawing == Some(frame)) {
            node.in_step = !node.late || node.due.is_none_or(|due| node.heard < due);
            if node.in_step && std::mem::take(&mut node.late) {
                tracing::info!("the node `{name}` is in step again");
            }
            node.ready = true;
            // One that the barrier has left behind presents at once.
            if node.drawing != self.open_frame {
                _ = self.line.send.send((peer, Message::Present(node.drawing.take().unwrap_or_default())));
            }
        }
    }

    fn greet(&mut self, peer: Peer, name: String, version: &str, room: Hash, signed: bool) {
        let refusal = match self.nodes.get_mut(&name) {
            _ if !signed => "its shared secret differs from the leader's".into(),
            _ if version != self.identity.version => {
                format!("it is version {version:.20}, and the leader is {}", self.identity.version)
            }
            _ if room != self.identity.room => "its calibration, head, object or font differs from the leader's".into(),
            None => "the calibration gives it no window".into(),
            Some(node) => {
                tracing::info!("the node `{name}` has joined");
                let (heard, parcels) = (Instant::now(), HashSet::new());
                // Its first frame may be slow, so it is not waited for until that is done.
                *node = Some(Follower {
                    peer,
                    heard,
                    parcels,
                    drawing: None,
                    in_step: false,
                    ready: false,
                    late: false,
                    due: None,
                });
                return;
            }
        };
        let words = format!("the node `{:.40}` is refused: {refusal}", name.escape_debug().to_string());
        if self.refusals.len() < MOST_REFUSALS && self.refusals.insert(words.clone()) {
            tracing::warn!("{words}");
        }
        _ = self.line.send.send((peer, Message::Refused(refusal)));
    }
}
