//! The search stack: one entry for each ply from the root to the current node, with repetitions and the PV.

use super::{
    history::{ButterflyIndex, PieceTo},
    tt::NO_SCORE,
};
use crate::chess::{Bitboard, Game, MAX_PLY, Move, Position, Score};

/// More than [`MAX_PLY`], so that looking back from the root wraps round to entries that stay blank.
const ENTRIES: usize = 256;
/// The game's keys that are kept. Only under a limit of more than 512 moves can an older one come again.
const EARLIER_KEYS: usize = 1024;

#[derive(Clone, Copy)]
pub struct StackEntry {
    /// [`NO_SCORE`] in check.
    pub static_eval: Score,
    pub tt_pv: bool,
    pub played: Move,
    pub piece_to: PieceTo,
    pub butterfly: ButterflyIndex,
    /// The plies by which the move is being searched less deeply.
    pub reduced_by: u8,
    /// The quiet move that last cut at this ply.
    pub killer: Move,
    /// Cutoffs at this ply under the current grandparent.
    pub cutoffs: u16,
    occupied: Bitboard,
}

impl StackEntry {
    #[inline(always)]
    pub fn played_quietly(&self) -> bool {
        self.played.is_quiet() && !self.played.is_null()
    }
}

const BLANK: StackEntry = StackEntry {
    static_eval: NO_SCORE,
    tt_pv: false,
    played: Move::NULL,
    piece_to: PieceTo::NONE,
    butterfly: ButterflyIndex::NONE,
    reduced_by: 0,
    killer: Move::NULL,
    cutoffs: 0,
    occupied: Bitboard::EMPTY,
};

pub struct SearchStack {
    entries: [StackEntry; ENTRIES],
    /// The root's key is at [`EARLIER_KEYS`].
    keys: [u64; EARLIER_KEYS + ENTRIES],
    /// For each ply, the best line found from it.
    pvs: Vec<Vec<Move>>,
}

impl SearchStack {
    pub fn new() -> Self {
        let pvs = (0..=MAX_PLY).map(|ply| Vec::with_capacity(MAX_PLY - ply)).collect();
        Self { entries: [BLANK; ENTRIES], keys: [0; _], pvs }
    }

    pub fn start(&mut self, game: &Game) {
        self.entries.fill(BLANK);
        for (slot, &key) in self.keys[..EARLIER_KEYS].iter_mut().rev().zip(game.repeatable_keys().iter().rev()) {
            *slot = key;
        }
        self.keys[EARLIER_KEYS] = game.position().key();
    }

    #[inline(always)]
    pub fn at(&mut self, ply: usize) -> &mut StackEntry {
        &mut self.entries[ply % ENTRIES]
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &StackEntry {
        &self.entries[ply.wrapping_sub(plies) % ENTRIES]
    }

    /// The last two moves that led to `ply`, the latest first.
    #[inline(always)]
    pub fn continuations(&self, ply: usize) -> [PieceTo; 2] {
        [self.before(ply, 1).piece_to, self.before(ply, 2).piece_to]
    }

    #[inline(always)]
    pub fn push_key(&mut self, position: &Position, ply: usize) {
        self.keys[EARLIER_KEYS + ply % ENTRIES] = position.key();
        self.at(ply).occupied = position.occupied();
    }

    /// Notes the position at `ply` and says whether the rules, or a repetition, make it a draw. One repetition inside
    /// the search is enough, since whoever chose it can choose it again; one from the game must be the one that draws.
    #[inline(always)]
    pub fn is_draw(&mut self, position: &Position, ply: usize) -> bool {
        let here = EARLIER_KEYS + ply % ENTRIES;
        self.push_key(position, ply);
        if position.is_halfmove_clock_draw() || position.is_insufficient_material() {
            return true;
        }
        let (mut back, mut times) = (4, 1);
        while back <= position.repeatable_plies().min(here) {
            if self.keys[here - back] == position.key() {
                times += 1;
                if back < ply || times >= position.rules().repetition_limit {
                    return true;
                }
            }
            back += 2;
        }
        false
    }

    /// Whether a move leads back to a position below the root. The squares that differ name the move, so this needs no
    /// cuckoo table.
    #[inline(never)]
    pub fn has_upcoming_repetition(&self, position: &Position, ply: usize) -> bool {
        let mut back = 3;
        while back <= position.repeatable_plies() && back < ply {
            let changed = position.occupied() ^ self.before(ply, back).occupied;
            let (left, entered) = (changed & position.ours(), changed & !position.occupied());
            if left.any() & entered.any() & !(changed ^ left).several() {
                let mv = Move::new(left.first(), entered.first(), false);
                let key = self.keys[EARLIER_KEYS + (ply - back) % ENTRIES];
                if position.likely_key_after(mv) == key && position.is_legal(mv) {
                    return true;
                }
            }
            back += 2;
        }
        false
    }

    #[inline(always)]
    pub fn clear_pv(&mut self, ply: usize) {
        self.pvs[ply].clear();
    }

    /// Makes `best` and the next ply's variation the variation of `ply`.
    pub fn update_pv(&mut self, ply: usize, best: Move) {
        let (upto, after) = self.pvs.split_at_mut(ply + 1);
        upto[ply].clear();
        upto[ply].push(best);
        upto[ply].extend_from_slice(&after[0]);
    }

    pub fn pv(&self, ply: usize) -> &[Move] {
        &self.pvs[ply]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;

    fn sees_repetition(fen: &str, moves: &str) -> bool {
        let (line, mut stack) = (game(fen, moves), SearchStack::new());
        let mut position = *line.start();
        stack.start(&Game::new(&position));
        for (ply, &mv) in (1..).zip(line.moves()) {
            position.play_unchecked(mv);
            stack.push_key(&position, ply);
        }
        stack.has_upcoming_repetition(&position, line.moves().len())
    }

    #[test]
    fn a_repetition_is_upcoming_only_if_one_legal_move_leads_back_below_the_root() {
        let rooks = "r3k3/8/8/8/8/8/8/1R2K3";
        assert!(sees_repetition(&format!("{rooks} b"), "e8d8 b1b2 a8a7 b2b1"));
        assert!(sees_repetition(&format!("{rooks} w"), "e1d1 a8a7 b1b2 a7a6 b2b3 a6a8"));
        // The root itself, a way back that takes two moves, and one that is blocked.
        assert!(!sees_repetition(&format!("{rooks} w"), "b1b2 a8a7 b2b1"));
        assert!(!sees_repetition(&format!("{rooks} w"), "e1d1 a8a7 b1b2 a7a6 b2c2 a6a8"));
        assert!(!sees_repetition(&format!("{rooks} w"), "e1d1 a8a7 b1b2 a7a6 b2h2 a6a5 h2h1 a5a8"));
    }
}
