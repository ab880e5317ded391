//! The messages, their signatures, and the threads that carry them.

use std::net::SocketAddr;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::{Instant, timeout};
use zeromq::{DealerSocket, RouterSocket, Socket, SocketRecv, SocketSend, ZmqMessage};

use crate::formats::hashed::Hash;

const SIGNATURE_BYTES: usize = 32;
const PING_INTERVAL: Duration = Duration::from_millis(150);
/// A peer's network thread answers however slowly it draws, so a peer that is silent for this long has gone.
pub const SILENCE: Duration = Duration::from_millis(800);
/// The most messages that wait for the frame's thread to read them.
const BACKLOG: usize = 4096;

/// What every PC must agree on.
#[derive(Clone)]
pub struct Identity {
    pub version: String,
    /// The hash of the calibration, and of any head, object and font.
    pub room: Hash,
    pub secret: Vec<u8>,
}

/// The first two variants keep their place and form, so that any two versions can tell that they differ.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Hello {
        name: String,
        version: String,
        room: Hash,
    },
    Refused(String),
    /// The leader does not know this connection.
    Forgotten,
    Ping,
    /// The contents of a `Hashed` value, which a snapshot names only by its hash.
    Blob(Vec<u8>),
    Frame(u64, Vec<u8>),
    Ready(u64),
    Present(u64),
}

pub struct Received {
    pub message: Message,
    /// Whether the message was signed with our secret.
    pub signed: bool,
}

/// ZeroMQ's routing id for a node's connection.
pub type Peer = Vec<u8>;

impl Identity {
    fn signer(&self, body: &[u8]) -> Hmac<Sha256> {
        Hmac::new_from_slice(&self.secret).expect("a key may have any length").chain_update(body)
    }

    /// The message's signature, followed by the message.
    fn encode(&self, message: &Message) -> ZmqMessage {
        let body = postcard::to_stdvec(message).expect("a message is plain data");
        let signature = self.signer(&body).finalize().into_bytes();
        [&signature[..], &body].concat().into()
    }

    fn decode(&self, bytes: &[u8]) -> Option<Received> {
        let (signature, body) = bytes.split_at_checked(SIGNATURE_BYTES)?;
        let message = postcard::from_bytes(body).ok()?;
        let signed = self.signer(body).verify_slice(signature).is_ok();
        Some(Received { message, signed })
    }
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// The queues to and from a network thread, which stops when they are dropped.
pub struct Channel<Out, In> {
    sender: UnboundedSender<Out>,
    pub receiver: mpsc::Receiver<In>,
}

impl<Out, In> Channel<Out, In> {
    /// Delivery is not confirmed: a lost connection is detected by its silence.
    pub fn send(&self, message: Out) {
        _ = self.sender.send(message);
    }
}

/// Starts the leader's network thread, which answers pings by itself.
pub fn listen(address: SocketAddr, identity: Identity) -> Result<Channel<(Peer, Message), (Peer, Received)>> {
    let runtime = runtime()?;
    let mut socket = RouterSocket::new();
    runtime.block_on(socket.bind(&format!("tcp://{address}"))).with_context(|| {
        format!("cannot listen on {address}; is a leader running already, and is this that PC? A node needs --node")
    })?;
    let (sender, mut outgoing) = unbounded_channel();
    let (incoming, receiver) = mpsc::sync_channel(BACKLOG);
    let task = async move {
        loop {
            let (peer, message): (Peer, Message) = tokio::select! {
                next = outgoing.recv() => match next {
                    Some(next) => next,
                    None => return,
                },
                Ok(frames) = socket.recv() => {
                    let Some(peer) = frames.get(0) else { continue };
                    let Some(received) = frames.get(1).and_then(|bytes| identity.decode(bytes)) else { continue };
                    let is_ping = matches!(received.message, Message::Ping);
                    _ = incoming.try_send((peer.to_vec(), received));
                    if !is_ping {
                        continue;
                    }
                    (peer.to_vec(), Message::Ping)
                }
            };
            let mut frames = identity.encode(&message);
            frames.push_front(peer.into());
            // A failed send is ignored: a peer that has gone is detected by its silence.
            _ = timeout(SILENCE / 2, socket.send(frames)).await;
        }
    };
    std::thread::spawn(move || runtime.block_on(task));
    Ok(Channel { sender, receiver })
}

/// Starts a node's network thread. Whenever the leader falls silent, the thread delivers `None` and connects again.
pub fn connect(address: SocketAddr, identity: Identity, name: String) -> Result<Channel<Message, Option<Received>>> {
    let (sender, mut outgoing) = unbounded_channel();
    let (incoming, receiver) = mpsc::sync_channel(BACKLOG);
    let hello = identity.encode(&Message::Hello { name, version: identity.version.clone(), room: identity.room });
    let task = async move {
        while !outgoing.is_closed() {
            let mut socket = DealerSocket::new();
            let connected = timeout(SILENCE / 2, socket.connect(&format!("tcp://{address}"))).await;
            if !matches!(connected, Ok(Ok(()))) {
                tokio::time::sleep(PING_INTERVAL / 3).await;
                continue;
            }
            let mut next = Some(hello.clone());
            let mut last_received = Instant::now();
            let mut pings = tokio::time::interval(PING_INTERVAL);
            while last_received.elapsed() < SILENCE {
                if let Some(frames) = next.take() {
                    _ = timeout(SILENCE, socket.send(frames)).await;
                }
                tokio::select! {
                    message = outgoing.recv() => match message {
                        Some(message) => next = Some(identity.encode(&message)),
                        None => return,
                    },
                    _ = pings.tick() => next = Some(identity.encode(&Message::Ping)),
                    Ok(frames) = socket.recv() => {
                        last_received = Instant::now();
                        let Some(received) = frames.get(0).and_then(|bytes| identity.decode(bytes)) else { continue };
                        match received.message {
                            Message::Ping => {}
                            Message::Forgotten => break,
                            _ => {
                                // A full backlog drops the message rather than block the pings.
                                _ = incoming.try_send(Some(received));
                            }
                        }
                    }
                }
            }
            _ = incoming.try_send(None);
        }
    };
    let runtime = runtime()?;
    std::thread::spawn(move || runtime.block_on(task));
    Ok(Channel { sender, receiver })
}
