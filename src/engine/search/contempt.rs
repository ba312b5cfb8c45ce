//! Contempt: how much the side at the root dislikes a draw, and the trades that bring one nearer.

use super::Params;
use crate::chess::{PieceKind, Position, Score};

/// The lead that gets half of `contempt_for_lead`.
const HALF_LEAD: Score = 70;

/// How much is left to play with: a pawn counts one, a queen four, and any other piece two.
#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    let count = |kind| position.by_kind(kind).count() as i32;
    2 * (position.occupied().count() as i32 + count(PieceKind::Queen)) - count(PieceKind::Pawn)
}

/// The default is none at all.
#[derive(Clone, Copy, Default)]
pub struct Contempt {
    for_draw: Score,
    for_trades: Score,
    for_lead: Score,
    root_phase: i32,
    /// The centipawns that sixteen points of phase are worth to the side at the root.
    phase_value: Score,
}

impl Contempt {
    pub fn new(params: &Params, root: &Position) -> Self {
        Self {
            for_draw: params.contempt,
            for_trades: params.contempt_for_trades,
            for_lead: params.contempt_for_lead,
            root_phase: phase(root),
            phase_value: params.contempt_for_trades,
        }
    }

    /// The side that stands better at the root wants to keep the pieces on, and the other to trade them.
    pub fn weigh_trades(&mut self, root_score: Score) {
        self.phase_value = self.for_trades + self.for_lead * root_score / (root_score.abs() + HALF_LEAD);
    }

    /// What a draw is worth to the side that moves at `ply`.
    #[inline(always)]
    pub fn draw(&self, ply: usize) -> Score {
        for_mover(-self.for_draw, ply)
    }

    /// What the trades since the root are worth to the side that moves at `ply`.
    #[inline(always)]
    pub fn trades(&self, position: &Position, ply: usize) -> Score {
        for_mover(-(((self.root_phase - phase(position)) * self.phase_value) >> 4), ply)
    }
}

#[inline(always)]
fn for_mover(root_score: Score, ply: usize) -> Score {
    if ply.is_multiple_of(2) { root_score } else { -root_score }
}
