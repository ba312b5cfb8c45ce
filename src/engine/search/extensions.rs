//! Changes of depth other than LMR: singular extensions, internal iterative reductions (IIR) and hindsight.

use super::{
    node::{Node, NodeType, NonPv, SearchArgs},
    tt::Bound,
    worker::Worker,
};
use crate::{
    chess::{Move, Score, is_decisive},
    platform::cpu::Cpu,
};

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// IIR: a node without a TT move is badly ordered and did not matter before, so it is searched a ply less.
    #[inline(always)]
    pub fn internal_iterative_reduction<K: NodeType>(&self, node: &mut Node) {
        let lacks_tt_move = node.entry.best.is_null() & (node.args.depth >= self.params().iir_depth);
        node.args.depth -= i32::from(!K::ROOT & lacks_tt_move & (K::PV | node.args.cut_node));
    }

    /// A reduced move has now been evaluated. It gets a ply back if it gained, and loses another if it was poor.
    #[inline(always)]
    pub fn hindsight_depth(&self, node: &mut Node) {
        let (reduced_by, params) = (i32::from(self.stack.before(node.args.ply, 1).reduced_by), self.params());
        if reduced_by >= params.hindsight_reduction
            && let Some(gain) = self.last_gain(node)
        {
            node.args.depth += i32::from((reduced_by > params.hindsight_reduction) & (gain > 0));
            node.args.depth -= i32::from((node.args.depth > 1) & (gain < -params.hindsight_margin));
        }
    }

    /// The extension for a TT move that is far better than all others, since the score then hangs on it alone. If
    /// another move reaches beta too, the node is as good as cut (multi-cut), and the error is its score.
    #[inline(always)]
    pub fn singular_extension<K: NodeType>(&mut self, node: &Node, mv: Move) -> Result<i32, Score> {
        let (SearchArgs { beta, depth, ply, cut_node, excluded, .. }, entry) = (node.args, &node.entry);
        if K::ROOT || mv != entry.best || !excluded.is_null() {
            return Ok(0);
        }
        if depth < self.params().singular_depth {
            return Ok(i32::from(self.seems_singular(node)));
        }
        let is_testable = entry.depth >= depth - 3
            && matches!(entry.bound, Bound::Lower | Bound::Exact)
            && !is_decisive(entry.score)
            && self.may_extend(ply);
        if !is_testable {
            return Ok(0);
        }
        let singular_beta = entry.score - (self.params().singular_margin * depth / 1024).max(1);
        let args =
            SearchArgs { excluded: mv, ..SearchArgs::null_window(singular_beta, (depth - 1) / 2, ply, cut_node) };
        let score = self.search::<NonPv>(node.position, args);
        if score < singular_beta {
            let falls_short_by = |margin: Score| !K::PV && score < singular_beta - margin;
            let is_triple = mv.is_quiet() && falls_short_by(self.params().triple_extension_margin);
            Ok(1 + i32::from(falls_short_by(self.params().double_extension_margin)) + i32::from(is_triple))
        } else if score >= beta && !is_decisive(score) {
            Err(score)
        } else if entry.score >= beta || cut_node {
            Ok(-2)
        } else {
            Ok(0)
        }
    }

    /// Near the horizon the test would cost too much. There a TT move counts as singular if it has cut in a position
    /// that looks bad.
    #[inline(always)]
    fn seems_singular(&self, node: &Node) -> bool {
        let SearchArgs { alpha, depth, ply, cut_node, .. } = node.args;
        (depth <= self.params().shallow_singular_depth)
            & cut_node
            & !node.position.in_check()
            & (node.entry.bound == Bound::Lower)
            & (node.static_eval + self.params().shallow_singular_margin <= alpha)
            & !self.is_lopsided(alpha.abs())
            & self.may_extend(ply)
    }

    /// Keeps a forcing line from growing without end.
    #[inline(always)]
    pub fn may_extend(&self, ply: usize) -> bool {
        (ply as i32) < 2 * self.root_depth
    }
}
