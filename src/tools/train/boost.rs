//! Longer steps for what many positions share.
//!
//! The noise of few games limits the rate of the weights for one piece on one square. The output layer, and what a
//! piece does on any square, are learned from far more positions, and at that rate would hardly move.

use rayon::prelude::*;

use super::{
    optimiser::{LARGEST_WEIGHT, Optimiser, descent},
    stripes::{self, Chunk, add},
};
use crate::{chess::Piece, engine::eval::nnue::Shape, platform::cpu::LANES};

/// In multiples of the learning rate.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Boost {
    /// The whole rate of the output weights.
    pub output: f32,
    /// The rate of a step that all squares of a piece take together, as under a factoriser.
    pub factoriser: f32,
}

impl Boost {
    pub const NONE: Self = Self { output: 1.0, factoriser: 0.0 };

    /// Adds to the optimiser's last step, which was at `rate`. The parameters are in stripes.
    pub(super) fn step(self, shape: Shape, parameters: &mut [f32], optimiser: &Optimiser, rate: f32) {
        if self == Self::NONE {
            return;
        }
        let (stride, rows) = (optimiser.stride(rate), stripes::rows(shape));
        let [means, squares] = [&optimiser.means, &optimiser.squares].map(|all| all.as_chunks().0.par_chunks(rows));
        let stripes = parameters.as_chunks_mut().0.par_chunks_exact_mut(rows).zip(means.zip(squares));
        stripes.for_each(|(weights, (means, squares))| {
            for piece in 0..Piece::COUNT {
                let (own_rows, mut mean, mut square) =
                    ((piece..shape.inputs()).step_by(Piece::COUNT), [0.0; LANES], [0.0; LANES]);
                for row in own_rows.clone() {
                    add(&mut mean, &means[row]);
                    add(&mut square, &squares[row]);
                }
                let change = change(&mean, &square, self.factoriser * stride);
                own_rows.for_each(|row| shift(&mut weights[row], &change));
            }
            for row in shape.inputs() + 1..rows {
                shift(&mut weights[row], &change(&means[row], &squares[row], (self.output - 1.0) * stride));
            }
        });
    }
}

fn change(means: &Chunk, squares: &Chunk, stride: f32) -> Chunk {
    std::array::from_fn(|lane| -descent(stride, means[lane], squares[lane]))
}

fn shift(weights: &mut Chunk, change: &Chunk) {
    for (weight, change) in weights.iter_mut().zip(change) {
        *weight = (*weight + change).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
}
