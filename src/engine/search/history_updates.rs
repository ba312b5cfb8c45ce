//! What a finished node teaches the histories.

use super::{
    node::{MoveLoop, Node},
    tt::Bound,
    worker::Worker,
};
use crate::{chess::is_decisive, platform::cpu::Cpu};

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    #[inline(always)]
    fn history_bonus(&self, depth: i32) -> i32 {
        (self.params().history_bonus_base + self.params().history_bonus * depth).min(self.params().history_bonus_cap)
    }

    /// A move that was best here is likely to be good in similar positions, and those tried before it bad.
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node, progress: &MoveLoop) {
        let (Node { position, continuations, args, .. }, params) = (node, self.params());
        let bonus = self.history_bonus(args.depth);
        let malus = -(params.history_malus_base + params.history_malus * args.depth).min(params.history_malus_cap);
        let best = progress.best_move;
        if best.is_null() {
            // Nothing answered the opponent's last move, so that move was a good one.
            let last = *self.stack.before(args.ply, 1);
            if last.played_quietly() {
                let earlier = self.stack.continuations(args.ply - 1);
                self.histories.update_continuation(earlier, last.piece_to, bonus * params.history_fail_low / 1024);
                self.histories.update_butterfly(last.butterfly, bonus * params.history_fail_low_butterfly / 1024);
            }
            return;
        }
        if progress.best_score >= args.beta {
            let entry = self.stack.at(args.ply);
            entry.cutoffs = entry.cutoffs.saturating_add(1);
            if best.is_quiet() {
                entry.killer = best;
            }
        }
        if best.is_quiet() {
            self.histories.update_quiet(position, *continuations, best, bonus);
        } else {
            self.histories.update_noisy(position, best, bonus * params.history_noisy / 1024);
        }
        for &failure in &progress.searched {
            if !failure.is_quiet() {
                self.histories.update_noisy(position, failure, malus * params.history_noisy / 1024);
            } else if best.is_quiet() {
                self.histories.update_quiet(position, *continuations, failure, malus);
            }
        }
    }

    /// A reduced quiet move has been searched again, and has held or not.
    #[inline(always)]
    pub fn update_re_search_history(&mut self, node: &Node, has_held: bool) {
        let (played, params) = (self.stack.before(node.args.ply, 0), self.params());
        if played.played_quietly() {
            let size = self.history_bonus(node.args.depth);
            let bonus = if has_held { size } else { -size } * params.history_re_search / 1024;
            self.histories.update_continuation(node.continuations, played.piece_to, bonus);
        }
    }

    /// A quiet move that raises the evaluation is worth trying early, even before any search has shown that.
    #[inline(always)]
    pub fn update_eval_history(&mut self, node: &Node) {
        let (last, params) = (self.stack.before(node.args.ply, 1), self.params());
        if params.history_gain > 0
            && last.played_quietly()
            && let Some(gain) = self.last_gain(node)
        {
            let bonus = (gain + params.history_tempo) * params.history_gain;
            self.histories
                .update_butterfly(last.butterfly, bonus.clamp(-params.history_malus_cap, params.history_malus_cap));
        }
    }

    /// Where a quiet position's search surely differs from its evaluation, similar positions are likely to differ too.
    #[inline(always)]
    pub fn update_correction_history(&mut self, node: &Node, progress: &MoveLoop, bound: Bound) {
        let score = progress.best_score;
        let is_quiet = !node.position.in_check() & progress.best_move.is_quiet();
        if is_quiet & bound.allows_cutoff(score, node.static_eval) & !is_decisive(score) {
            let weight = self.params().correction_bonus_base + self.params().correction_bonus * node.args.depth;
            let bonus = ((score - node.static_eval) * weight) >> 4;
            self.histories.update_correction(node.position, node.continuations, bonus);
        }
    }
}
