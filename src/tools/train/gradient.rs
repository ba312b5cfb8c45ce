//! The gradient of a batch, on any number of threads.
//!
//! A batch is cut into parts by its size alone. Each part sums its own gradient, one stripe at a time, and the parts are
//! added in their order. So threads decide only when a sum is made, and never how it is rounded.

use rayon::prelude::*;

use super::{
    dataset::Sample,
    floats::Floats,
    model,
    passes::{GROUP, Group, NetLayout, StripeWork},
    stripes,
};
use crate::{
    engine::eval::nnue::Shape,
    platform::cpu::{Cpu, InstructionSet, LANES, dispatch},
};

/// Parts times stripes. Each part has a gradient as large as the model to clear and to add.
const MAX_TASKS: usize = 64;

pub struct Gradient {
    layout: NetLayout,
    huber: f32,
    parts: Vec<Part>,
    /// How many parts the last batch had.
    used: usize,
}

struct Part {
    /// In stripes, like the parameters.
    gradient: Floats,
    samples: Vec<Sample>,
    group: Group,
    stripes: Vec<StripeWork>,
    loss: f64,
}

impl Gradient {
    pub fn new(shape: Shape, huber: f32) -> Self {
        Self { layout: NetLayout::new(shape), huber, parts: Vec::new(), used: 0 }
    }

    /// Works out the gradient of the samples that `batch` numbers, and returns their total loss. `parameters` are in
    /// stripes.
    pub fn compute(&mut self, parameters: &[f32], samples: &[Sample], batch: &[u32]) -> f64 {
        let layout = &self.layout;
        let most_parts = MAX_TASKS * LANES / layout.shape.width.next_power_of_two();
        let shares = batch.chunks(batch.len().div_ceil(most_parts).next_multiple_of(GROUP)).collect::<Vec<_>>();
        self.used = shares.len();
        self.parts.resize_with(self.parts.len().max(self.used), || Part::new(layout.shape, parameters.len()));
        self.parts
            .par_iter_mut()
            .zip(shares)
            .for_each(|(part, share)| part.compute(layout, self.huber, parameters, samples, share));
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
        let stripes = (0..shape.width / LANES).map(|_| StripeWork::new()).collect();
        Self { gradient: Floats::zeros(parameters), samples: Vec::new(), group: Group::default(), stripes, loss: 0.0 }
    }

    fn compute(&mut self, layout: &NetLayout, huber: f32, parameters: &[f32], all: &[Sample], share: &[u32]) {
        let Self { gradient, samples, group, stripes, loss } = self;
        let (set, length) = (InstructionSet::best(), stripes::rows(layout.shape) * LANES);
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
                dispatch!(set, cpu => cpu.run(#[inline(always)] || work.forward(group, weights.as_chunks().0)));
            });
            for (index, (sample, step)) in samples.iter().zip(&mut group.steps).enumerate() {
                let logit = biases[step.bucket] + stripes.iter().map(|work| work.logits[index]).sum::<f32>();
                let (error, slope) = model::loss(logit, sample, huber);
                *loss += f64::from(error);
                of_biases[step.bucket] += slope;
                step.slope = slope;
            }
            let tasks = stripes.par_iter().zip(weights.par_chunks(length)).zip(of_weights.par_chunks_mut(length));
            tasks.for_each(|((work, weights), gradient)| {
                if number == 0 {
                    gradient.fill(0.0);
                }
                let (weights, gradient) = (weights.as_chunks().0, gradient.as_chunks_mut().0);
                dispatch!(set, cpu => cpu.run(#[inline(always)] || work.backward(group, weights, gradient)));
            });
        }
    }
}
