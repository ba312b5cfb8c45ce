//! The accumulator refresh, for a move that an update cannot follow. Each perspective keeps the sums of its last refresh
//! (a "Finny table"), from which only a few pieces will have moved.

use super::{
    Net,
    features::{PERSPECTIVES, Perspective},
};
use crate::{
    chess::{Bitboard, Color, PieceKind, PieceSquare, Position},
    platform::cpu::Block,
};

#[derive(Default)]
pub struct RefreshCache([CachedRow; PERSPECTIVES]);

#[derive(Default)]
struct CachedRow {
    /// What `sums` stands for, if anything.
    position: Option<Position>,
    sums: Vec<Block>,
}

impl RefreshCache {
    /// Must come before the first refresh with another net.
    pub fn clear(&mut self) {
        for cached in &mut self.0 {
            cached.position = None;
        }
    }

    #[inline(always)]
    pub fn refresh(&mut self, net: &Net, position: &Position, perspective: Perspective, sums: &mut [Block]) {
        let (cached, blocks) = (&mut self.0[perspective.index()], sums.len());
        let row = |position: &Position, square| {
            let piece = PieceSquare::new((position.piece_on(square), square));
            net.row(perspective, piece, blocks).expect("the perspective is its king's")
        };
        let mut changed = Bitboard::ALL;
        if let Some(earlier) = &cached.position {
            changed = difference(earlier, position);
            sums.copy_from_slice(&cached.sums[..blocks]);
            for square in changed & earlier.occupied() {
                combine(sums, row(earlier, square), Block::minus);
            }
        } else {
            sums.copy_from_slice(&net.biases()[..blocks]);
        }
        for square in changed & position.occupied() {
            combine(sums, row(position, square), Block::plus);
        }
        cached.position = Some(*position);
        cached.sums.clear();
        cached.sums.extend_from_slice(sums);
    }
}

/// The squares that hold something else.
#[inline(always)]
fn difference(one: &Position, other: &Position) -> Bitboard {
    let by_color = one.by_color(Color::White) ^ other.by_color(Color::White);
    PieceKind::ALL.into_iter().fold(by_color, |changed, kind| changed | one.by_kind(kind) ^ other.by_kind(kind))
}

#[inline(always)]
fn combine(sums: &mut [Block], row: &[Block], operation: impl Fn(Block, &Block) -> Block) {
    for index in 0..row.len() {
        sums[index] = operation(sums[index], &row[index]);
    }
}
