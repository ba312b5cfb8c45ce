//! The nets inside the binary.

use std::sync::{Arc, OnceLock};

use super::{Net, Shape, Weights};
use crate::chess::Variant;

const SHIPPED: [(Variant, &[u8]); 4] = [
    (Variant::GARDNER, include_bytes!("../nets/5x5.net")),
    (Variant::CHESS_5X6, include_bytes!("../nets/5x6.net")),
    (Variant::LOS_ALAMOS, include_bytes!("../nets/6x6.net")),
    (Variant::CHESS, include_bytes!("../nets/8x8.net")),
];

/// The net that was given at build time comes before the shipped ones.
const GIVEN: Option<&[u8]> = cfg_select! {
    evalfile => Some(include_bytes!(env!("EVALFILE"))),
    _ => None,
};

fn unpack(bytes: &[u8]) -> Arc<Net> {
    let weights =
        Weights::from_bytes(bytes).unwrap_or_else(|cause| panic!("this build's EVALFILE cannot be used: {cause}"));
    Arc::new(Net::new(&weights))
}

/// A shipped net also serves its rules from any other start position.
pub fn shipped_for(shipped: &[(Variant, &[u8])], variant: Variant) -> Option<usize> {
    let kin = if variant.plays_like(Variant::MINICHESS) { Variant::GARDNER } else { variant };
    shipped.iter().position(|&(own, _)| kin.plays_like(own))
}

impl Weights {
    /// Marked as a net for `variant`.
    pub fn embedded(variant: Variant) -> Option<Self> {
        let given = GIVEN.and_then(|bytes| Self::from_bytes(bytes).ok()?.for_variant(variant).ok());
        let weights = given.or_else(|| Self::from_bytes(SHIPPED[shipped_for(&SHIPPED, variant)?].1).ok())?;
        Some(Self { shape: Shape::new(variant, weights.shape.width, weights.shape.buckets), ..weights })
    }
}

impl Net {
    /// Unpacked on first use, which keeps the start quick.
    pub fn embedded(variant: Variant) -> Option<Arc<Self>> {
        static GIVEN_NET: OnceLock<Option<Arc<Net>>> = OnceLock::new();
        static NETS: [OnceLock<Arc<Net>>; SHIPPED.len()] = [const { OnceLock::new() }; _];
        let given = GIVEN_NET.get_or_init(|| GIVEN.map(unpack)).as_ref().filter(|net| net.shape.serves(variant));
        given
            .or_else(|| shipped_for(&SHIPPED, variant).map(|at| NETS[at].get_or_init(|| unpack(SHIPPED[at].1))))
            .cloned()
    }
}
