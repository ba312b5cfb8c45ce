//! The path from the root to the current node.

use super::{
    history::{Context, Squares},
    tt::UNKNOWN,
};
use crate::{
    board::{Game, Position},
    types::{MAX_PLY, Move, Score},
};

/// More than [`MAX_PLY`], so that looking back from the root wraps round to frames that stay blank.
const FRAMES: usize = 256;
/// The game's keys that are kept. The move clock ends a game before an older one can come again.
const EARLIER_KEYS: usize = 128;

#[derive(Clone, Copy)]
pub struct Frame {
    /// [`UNKNOWN`] in check.
    pub static_eval: Score,
    pub played: Move,
    pub context: Context,
    pub squares: Squares,
    /// The plies by which the move is being searched less deeply.
    pub reduced_by: u8,
    /// The quiet move that last cut at this ply.
    pub killer: Move,
    /// Cutoffs at this ply under the current grandparent.
    pub cutoffs: u16,
}

impl Frame {
    #[inline(always)]
    pub fn played_quietly(&self) -> bool {
        self.played.is_quiet() && !self.played.is_null()
    }
}

const BLANK: Frame = Frame {
    static_eval: UNKNOWN,
    played: Move::NULL,
    context: Context::NONE,
    squares: Squares::NONE,
    reduced_by: 0,
    killer: Move::NULL,
    cutoffs: 0,
};

pub struct Line {
    frames: [Frame; FRAMES],
    /// The root's key is at [`EARLIER_KEYS`].
    keys: [u64; EARLIER_KEYS + FRAMES],
    /// For each ply, the best line found from it.
    variations: Vec<Vec<Move>>,
}

impl Line {
    pub fn new() -> Self {
        let variations = (0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY - ply)).collect();
        Self { frames: [BLANK; FRAMES], keys: [0; _], variations }
    }

    pub fn start(&mut self, game: &Game) {
        self.frames.fill(BLANK);
        for (slot, &key) in self.keys[..EARLIER_KEYS].iter_mut().rev().zip(game.repeatable_keys().iter().rev()) {
            *slot = key;
        }
        self.keys[EARLIER_KEYS] = game.position().key();
    }

    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[ply % FRAMES]
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.frames[ply.wrapping_sub(plies) % FRAMES]
    }

    /// The last two moves that led to `ply`, the latest first.
    #[inline(always)]
    pub fn contexts(&self, ply: usize) -> [Context; 2] {
        [self.before(ply, 1).context, self.before(ply, 2).context]
    }

    #[inline(always)]
    pub fn note(&mut self, position: &Position, ply: usize) {
        self.keys[EARLIER_KEYS + ply % FRAMES] = position.key();
    }

    /// Notes the position at `ply` and says whether the rules, or a repetition, make it a draw. One repetition inside
    /// the search is enough, since whoever chose it can choose it again; one from the game must be the third.
    #[inline(always)]
    pub fn arrives_at_draw(&mut self, position: &Position, ply: usize) -> bool {
        let here = EARLIER_KEYS + ply % FRAMES;
        self.note(position, ply);
        if position.is_move_clock_draw() || position.is_insufficient_material() {
            return true;
        }
        let (mut back, mut seen_in_game) = (4, false);
        while back <= position.repeatable_plies().min(here) {
            if self.keys[here - back] == position.key() {
                if back < ply || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
            back += 2;
        }
        false
    }

    #[inline(always)]
    pub fn clear_variation(&mut self, ply: usize) {
        self.variations[ply].clear();
    }

    /// Makes `best` and the next ply's variation the variation of `ply`.
    pub fn extend_variation(&mut self, ply: usize, best: Move) {
        let (upto, after) = self.variations.split_at_mut(ply + 1);
        upto[ply].clear();
        upto[ply].push(best);
        upto[ply].extend_from_slice(&after[0]);
    }

    pub fn variation(&self, ply: usize) -> &[Move] {
        &self.variations[ply]
    }
}
