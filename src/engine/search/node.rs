//! What alpha-beta knows about one node and its moves.

use arrayvec::ArrayVec;

use super::{history::Continuations, tt::TtEntry};
use crate::chess::{INFINITE, Move, Position, Score};

/// The kind of a node, known at compile time.
pub trait NodeType {
    /// Whether the window is open, so that the node may end up on the principal variation.
    const PV: bool;
    const ROOT: bool = false;
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl NodeType for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeType for Pv {
    const PV: bool = true;
}

impl NodeType for NonPv {
    const PV: bool = false;
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub struct SearchArgs {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub ply: usize,
    /// Whether the parent expects this node to fail high.
    pub cut_node: bool,
    /// A move to leave out, to learn whether it is the only good one.
    pub excluded: Move,
}

impl SearchArgs {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub fn null_window(beta: Score, depth: i32, ply: usize, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, cut_node, excluded: Move::NULL }
    }

    #[inline(always)]
    pub fn full_window(alpha: Score, beta: Score, depth: i32, ply: usize) -> Self {
        Self { alpha, beta, depth, ply, cut_node: false, excluded: Move::NULL }
    }
}

/// What is known of a node before its moves are searched.
pub struct Node<'p> {
    pub position: &'p Position,
    pub args: SearchArgs,
    pub entry: TtEntry,
    /// Whether it is, or by the transposition table has been, a PV node.
    pub tt_pv: bool,
    /// The evaluator's own score, `NO_SCORE` in check like the next two.
    pub raw_eval: Score,
    pub static_eval: Score,
    /// The static evaluation, or the TT's score where that is known to be nearer the truth.
    pub estimate: Score,
    /// Whether the mover stands better than on its previous turn.
    pub improving: bool,
    pub continuations: Continuations,
}

impl Node<'_> {
    /// How far the evaluation has had to be corrected, which is a sign of a position that it does not understand.
    #[inline(always)]
    pub fn correction_size(&self) -> Score {
        (self.static_eval - self.raw_eval).abs()
    }
}

/// The moves of a node so far.
pub struct MoveLoop {
    pub move_count: i32,
    pub alpha: Score,
    pub best_score: Score,
    pub best_move: Move,
    /// The first moves that were searched and were not the best.
    pub searched: ArrayVec<Move, 32>,
    /// How far the node's evaluation is above alpha. It levels off towards 1,024 either way.
    pub lead: i32,
    /// The logit that a first quiet move would need to be searched.
    pub policy_threshold: i32,
}

impl MoveLoop {
    #[inline(always)]
    pub fn new(alpha: Score) -> Self {
        let searched = ArrayVec::new();
        Self {
            move_count: 0,
            alpha,
            best_score: -INFINITE,
            best_move: Move::NULL,
            searched,
            lead: 0,
            policy_threshold: 0,
        }
    }

    /// [`Self::lead`] with one weight below alpha and another above.
    #[inline(always)]
    pub fn weigh_lead(&self, below: i32, above: i32) -> i32 {
        (self.lead * if self.lead > 0 { above } else { below }) >> 10
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    pub history: i32,
    /// By the policy net, or else that of an average move.
    pub logit: i32,
    /// The base LMR for its depth, its place in the order and its logit, in 1024ths of a ply.
    pub reduction: i32,
}
