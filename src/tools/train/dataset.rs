//! Turns games into training samples: quiet positions, each with one target.

use rayon::prelude::*;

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
    pub fn occupied(&self) -> Bitboard {
        Bitboard(self.planes.into_iter().fold(0, |union, plane| union | plane))
    }

    /// The squares that hold something else in `other`.
    #[inline(always)]
    pub fn difference(&self, other: &Self) -> Bitboard {
        Bitboard(self.planes.into_iter().zip(other.planes).fold(0, |union, (own, other)| union | own ^ other))
    }

    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.pieces_on(Bitboard::ALL)
    }

    #[inline(always)]
    pub fn pieces_on(&self, squares: Bitboard) -> impl Iterator<Item = (Piece, Square)> {
        let [a, b, c, d] = self.planes;
        (self.occupied() & squares).into_iter().map(move |square| {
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

impl Labelling {
    /// A game's quiet positions, from the last to the first, each with its sample.
    fn label(self, game: &SelfPlayGame) -> impl Iterator<Item = (Position, Sample)> {
        let Self { scale, result_weight, lookahead, .. } = self;
        let result = f32::from(game.half_points(Color::White)) / 2.0;
        let mut outlook = result;
        game.plies().collect::<Vec<_>>().into_iter().rev().filter_map(move |(position, best, score)| {
            let for_mover = |share: f32| if position.side_to_move() == Color::White { share } else { 1.0 - share };
            let logit = score as f32 / scale;
            outlook = lookahead * outlook + (1.0 - lookahead) * for_mover(sigmoid(logit));
            // Late in the halfmove clock the score is about the clock, which the net cannot see.
            let is_early = position.halfmove_clock() < (position.rules().halfmove_limit / 5 * 2).max(1);
            (is_quiet(&position, best, score) && is_early).then(|| {
                let target = for_mover(result_weight * result + (1.0 - result_weight) * outlook);
                (position, Sample::new(&position, [target, sigmoid(logit / WIDE_SCALE)]))
            })
        })
    }
}

pub struct DataSet {
    /// Game after game, so that neighbours differ by few pieces.
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
    /// Some held-out positions, whole.
    pub specimens: Vec<Position>,
}

/// One time that a position came.
#[derive(Clone, Copy)]
struct Occurrence {
    key: u64,
    sample: u32,
    is_held_out: bool,
}

impl DataSet {
    const MAX_SPECIMENS: usize = 20_000;
    const GAMES_AT_ONCE: usize = 4096;
    pub const BYTES_FOR_A_POSITION: u64 = (size_of::<Sample>() + size_of::<Occurrence>()) as u64;

    /// The order of `games` makes no difference.
    pub fn new(mut games: Vec<SelfPlayGame>, labelling: Labelling) -> Self {
        games.par_sort_unstable_by(|a, b| (a.seed, a.index, &a.moves).cmp(&(b.seed, b.index, &b.moves)));
        let held_out = games.iter().filter(|game| game.is_held_out()).flat_map(|game| labelling.label(game));
        let specimens = held_out.map(|(position, _)| position).take(Self::MAX_SPECIMENS).collect();
        let (mut samples, mut occurrences) = (Vec::new(), Vec::new());
        while !games.is_empty() {
            let labelled: Vec<Vec<_>> = games
                .par_drain(games.len().saturating_sub(Self::GAMES_AT_ONCE)..)
                .map(|game| {
                    labelling
                        .label(&game)
                        .map(|(position, sample)| (position.key(), game.is_held_out(), sample))
                        .collect()
                })
                .collect();
            for (key, is_held_out, sample) in labelled.into_iter().flatten() {
                occurrences.push(Occurrence { key, sample: samples.len() as u32, is_held_out });
                samples.push(sample);
            }
        }
        let validation = merge_copies(&mut samples, occurrences, labelling.copies);
        Self { training: samples, validation, specimens }
    }
}

/// A position that came several times gets the mean of its targets, and is held out only if it always was. Takes the
/// held-out samples away, and returns them.
fn merge_copies(samples: &mut Vec<Sample>, mut occurrences: Vec<Occurrence>, most_copies: usize) -> Vec<Sample> {
    occurrences.par_sort_unstable_by_key(|occurrence| (occurrence.key, occurrence.sample));
    let (mut is_trained_on, mut validation) = (vec![false; samples.len()], Vec::new());
    for copies in occurrences.chunk_by(|first, second| first.key == second.key) {
        let mean = (copies.len() > 1).then(|| {
            [0, 1].map(|index| {
                let sum: u64 = copies.iter().map(|copy| u64::from(samples[copy.sample as usize].targets[index])).sum();
                (sum / copies.len() as u64) as u16
            })
        });
        let is_held_out = copies.iter().all(|copy| copy.is_held_out);
        for index in copies.iter().take(most_copies).map(|copy| copy.sample as usize) {
            if let Some(mean) = mean {
                samples[index].targets = mean;
            }
            if is_held_out {
                validation.push(samples[index]);
            } else {
                is_trained_on[index] = true;
            }
        }
    }
    let mut is_trained_on = is_trained_on.into_iter();
    samples.retain(|_| is_trained_on.next() == Some(true));
    validation
}
