//! The policy nets inside the binary.

use std::sync::OnceLock;

use super::{PolicyNet, PolicyWeights};
use crate::{chess::Variant, engine::eval::nnue::shipped_for};

const SHIPPED: [(Variant, &[u8]); 4] = [
    (Variant::GARDNER, include_bytes!("nets/5x5.policy")),
    (Variant::CHESS_5X6, include_bytes!("nets/5x6.policy")),
    (Variant::LOS_ALAMOS, include_bytes!("nets/6x6.policy")),
    (Variant::CHESS, include_bytes!("nets/8x8.policy")),
];

impl PolicyWeights {
    pub fn embedded(variant: Variant) -> Option<Self> {
        shipped_for(&SHIPPED, variant).map(unpack)
    }
}

impl PolicyNet {
    /// Unpacked on first use, which keeps the start quick.
    pub fn embedded(variant: Variant) -> Option<&'static Self> {
        static NETS: [OnceLock<PolicyNet>; SHIPPED.len()] = [const { OnceLock::new() }; _];
        shipped_for(&SHIPPED, variant).map(|at| NETS[at].get_or_init(|| Self::new(&unpack(at))))
    }
}

fn unpack(at: usize) -> PolicyWeights {
    let (variant, bytes) = SHIPPED[at];
    PolicyWeights::from_bytes(bytes, variant.size()).expect("an embedded policy net is whole, and for its board")
}
