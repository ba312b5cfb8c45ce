//! AdamW.

use rayon::prelude::*;

use crate::{
    engine::eval::nnue::{MAX_OUTPUT_WEIGHT, QB},
    platform::cpu::{Cpu, InstructionSet, dispatch},
};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// What the quantised net can hold.
pub const LARGEST_WEIGHT: f32 = (MAX_OUTPUT_WEIGHT - 1) as f32 / QB as f32;
/// The parameters that a thread updates at once.
const RUN: usize = 2048;

#[derive(Clone, PartialEq, Debug)]
pub struct Optimiser {
    /// Running means of each parameter's gradient, and of its square.
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
    pub steps: u32,
}

impl Optimiser {
    pub fn new(parameters: usize) -> Self {
        Self { means: vec![0.0; parameters], squares: vec![0.0; parameters], steps: 0 }
    }

    /// The rate, corrected for the running means' start at zero.
    pub fn stride(&self, rate: f32) -> f32 {
        let warmed = |decay: f32| 1.0 - decay.powf(self.steps as f32);
        rate * warmed(SQUARE_DECAY).sqrt() / warmed(MEAN_DECAY)
    }

    /// `read` fills a slice with the gradient of the parameters from an index on.
    pub fn step(
        &mut self,
        parameters: &mut [f32],
        read: impl Fn(usize, &mut [f32]) + Sync,
        rate: f32,
        weight_decay: f32,
    ) {
        self.steps += 1;
        let (stride, kept) = (self.stride(rate), 1.0 - rate * weight_decay);
        let (moments, set) =
            (self.means.par_chunks_mut(RUN).zip(self.squares.par_chunks_mut(RUN)), InstructionSet::best());
        parameters.par_chunks_mut(RUN).zip(moments).enumerate().for_each(|(run, (parameters, (means, squares)))| {
            dispatch!(set, cpu => cpu.run(#[inline(always)] || {
                let slopes = &mut [0.0; RUN][..parameters.len()];
                read(run * RUN, slopes);
                update(parameters, slopes, means, squares, (stride, kept));
            }));
        });
    }
}

#[inline(always)]
fn update(parameters: &mut [f32], slopes: &[f32], means: &mut [f32], squares: &mut [f32], (stride, kept): (f32, f32)) {
    for ((parameter, slope), (mean, square)) in parameters.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares)) {
        *mean = flush(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope);
        *square = flush(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
        let moved = *parameter * kept - descent(stride, *mean, *square);
        *parameter = flush(moved).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
    }
}

/// How far a parameter with these running means goes down.
#[inline(always)]
pub fn descent(stride: f32, mean: f32, square: f32) -> f32 {
    stride * mean / (square.sqrt() + 1e-5)
}

/// The numbers of an input that never occurs decay towards the subnormal range, where arithmetic is slow.
#[inline(always)]
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-20 { 0.0 } else { value }
}
