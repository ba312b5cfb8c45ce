//! Keeps what the starting net knows, although the games that taught it are gone.
//!
//! Each position counts twice: with the target from its game, and with the starting net's own score. Under a squared
//! error that is the same as one target between the two, so rehearsal takes no time.

use rayon::prelude::*;

use super::{
    dataset::{Sample, WIDE_SCALE},
    model::Model,
    sigmoid,
};

/// Unless it is told otherwise, the trainer takes a starting net to have seen this many positions for each parameter.
const POSITIONS_FOR_A_PARAMETER: f32 = 60.0;

#[derive(Clone, Copy, Debug)]
pub struct Rehearsal {
    /// The starting net's share of every target.
    pub share: f32,
    /// Its centipawns for one logit.
    pub scale: f32,
}

impl Rehearsal {
    /// Old and new knowledge count by the positions behind them, so that few games change a net little.
    pub fn usual_share(parameters: usize, new_positions: usize) -> f32 {
        let old_positions = POSITIONS_FOR_A_PARAMETER * parameters as f32;
        old_positions / (old_positions + new_positions as f32)
    }

    /// The value between the starting net's and the new games'.
    pub fn mix(self, old: f32, new: f32) -> f32 {
        self.share * old + (1.0 - self.share) * new
    }

    pub fn apply(self, first: &Model, samples: &mut [Sample]) {
        first.logits(samples).into_par_iter().zip(samples).for_each(|(logit, sample)| {
            let [narrow, wide] = sample.targets();
            sample.set_targets([self.mix(sigmoid(logit), narrow), self.mix(sigmoid(logit / WIDE_SCALE), wide)]);
        });
    }
}
