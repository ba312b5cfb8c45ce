//! The forward and the backward pass of one stripe over a group of samples.
//!
//! As in the search, a sample's hidden sums follow from those of the sample before if few pieces differ. A row then
//! counts from the sample that adds it to the one that removes it. So the backward pass carries the sum of the later
//! samples' gradients, and touches a row only at those two.

use std::ops::Range;

use super::{
    dataset::Sample,
    floats::Floats,
    model,
    stripes::{Chunk, add},
};
use crate::{
    chess::{Bitboard, PieceSquare},
    engine::eval::nnue::{
        Shape,
        features::{self, InputTable, Perspective},
    },
    platform::cpu::LANES,
};

/// The samples that are worked on at once. Fewer would not repay bringing a stripe into the cache.
pub const GROUP: usize = 512;

pub struct NetLayout {
    pub shape: Shape,
    inputs: InputTable,
    /// For each number of pieces.
    buckets: [usize; 65],
}

impl NetLayout {
    pub fn new(shape: Shape) -> Self {
        let buckets = std::array::from_fn(|pieces| shape.bucket(pieces));
        Self { shape, inputs: features::input_table(shape.size), buckets }
    }
}

/// Some samples in the form that a stripe reads. Each pair has White's perspective first.
#[derive(Default)]
pub struct Group {
    changes: Vec<RowChange>,
    pub steps: Vec<SampleStep>,
}

/// A row that is added to the hidden sums, or with a sign of -1 removed.
struct RowChange {
    rows: [u16; 2],
    sign: f32,
}

/// The way from one sample to the next.
pub struct SampleStep {
    /// 1 if the sums of the sample before are kept, and 0 if not.
    kept: f32,
    changes: Range<usize>,
    output_rows: [usize; 2],
    pub bucket: usize,
    /// The loss's slope at the sample's logit.
    pub slope: f32,
}

impl Group {
    #[inline(always)]
    pub fn decode(&mut self, layout: &NetLayout, samples: &[Sample]) {
        self.changes.clear();
        self.steps.clear();
        let (biases, mut before) = (layout.shape.inputs(), None::<(&Sample, [Perspective; 2])>);
        for sample in samples {
            let mover = sample.perspectives[0].color().index();
            let perspectives = [sample.perspectives[mover], sample.perspectives[1 - mover]];
            let (start, pieces) = (self.changes.len(), sample.occupied().count());
            let mut change = |sample: &Sample, squares: Bitboard, sign: f32| {
                for piece in sample.pieces_on(squares).map(PieceSquare::new) {
                    let rows = perspectives.map(|side| layout.inputs[side.index()][piece.index()]);
                    self.changes.push(RowChange { rows, sign });
                }
            };
            let similar =
                before.filter(|&(other, its)| its == perspectives && sample.difference(other).count() < pieces);
            if let Some((other, _)) = similar {
                change(other, sample.difference(other), -1.0);
                change(sample, sample.difference(other), 1.0);
            } else {
                change(sample, Bitboard::ALL, 1.0);
                self.changes.push(RowChange { rows: [biases as u16; 2], sign: 1.0 });
            }
            let bucket = layout.buckets[pieces as usize];
            self.steps.push(SampleStep {
                kept: f32::from(similar.is_some()),
                changes: start..self.changes.len(),
                output_rows: [mover, 1 - mover].map(|side| biases + 1 + 2 * bucket + side),
                bucket,
                slope: 0.0,
            });
            before = Some((sample, perspectives));
        }
    }
}

/// What a stripe keeps between the passes.
pub struct StripeWork {
    /// For each sample, the clipped hidden values of both perspectives.
    hidden: Floats,
    /// The stripe's share of each sample's logit.
    pub logits: Vec<f32>,
}

impl StripeWork {
    pub fn new() -> Self {
        Self { hidden: Floats::zeros(GROUP * 2 * LANES), logits: vec![0.0; GROUP] }
    }

    #[inline(always)]
    pub fn forward(&mut self, group: &Group, weights: &[Chunk]) {
        let hidden = self.hidden.as_chunks_mut::<LANES>().0.as_chunks_mut::<2>().0;
        let (mut white, mut black) = ([0.0; LANES], [0.0; LANES]);
        for ((step, hidden), logit) in group.steps.iter().zip(hidden).zip(&mut self.logits) {
            (white, black) = (times(&white, step.kept), times(&black, step.kept));
            for &RowChange { rows, sign } in &group.changes[step.changes.clone()] {
                add(&mut white, &times(&weights[usize::from(rows[0])], sign));
                add(&mut black, &times(&weights[usize::from(rows[1])], sign));
            }
            let mut totals = through_output(&white, &weights[step.output_rows[0]], &mut hidden[0]);
            add(&mut totals, &through_output(&black, &weights[step.output_rows[1]], &mut hidden[1]));
            *logit = model::total(&totals);
        }
    }

    #[inline(always)]
    pub fn backward(&self, group: &Group, weights: &[Chunk], gradient: &mut [Chunk]) {
        let hidden = self.hidden.as_chunks::<LANES>().0.as_chunks::<2>().0;
        let (mut white, mut black) = ([0.0; LANES], [0.0; LANES]);
        for (step, hidden) in group.steps.iter().zip(hidden).rev() {
            let [first, second] = step.output_rows;
            add(&mut white, &back_through_output(&hidden[0], &weights[first], step.slope, &mut gradient[first]));
            add(&mut black, &back_through_output(&hidden[1], &weights[second], step.slope, &mut gradient[second]));
            for &RowChange { rows, sign } in &group.changes[step.changes.clone()] {
                add(&mut gradient[usize::from(rows[0])], &times(&white, sign));
                add(&mut gradient[usize::from(rows[1])], &times(&black, sign));
            }
            (white, black) = (times(&white, step.kept), times(&black, step.kept));
        }
    }
}

#[inline(always)]
fn times(chunk: &Chunk, factor: f32) -> Chunk {
    let mut product = *chunk;
    for value in &mut product {
        *value *= factor;
    }
    product
}

/// Clips the sums into `hidden`, and returns each one's share of the logit.
#[inline(always)]
fn through_output(sums: &Chunk, outputs: &Chunk, hidden: &mut Chunk) -> Chunk {
    let (mut clipped, mut shares) = (*sums, *outputs);
    for lane in 0..LANES {
        clipped[lane] = clipped[lane].clamp(0.0, 1.0);
        shares[lane] *= clipped[lane] * clipped[lane];
    }
    *hidden = clipped;
    shares
}

/// Adds to the output weights' gradient, and returns that of the hidden sums.
#[inline(always)]
fn back_through_output(hidden: &Chunk, outputs: &Chunk, slope: f32, of_outputs: &mut Chunk) -> Chunk {
    let (hidden, outputs, mut of_sums, mut change) = (*hidden, *outputs, [0.0; LANES], [0.0; LANES]);
    for lane in 0..LANES {
        change[lane] = slope * hidden[lane] * hidden[lane];
        let unclipped = if hidden[lane] < 1.0 { hidden[lane] } else { 0.0 };
        of_sums[lane] = 2.0 * slope * unclipped * outputs[lane];
    }
    add(of_outputs, &change);
    of_sums
}
