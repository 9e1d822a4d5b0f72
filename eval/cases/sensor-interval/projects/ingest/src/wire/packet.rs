use super::{frame, socket::Session, trailer, PeerId};

pub struct Packet {
    pub peer: PeerId,
    pub body: Vec<u8>,
    pub session: Session,
}

impl Packet {
    pub async fn ack(&self, period: u32) -> anyhow::Result<()> {
        let mut out = frame::ack(period);
        out.extend(trailer::next(&self.session.db, self.peer).await?);
        self.session.write(&out).await
    }

    pub async fn reject_unknown_peer(&self) -> anyhow::Result<()> {
        self.session.write(&frame::UNKNOWN_PEER).await
    }
}
