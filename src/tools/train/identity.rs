//! Tells a run's own checkpoint from that of any other.

use bytemuck::cast_slice;
use crc32fast::Hasher;

use super::{
    boost::Boost,
    checkpoint::{self, RunStamp},
    dataset::{DataSet, Labelling},
    model::Model,
    records::SelfPlayGame,
    rehearsal::Rehearsal,
    trainer::{Trainer, TrainingSchedule},
};
use crate::chess::Color;

/// The parameters whose decay is replayed.
const WITNESSES: usize = 256;

/// A checksum of games that does not depend on their order.
#[derive(Clone, Copy, Default)]
pub struct GamesChecksum(u64);

impl GamesChecksum {
    pub fn add(&mut self, game: &SelfPlayGame) {
        let mut hasher = Hasher::new();
        let result = game.half_points(Color::White);
        hasher.update([game.seed, game.index, result.into()].map(u64::to_le_bytes).as_flattened());
        let plies: Vec<_> =
            game.moves.iter().flat_map(|&(mv, score)| [mv.bits(), score as u16].map(u16::to_le)).collect();
        hasher.update(cast_slice(&plies));
        self.0 = self.0.wrapping_add(hasher.finalize().into());
    }
}

pub struct RunIdentity {
    pub stamp: RunStamp,
    stamp_of_version_1: RunStamp,
    schedule: TrainingSchedule,
    samples: usize,
}

impl RunIdentity {
    pub fn of(
        first: &Model,
        schedule: TrainingSchedule,
        labelling: Labelling,
        rehearsal: Option<Rehearsal>,
        games: GamesChecksum,
        data: &DataSet,
    ) -> Self {
        let TrainingSchedule { epochs, batch, rate, boost, weight_decay, huber, seed } = schedule;
        let Labelling { scale, result_weight, lookahead, copies } = labelling;
        let (shape, mut hasher) = (first.shape, Hasher::new());
        let counts = [shape.width as u64, shape.buckets as u64, epochs.into(), batch as u64, seed, games.0];
        hasher.update(counts.map(u64::to_le_bytes).as_flattened());
        for value in [rate, weight_decay, result_weight, lookahead].iter().chain(first.parameters.iter()) {
            hasher.update(&value.to_le_bytes());
        }
        if let Some(Rehearsal { share, scale }) = rehearsal {
            hasher.update([share, scale].map(f32::to_le_bytes).as_flattened());
        }
        // At their defaults these stay out, so that a run of an earlier release goes on.
        if huber < 1.0 || copies > 1 {
            hasher.update([huber, copies as f32].map(f32::to_le_bytes).as_flattened());
        }
        if boost != Boost::NONE {
            hasher.update([boost.output, boost.factoriser].map(f32::to_le_bytes).as_flattened());
        }
        let stamp = RunStamp { version: checkpoint::VERSION, checksum: hasher.finalize() };

        let fractions = [rate, weight_decay, scale, result_weight, lookahead];
        let counts = [epochs.into(), batch as u64, seed, data.training.len() as u64, data.validation.len() as u64];
        let checksum = crc32fast::hash(format!("{fractions:?} {counts:?}").as_bytes());
        Self { stamp, stamp_of_version_1: RunStamp { version: 1, checksum }, schedule, samples: data.training.len() }
    }

    pub fn owns(&self, stamp: RunStamp, restored: &Trainer, first: &Model) -> bool {
        restored.epochs_done <= self.schedule.epochs
            && (stamp == self.stamp
                || stamp == self.stamp_of_version_1
                    && self.schedule.huber >= 1.0
                    && self.schedule.boost == Boost::NONE
                    && self.descends_from(restored, first))
    }

    /// Version 1 does not say which net a run began with. But the weights of inputs that never occur, such as a pawn
    /// on a back rank, have only decayed since, and that can be replayed.
    fn descends_from(&self, restored: &Trainer, first: &Model) -> bool {
        let pairs = first.parameters.iter().zip(restored.model.parameters.iter()).zip(&restored.optimiser.squares);
        let idle = pairs.filter(|&((&then, &now), &square)| square == 0.0 && (then != 0.0 || now != 0.0));
        let (mut expected, found): (Vec<f32>, Vec<f32>) = idle.map(|(pair, _)| pair).take(WITNESSES).unzip();
        for epoch in 0..restored.epochs_done {
            for number in 0..self.samples.div_ceil(self.schedule.batch) {
                let kept = 1.0 - self.schedule.rate_at(epoch, number, self.samples) * self.schedule.weight_decay;
                for value in &mut expected {
                    *value *= kept;
                }
            }
        }
        let agrees = |(expected, found): &(&f32, &f32)| (*expected - *found).abs() <= 1e-5 * found.abs() + 1e-19;
        // A weight can also be idle because its last gradient was long ago.
        4 * expected.iter().zip(&found).filter(agrees).count() >= found.len()
    }
}
