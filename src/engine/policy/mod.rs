//! The policy net, which says how likely each quiet move is to be the best. The search orders, reduces and prunes by it
//! where the histories know nothing yet.
//!
//! The position is summed into one small hidden layer under SCReLU. A move's logit is the product of that layer with
//! the output weights of its origin and its target.

mod embedded;
pub mod features;
mod file;

use features::{PolicyFeatures, PolicyLayout};

use crate::{
    chess::{BoardSize, PieceSquare, Position, Square},
    platform::cpu::{ByteBlock, Cpu},
};

pub const WIDTH: usize = 64;
/// The integer that stands for 1.0 in every weight and in the hidden layer.
pub const UNIT: i16 = 64;
/// The integer that stands for a logit of 1.0 in the net's answers.
pub const LOGIT: i32 = 256;

/// A policy net's numbers as they are stored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct PolicyWeights {
    pub size: BoardSize,
    pub values: Vec<i8>,
}

/// [`PolicyWeights`] laid out for the kernels.
pub struct PolicyNet {
    layout: PolicyLayout,
    rows: Vec<ByteBlock>,
}

impl PolicyNet {
    pub fn new(weights: &PolicyWeights) -> Self {
        Self { layout: PolicyLayout::new(weights.size), rows: bytemuck::pod_collect_to_vec(&weights.values) }
    }

    /// `earlier` has the piece and the target of the last two moves.
    #[inline(always)]
    pub fn look_at<'a>(&'a self, position: &'a Position, earlier: [PieceSquare; 2]) -> Policy<'a> {
        let (features, rows) = (PolicyFeatures::new(&self.layout, position), self.rows.as_slice());
        let mut sums = [0; WIDTH];
        for arrival in earlier {
            add_row(&mut sums, &rows[features.earlier_move_row(arrival)]);
        }
        for square in position.occupied() {
            add_row(&mut sums, &rows[features.piece_row(square)]);
        }
        let mut hidden = ByteBlock([0; WIDTH]);
        for (value, sum) in hidden.0.iter_mut().zip(&sums) {
            let clamped = (*sum).clamp(0, UNIT);
            *value = ((clamped * clamped + UNIT / 2) >> UNIT.ilog2()) as i8;
        }
        Policy { position, features, rows, hidden }
    }
}

/// The net's opinion of one position.
pub struct Policy<'a> {
    position: &'a Position,
    features: PolicyFeatures<'a>,
    rows: &'a [ByteBlock],
    /// After SCReLU.
    hidden: ByteBlock,
}

impl Policy<'_> {
    /// The logits of one piece's quiet moves, by their targets.
    #[inline(always)]
    pub fn logits_from(&self, cpu: impl Cpu, from: Square) -> impl Fn(Square) -> i32 {
        let piece = self.position.piece_on(from);
        let [place, context] = self.features.origin_rows(piece, from);
        let origin = cpu.byte_dot(&self.hidden, [&self.rows[place], &self.rows[context]]);
        #[inline(always)]
        move |to| {
            let [place, context] = self.features.target_rows(piece, to);
            let target = cpu.byte_dot(&self.hidden, [&self.rows[place], &self.rows[context]]);
            (origin + target) >> (i32::from(UNIT).pow(2) / LOGIT).ilog2()
        }
    }
}

#[inline(always)]
fn add_row(sums: &mut [i16; WIDTH], row: &ByteBlock) {
    for (sum, &weight) in sums.iter_mut().zip(&row.0) {
        *sum += i16::from(weight);
    }
}
