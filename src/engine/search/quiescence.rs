//! Quiescence search: follows captures at the horizon until the evaluation can be trusted. On a small board a TT probe
//! would take longer than most of these searches, so there they do without it.

use super::{
    node::NodeType,
    pruning::damped,
    scored_moves::ScoredMoves,
    tt::{Bound, NO_SCORE, TtEntry},
    worker::Worker,
};
use crate::{
    chess::{Move, Position, Score, is_decisive, is_loss, mated_in},
    platform::cpu::Cpu,
};

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    #[inline(always)]
    #[allow(clippy::redundant_closure_for_method_calls, reason = "only a closure is sure to be inlined")]
    pub fn quiescence<K: NodeType>(&mut self, position: &Position, alpha: Score, beta: Score, ply: usize) -> Score {
        self.cpu.call(
            self,
            position,
            alpha,
            beta,
            ply,
            #[inline(always)]
            |worker, position, alpha, beta, ply| worker.quiescence_node::<K>(position, alpha, beta, ply),
        )
    }

    #[inline(always)]
    fn quiescence_node<K: NodeType>(&mut self, position: &Position, alpha: Score, beta: Score, ply: usize) -> Score {
        if let Some(score) = self.enter_node::<K>(position, ply) {
            return score;
        }
        if let Some(score) = self.probe_tablebases(position, ply, 0) {
            return score;
        }
        if !K::PV && self.can_draw_to_reach(position, beta, ply) {
            return self.draw(ply);
        }
        // Out of check the mover may decline every capture, and "stand pat" on the evaluation.
        let stand_pat = if position.in_check() {
            mated_in(ply)
        } else {
            self.corrected(position, ply, self.evaluate(position, ply, None))
        };
        let score = if stand_pat >= beta {
            stand_pat
        } else if !K::PV && self.params().quiescence_tt > 0 && alpha + 1 == beta {
            self.search_captures_with_tt::<K>(position, (alpha, beta), ply, stand_pat)
        } else {
            self.search_captures::<K>(position, (alpha, beta), ply, stand_pat).0
        };
        if K::PV { score } else { damped(score, beta, self.params().quiescence_damping) }
    }

    /// For a null window. Mates stay out, as only the main search checks that they hold.
    #[inline(always)]
    fn search_captures_with_tt<K: NodeType>(
        &mut self,
        position: &Position,
        (alpha, beta): (Score, Score),
        ply: usize,
        stand_pat: Score,
    ) -> Score {
        let entry = self.tt.probe(position.key(), ply);
        if entry.bound.allows_cutoff(entry.score, beta) && !is_decisive(entry.score) {
            return entry.score;
        }
        let nodes_before = self.nodes;
        let (score, best) = self.search_captures::<K>(position, (alpha, beta), ply, stand_pat);
        if self.nodes > nodes_before && entry.depth <= 0 && !is_decisive(score) && !self.stopped {
            let bound = Bound::of(score, alpha, beta);
            self.store_tt(position, ply, TtEntry { best, score, eval: NO_SCORE, depth: 0, bound, tt_pv: false });
        }
        score
    }

    /// The best of standing pat and the captures, or in check of the evasions, with the move if one reaches beta.
    #[inline(always)]
    fn search_captures<K: NodeType>(
        &mut self,
        position: &Position,
        (mut alpha, beta): (Score, Score),
        ply: usize,
        stand_pat: Score,
    ) -> (Score, Move) {
        let mut best_score = stand_pat;
        alpha = alpha.max(stand_pat);
        let mut moves = ScoredMoves::new(None);
        moves.list_noisy(self.cpu, position, self.histories);
        let (mut has_evasions_left, mut searched) = (position.in_check(), 0);
        while let Some(mv) = self.next_quiescence_move(position, ply, &mut moves, &mut has_evasions_left, best_score) {
            if !is_loss(best_score) {
                // One quiet evasion is enough to show that this is not mate.
                if mv.is_quiet() || searched >= self.params().quiescence_moves {
                    break;
                }
                // Delta pruning: even a free capture would not reach alpha.
                let hope = stand_pat + self.params().quiescence_futility + position.material_gain(mv);
                if !position.in_check() && hope <= alpha && !position.gives_direct_check(mv) {
                    best_score = best_score.max(hope);
                    continue;
                }
                if !position.see_ge(mv, -self.params().quiescence_see_margin) {
                    continue;
                }
            }
            searched += 1;
            if self.params().quiescence_tt > 0 {
                self.tt.prefetch_after(position, mv);
            }
            let mut child = *position;
            self.play(&mut child, ply, mv);
            let score = -self.quiescence::<K>(&child, -beta, -alpha, ply + 1);
            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                if K::PV {
                    self.stack.update_pv(ply, mv);
                }
                if score >= beta {
                    return (score, mv);
                }
            }
        }
        (best_score, Move::NULL)
    }

    /// The next capture; after those, quiet evasions for as long as mate threatens.
    #[inline(always)]
    fn next_quiescence_move(
        &self,
        position: &Position,
        ply: usize,
        moves: &mut ScoredMoves,
        has_evasions_left: &mut bool,
        best_score: Score,
    ) -> Option<Move> {
        loop {
            let best = moves.take_best();
            if best.is_some() || !std::mem::take(has_evasions_left) || !is_loss(best_score) {
                return best;
            }
            moves.list_evasions(self.cpu, position, self.stack.continuations(ply), self.histories);
        }
    }
}
