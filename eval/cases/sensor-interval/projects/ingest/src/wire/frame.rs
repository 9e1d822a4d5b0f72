pub const UNKNOWN_PEER: [u8; 1] = [0x7f];

pub fn ack(period: u32) -> Vec<u8> {
    [&[0x01][..], &period.to_le_bytes()].concat()
}
