//! What a finished node teaches the histories.

use super::{
    node::{Node, Tally},
    tt::Bound,
    worker::Worker,
};
use crate::{cpu::Cpu, types::is_decisive};

impl<C: Cpu> Worker<'_, C> {
    /// A move that was best here is likely to be good in similar positions, and those tried before it bad.
    #[inline(always)]
    pub fn learn_moves(&mut self, node: &Node, tally: &Tally) {
        let (Node { position, contexts, query, .. }, params) = (node, &self.params);
        let bonus = (params.history_bonus * query.depth).min(params.history_bonus_cap);
        let malus = -(params.history_malus * query.depth).min(params.history_malus_cap);
        let best = tally.best_move;
        if best.is_null() {
            // Nothing answered the opponent's last move, so that move was a good one.
            let last = *self.line.before(query.ply, 1);
            if last.played_quietly() {
                let earlier = self.line.contexts(query.ply - 1);
                self.histories.reward_sequel(earlier, last.context, bonus * params.history_fail_low / 1024);
                self.histories.reward_squares(last.squares, bonus * params.history_fail_low_squares / 1024);
            }
            return;
        }
        if tally.best_score >= query.beta {
            let frame = self.line.at(query.ply);
            frame.cutoffs = frame.cutoffs.saturating_add(1);
            if best.is_quiet() {
                frame.killer = best;
            }
        }
        if best.is_quiet() {
            self.histories.reward_quiet(position, *contexts, best, bonus);
        } else {
            self.histories.reward_noisy(position, best, bonus);
        }
        for &failure in &tally.failures {
            if !failure.is_quiet() {
                self.histories.reward_noisy(position, failure, malus);
            } else if best.is_quiet() {
                self.histories.reward_quiet(position, *contexts, failure, malus);
            }
        }
    }

    /// A quiet move that raises the evaluation is worth trying early, even before any search has shown that.
    #[inline(always)]
    pub fn learn_gain(&mut self, node: &Node) {
        let (last, params) = (self.line.before(node.query.ply, 1), &self.params);
        if params.history_gain > 0
            && last.played_quietly()
            && let Some(gain) = self.last_gain(node)
        {
            let bonus = (gain + params.history_tempo) * params.history_gain;
            self.histories
                .reward_squares(last.squares, bonus.clamp(-params.history_malus_cap, params.history_malus_cap));
        }
    }

    /// Where a quiet position's search surely differs from its evaluation, similar positions are likely to differ too.
    #[inline(always)]
    pub fn learn_evaluation(&mut self, node: &Node, tally: &Tally, bound: Bound) {
        let score = tally.best_score;
        let is_quiet = !node.position.in_check() & tally.best_move.is_quiet();
        if is_quiet & bound.settles(score, node.static_eval) & !is_decisive(score) {
            let error = score - node.static_eval;
            self.histories.learn_correction(node.position, node.contexts[0], error, node.query.depth);
        }
    }
}
