//! What a thread has learned about moves, and about the errors of its evaluation.

use bytemuck::Zeroable;

use super::Params;
use crate::{
    board::Position,
    types::{Move, Piece, Score},
};

/// No entry leaves this range, so three of them and a bonus fit a move's 16-bit rank.
const LIMIT: i32 = 8192;
const CORRECTION_SLOTS: usize = 8192;

/// An earlier move by its man and target, as the context for later ones.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Context(u16);

impl Context {
    /// A pass, or a ply before the root.
    pub const NONE: Self = Self(Piece::COUNT as u16 * 64);
    const COUNT: usize = Self::NONE.0 as usize + 1;

    #[inline(always)]
    pub fn of(position: &Position, legal: Move) -> Self {
        Self((position.mover(legal).index() * 64 + legal.to().index()) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A quiet move by its side, its squares, and whether they are attacked.
#[derive(Clone, Copy)]
pub struct Squares(u16);

impl Squares {
    pub const NONE: Self = Self(0);
    const COUNT: usize = 2 * 4096 * 4;

    #[inline(always)]
    pub fn of(position: &Position, legal: Move) -> Self {
        let attacked = |square| usize::from(position.threats().contains(square));
        let squares = position.side_to_move().index() * 4096 + legal.squares_index();
        Self((4 * squares + 2 * attacked(legal.from()) + attacked(legal.to())) as u16)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// The opponent's last move, and the mover's own.
pub type Contexts = [Context; 2];

#[derive(Zeroable)]
pub struct Histories {
    quiet: [i16; Squares::COUNT],
    /// By man, target and victim; a promotion without a capture has the pawn's slot.
    noisy: [[[i16; 6]; 64]; Piece::COUNT],
    /// By an earlier move, then man and target.
    continuation: [[[i16; 64]; Piece::COUNT]; Context::COUNT],
    /// By group of men, the group's key and the side to move.
    group_corrections: [[[i16; 2]; CORRECTION_SLOTS]; 3],
    move_corrections: [i16; Context::COUNT],
}

/// Moves an entry towards the bonus's end of the range, more slowly the nearer it is.
#[inline(always)]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}

impl Histories {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, contexts: Contexts, legal: Move) -> i32 {
        let (piece, to) = (position.mover(legal).index(), legal.to().index());
        i32::from(self.quiet[Squares::of(position, legal).index()])
            + i32::from(self.continuation[contexts[0].index()][piece][to])
            + i32::from(self.continuation[contexts[1].index()][piece][to])
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, position: &Position, contexts: Contexts, legal: Move, bonus: i32) {
        self.reward_squares(Squares::of(position, legal), bonus);
        self.reward_sequel(contexts, Context::of(position, legal), bonus);
    }

    #[inline(always)]
    pub fn reward_squares(&mut self, squares: Squares, bonus: i32) {
        nudge(&mut self.quiet[squares.index()], bonus);
    }

    /// Rewards the move `sequel` as an answer to each of `contexts`.
    #[inline(always)]
    pub fn reward_sequel(&mut self, contexts: Contexts, sequel: Context, bonus: i32) {
        for context in contexts {
            nudge(&mut self.continuation[context.index()].as_flattened_mut()[sequel.index()], bonus);
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, legal: Move) -> i32 {
        self.noisy[position.mover(legal).index()][legal.to().index()][position.kind_at_target(legal).index()].into()
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, legal: Move, bonus: i32) {
        nudge(
            &mut self.noisy[position.mover(legal).index()][legal.to().index()][position.kind_at_target(legal).index()],
            bonus,
        );
    }

    /// How far searches have ended from the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, position: &Position, last_move: Context, params: &Params) -> Score {
        let (keys, side) = (position.group_keys(), position.side_to_move().index());
        let group =
            |index: usize| i32::from(self.group_corrections[index][usize::from(keys[index]) % CORRECTION_SLOTS][side]);
        let weighted = group(0) * params.correction_pawns
            + (group(1) + group(2)) * params.correction_pieces
            + i32::from(self.move_corrections[last_move.index()]) * params.correction_last_move;
        weighted / 1024
    }

    #[inline(always)]
    pub fn learn_correction(&mut self, position: &Position, last_move: Context, error: Score, depth: i32) {
        let bonus = (error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, key) in self.group_corrections.iter_mut().zip(position.group_keys()) {
            nudge(&mut table[usize::from(key) % CORRECTION_SLOTS][position.side_to_move().index()], bonus);
        }
        nudge(&mut self.move_corrections[last_move.index()], bonus);
    }
}
