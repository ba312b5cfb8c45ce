//! The net in floating point, and its loss.

use arrayvec::ArrayVec;
use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::{
    dataset::{Sample, WIDE_SCALE},
    floats::Floats,
    passes::{GROUP, Group, NetLayout, StripeWork},
    sigmoid,
    stripes::{self, Chunk, add},
};
use crate::{
    engine::eval::nnue::Shape,
    platform::cpu::{Cpu, InstructionSet, LANES, dispatch},
};

#[derive(Clone, PartialEq, Debug)]
pub struct Model {
    pub shape: Shape,
    /// Hidden weights, output weights and output biases, in the order of a net file.
    pub parameters: Floats,
}

impl Model {
    /// The buckets start alike, as most of what they learn is the same.
    pub fn random(shape: Shape, random: &mut Xoshiro256PlusPlus) -> Self {
        let mut values =
            |count, size: f32| -> Vec<f32> { (0..count).map(|_| random.random_range(-size..size)).collect() };
        let parameters = [
            values(shape.inputs() * shape.width, 0.08),
            vec![0.1; shape.width],
            values(2 * shape.width, 0.15).repeat(shape.buckets),
            vec![0.0; shape.buckets],
        ];
        Self { shape, parameters: parameters.into_iter().flatten().collect() }
    }

    /// Where the output weights and the output biases start.
    #[inline(always)]
    pub fn sections(&self) -> (usize, usize) {
        ((self.shape.inputs() + 1) * self.shape.width, self.parameters.len() - self.shape.buckets)
    }

    /// The logit of the mover's expected share of the point.
    pub fn forward(&self, sample: &Sample) -> f32 {
        let (shape, (output_at, biases_at)) = (self.shape, self.sections());
        let (chunks, weights) = (shape.width / LANES, self.parameters.as_chunks::<LANES>().0);
        let (bucket, mut totals) = (shape.bucket(sample.pieces().count()), [0.0; LANES]);
        for (side, perspective) in sample.perspectives.into_iter().enumerate() {
            let inputs = sample.pieces().map(|(piece, square)| perspective.input(shape.size, piece, square));
            let rows: ArrayVec<usize, 64> = inputs.collect();
            for chunk in 0..chunks {
                let mut sums = weights[shape.inputs() * chunks + chunk];
                for row in &rows {
                    add(&mut sums, &weights[row * chunks + chunk]);
                }
                let outputs = &weights[output_at / LANES + (2 * bucket + side) * chunks + chunk];
                for lane in 0..LANES {
                    let hidden = sums[lane].clamp(0.0, 1.0);
                    totals[lane] += hidden * hidden * outputs[lane];
                }
            }
        }
        total(&totals) + self.parameters[biases_at + bucket]
    }

    /// [`Self::forward`] of each sample, by the passes of training, which are many times faster for a game's neighbours.
    pub fn logits(&self, samples: &[Sample]) -> Vec<f32> {
        let (layout, mut parameters) =
            (NetLayout::new(self.shape), self.parameters.iter().copied().collect::<Floats>());
        stripes::to_stripes(self.shape, &mut parameters);
        let (weights, biases) = parameters.split_at(self.sections().1);
        let mut logits = vec![0.0; samples.len()];
        logits.par_chunks_mut(GROUP).zip(samples.par_chunks(GROUP)).for_each_init(
            || (Group::default(), StripeWork::new()),
            |(group, work), (logits, samples)| {
                dispatch!(InstructionSet::best(), cpu => cpu.run(#[inline(always)] || {
                    group.decode(&layout, samples);
                    logits.iter_mut().zip(&group.steps).for_each(|(logit, step)| *logit = biases[step.bucket]);
                    for stripe in weights.as_chunks().0.chunks(stripes::rows(self.shape)) {
                        work.forward(group, stripe);
                        logits.iter_mut().zip(&work.logits).for_each(|(logit, share)| *logit += share);
                    }
                }));
            },
        );
        logits
    }

    pub fn mean_loss(&self, samples: &[Sample]) -> f64 {
        let losses = self.logits(samples).into_iter().zip(samples).map(|(logit, sample)| loss(logit, sample, 1.0).0);
        losses.map(f64::from).sum::<f64>() / samples.len() as f64
    }
}

/// Adds up a chunk in an order that vectors can follow.
#[inline(always)]
pub fn total(chunk: &Chunk) -> f32 {
    let quarter: [f32; LANES / 4] =
        std::array::from_fn(|lane| chunk[lane] + chunk[lane + 8] + (chunk[lane + 16] + chunk[lane + 24]));
    quarter.iter().sum()
}

/// The squared error against both targets, and the slope of the Huber loss at `logit`: an error beyond `huber` pulls no
/// harder. With 1, that is the squared error's own slope.
#[inline(always)]
pub fn loss(logit: f32, sample: &Sample, huber: f32) -> (f32, f32) {
    let (mut loss, mut slope) = (0.0, 0.0);
    for (target, scale) in sample.targets().into_iter().zip([1.0, WIDE_SCALE]) {
        let share = sigmoid(logit / scale);
        loss += (share - target).powi(2);
        slope += 2.0 * (share - target).clamp(-huber, huber) * share * (1.0 - share) / scale;
    }
    (loss, slope)
}
