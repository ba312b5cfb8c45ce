//! Late move reductions (LMR): the later a move comes in the order, the less deeply it is searched at first.
//!
//! `pvs` applies the reduction, and searches again if the move turns out good. Reductions are in 1024ths of a ply.

use super::{
    Params,
    node::{Candidate, MoveLoop, Node, NodeType},
    stack::SearchStack,
    tt::Bound,
};
use crate::{chess::Position, engine::policy::LOGIT};

/// The base reduction grows with the logarithms of the depth and of the move's place in the order.
pub struct LmrTable {
    logarithms: [i32; 256],
    base: i32,
    growth: i32,
}

impl LmrTable {
    pub fn new(params: &Params) -> Self {
        static LOGARITHMS: std::sync::LazyLock<[i32; 256]> =
            std::sync::LazyLock::new(|| std::array::from_fn(|n| (libm::log(n.max(1) as f64) * 32.0) as i32));
        Self { logarithms: *LOGARITHMS, base: params.lmr_base, growth: params.lmr_growth }
    }

    /// The natural logarithm, in 32nds.
    #[inline(always)]
    pub fn log(&self, n: i32) -> i32 {
        self.logarithms[n.min(255) as usize % 256]
    }

    #[inline(always)]
    pub fn base_reduction(&self, depth: i32, count: i32) -> i32 {
        self.base + ((self.log(depth) * self.log(count) * self.growth) >> 10)
    }
}

/// A move is reduced by how unlikely the policy net finds it.
#[inline(always)]
pub fn policy_reduction(params: &Params, logit: i32) -> i32 {
    ((params.policy_centre - logit) * params.lmr_policy / LOGIT).min(params.lmr_policy_cap)
}

/// A move is reduced more where a cutoff is expected or its history is poor, and less where it forces matters.
#[inline(always)]
pub fn late_move_reduction<K: NodeType>(
    params: &Params,
    node: &Node,
    progress: &MoveLoop,
    candidate: Candidate,
    child: &Position,
    stack: &SearchStack,
) -> i32 {
    let (parent, children) = (stack.before(node.args.ply, 1), stack.before(node.args.ply + 1, 0));
    candidate.reduction - candidate.history * params.lmr_history / 1024
        + params.lmr_move_count * progress.move_count
        + params.lmr_alpha_raised * i32::from(!progress.best_move.is_null())
        + params.lmr_reduced_parent * i32::from(parent.reduced_by > 0)
        - progress.weigh_lead(params.lmr_deficit, params.lmr_lead)
        + params.lmr_cut_node * i32::from(node.args.cut_node)
        + params.lmr_not_improving * i32::from(!node.improving)
        + params.lmr_noisy_tt_move * i32::from(!node.entry.best.is_quiet())
        + params.lmr_cutoff_count * i32::from(children.cutoffs > 2)
        + params.lmr_tt_fail_low * i32::from((node.entry.bound != Bound::None) & (node.entry.score <= node.args.alpha))
        - params.lmr_noisy * i32::from(!candidate.mv.is_quiet())
        - params.lmr_second_move * i32::from(progress.move_count == 2)
        - params.lmr_root * i32::from(K::ROOT)
        - params.lmr_pv * (i32::from(node.tt_pv) + i32::from(K::PV)) * 3 / 4
        - params.lmr_correction * node.correction_size().min(100)
        - params.lmr_check * i32::from(child.in_check())
        - params.lmr_mating_net * i32::from(child.is_in_mating_net())
}
