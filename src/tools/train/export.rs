//! Between the floating-point model and the quantised net.

use super::{dataset::Sample, model::Model, rounding::GramMatrix};
use crate::{
    chess::{PieceKind, Position, Square},
    engine::eval::nnue::{MAX_OUTPUT_WEIGHT, QA, QB, Weights},
};

/// What a parameter is multiplied by in each section of the net.
const UNITS: [f32; 3] = [QA as f32, QB as f32, QA as f32 * QB as f32];
/// More would hardly change the rounding.
const ROUNDING_SAMPLES: usize = 16_384;
/// A position counts as level within this many logits.
const LEVEL: f32 = 0.4;
/// With fewer measurements than this, a pawn's worth is mostly noise.
const MIN_PAWNS: usize = 200;

impl Model {
    pub fn from_weights(weights: &Weights) -> Self {
        let hidden = weights.hidden.iter().map(|&weight| f32::from(weight) / UNITS[0]);
        let output = weights.output.iter().map(|&weight| f32::from(weight) / UNITS[1]);
        let biases = weights.output_biases.iter().map(|&bias| bias as f32 / UNITS[2]);
        Self { shape: weights.shape, parameters: hidden.chain(output).chain(biases).collect() }
    }

    /// `scale` is the centipawns for one logit. The weights are rounded so that their errors cancel in such positions
    /// as `samples`.
    pub fn quantise(&self, scale: f32, samples: &[Sample]) -> Weights {
        let ((output_at, biases_at), [of_hidden, of_output]) = (self.sections(), self.gram_matrices(samples));
        Weights {
            shape: self.shape,
            scale: scale.round() as u16,
            hidden: of_hidden.round(&self.parameters[..output_at], UNITS[0], i16::MAX),
            output: of_output.round(&self.parameters[output_at..biases_at], UNITS[1], MAX_OUTPUT_WEIGHT),
            output_biases: self.parameters[biases_at..].iter().map(|bias| (bias * UNITS[2]).round() as i32).collect(),
        }
    }

    /// Of the logit's slopes in a row of hidden weights, and in a bucket's output weights.
    fn gram_matrices(&self, samples: &[Sample]) -> [GramMatrix; 2] {
        let (shape, width) = (self.shape, self.shape.width);
        let row = |number: usize| &self.parameters[number * width..][..width];
        let (mut of_hidden, mut of_output) = (GramMatrix::new(width), GramMatrix::new(2 * width));
        for sample in samples.iter().step_by(samples.len() / ROUNDING_SAMPLES + 1) {
            let (first_output, mut activations) =
                (shape.inputs() + 1 + 2 * shape.bucket(sample.pieces().count()), Vec::new());
            for (side, perspective) in sample.perspectives.into_iter().enumerate() {
                let mut sums = row(shape.inputs()).to_vec();
                for (piece, square) in sample.pieces() {
                    let weights = row(perspective.input(shape.size, piece, square));
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
                }
                let slope = |(&sum, output): (&f32, &f32)| if (0.0..1.0).contains(&sum) { sum * output } else { 0.0 };
                of_hidden.add(&sums.iter().zip(row(first_output + side)).map(slope).collect::<Vec<_>>());
                activations.extend(sums.iter().map(|sum| sum.clamp(0.0, 1.0).powi(2)));
            }
            of_output.add(&activations);
        }
        [of_hidden, of_output]
    }

    /// The scale at which losing a pawn from a level position costs a median of 100 cp, if the model has learned that
    /// pawns count. Every net is held to it, so that scores and search margins mean the same from one net to the next.
    pub fn pawn_scale(&self, positions: &[Position]) -> Option<f32> {
        let logit = |position: &Position| self.forward(&Sample::new(position, [0.0; 2]));
        let mut costs = Vec::new();
        for position in positions {
            let before = logit(position);
            for square in position.by_kind(PieceKind::Pawn).into_iter().filter(|_| before.abs() < LEVEL) {
                let sign = if position.by_color(position.side_to_move()).contains(square) { 1.0 } else { -1.0 };
                costs.extend(without(position, square).map(|poorer| sign * (before - logit(&poorer))));
            }
        }
        costs.sort_by(f32::total_cmp);
        let median = costs.get(costs.len() / 2).filter(|&&cost| costs.len() >= MIN_PAWNS && cost > 0.1)?;
        Some(100.0 / median)
    }
}

fn without(position: &Position, square: Square) -> Option<Position> {
    let mut setup = position.setup();
    setup.board[square.index()] = None;
    setup.position().ok().filter(|poorer| !poorer.in_check())
}
