//! Epochs of gradient descent under a cosine schedule.

use std::f32::consts::PI;

use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::ThreadPool;

use super::{boost::Boost, dataset::Sample, gradient::Gradient, model::Model, optimiser::Optimiser, stripes};
use crate::engine::eval::nnue::Shape;

/// The threads work on about this many samples before the caller hears of their progress.
const SAMPLES_BETWEEN_REPORTS: usize = 1 << 15;
/// A larger batch takes stretches of neighbouring samples. Those cost far less than unrelated ones, but share some errors.
const STRETCHES_IN_A_BATCH: usize = 1024;
const LONGEST_STRETCH: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct TrainingSchedule {
    pub epochs: u32,
    pub batch: usize,
    /// The learning rate at the start, which decays to a hundredth.
    pub rate: f32,
    pub boost: Boost,
    pub weight_decay: f32,
    /// The error beyond which a position pulls no harder.
    pub huber: f32,
    pub seed: u64,
}

impl TrainingSchedule {
    /// For the batch of this number, in an epoch of this many samples.
    pub fn rate_at(&self, epochs_done: u32, number: usize, samples: usize) -> f32 {
        self.rate_after(epochs_done as f32 + (number * self.batch) as f32 / samples as f32)
    }

    /// Every sample's number, once.
    pub(super) fn order(&self, epochs_done: u32, samples: u32) -> Vec<u32> {
        let stretch = (self.batch / STRETCHES_IN_A_BATCH).clamp(1, LONGEST_STRETCH);
        let mut starts: Vec<u32> = (0..samples).step_by(stretch).collect();
        starts.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(self.seed ^ u64::from(epochs_done + 1) << 32));
        starts.into_iter().flat_map(|start| (start..samples).take(stretch)).collect()
    }

    pub fn rate_after(&self, epochs: f32) -> f32 {
        self.rate * (0.505 + 0.495 * (PI * epochs / self.epochs as f32).cos())
    }
}

/// Everything that changes during training.
#[derive(Clone, PartialEq, Debug)]
pub struct Trainer {
    pub model: Model,
    pub(super) optimiser: Optimiser,
    pub epochs_done: u32,
}

impl Trainer {
    pub fn new(model: Model) -> Self {
        Self { optimiser: Optimiser::new(model.parameters.len()), model, epochs_done: 0 }
    }

    /// One pass over the samples, in an order that depends only on the seed and the epoch. Returns the mean loss.
    pub fn run_epoch(
        &mut self,
        threads: &ThreadPool,
        samples: &[Sample],
        schedule: &TrainingSchedule,
        mut on_progress: impl FnMut(usize),
    ) -> f64 {
        let order = schedule.order(self.epochs_done, samples.len() as u32);
        let (mut gradient, mut number, mut total) = (Gradient::new(self.model.shape, schedule.huber), 0, 0.0);
        self.reorder(stripes::to_stripes);
        for batches in order.chunks(SAMPLES_BETWEEN_REPORTS.next_multiple_of(schedule.batch)) {
            threads.install(|| {
                for batch in batches.chunks(schedule.batch) {
                    total += gradient.compute(&self.model.parameters, samples, batch);
                    let rate = schedule.rate_at(self.epochs_done, number, samples.len());
                    self.optimiser.step(
                        &mut self.model.parameters,
                        #[inline(always)]
                        |start, slopes| gradient.read(start, slopes),
                        rate,
                        schedule.weight_decay,
                    );
                    schedule.boost.step(self.model.shape, &mut self.model.parameters, &self.optimiser, rate);
                    number += 1;
                }
            });
            on_progress(batches.len());
        }
        self.reorder(stripes::to_rows);
        self.epochs_done += 1;
        total / samples.len() as f64
    }

    fn reorder(&mut self, reorder: fn(Shape, &mut [f32])) {
        for values in [&mut *self.model.parameters, &mut self.optimiser.means, &mut self.optimiser.squares] {
            reorder(self.model.shape, values);
        }
    }
}
