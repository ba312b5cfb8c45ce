//! Keeps false mates out of the transposition table's answers.
//!
//! A wrong evaluation from the table does little harm, but a mate is printed as a fact. It holds only for its own
//! position, for the repetitions that the game allowed when it was found, and while the halfmove clock leaves it time.

use super::{
    tt::{Bound, NO_SCORE, TtEntry},
    worker::Worker,
};
use crate::{
    chess::{Game, Position, Score, TABLE_WIN, is_decisive, plies_to_mate},
    platform::cpu::Cpu,
};

/// Changes whenever other positions would draw by repetition than in the last search. It is a count, since a hash of
/// those positions could come again: the keys of four that form a cycle cancel out.
#[derive(Default)]
pub struct RepetitionSalt {
    drawing_keys: Vec<u64>,
    changes: Score,
}

impl RepetitionSalt {
    pub fn update(&mut self, game: &Game) -> Score {
        let drawing_keys: Vec<_> = game.drawing_keys().collect();
        if drawing_keys != self.drawing_keys {
            (self.drawing_keys, self.changes) = (drawing_keys, Score::from((self.changes + 1) as i16));
        }
        self.changes
    }
}

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// An entry whose mate may be false keeps only its move.
    #[inline(always)]
    pub fn probe_tt(&self, position: &Position, ply: usize) -> TtEntry {
        let mut entry = self.tt.probe(position.key(), ply);
        if (entry.bound != Bound::None) & is_decisive(entry.score) {
            let plies = plies_to_mate(entry.score).map_or(TABLE_WIN - entry.score.abs(), |plies| plies as Score);
            let is_in_time = Score::from(position.halfmove_clock()) + plies - ply as Score
                <= Score::from(position.rules().halfmove_limit);
            if entry.eval != self.check_word(position) || !is_in_time {
                entry.depth = 0;
            }
            entry.eval = NO_SCORE;
        }
        entry
    }

    /// A mate has a check word in place of its evaluation.
    #[inline(always)]
    pub fn store_tt(&self, position: &Position, ply: usize, entry: TtEntry) {
        let eval = if is_decisive(entry.score) { self.check_word(position) } else { entry.eval };
        self.tt.store(position.key(), ply, TtEntry { eval, ..entry });
    }

    /// Bits of the key that neither the cluster's index nor its tags hold.
    #[inline(always)]
    fn check_word(&self, position: &Position) -> Score {
        Score::from((position.key() >> 21) as i16) ^ self.shared.repetition_salt
    }
}
