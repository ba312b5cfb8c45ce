//! The search's use of endgame tables.

use super::{Bound, Variation, worker::Worker};
use crate::{
    board::{Game, Position},
    cpu::Cpu,
    tables::{Oracle, Verdict},
    types::{DRAW, Score, plies_to_mate},
};

/// An entry may have to be unpacked or read from disk, which takes as long as this many nodes.
const NODES_FOR_A_PROBE: u64 = 64;

impl<C: Cpu> Worker<'_, C> {
    /// A table's score is exact, so the node needs no search.
    #[inline(always)]
    pub fn consult_tables(&mut self, position: &Position, ply: usize, depth: i32) -> Option<Score> {
        if !self.oracle.may_know(position) {
            return None;
        }
        self.poll_sooner(NODES_FOR_A_PROBE);
        let score = self.oracle.score(position, ply, depth)?;
        self.table_hits += 1;
        Some(if score == DRAW { self.draw(ply) } else { score })
    }
}

/// The lines of the best `count` root moves, if no search could add to them. Otherwise it chooses among the equal best,
/// as it knows which draw is the hardest to hold, and may find a mate that the tables do not give.
pub fn settled_lines(oracle: Oracle, game: &Game, verdicts: &[Verdict], count: usize) -> Option<Vec<Variation>> {
    let variation = |&Verdict { legal, score }: &Verdict| {
        let moves = [vec![legal], oracle.line(game.position().after(legal))].concat();
        Variation { depth: 1, selective_depth: moves.len() as u32, score, bound: Bound::Exact, moves }
    };
    let is_settled = plies_to_mate(verdicts.first()?.score).is_some() || count > 1;
    is_settled.then(|| verdicts.iter().take(count).map(variation).collect())
}

/// Gives a searched line the tables' score for its first move, and follows a mate on through the tables.
pub fn complete(oracle: Oracle, game: &Game, verdicts: &[Verdict], variation: &mut Variation) {
    let mate_plies = plies_to_mate(variation.score);
    if let Some(verdict) = verdicts.iter().find(|verdict| verdict.legal == variation.moves[0])
        && (mate_plies.is_none() || verdict.score.signum() != variation.score.signum())
    {
        (variation.score, variation.bound) = (verdict.score, Bound::Exact);
    } else if variation.bound == Bound::Exact && mate_plies.is_some_and(|plies| plies > variation.moves.len()) {
        let end = variation.moves.iter().fold(*game.position(), |position, &legal| position.after(legal));
        variation.moves.extend(oracle.line(end));
    }
}
