//! The policy file, as `docs/training.md` lays it out.

use super::{PolicyWeights, WIDTH, features};
use crate::chess::BoardSize;

const MAGIC: &[u8; 8] = b"SPRATPOL";
const VERSION: u16 = 1;

fn header(size: BoardSize) -> Vec<u8> {
    [MAGIC.as_slice(), &VERSION.to_le_bytes(), &[size.files, size.ranks]].concat()
}

impl PolicyWeights {
    /// `None` unless the bytes are a whole policy net for this board.
    pub fn from_bytes(bytes: &[u8], size: BoardSize) -> Option<Self> {
        let values = bytes.strip_prefix(header(size).as_slice())?;
        (values.len() == features::rows(size) * WIDTH)
            .then(|| Self { size, values: bytemuck::cast_slice(values).to_vec() })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [header(self.size).as_slice(), bytemuck::cast_slice(&self.values)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_net_opens_whole_and_only_for_its_board() {
        let bytes = include_bytes!("../../../tests/stored/policy/gardner.policy");
        let size = BoardSize::square(5);
        assert_eq!(PolicyWeights::from_bytes(bytes, size).unwrap().to_bytes(), bytes);
        assert_eq!(PolicyWeights::from_bytes(bytes, BoardSize::square(6)), None);
        assert_eq!(PolicyWeights::from_bytes(&bytes[..bytes.len() - 1], size), None);
    }
}
