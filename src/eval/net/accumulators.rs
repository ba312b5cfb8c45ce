//! The hidden layer and the score at each ply of a line.

use super::{
    Net,
    features::{Code, View},
};
use crate::{
    board::{Change, Position},
    cpu::{Block, Cpu, LANES},
    types::Score,
};

/// Every ply of a search, indexed by a byte.
const PLIES: usize = 256;

/// The inputs that a move switches, small enough for a register.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Switch {
    lifted: Code,
    placed: Code,
    captured: Code,
    /// Castling moves two men, and is rare enough to be summed afresh.
    is_castling: bool,
}

impl Switch {
    /// `None` is a pass.
    #[inline(always)]
    pub fn of(change: Option<&Change>) -> Self {
        let Some(change) = change else {
            return Self { lifted: Code::NONE, placed: Code::NONE, captured: Code::NONE, is_castling: false };
        };
        Self {
            lifted: Code::new(change.lifted),
            placed: Code::new(change.placed),
            captured: change.also_lifted.map_or(Code::NONE, Code::new),
            is_castling: change.also_placed.is_some(),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    score: Score,
    /// The mover's and the opponent's.
    views: [View; 2],
}

pub struct Accumulators {
    summaries: [Summary; PLIES],
    /// For each ply, the mover's row and then the opponent's.
    sums: Vec<Block>,
}

impl Default for Accumulators {
    fn default() -> Self {
        Self { summaries: [Summary::default(); PLIES], sums: Vec::new() }
    }
}

impl Accumulators {
    pub fn start(&mut self, cpu: impl Cpu, net: &Net, root: &Position) {
        self.sums.resize(self.sums.len().max(2 * net.blocks), Block([0; LANES]));
        let views = [root.side_to_move(), !root.side_to_move()].map(|color| View::of(root, color));
        let sums = &mut self.sums[..2 * net.blocks];
        for (row, view) in sums.chunks_mut(net.blocks).zip(views) {
            sum_afresh(net, root, view, row);
        }
        self.summaries[0] = Summary { score: net.output(cpu, root, sums), views };
    }

    #[inline(always)]
    pub fn score(&self, ply: usize) -> Score {
        self.summaries[ply % PLIES].score
    }

    /// Works out `ply`, where `position` stands, from the ply before. The usual widths get unrolled copies.
    #[inline(never)]
    pub fn advance(&mut self, cpu: impl Cpu, net: &Net, position: &Position, ply: usize, switch: Switch) {
        cpu.run(
            #[inline(always)]
            move || match net.blocks {
                2 => self.advance_by::<2>(cpu, net, position, ply, switch),
                4 => self.advance_by::<4>(cpu, net, position, ply, switch),
                6 => self.advance_by::<6>(cpu, net, position, ply, switch),
                8 => self.advance_by::<8>(cpu, net, position, ply, switch),
                _ => self.advance_by::<0>(cpu, net, position, ply, switch),
            },
        );
    }

    /// `BLOCKS` is the net's own, or zero for any.
    #[inline(always)]
    fn advance_by<const BLOCKS: usize>(
        &mut self,
        cpu: impl Cpu,
        net: &Net,
        position: &Position,
        ply: usize,
        switch: Switch,
    ) {
        let (blocks, earlier) = (if BLOCKS == 0 { net.blocks } else { BLOCKS }, (ply - 1) % PLIES);
        let end = (earlier + 2) * 2 * blocks;
        if self.sums.len() < end {
            self.sums.resize(end, Block([0; LANES]));
        }
        let (before, after) = self.sums[end - 4 * blocks..end].split_at_mut(2 * blocks);
        let [moved_before, waited] = self.summaries[earlier].views;
        let views = [waited, View::of(position, !position.side_to_move())];
        for side in 0..2 {
            let (before, after) = (&before[(1 - side) * blocks..][..blocks], &mut after[side * blocks..][..blocks]);
            // A king that has crossed the middle mirrors every input.
            if switch.is_castling || side == 1 && views[1] != moved_before {
                sum_afresh(net, position, views[side], after);
                continue;
            }
            let row = |man| net.row(views[side], man, blocks);
            let (placed, lifted, captured) = (row(switch.placed), row(switch.lifted), row(switch.captured));
            for index in 0..blocks {
                after[index] = before[index].plus(&placed[index]).minus(&lifted[index]).minus(&captured[index]);
            }
        }
        self.summaries[ply % PLIES] = Summary { score: net.output(cpu, position, after), views };
    }
}

#[inline(always)]
fn sum_afresh(net: &Net, position: &Position, view: View, sums: &mut [Block]) {
    sums.copy_from_slice(&net.biases()[..sums.len()]);
    for square in position.occupied() {
        let man = position.piece_at(square).map_or(Code::NONE, |piece| Code::new((piece, square)));
        let row = net.row(view, man, sums.len());
        for index in 0..row.len() {
            sums[index] = sums[index].plus(&row[index]);
        }
    }
}
