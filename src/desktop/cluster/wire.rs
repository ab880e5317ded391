//! The messages, and the threads that carry them.

use std::collections::{HashMap, VecDeque};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::connection::{self, Role};
use crate::formats::hashed::Hash;

const PING_INTERVAL: Duration = Duration::from_millis(150);
/// A peer's network thread answers however slowly it draws, so a peer that is silent for this long has gone.
pub const SILENCE: Duration = Duration::from_millis(800);
/// The most messages that wait for the frame's thread to read them.
const BACKLOG: usize = 4096;
/// Of connections that have yet to show that they know the secret. The oldest makes way for a new one.
pub(super) const MOST_STRANGERS: usize = 128;

/// What every PC must agree on.
#[derive(Clone)]
pub struct Identity {
    pub version: String,
    /// The hash of the calibration, and of any head, person, object and font.
    pub room: Hash,
    pub secret: Vec<u8>,
}

/// The first two variants keep their place and form, so that versions can tell that they differ.
#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Hello {
        name: String,
        version: String,
        room: Hash,
        /// Drawn once by each run of a node, which tells its return from another PC's use of its name.
        run: u64,
    },
    Refused(String),
    Ping,
    /// The contents of a `Hashed` value, which a snapshot names only by its hash.
    Blob(Vec<u8>),
    Frame(u64, Vec<u8>),
    /// With the time that it took to draw.
    Ready(u64, Duration),
    Present(u64),
}

pub struct Received {
    pub message: Message,
    /// Whether the message was signed with our secret.
    pub signed: bool,
}

/// The leader's number for a connection.
pub type Peer = u64;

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

/// What a connection delivers: its messages, and then `None` when it ends.
pub type Delivery = Option<Received>;

/// Starts the leader's network thread, which keeps each connection alive by itself.
pub fn listen(address: SocketAddr, identity: Identity) -> Result<Channel<(Peer, Message), (Peer, Delivery)>> {
    let runtime = runtime()?;
    let listener = runtime.block_on(TcpListener::bind(address)).with_context(|| {
        format!("cannot listen on {address}; is a leader running already, and is this that PC? A node needs --node")
    })?;
    let (sender, mut outgoing) = unbounded_channel();
    let (incoming, receiver) = mpsc::sync_channel(BACKLOG);
    let task = async move {
        let mut queues: HashMap<Peer, UnboundedSender<Message>> = HashMap::new();
        let mut strangers: VecDeque<(JoinHandle<()>, Arc<AtomicBool>)> = VecDeque::new();
        for peer in 0.. {
            tokio::select! {
                next = outgoing.recv() => {
                    let Some((peer, message)) = next else { return };
                    queues.get(&peer).inspect(|queue| _ = queue.send(message));
                }
                accepted = listener.accept() => {
                    let Ok((stream, _)) = accepted else { continue };
                    queues.retain(|_, queue| !queue.is_closed());
                    strangers.retain(|(task, is_known)| !task.is_finished() && !is_known.load(Ordering::Relaxed));
                    if strangers.len() == MOST_STRANGERS {
                        strangers.pop_front().inspect(|(task, _)| task.abort());
                    }
                    let (queue, queued) = unbounded_channel();
                    queues.insert(peer, queue);
                    let is_known = Arc::new(AtomicBool::new(false));
                    let serving = serve(stream, peer, identity.secret.clone(), queued, incoming.clone(), is_known.clone());
                    strangers.push_back((tokio::spawn(serving), is_known));
                }
            }
        }
    };
    std::thread::spawn(move || runtime.block_on(task));
    Ok(Channel { sender, receiver })
}

/// The leader's end of one connection. It sets `is_known` at the first signed message.
async fn serve(
    stream: TcpStream,
    peer: Peer,
    secret: Vec<u8>,
    mut queued: UnboundedReceiver<Message>,
    incoming: mpsc::SyncSender<(Peer, Delivery)>,
    is_known: Arc<AtomicBool>,
) {
    let deliver = |delivery: Delivery| {
        is_known.fetch_or(delivery.as_ref().is_some_and(|received| received.signed), Ordering::Relaxed);
        is_taken(incoming.try_send((peer, delivery)))
    };
    converse(stream, Role::Leader, &secret, None, &mut queued, deliver).await
}

/// Starts a node's network thread, which connects again whenever the leader falls silent.
pub fn connect(address: SocketAddr, identity: Identity, name: String) -> Result<Channel<Message, Delivery>> {
    let (sender, mut outgoing) = unbounded_channel();
    let (incoming, receiver) = mpsc::sync_channel(BACKLOG);
    let Identity { version, room, secret } = identity;
    let run = getrandom::u64()?;
    let task = async move {
        while !outgoing.is_closed() {
            if let Ok(Ok(stream)) = timeout(SILENCE / 2, TcpStream::connect(address)).await {
                let hello = Message::Hello { name: name.clone(), version: version.clone(), room, run };
                let deliver = |delivery| is_taken(incoming.try_send(delivery));
                converse(stream, Role::Node, &secret, Some(hello), &mut outgoing, deliver).await;
            }
            sleep(PING_INTERVAL / 3).await;
        }
    };
    let runtime = runtime()?;
    std::thread::spawn(move || runtime.block_on(task));
    Ok(Channel { sender, receiver })
}

/// Sends `first` and then what is queued, and delivers what arrives, until the connection breaks or falls silent, or
/// a message cannot be delivered.
async fn converse(
    stream: TcpStream,
    role: Role,
    secret: &[u8],
    first: Option<Message>,
    queued: &mut UnboundedReceiver<Message>,
    deliver: impl Fn(Delivery) -> bool,
) {
    let Ok(Ok((mut reader, mut writer))) = timeout(SILENCE, connection::open(stream, role, secret)).await else {
        return;
    };
    let read = async {
        while let Ok(Ok(received)) = timeout(SILENCE, reader.read()).await {
            let is_ping = matches!(received.message, Message::Ping);
            let is_strangers = !received.signed && (!is_ping || role == Role::Leader);
            if !is_ping && !deliver(Some(received)) {
                return;
            }
            // A stranger gets one message, and time to hear why it is refused.
            if is_strangers {
                return sleep(SILENCE).await;
            }
        }
    };
    let write = async {
        let mut next = Some(first.unwrap_or(Message::Ping));
        while let Some(message) = next
            && writer.write(&message).await.is_ok()
        {
            next = timeout(PING_INTERVAL, queued.recv()).await.unwrap_or(Some(Message::Ping));
        }
    };
    tokio::select! {
        () = read => {}
        () = write => {}
    }
    drop((reader, writer));
    // Were this lost, a node that had gone would keep its name.
    while !deliver(None) {
        sleep(PING_INTERVAL).await;
    }
}

/// False while the backlog is full.
fn is_taken<T>(outcome: Result<(), mpsc::TrySendError<T>>) -> bool {
    !matches!(outcome, Err(mpsc::TrySendError::Full(_)))
}
