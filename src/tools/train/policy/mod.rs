//! Trains a policy net on the moves that self-play chose.

mod examples;
mod model;
#[cfg(test)]
mod tests;

use rand::{SeedableRng, seq::SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use self::{examples::Examples, model::PolicyModel};
use super::{floats::Floats, optimiser::Optimiser, records::SelfPlayGame, sigmoid, trainer::TrainingSchedule};
use crate::{
    engine::policy::{PolicyWeights, features::PolicyLayout},
    platform::cpu::{Cpu, InstructionSet, dispatch},
};

/// Examples take far more memory than games, so only this many games' are made and shuffled at a time.
const GAMES_AT_ONCE: usize = 2048;

/// How well a net predicts the moves of the held-out games.
#[derive(Clone, Copy, Debug)]
pub struct Validation {
    /// The mean cross-entropy of a position's moves.
    pub loss: f64,
    /// The share of positions where the played move has the highest logit.
    pub accuracy: f64,
}

pub struct PolicyTrainer {
    layout: PolicyLayout,
    model: PolicyModel,
    optimiser: Optimiser,
    schedule: TrainingSchedule,
    random: Xoshiro256PlusPlus,
    games: Vec<SelfPlayGame>,
    held_out: Examples,
    epochs_done: u32,
}

impl PolicyTrainer {
    /// The games and any `parent` are all of one board. `None` if there are too few to train on some and hold out others.
    pub fn new(games: Vec<SelfPlayGame>, parent: Option<&PolicyWeights>, schedule: TrainingSchedule) -> Option<Self> {
        let (held_out, games): (Vec<_>, Vec<_>) = games.into_iter().partition(SelfPlayGame::is_held_out);
        let size = games.first()?.start.rules().size;
        let (layout, mut random) = (PolicyLayout::new(size), Xoshiro256PlusPlus::seed_from_u64(schedule.seed));
        let model = parent.map_or_else(|| PolicyModel::random(size, &mut random), PolicyModel::from_weights);
        let held_out = Examples::of(&layout, &held_out);
        let optimiser = Optimiser::new(model.parameters.len());
        (!held_out.all.is_empty()).then_some(Self {
            layout,
            model,
            optimiser,
            schedule,
            random,
            games,
            held_out,
            epochs_done: 0,
        })
    }

    pub fn games(&self) -> usize {
        self.games.len()
    }

    pub fn run_epoch(&mut self, mut on_progress: impl FnMut(usize)) {
        let Self { layout, model, optimiser, schedule, random, games, .. } = self;
        let (mut gradient, set) = (Floats::zeros(model.parameters.len()), InstructionSet::best());
        games.shuffle(random);
        for (number, some) in games.chunks(GAMES_AT_ONCE).enumerate() {
            let rate =
                schedule.rate_after(self.epochs_done as f32 + (number * GAMES_AT_ONCE) as f32 / games.len() as f32);
            let mut examples = Examples::of(layout, some);
            examples.all.shuffle(random);
            for batch in examples.all.chunks(schedule.batch) {
                gradient.fill(0.0);
                dispatch!(set, cpu => cpu.run(#[inline(always)] || {
                    for example in batch {
                        model.add_gradient(&examples, example, &mut gradient);
                    }
                }));
                let read =
                    |start: usize, slopes: &mut [f32]| slopes.copy_from_slice(&gradient[start..][..slopes.len()]);
                optimiser.step(&mut model.parameters, read, rate, schedule.weight_decay);
            }
            on_progress(some.len());
        }
        self.epochs_done += 1;
    }

    pub fn validate(&self) -> Validation {
        let (mut loss, mut hits) = (0.0, 0);
        for example in &self.held_out.all {
            let logits: Vec<f32> = self.model.logits(&self.held_out, example).collect();
            loss += cross_entropy(&logits, example.best);
            hits += usize::from(logits.iter().all(|&logit| logit <= logits[example.best]));
        }
        let count = self.held_out.all.len() as f64;
        Validation { loss: loss / count, accuracy: hits as f64 / count }
    }

    pub fn weights(&self) -> PolicyWeights {
        self.model.quantise()
    }
}

fn cross_entropy(logits: &[f32], best: usize) -> f64 {
    let chance_of_the_truth = |(index, &logit): (usize, &f32)| sigmoid(if index == best { logit } else { -logit });
    logits.iter().enumerate().map(|pair| -f64::from(chance_of_the_truth(pair)).ln()).sum()
}
