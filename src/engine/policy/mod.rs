//! The policy net, which says how likely each quiet move is to be the best. The search orders, reduces and prunes by it
//! where the histories know nothing yet.
//!
//! The position is summed into one small hidden layer under SCReLU. A move's logit is the product of that layer with
//! the output weights of its origin and its target.

mod embedded;
pub mod features;
mod file;

use bytemuck::{Pod, Zeroable};
use features::{PolicyFeatures, PolicyLayout};

use crate::{
    chess::{BoardSize, PieceSquare, Position, Square},
    platform::cpu::{Block, Cpu, LANES},
};

pub const WIDTH: usize = 64;
/// The integer that stands for 1.0 in every weight. The sum of four weights times this fits in 16 bits.
pub const UNIT: i16 = 64;
/// The integer that stands for a logit of 1.0 in the net's answers.
pub const LOGIT: i32 = 256;

type Row = [Block; WIDTH / LANES];

/// A row as it is stored, which fits one cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct ByteRow([[i8; LANES]; WIDTH / LANES]);

impl ByteRow {
    #[inline(always)]
    fn widened(&self) -> Row {
        let mut row = Row::zeroed();
        for index in 0..row.len() {
            for lane in 0..LANES {
                row[index].0[lane] = self.0[index][lane].into();
            }
        }
        row
    }
}

/// A policy net's numbers as they are stored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct PolicyWeights {
    pub size: BoardSize,
    pub values: Vec<i8>,
}

/// [`PolicyWeights`] laid out for the kernels.
pub struct PolicyNet {
    layout: PolicyLayout,
    rows: Vec<ByteRow>,
}

impl PolicyNet {
    pub fn new(weights: &PolicyWeights) -> Self {
        Self { layout: PolicyLayout::new(weights.size), rows: bytemuck::pod_collect_to_vec(&weights.values) }
    }

    /// `earlier` has the piece and the target of the last two moves.
    #[inline(always)]
    pub fn look_at<'a>(&'a self, position: &'a Position, earlier: [PieceSquare; 2]) -> Policy<'a> {
        let (features, rows) = (PolicyFeatures::new(&self.layout, position), self.rows.as_slice());
        let mut hidden =
            plus(rows[features.earlier_move_row(earlier[0])].widened(), &rows[features.earlier_move_row(earlier[1])]);
        for square in position.occupied() {
            hidden = plus(hidden, &rows[features.piece_row(square)]);
        }
        Policy { position, features, rows, hidden }
    }
}

/// The net's opinion of one position.
pub struct Policy<'a> {
    position: &'a Position,
    features: PolicyFeatures<'a>,
    rows: &'a [ByteRow],
    hidden: Row,
}

impl Policy<'_> {
    /// The logits of one piece's quiet moves, by their targets.
    #[inline(always)]
    pub fn logits_from(&self, cpu: impl Cpu, from: Square) -> impl Fn(Square) -> i32 {
        let piece = self.position.piece_on(from);
        let [place, context] = self.features.origin_rows(piece, from);
        let origin = plus(self.rows[place].widened(), &self.rows[context]);
        #[inline(always)]
        move |to| {
            let [place, context] = self.features.target_rows(piece, to);
            let weights = plus(plus(origin, &self.rows[place]), &self.rows[context]);
            cpu.screlu_dot(&self.hidden, &weights, UNIT) >> (i32::from(UNIT).pow(3) / LOGIT).ilog2()
        }
    }
}

#[inline(always)]
fn plus(mut sums: Row, row: &ByteRow) -> Row {
    let row = row.widened();
    for index in 0..sums.len() {
        sums[index] = sums[index].plus(&row[index]);
    }
    sums
}
