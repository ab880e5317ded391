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

use crate::parcel::Hash;

const SIGNATURE_BYTES: usize = 32;
const PING: Duration = Duration::from_millis(150);
/// A peer's network thread answers however slowly it draws, so this much silence means that it has gone.
pub const SILENCE: Duration = Duration::from_millis(800);
/// Of messages that the frame's thread has not yet read.
const BACKLOG: usize = 4096;

/// What every PC must agree on.
#[derive(Clone)]
pub struct Identity {
    pub version: String,
    /// Of the calibration, and of any head, object and font.
    pub room: Hash,
    pub secret: Vec<u8>,
}

/// The first two keep their place and form, so that any two versions can tell that they differ.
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
    Parcel(Vec<u8>),
    Frame(u64, Vec<u8>),
    Ready(u64),
    Present(u64),
}

/// A message, and whether it was signed with our secret.
pub type Received = (Message, bool);
pub type Peer = Vec<u8>;

impl Identity {
    fn signer(&self, body: &[u8]) -> Hmac<Sha256> {
        Hmac::new_from_slice(&self.secret).expect("a key may have any length").chain_update(body)
    }

    fn seal(&self, message: &Message) -> ZmqMessage {
        let body = postcard::to_stdvec(message).expect("a message is plain data");
        [&self.signer(&body).finalize().into_bytes()[..], &body].concat().into()
    }

    fn open(&self, bytes: &[u8]) -> Option<Received> {
        let (signature, body) = bytes.split_at_checked(SIGNATURE_BYTES)?;
        Some((postcard::from_bytes(body).ok()?, self.signer(body).verify_slice(signature).is_ok()))
    }
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?)
}

/// The two ends of a network thread, which stops when they are dropped.
pub struct Line<Out, In> {
    pub send: UnboundedSender<Out>,
    pub receive: mpsc::Receiver<In>,
}

pub fn listen(address: SocketAddr, identity: Identity) -> Result<Line<(Peer, Message), (Peer, Received)>> {
    let (runtime, mut socket) = (runtime()?, RouterSocket::new());
    runtime.block_on(socket.bind(&format!("tcp://{address}"))).with_context(|| {
        format!("cannot listen on {address}; is a leader running already, and is this that PC? A node needs --node")
    })?;
    let ((send, mut outgoing), (incoming, receive)) = (unbounded_channel(), mpsc::sync_channel(BACKLOG));
    let carry = async move {
        loop {
            let (peer, message): (Peer, Message) = tokio::select! {
                next = outgoing.recv() => match next {
                    Some(next) => next,
                    None => return,
                },
                Ok(frames) = socket.recv() => {
                    let Some((peer, received)) = frames.get(0).zip(frames.get(1).and_then(|bytes| identity.open(bytes))) else { continue };
                    let is_ping = matches!(received, (Message::Ping, _));
                    _ = incoming.try_send((peer.to_vec(), received));
                    if !is_ping {
                        continue;
                    }
                    (peer.to_vec(), Message::Ping)
                }
            };
            let mut frames = identity.seal(&message);
            frames.push_front(peer.into());
            // A peer that has gone shows by its silence.
            _ = timeout(SILENCE / 2, socket.send(frames)).await;
        }
    };
    std::thread::spawn(move || runtime.block_on(carry));
    Ok(Line { send, receive })
}

/// Connects again whenever the leader falls silent, and then receives `None`.
pub fn connect(address: SocketAddr, identity: Identity, name: String) -> Result<Line<Message, Option<Received>>> {
    let ((send, mut outgoing), (incoming, receive)) = (unbounded_channel(), mpsc::sync_channel(BACKLOG));
    let hello = identity.seal(&Message::Hello { name, version: identity.version.clone(), room: identity.room });
    let carry = async move {
        while !outgoing.is_closed() {
            let mut socket = DealerSocket::new();
            if !matches!(timeout(SILENCE / 2, socket.connect(&format!("tcp://{address}"))).await, Ok(Ok(()))) {
                tokio::time::sleep(PING / 3).await;
                continue;
            }
            let (mut next, mut heard, mut pings) = (Some(hello.clone()), Instant::now(), tokio::time::interval(PING));
            while heard.elapsed() < SILENCE {
                if let Some(frames) = next.take() {
                    _ = timeout(SILENCE, socket.send(frames)).await;
                }
                tokio::select! {
                    message = outgoing.recv() => match message {
                        Some(message) => next = Some(identity.seal(&message)),
                        None => return,
                    },
                    _ = pings.tick() => next = Some(identity.seal(&Message::Ping)),
                    Ok(frames) = socket.recv() => {
                        heard = Instant::now();
                        match frames.get(0).and_then(|bytes| identity.open(bytes)) {
                            None | Some((Message::Ping, _)) => {}
                            Some((Message::Forgotten, _)) => break,
                            received => _ = incoming.try_send(received),
                        }
                    }
                }
            }
            _ = incoming.try_send(None);
        }
    };
    let runtime = runtime()?;
    std::thread::spawn(move || runtime.block_on(carry));
    Ok(Line { send, receive })
}
