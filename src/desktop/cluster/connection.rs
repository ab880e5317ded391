//! Signed messages over one TCP connection.
//!
//! Each side opens with a random nonce. A message is then its length, its signature and its body. The signature covers
//! both nonces, the sender's role and the message's number, so nothing that was recorded can be sent again.

use anyhow::{Result, ensure};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};

use super::wire::{Message, Received};

const NONCE_BYTES: usize = 16;
const SIGNATURE_BYTES: usize = 32;
/// From a node, or from anyone who has yet to show that they know the secret.
const LARGEST_SMALL_BYTES: u32 = 4096;
/// From the leader. The largest is a site's language.
const LARGEST_BYTES: u32 = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Leader,
    Node,
}

/// For one direction.
struct Signer {
    keyed: Hmac<Sha256>,
    count: u64,
}

impl Signer {
    fn new(secret: &[u8], sender: Role, nonces: [[u8; NONCE_BYTES]; 2]) -> Signer {
        let keyed = Hmac::<Sha256>::new_from_slice(secret).expect("a key may have any length");
        Signer { keyed: keyed.chain_update([sender as u8]).chain_update(nonces.as_flattened()), count: 0 }
    }

    fn next(&mut self, body: &[u8]) -> Hmac<Sha256> {
        self.count += 1;
        self.keyed.clone().chain_update(self.count.to_le_bytes()).chain_update(body)
    }
}

pub struct Reader {
    stream: OwnedReadHalf,
    signer: Signer,
    sender: Role,
    largest_bytes: u32,
}

pub struct Writer {
    stream: OwnedWriteHalf,
    signer: Signer,
}

pub async fn open(mut stream: TcpStream, role: Role, secret: &[u8]) -> Result<(Reader, Writer)> {
    stream.set_nodelay(true)?;
    let [mut ours, mut theirs] = [[0; NONCE_BYTES]; 2];
    getrandom::fill(&mut ours)?;
    stream.write_all(&ours).await?;
    stream.read_exact(&mut theirs).await?;
    let sender = if role == Role::Leader { Role::Node } else { Role::Leader };
    let (reading, writing) = stream.into_split();
    let signer = Signer::new(secret, sender, [theirs, ours]);
    Ok((
        Reader { stream: reading, signer, sender, largest_bytes: LARGEST_SMALL_BYTES },
        Writer { stream: writing, signer: Signer::new(secret, role, [ours, theirs]) },
    ))
}

impl Reader {
    pub async fn read(&mut self) -> Result<Received> {
        let length = self.stream.read_u32().await?;
        ensure!(length <= self.largest_bytes, "the message is too long");
        let mut bytes = vec![0; SIGNATURE_BYTES + length as usize];
        self.stream.read_exact(&mut bytes).await?;
        let (signature, body) = bytes.split_at(SIGNATURE_BYTES);
        let signed = self.signer.next(body).verify_slice(signature).is_ok();
        if signed && self.sender == Role::Leader {
            self.largest_bytes = LARGEST_BYTES;
        }
        Ok(Received { message: postcard::from_bytes(body)?, signed })
    }
}

impl Writer {
    pub async fn write(&mut self, message: &Message) -> Result<()> {
        let body = postcard::to_stdvec(message)?;
        let signature = self.signer.next(&body).finalize().into_bytes();
        let length = u32::try_from(body.len())?.to_be_bytes();
        Ok(self.stream.write_all(&[&length[..], &signature, &body].concat()).await?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpListener, TcpStream};
    use std::time::Duration;

    use super::super::wire::{self, Identity};
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn identity() -> Identity {
        Identity { version: "1".into(), room: Default::default(), secret: b"sesame".into() }
    }

    fn free_address() -> SocketAddr {
        TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
    }

    #[test]
    fn a_huge_length_ends_only_its_own_connection() {
        let address = free_address();
        let leader = wire::listen(address, identity()).unwrap();
        let mut stranger = TcpStream::connect(address).unwrap();
        stranger.write_all(&[0xff; NONCE_BYTES + 4]).unwrap();
        assert!(leader.receiver.recv_timeout(PATIENCE).unwrap().1.is_none());

        let _node = wire::connect(address, identity(), "a".into()).unwrap();
        assert!(leader.receiver.recv_timeout(PATIENCE).unwrap().1.is_some_and(|hello| hello.signed));
    }

    #[test]
    fn a_crowd_of_strangers_neither_shuts_out_a_newcomer_nor_displaces_a_node() {
        let address = free_address();
        let leader = wire::listen(address, identity()).unwrap();
        let node = wire::connect(address, identity(), "a".into()).unwrap();
        let (peer, _) = leader.receiver.recv_timeout(PATIENCE).unwrap();
        let greeted = |_| {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.read_exact(&mut [0; NONCE_BYTES]).unwrap();
            stream
        };
        let _strangers: Vec<TcpStream> = (0..2 * wire::MOST_STRANGERS).map(greeted).collect();
        node.send(Message::Ready(1, Duration::ZERO));
        let (sender, delivery) = leader.receiver.recv_timeout(PATIENCE).unwrap();
        assert!(sender == peer && matches!(delivery, Some(Received { message: Message::Ready(1, _), .. })));
    }

    #[test]
    fn a_greeting_that_was_overheard_is_not_believed_again() {
        let address = free_address();
        let leader = wire::listen(address, identity()).unwrap();
        let relay = TcpListener::bind("127.0.0.1:0").unwrap();
        let _node = wire::connect(relay.local_addr().unwrap(), identity(), "a".into()).unwrap();
        let (mut to_node, _) = relay.accept().unwrap();
        let mut to_leader = TcpStream::connect(address).unwrap();
        let take = |from: &mut TcpStream, count: usize| {
            let mut bytes = vec![0; count];
            from.read_exact(&mut bytes).unwrap();
            bytes
        };
        to_node.write_all(&take(&mut to_leader, NONCE_BYTES)).unwrap();
        let mut overheard = take(&mut to_node, NONCE_BYTES + 4);
        overheard.extend(take(&mut to_node, SIGNATURE_BYTES + usize::from(overheard[NONCE_BYTES + 3])));

        let is_believed = |mut connection: TcpStream| {
            connection.write_all(&overheard).unwrap();
            let mut deliveries = std::iter::repeat_with(|| leader.receiver.recv_timeout(PATIENCE).unwrap());
            let hello = deliveries.find_map(|(_, delivery)| delivery).unwrap();
            assert!(matches!(hello.message, Message::Hello { .. }));
            hello.signed
        };
        assert!(is_believed(to_leader));
        assert!(!is_believed(TcpStream::connect(address).unwrap()));
    }
}
