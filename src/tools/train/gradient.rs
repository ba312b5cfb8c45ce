//! The gradient of a batch, on any number of threads.
//!
//! A batch is cut into parts by its size alone. Each part sums its own gradient, one stripe at a time, and the parts are
//! added in their order. So threads decide only when a sum is made, and never how it is rounded.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    dataset::Sample,
    floats::Floats,
    model,
    stripes::{self, Chunk, add},
};
use crate::{
    chess::PieceSquare,
    engine::eval::nnue::{
        Shape,
        features::{self, InputTable},
    },
    platform::cpu::{Cpu, InstructionSet, LANES, dispatch},
};

/// The samples that a part works on at once. Fewer would not repay the clearing and adding of its gradient.
const GROUP: usize = 512;
/// Each part takes as much memory as the model.
const MAX_PARTS: usize = 32;

pub struct Gradient {
    layout: NetLayout,
    parts: Vec<Part>,
    /// How many parts the last batch had.
    used: usize,
}

struct NetLayout {
    shape: Shape,
    set: InstructionSet,
    huber: f32,
    rows: InputTable,
    /// For each number of pieces.
    buckets: [usize; 65],
}

struct Part {
    /// In stripes, like the parameters.
    gradient: Floats,
    samples: Vec<Sample>,
    group: Group,
    stripes: Vec<StripeWork>,
    loss: f64,
}

/// Some samples in the form that a stripe reads.
#[derive(Default)]
struct Group {
    /// Each piece's row in both perspectives.
    rows: Vec<[u16; 2]>,
    /// For each sample, its range of `rows` and its bucket.
    samples: Vec<(Range<usize>, usize)>,
    /// The loss's slope at each sample's logit.
    slopes: Vec<f32>,
}

/// What a stripe keeps between the passes.
struct StripeWork {
    /// For each sample, the clipped hidden values of both perspectives.
    hidden: Floats,
    /// The stripe's share of each sample's logit.
    logits: Vec<f32>,
}

impl Gradient {
    pub fn new(shape: Shape, huber: f32) -> Self {
        let rows = features::input_table(shape.size);
        let buckets = std::array::from_fn(|pieces| shape.bucket(pieces));
        Self {
            layout: NetLayout { shape, set: InstructionSet::best(), huber, rows, buckets },
            parts: Vec::new(),
            used: 0,
        }
    }

    /// Works out the gradient of the samples that `batch` numbers, and returns their total loss. `parameters` are in
    /// stripes.
    pub fn compute(&mut self, parameters: &[f32], samples: &[Sample], batch: &[u32]) -> f64 {
        let shares = batch.chunks(batch.len().div_ceil(MAX_PARTS).next_multiple_of(GROUP)).collect::<Vec<_>>();
        let layout = &self.layout;
        self.used = shares.len();
        self.parts.resize_with(self.parts.len().max(self.used), || Part::new(layout.shape, parameters.len()));
        self.parts
            .par_iter_mut()
            .zip(shares)
            .for_each(|(part, share)| part.compute(layout, parameters, samples, share));
        self.parts[..self.used].iter().map(|part| part.loss).sum()
    }

    /// Fills `sums` with the gradient of the parameters from `start` on.
    #[inline(always)]
    pub fn read(&self, start: usize, sums: &mut [f32]) {
        sums.copy_from_slice(&self.parts[0].gradient[start..][..sums.len()]);
        for part in &self.parts[1..self.used] {
            for (sum, slope) in sums.iter_mut().zip(&part.gradient[start..]) {
                *sum += slope;
            }
        }
    }
}

impl Part {
    fn new(shape: Shape, parameters: usize) -> Self {
        let work = |_| StripeWork { hidden: Floats::zeros(GROUP * 2 * LANES), logits: vec![0.0; GROUP] };
        let stripes = (0..shape.width / LANES).map(work).collect();
        Self { gradient: Floats::zeros(parameters), samples: Vec::new(), group: Group::default(), stripes, loss: 0.0 }
    }

    fn compute(&mut self, layout: &NetLayout, parameters: &[f32], all: &[Sample], share: &[u32]) {
        let Self { gradient, samples, group, stripes, loss } = self;
        let (&NetLayout { shape, set, .. }, length) = (layout, stripes::rows(layout.shape) * LANES);
        let (weights, biases) = parameters.split_at(length * stripes.len());
        let (of_weights, of_biases) = gradient.split_at_mut(weights.len());
        of_biases.fill(0.0);
        *loss = 0.0;
        for (number, indices) in share.chunks(GROUP).enumerate() {
            // Gathering first lets the cache misses overlap.
            samples.clear();
            samples.extend(indices.iter().map(|&index| all[index as usize]));
            dispatch!(set, cpu => cpu.run(#[inline(always)] || group.decode(layout, samples)));

            stripes.par_iter_mut().zip(weights.par_chunks(length)).for_each(|(work, weights)| {
                dispatch!(set, cpu => cpu.run(#[inline(always)] || work.forward(shape, group, weights.as_chunks().0)));
            });
            for (index, (sample, &(_, bucket))) in samples.iter().zip(&group.samples).enumerate() {
                let logit = biases[bucket] + stripes.iter().map(|work| work.logits[index]).sum::<f32>();
                let (error, slope) = model::loss(logit, sample, layout.huber);
                *loss += f64::from(error);
                of_biases[bucket] += slope;
                group.slopes.push(slope);
            }
            let tasks = stripes.par_iter().zip(weights.par_chunks(length)).zip(of_weights.par_chunks_mut(length));
            tasks.for_each(|((work, weights), gradient)| {
                if number == 0 {
                    gradient.fill(0.0);
                }
                let (weights, gradient) = (weights.as_chunks().0, gradient.as_chunks_mut().0);
                dispatch!(set, cpu => cpu.run(#[inline(always)] || work.backward(shape, group, weights, gradient)));
            });
        }
    }
}

impl Group {
    #[inline(always)]
    fn decode(&mut self, layout: &NetLayout, samples: &[Sample]) {
        self.rows.clear();
        self.samples.clear();
        self.slopes.clear();
        for sample in samples {
            let (start, [own, other]) = (self.rows.len(), sample.perspectives.map(|side| &layout.rows[side.index()]));
            for piece in sample.pieces() {
                let piece = PieceSquare::new(piece).index();
                self.rows.push([own[piece], other[piece]]);
            }
            self.samples.push((start..self.rows.len(), layout.buckets[self.rows.len() - start]));
        }
    }
}

impl StripeWork {
    #[inline(always)]
    fn forward(&mut self, shape: Shape, group: &Group, weights: &[Chunk]) {
        let (biases, hidden) = (shape.inputs(), self.hidden.as_chunks_mut::<LANES>().0.as_chunks_mut::<2>().0);
        for (((rows, bucket), hidden), logit) in group.samples.iter().zip(hidden).zip(&mut self.logits) {
            let (mut own, mut other) = (weights[biases], weights[biases]);
            for row in &group.rows[rows.clone()] {
                add(&mut own, &weights[usize::from(row[0])]);
                add(&mut other, &weights[usize::from(row[1])]);
            }
            *hidden = [own, other];
            let mut totals = [0.0; LANES];
            for (hidden, outputs) in hidden.iter_mut().zip(&weights[biases + 1 + 2 * bucket..][..2]) {
                for lane in 0..LANES {
                    hidden[lane] = hidden[lane].clamp(0.0, 1.0);
                    totals[lane] += hidden[lane] * hidden[lane] * outputs[lane];
                }
            }
            *logit = model::total(&totals);
        }
    }

    #[inline(always)]
    fn backward(&self, shape: Shape, group: &Group, weights: &[Chunk], gradient: &mut [Chunk]) {
        let (biases, hidden) = (shape.inputs(), self.hidden.as_chunks::<LANES>().0.as_chunks::<2>().0);
        for (((rows, bucket), hidden), &slope) in group.samples.iter().zip(hidden).zip(&group.slopes) {
            let output = biases + 1 + 2 * bucket;
            let own = back_through_output(&hidden[0], &weights[output], slope, &mut gradient[output]);
            let other = back_through_output(&hidden[1], &weights[output + 1], slope, &mut gradient[output + 1]);
            add(&mut gradient[biases], &own);
            add(&mut gradient[biases], &other);
            for row in &group.rows[rows.clone()] {
                add(&mut gradient[usize::from(row[0])], &own);
                add(&mut gradient[usize::from(row[1])], &other);
            }
        }
    }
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
