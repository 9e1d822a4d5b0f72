mod frame;
mod packet;
mod socket;
mod trailer;

pub use socket::listen;

pub type PeerId = [u8; 8];
