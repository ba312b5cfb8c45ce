//! The policy net in floating point, with its loss and gradient. Each move is a logistic regression of its own, so that
//! a logit means the same in every position and the search need not normalise.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::examples::{Example, Examples};
use crate::{
    chess::BoardSize,
    engine::{
        eval::nnue,
        policy::{PolicyWeights, UNIT, WIDTH, features},
    },
    platform::cpu::LANES,
    tools::train::{floats::Floats, model::total, sigmoid, stripes::add},
};

type FloatRow = [f32; WIDTH];

pub struct PolicyModel {
    pub size: BoardSize,
    pub parameters: Floats,
}

impl PolicyModel {
    pub fn random(size: BoardSize, random: &mut Xoshiro256PlusPlus) -> Self {
        let hidden_rows = features::first_output_row(nnue::features::count(size));
        // A little above zero, so that every hidden value starts awake.
        let mut value = |row| if row < hidden_rows { 0.02 } else { 0.0 } + random.random_range(-0.04..0.04);
        Self { size, parameters: (0..features::rows(size) * WIDTH).map(|index| value(index / WIDTH)).collect() }
    }

    pub fn from_weights(weights: &PolicyWeights) -> Self {
        let parameters = weights.values.iter().map(|&value| f32::from(value) / f32::from(UNIT)).collect();
        Self { size: weights.size, parameters }
    }

    pub fn quantise(&self) -> PolicyWeights {
        let values = self.parameters.iter().map(|value| (value * f32::from(UNIT)).round() as i8).collect();
        PolicyWeights { size: self.size, values }
    }

    #[inline(always)]
    fn sum(&self, rows: &[u16]) -> FloatRow {
        let mut sums = [0.0; WIDTH];
        for &row in rows {
            add(&mut sums, &self.parameters.as_chunks().0[usize::from(row)]);
        }
        sums
    }

    /// The logit of each move.
    pub fn logits(&self, examples: &Examples, example: &Example) -> impl Iterator<Item = f32> {
        self.logits_from(self.hidden(examples, example), examples.moves(example))
    }

    /// After SCReLU.
    pub fn hidden(&self, examples: &Examples, example: &Example) -> FloatRow {
        self.sum(examples.inputs(example)).map(|sum| sum.clamp(0.0, 1.0).powi(2))
    }

    pub fn logits_from(&self, hidden: FloatRow, moves: &[[u16; 4]]) -> impl Iterator<Item = f32> {
        moves.iter().map(move |rows| dot(&hidden, &self.sum(rows)))
    }

    #[inline(always)]
    pub fn add_gradient(&self, examples: &Examples, example: &Example, gradient: &mut [f32]) {
        let gradient = gradient.as_chunks_mut::<WIDTH>().0;
        let mut hidden = self.sum(examples.inputs(example));
        let (mut squares, mut of_hidden) = ([0.0; WIDTH], [0.0; WIDTH]);
        for lane in 0..WIDTH {
            hidden[lane] = hidden[lane].clamp(0.0, 1.0);
            squares[lane] = hidden[lane] * hidden[lane];
        }
        for (index, rows) in examples.moves(example).iter().enumerate() {
            let (weights, mut of_weights) = (self.sum(rows), [0.0; WIDTH]);
            let slope = sigmoid(dot(&squares, &weights)) - f32::from(index == example.best);
            for lane in 0..WIDTH {
                of_hidden[lane] += slope * weights[lane];
                of_weights[lane] = slope * squares[lane];
            }
            for &row in rows {
                add(&mut gradient[usize::from(row)], &of_weights);
            }
        }
        for lane in 0..WIDTH {
            of_hidden[lane] *= if hidden[lane] < 1.0 { 2.0 * hidden[lane] } else { 0.0 };
        }
        for &row in examples.inputs(example) {
            add(&mut gradient[usize::from(row)], &of_hidden);
        }
    }
}

#[inline(always)]
fn dot(first: &FloatRow, second: &FloatRow) -> f32 {
    let mut products = [0.0; LANES];
    for (first, second) in first.as_chunks::<LANES>().0.iter().zip(second.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            products[lane] += first[lane] * second[lane];
        }
    }
    total(&products)
}
