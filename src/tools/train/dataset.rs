//! Turns games into training samples: quiet positions, each with one target.

use rayon::slice::ParallelSliceMut;

use super::{records::SelfPlayGame, sigmoid};
use crate::{
    chess::{Bitboard, Color, Move, Piece, Position, Score, Square, is_decisive},
    engine::eval::nnue::features::Perspective,
};

/// The second target is the search's score at this many times the scale. It keeps won positions in order where the
/// first is flat.
pub const WIDE_SCALE: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Sample {
    /// Each plane has one bit of every piece's number, which counts from 1.
    planes: [u64; 4],
    /// The mover's and the opponent's.
    pub perspectives: [Perspective; 2],
    /// The mover's expected share of the point, and the same at the wide scale, in 65,535ths.
    targets: [u16; 2],
}

impl Sample {
    pub fn new(position: &Position, targets: [f32; 2]) -> Self {
        let (mover, mut planes) = (position.side_to_move(), [0; 4]);
        for (number, piece) in (1..).zip(Piece::ALL) {
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane |= position.pieces(piece.color(), piece.kind()).0 * (number >> bit & 1);
            }
        }
        let perspectives = [mover, !mover].map(|color| Perspective::of(position, color));
        Self { planes, perspectives, targets: targets.map(pack_target) }
    }

    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        let [a, b, c, d] = self.planes;
        Bitboard(a | b | c | d).into_iter().map(move |square| {
            let bit = |plane: u64| (plane >> square.index() & 1) as usize;
            (Piece::ALL[(bit(a) + 2 * bit(b) + 4 * bit(c) + 8 * bit(d) - 1) % Piece::COUNT], square)
        })
    }

    #[inline(always)]
    pub fn targets(&self) -> [f32; 2] {
        self.targets.map(|target| f32::from(target) / f32::from(u16::MAX))
    }

    pub fn set_targets(&mut self, targets: [f32; 2]) {
        self.targets = targets.map(pack_target);
    }
}

fn pack_target(target: f32) -> u16 {
    (target * f32::from(u16::MAX)).round() as u16
}

/// How a target is made from what happened after a position.
#[derive(Clone, Copy, Debug)]
pub struct Labelling {
    /// The centipawns that multiply the odds of winning by e.
    pub scale: f32,
    /// The weight of the game's result.
    pub result_weight: f32,
    /// The rest is a mean of this and later search scores, each weighing this much of the one before.
    pub lookahead: f32,
    /// The most times that a position counts, however often it came.
    pub copies: usize,
}

/// Whether the static evaluation can be expected to match the search.
pub fn is_quiet(position: &Position, best: Move, score: Score) -> bool {
    !position.in_check() && best.is_quiet() && !is_decisive(score)
}

pub struct Collector {
    labelling: Labelling,
    /// Each with its position's key and whether it is held out.
    samples: Vec<(u64, bool, Sample)>,
    /// Some held-out positions, whole.
    specimens: Vec<Position>,
}

pub struct DataSet {
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
    pub specimens: Vec<Position>,
}

impl Collector {
    const MAX_SPECIMENS: usize = 20_000;
    pub const BYTES_FOR_A_POSITION: u64 = size_of::<(u64, bool, Sample)>() as u64;

    pub fn new(labelling: Labelling) -> Self {
        Self { labelling, samples: Vec::new(), specimens: Vec::new() }
    }

    pub fn add(&mut self, record: &SelfPlayGame) {
        let Labelling { scale, result_weight, lookahead, .. } = self.labelling;
        let is_held_out = record.is_held_out();
        let result = f32::from(record.half_points(Color::White)) / 2.0;
        let mut outlook = result;
        for (position, best, score) in record.plies().collect::<Vec<_>>().iter().rev() {
            let for_mover = |share: f32| if position.side_to_move() == Color::White { share } else { 1.0 - share };
            let logit = *score as f32 / scale;
            outlook = lookahead * outlook + (1.0 - lookahead) * for_mover(sigmoid(logit));
            // Late in the halfmove clock the score is about the clock, which the net cannot see.
            let is_early = position.halfmove_clock() < (position.rules().halfmove_limit / 5 * 2).max(1);
            if is_quiet(position, *best, *score) && is_early {
                let target = for_mover(result_weight * result + (1.0 - result_weight) * outlook);
                let sample = Sample::new(position, [target, sigmoid(logit / WIDE_SCALE)]);
                self.samples.push((position.key(), is_held_out, sample));
                if is_held_out && self.specimens.len() < Self::MAX_SPECIMENS {
                    self.specimens.push(*position);
                }
            }
        }
    }

    /// A position that came several times gets the mean of its targets, and is held out only if it always was.
    pub fn finish(mut self) -> DataSet {
        self.samples.par_sort_unstable_by_key(|&(key, ..)| key);
        let (mut training, mut validation) = (Vec::new(), Vec::new());
        for copies in self.samples.chunk_by(|first, second| first.0 == second.0) {
            let mean = |index: usize| {
                let sum: u64 = copies.iter().map(|copy| u64::from(copy.2.targets[index])).sum();
                (sum / copies.len() as u64) as u16
            };
            let sample = Sample { targets: [mean(0), mean(1)], ..copies[0].2 };
            let samples = if copies.iter().all(|copy| copy.1) { &mut validation } else { &mut training };
            samples.extend(std::iter::repeat_n(sample, copies.len().min(self.labelling.copies)));
        }
        DataSet { training, validation, specimens: self.specimens }
    }
}
