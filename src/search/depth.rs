//! How deep each move is searched: reductions, extensions and the re-searches that make them safe.

use super::{
    Params,
    node::{Candidate, Kind, Node, NonPv, Pv, Query, Tally},
    tt::Bound,
    worker::Worker,
};
use crate::{
    board::Position,
    cpu::Cpu,
    types::{Move, Score, is_decisive},
};

/// The usual reduction grows with the logarithms of the depth and of the move's place in the order.
pub struct Reductions {
    /// In 32nds.
    logarithms: [i32; 256],
    base: i32,
    growth: i32,
}

impl Reductions {
    pub fn new(params: &Params) -> Self {
        static LOGARITHMS: std::sync::LazyLock<[i32; 256]> =
            std::sync::LazyLock::new(|| std::array::from_fn(|n| (libm::log(n.max(1) as f64) * 32.0) as i32));
        Self { logarithms: *LOGARITHMS, base: params.reduction_base, growth: params.reduction_growth }
    }

    /// In 1024ths of a ply.
    #[inline(always)]
    pub fn usual(&self, depth: i32, count: i32) -> i32 {
        let log = |n: i32| self.logarithms[n.min(255) as usize % 256];
        self.base + ((log(depth) * log(count) * self.growth) >> 10)
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// A node without a hash move is badly ordered and was not important before, so it is searched a ply less.
    #[inline(always)]
    pub fn reduce_unguided<K: Kind>(&self, node: &mut Node) {
        let is_unguided = node.entry.best.is_null() & (node.query.depth >= self.params.unguided_depth);
        node.query.depth -= i32::from(!K::ROOT & is_unguided & (K::PV | node.query.expects_cut));
    }

    /// A reduced move has now been evaluated. It gets a ply back if it gained, and loses another if it was poor.
    #[inline(always)]
    pub fn reconsider_reduction(&self, node: &mut Node) {
        let (reduced_by, params) = (i32::from(self.line.before(node.query.ply, 1).reduced_by), &self.params);
        if reduced_by >= params.hindsight_reduction
            && let Some(gain) = self.last_gain(node)
        {
            node.query.depth += i32::from((reduced_by > params.hindsight_reduction) & (gain > 0));
            node.query.depth -= i32::from((node.query.depth > 1) & (gain < -params.hindsight_margin));
        }
    }

    /// The extension for a hash move that is far better than all others, since the score then hangs on it alone. If
    /// another move reaches beta too, the node is as good as cut, and the error is its score.
    #[inline(always)]
    pub fn test_singular<K: Kind>(&mut self, node: &Node, legal: Move) -> Result<i32, Score> {
        let (Query { beta, depth, ply, expects_cut, excluded, .. }, entry) = (node.query, &node.entry);
        let is_testable = !K::ROOT
            && depth >= self.params.singular_depth
            && legal == entry.best
            && excluded.is_null()
            && entry.depth >= depth - 3
            && matches!(entry.bound, Bound::Lower | Bound::Exact)
            && !is_decisive(entry.score)
            && self.may_extend(ply);
        if !is_testable {
            return Ok(0);
        }
        let rival = entry.score - (self.params.singular_margin * depth / 1024).max(1);
        let query = Query { excluded: legal, ..Query::null_window(rival, (depth - 1) / 2, ply, expects_cut) };
        let score = self.search::<NonPv>(node.position, query);
        if score < rival {
            Ok(1 + i32::from(!K::PV && score < rival - self.params.double_extension_margin))
        } else if score >= beta && !is_decisive(score) {
            Err(score)
        } else if entry.score >= beta || expects_cut {
            Ok(-2)
        } else {
            Ok(0)
        }
    }

    /// Keeps a forcing line from growing without end.
    #[inline(always)]
    fn may_extend(&self, ply: usize) -> bool {
        (ply as i32) < 2 * self.root_depth
    }

    /// Principal variation search: the first move gets the full window. The others only have to prove that they are no
    /// better, first at a reduced depth, and are searched again if they fail to.
    #[inline(always)]
    pub fn search_child<K: Kind>(
        &mut self,
        node: &Node,
        tally: &Tally,
        candidate: Candidate,
        child: &Position,
        extension: i32,
    ) -> Score {
        let (Query { beta, depth, ply, expects_cut, .. }, alpha) = (node.query, tally.alpha);
        // A check near the horizon is followed up, as its few answers cost little.
        let extends_check = child.in_check() & (depth <= self.params.check_extension_depth) & self.may_extend(ply);
        let mut full = depth - 1 + extension.max(if extends_check { 1 } else { extension });
        let mut score = alpha + 1;
        if depth >= 2 && tally.count > 1 {
            let reduced = (full - self.reduction::<K>(node, candidate, child) / 1024).min(full).max(1);
            self.line.at(ply).reduced_by = (full - reduced).max(0) as u8;
            score = -self.search::<NonPv>(child, Query::null_window(-alpha, reduced, ply + 1, true));
            self.line.at(ply).reduced_by = 0;
            if score > alpha && reduced < full {
                // The size of the surprise decides how closely to look.
                full += i32::from(score > tally.best_score + self.params.deeper_margin + 2 * full);
                full -= i32::from(score < tally.best_score + self.params.shallower_margin);
                if reduced < full {
                    score = -self.search::<NonPv>(child, Query::null_window(-alpha, full, ply + 1, !expects_cut));
                }
            }
        } else if !K::PV || tally.count > 1 {
            score = -self.search::<NonPv>(child, Query::null_window(-alpha, full, ply + 1, !expects_cut));
        }
        if K::PV && score > alpha {
            // A stored mate is followed to its end, so that its score comes with the whole line.
            let is_mating = node.entry.bound != Bound::None && is_decisive(node.entry.score) || is_decisive(score);
            let follows_mate =
                is_mating && (candidate.legal == node.entry.best || tally.count > 1) && node.entry.depth > 0;
            full = full.max(i32::from(follows_mate));
            score = -self.search::<Pv>(child, Query::open_window(-beta, -alpha, full, ply + 1));
        }
        score
    }

    /// A late move is reduced more where a cutoff is expected or its record is poor, and less where it forces matters.
    #[inline(always)]
    fn reduction<K: Kind>(&self, node: &Node, candidate: Candidate, child: &Position) -> i32 {
        let params = &self.params;
        let children_refuted = self.line.before(node.query.ply + 1, 0).cutoffs > 2;
        candidate.reduction - candidate.history * params.reduction_history / 1024
            + params.reduction_cut_node * i32::from(node.query.expects_cut)
            + params.reduction_worsening * i32::from(!node.improving)
            + params.reduction_noisy_hash_move * i32::from(!node.entry.best.is_quiet())
            + params.reduction_refuted_children * i32::from(children_refuted)
            - params.reduction_noisy * i32::from(!candidate.legal.is_quiet())
            - params.reduction_pv * (i32::from(node.was_pv) + i32::from(K::PV)) * 3 / 4
            - params.reduction_doubt * node.doubt().min(100)
            - params.reduction_check * i32::from(child.in_check())
    }
}
