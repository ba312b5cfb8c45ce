//! Principal variation search (PVS): the window and the depth of each move, and its re-searches.

use super::{
    lmr::late_move_reduction,
    node::{Candidate, MoveLoop, Node, NodeType, NonPv, Pv, SearchArgs},
    tt::Bound,
    worker::Worker,
};
use crate::{
    chess::{Position, Score, is_decisive},
    platform::cpu::Cpu,
};

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// The first move gets the full window. The others only have to prove that they are no better, first at the depth
    /// that LMR leaves them, and are searched again if they fail to.
    #[inline(always)]
    pub fn search_child<K: NodeType>(
        &mut self,
        node: &Node,
        progress: &MoveLoop,
        candidate: Candidate,
        child: &Position,
        extension: i32,
    ) -> Score {
        let (SearchArgs { beta, depth, ply, cut_node, .. }, alpha) = (node.args, progress.alpha);
        // Check extension: a check near the horizon is followed up, as its few answers cost little.
        let extends_check = child.in_check() & (depth <= self.params().check_extension_depth) & self.may_extend(ply);
        let mut new_depth = depth - 1 + extension.max(if extends_check { 1 } else { extension });
        let mut score = alpha + 1;
        if depth >= 2 && progress.move_count > 1 {
            let reduction = late_move_reduction::<K>(self.params(), node, progress, candidate, child, self.stack);
            let reduced = (new_depth - reduction / 1024).min(new_depth).max(1);
            self.stack.at(ply).reduced_by = (new_depth - reduced).max(0) as u8;
            score = -self.search::<NonPv>(child, SearchArgs::null_window(-alpha, reduced, ply + 1, true));
            self.stack.at(ply).reduced_by = 0;
            if score > alpha && reduced < new_depth {
                // The re-search is a ply deeper or shallower, by the margin over the best score.
                new_depth += i32::from(score > progress.best_score + self.params().lmr_deeper_margin + 2 * new_depth);
                new_depth -= i32::from(score < progress.best_score + self.params().lmr_shallower_margin);
                if reduced < new_depth {
                    score =
                        -self.search::<NonPv>(child, SearchArgs::null_window(-alpha, new_depth, ply + 1, !cut_node));
                    self.update_re_search_history(node, score > alpha);
                }
            }
        } else if !K::PV || progress.move_count > 1 {
            score = -self.search::<NonPv>(child, SearchArgs::null_window(-alpha, new_depth, ply + 1, !cut_node));
        }
        if K::PV && score > alpha {
            // A stored mate is followed to its end, so that its score comes with the whole line.
            let is_mating = node.entry.bound != Bound::None && is_decisive(node.entry.score) || is_decisive(score);
            let follows_mate =
                is_mating && (candidate.mv == node.entry.best || progress.move_count > 1) && node.entry.depth > 0;
            // The quiescence search would not even try a quiet TT move.
            let follows_tt = (self.params().pv_tt_extension > 0)
                & (candidate.mv == node.entry.best)
                & (node.entry.depth > 1)
                & self.may_extend(ply);
            new_depth = new_depth.max(i32::from(follows_mate | follows_tt));
            score = -self.search::<Pv>(child, SearchArgs::full_window(-beta, -alpha, new_depth, ply + 1));
        }
        score
    }
}
