//! The moves that are left unsearched.

use super::{
    node::{Candidate, MoveLoop, Node, NodeType},
    picker::MovePicker,
    worker::Worker,
};
use crate::{
    chess::{DRAW, Move, Score, is_loss},
    platform::cpu::Cpu,
};

/// The centipawns at which [`MoveLoop::lead`] is half its most.
const HALF_LEAD: Score = 200;
/// Stands in where the evaluation is missing or beside the point.
const ASSUMED_LEAD: Score = 60;

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// After a move that has not cut, works out how much the node promises for the later ones. A quiet move seldom
    /// reaches an alpha that is far above the evaluation, and often one that is below it.
    #[inline(always)]
    pub fn prepare_late_moves<K: NodeType>(&self, node: &Node, progress: &mut MoveLoop) {
        let (params, depth) = (self.params(), node.args.depth);
        let margin = params.policy_prune_margin + params.policy_prune_growth * (depth - 3).max(0);
        progress.policy_threshold = -params.policy_prune_base - margin * depth;
        // A board that prunes by the logit alone is spared the division.
        if params.policy_prune_count == 0 {
            return;
        }
        let lead = if node.position.in_check() | self.is_lopsided(progress.alpha) {
            ASSUMED_LEAD
        } else {
            i32::midpoint(node.estimate, node.static_eval) - progress.alpha
        };
        progress.lead = 1024 * lead / (lead.abs() + HALF_LEAD);
        progress.policy_threshold -= progress.weigh_lead(params.policy_prune_deficit, params.policy_prune_lead)
            + params.policy_prune_evasion * i32::from(node.position.in_check())
            + params.policy_prune_pv * i32::from(K::PV)
            + params.policy_prune_cut_node * i32::from(node.args.cut_node)
            + params.policy_prune_cutoff_count * i32::from(self.stack.before(node.args.ply + 1, 0).cutoffs.min(6));
    }

    /// Futility pruning: a move that wins only `hope` and gives no check cannot make up a deficit in `depth` plies.
    #[inline(always)]
    fn is_futile(&self, node: &Node, alpha: Score, mv: Move, depth: i32, hope: Score) -> bool {
        let futility_value = node.static_eval + hope + self.params().futility_margin * depth;
        let falls_short = !node.position.in_check() & (futility_value <= alpha) & !self.is_lopsided(alpha);
        falls_short && !node.position.gives_direct_check(mv)
    }

    /// Whether to skip a move. None is skipped until one has escaped mate, so a mate score is always proven. Nor is
    /// any of a desperado, whose point is to be taken.
    #[inline(always)]
    pub fn prune_move(&self, node: &Node, progress: &MoveLoop, candidate: Candidate, picker: &mut MovePicker) -> bool {
        if is_loss(progress.best_score) || node.static_eval == DRAW && node.position.has_stalemate_defence() {
            return false;
        }
        let (position, depth, params) = (node.position, node.args.depth, self.params());
        // Late move pruning (LMP): late quiet moves are seldom best, least of all when the position is not improving.
        let lmp_limit = params.lmp_base + params.lmp_growth * depth * depth;
        if progress.move_count << (11 - i32::from(node.improving)) >= lmp_limit {
            picker.skip_quiets();
        }
        if candidate.mv.is_quiet() {
            return self.prune_quiet(node, progress, candidate, picker);
        }
        let hope = params.noisy_futility_base + position.material_gain(candidate.mv);
        if depth <= params.noisy_futility_depth && self.is_futile(node, progress.alpha, candidate.mv, depth, hope) {
            return true;
        }
        // SEE pruning: a capture that loses more than the remaining depth could win back.
        let margin = params.noisy_see_margin * depth + ((params.noisy_see_history * candidate.history) >> 10);
        !picker.gave_good_noisy() && !position.see_ge(candidate.mv, -margin.max(0))
    }

    #[inline(always)]
    fn prune_quiet(&self, node: &Node, progress: &MoveLoop, candidate: Candidate, picker: &mut MovePicker) -> bool {
        let (position, depth, params) = (node.position, node.args.depth, self.params());
        let Candidate { mv, history, logit, reduction } = candidate;
        // Policy pruning: the move has next to no chance of raising alpha.
        let for_lateness = (params.policy_prune_count * self.shared.lmr.log(progress.move_count)) >> 5;
        let spare = logit + ((params.policy_prune_history * history) >> 10) - progress.policy_threshold - for_lateness;
        let check_bonus = || params.policy_prune_check * i32::from(position.gives_direct_check(mv));
        if spare < -params.policy_skip_margin {
            picker.skip_quiets();
        }
        if spare < 0 && (spare < -params.policy_prune_check || spare + check_bonus() < 0) {
            return true;
        }
        let lmr_depth = (depth - (reduction - history * params.lmr_history / 1024) / 1024).max(0);
        if lmr_depth <= params.futility_depth
            && self.is_futile(node, progress.alpha, mv, lmr_depth, params.futility_base)
        {
            return true;
        }
        // History pruning.
        if history < -params.history_prune_margin * depth {
            return true;
        }
        // SEE pruning: a quiet move that gives a piece away. One that policy pruning has barely spared is
        // allowed no loss at all.
        position.threats().contains(mv.to()) && {
            let is_doubtful = spare < params.policy_prune_see && spare + check_bonus() < params.policy_prune_see;
            !position.see_ge(mv, if is_doubtful { 0 } else { -params.quiet_see_margin * lmr_depth * lmr_depth })
        }
    }
}
