//! Follows captures at the horizon until the evaluation can be trusted. A fetch from the table would take longer than
//! most of these searches, so they do without it.

use super::{node::Kind, ranking::RankedMoves, worker::Worker};
use crate::{
    board::Position,
    cpu::Cpu,
    types::{Move, Score, is_loss, mated_in},
};

impl<C: Cpu> Worker<'_, C> {
    pub fn quiescence<K: Kind>(&mut self, position: &Position, alpha: Score, beta: Score, ply: usize) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.visit_horizon::<K>(position, alpha, beta, ply),
        )
    }

    #[inline(always)]
    fn visit_horizon<K: Kind>(&mut self, position: &Position, alpha: Score, beta: Score, ply: usize) -> Score {
        if let Some(score) = self.arrive::<K>(position, ply) {
            return score;
        }
        if let Some(score) = self.consult_tables(position, ply, 0) {
            return score;
        }
        // Out of check the mover may decline every capture, and "stand pat" on the evaluation.
        let stand_pat = if position.in_check() {
            mated_in(ply)
        } else {
            self.corrected(position, ply, self.evaluate(position, ply, None))
        };
        if stand_pat >= beta { stand_pat } else { self.search_captures::<K>(position, (alpha, beta), ply, stand_pat) }
    }

    /// The best of standing pat and the captures, or in check of the evasions.
    #[inline(always)]
    fn search_captures<K: Kind>(
        &mut self,
        position: &Position,
        (mut alpha, beta): (Score, Score),
        ply: usize,
        stand_pat: Score,
    ) -> Score {
        let mut best_score = stand_pat;
        alpha = alpha.max(stand_pat);
        let mut moves = RankedMoves::new(None);
        moves.list_noisy(position, self.histories);
        let mut has_evasions_left = position.in_check();
        while let Some(legal) = self.next_at_horizon(position, ply, &mut moves, &mut has_evasions_left, best_score) {
            if !is_loss(best_score) {
                // One quiet evasion is enough to show that this is not mate.
                if legal.is_quiet() {
                    break;
                }
                // Even a free capture would not reach alpha.
                let hope = stand_pat + self.params.quiescence_futility + position.immediate_gain(legal);
                if !position.in_check() && hope <= alpha && !position.gives_direct_check(legal) {
                    best_score = best_score.max(hope);
                    continue;
                }
                if !position.exchange_reaches(legal, -self.params.quiescence_exchange) {
                    continue;
                }
            }
            let mut child = *position;
            self.play(&mut child, ply, legal);
            let score = -self.quiescence::<K>(&child, -beta, -alpha, ply + 1);
            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                if K::PV {
                    self.line.extend_variation(ply, legal);
                }
                if score >= beta {
                    break;
                }
            }
        }
        best_score
    }

    /// The next capture; after those, quiet evasions for as long as mate threatens.
    #[inline(always)]
    fn next_at_horizon(
        &self,
        position: &Position,
        ply: usize,
        moves: &mut RankedMoves,
        has_evasions_left: &mut bool,
        best_score: Score,
    ) -> Option<Move> {
        loop {
            let best = moves.take_best();
            if best.is_some() || !std::mem::take(has_evasions_left) || !is_loss(best_score) {
                return best;
            }
            moves.list_quiet(position, self.line.contexts(ply), self.histories, 0);
        }
    }
}
