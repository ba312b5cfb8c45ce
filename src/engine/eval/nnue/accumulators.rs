//! The NNUE update: each ply's accumulators, the hidden layer's sums, follow from the last ply's and the move.

use super::{Net, QA, features::Perspective, refresh::RefreshCache};
use crate::{
    chess::{DirtyPieces, PieceSquare, Position, Score},
    platform::cpu::{Block, Cpu, LANES},
};

/// Every ply of a search, indexed by a byte.
const PLIES: usize = 256;

#[derive(Clone, Copy, Default)]
struct PlyState {
    score: Score,
    /// The mover's and the opponent's.
    perspectives: [Perspective; 2],
}

pub struct Accumulators {
    states: [PlyState; PLIES],
    /// For each ply, the mover's row and then the opponent's.
    sums: Vec<Block>,
    cache: RefreshCache,
}

impl Default for Accumulators {
    fn default() -> Self {
        Self { states: [PlyState::default(); PLIES], sums: Vec::new(), cache: RefreshCache::default() }
    }
}

impl Accumulators {
    pub fn start(&mut self, cpu: impl Cpu, net: &Net, root: &Position) {
        self.sums.resize(self.sums.len().max(2 * net.blocks), Block([0; LANES]));
        let perspectives = [root.side_to_move(), !root.side_to_move()].map(|color| Perspective::of(root, color));
        self.cache.clear();
        let sums = &mut self.sums[..2 * net.blocks];
        for (row, perspective) in sums.chunks_mut(net.blocks).zip(perspectives) {
            self.cache.refresh(net, root, perspective, row);
        }
        self.states[0] = PlyState { score: net.output(cpu, root, sums), perspectives };
    }

    #[inline(always)]
    pub fn score(&self, ply: usize) -> Score {
        self.states[ply % PLIES].score
    }

    /// Works out `ply`, where `position` stands, from the ply before. The usual widths get unrolled copies.
    #[inline(always)]
    pub fn update(&mut self, cpu: impl Cpu, net: &Net, position: &Position, ply: usize, change: DirtyPieces) {
        match net.blocks {
            4 => self.update_blocks::<4>(cpu, net, position, ply, change),
            8 => self.update_blocks::<8>(cpu, net, position, ply, change),
            12 => self.update_blocks::<12>(cpu, net, position, ply, change),
            _ => self.update_blocks::<0>(cpu, net, position, ply, change),
        }
    }

    /// `BLOCKS` is the net's own, or zero for any.
    #[inline(always)]
    fn update_blocks<const BLOCKS: usize>(
        &mut self,
        cpu: impl Cpu,
        net: &Net,
        position: &Position,
        ply: usize,
        change: DirtyPieces,
    ) {
        cpu.call(
            self,
            position,
            net,
            ply,
            change,
            #[inline(always)]
            move |this, position, net, ply, change| {
                if this.follow::<BLOCKS>(cpu, net, position, ply, change).is_none() {
                    // A function of its own, so that the usual way needs few registers.
                    cpu.call(
                        this,
                        position,
                        net,
                        ply,
                        change,
                        #[inline(always)]
                        move |this, position, net, ply, change| {
                            this.rebuild::<BLOCKS>(cpu, net, position, ply, change);
                        },
                    );
                }
            },
        );
    }

    /// The usual way, which is open if both perspectives stay and the line has been this long before.
    #[inline(always)]
    fn follow<const BLOCKS: usize>(
        &mut self,
        cpu: impl Cpu,
        net: &Net,
        position: &Position,
        ply: usize,
        change: DirtyPieces,
    ) -> Option<()> {
        let (blocks, earlier) = (if BLOCKS == 0 { net.blocks } else { BLOCKS }, (ply - 1) % PLIES);
        let (before, after) =
            self.sums.get_mut(earlier * 2 * blocks..(earlier + 2) * 2 * blocks)?.split_at_mut(2 * blocks);
        let [moved, waited] = self.states[earlier].perspectives;
        let (weights, bias) = net.output_layer(position, blocks);
        let theirs = step(cpu, net, moved, change, &before[..blocks], &mut after[blocks..], &weights[blocks..])?;
        let ours = step(cpu, net, waited, change, &before[blocks..], &mut after[..blocks], &weights[..blocks])?;
        let score = net.centipawns(ours.wrapping_add(theirs), bias);
        self.states[ply % PLIES] = PlyState { score, perspectives: [waited, moved] };
        Some(())
    }

    #[inline(always)]
    fn rebuild<const BLOCKS: usize>(
        &mut self,
        cpu: impl Cpu,
        net: &Net,
        position: &Position,
        ply: usize,
        change: DirtyPieces,
    ) {
        let (blocks, earlier) = (if BLOCKS == 0 { net.blocks } else { BLOCKS }, (ply - 1) % PLIES);
        let end = (earlier + 2) * 2 * blocks;
        if self.sums.len() < end {
            self.sums.resize(end, Block([0; LANES]));
        }
        let (before, after) = self.sums[end - 4 * blocks..end].split_at_mut(2 * blocks);
        let (waited, moved) =
            (self.states[earlier].perspectives[1], Perspective::of(position, !position.side_to_move()));
        let (weights, bias) = net.output_layer(position, blocks);
        self.cache.refresh(net, position, moved, &mut after[blocks..]);
        let score = if let Some(ours) =
            step(cpu, net, waited, change, &before[blocks..], &mut after[..blocks], &weights[..blocks])
        {
            net.centipawns(ours.wrapping_add(cpu.screlu_dot(&after[blocks..], &weights[blocks..], QA)), bias)
        } else {
            self.cache.refresh(net, position, waited, &mut after[..blocks]);
            net.output(cpu, position, after)
        };
        self.states[ply % PLIES] = PlyState { score, perspectives: [waited, moved] };
    }
}

/// Follows a move in one perspective, and gives that one's part of the output. Castling moves two pieces, and is rare
/// enough for a refresh.
#[inline(always)]
fn step(
    cpu: impl Cpu,
    net: &Net,
    perspective: Perspective,
    change: DirtyPieces,
    before: &[Block],
    after: &mut [Block],
    weights: &[Block],
) -> Option<i32> {
    let blocks = after.len();
    let added = net.row(perspective, change.added, blocks).filter(|_| !change.is_castling)?;
    let removed = net.row(perspective, change.removed, blocks)?;
    if change.captured == PieceSquare::NONE {
        return Some(cpu.fill_and_screlu_dot(
            after,
            weights,
            QA,
            #[inline(always)]
            |index| before[index].plus(&added[index]).minus(&removed[index]),
        ));
    }
    let captured = net.row(perspective, change.captured, blocks)?;
    Some(cpu.fill_and_screlu_dot(
        after,
        weights,
        QA,
        #[inline(always)]
        |index| before[index].plus(&added[index]).minus(&removed[index]).minus(&captured[index]),
    ))
}
