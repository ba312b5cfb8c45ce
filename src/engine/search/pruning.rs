//! The nodes that are left unsearched.

use super::{
    node::{Node, NonPv, SearchArgs},
    params::OFF,
    scored_moves::ScoredMoves,
    tt::{Bound, TtEntry},
    worker::Worker,
};
use crate::{
    chess::{PieceKind, Position, Score, is_decisive, is_win},
    platform::cpu::Cpu,
};

/// A short search overstates a cutoff, so its score is drawn back to beta by `damping` 1024ths.
#[inline(always)]
pub fn damped(score: Score, beta: Score, damping: i32) -> Score {
    if is_decisive(score) | is_decisive(beta) { score } else { score - (score - beta).max(0) * damping / 1024 }
}

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// Whether a side that is sure of `score` is so far ahead that the mate matters, and not the material. It may
    /// well give pieces away or play for zugzwang, which margins and null moves would hide.
    #[inline(always)]
    pub fn is_lopsided(&self, score: Score) -> bool {
        score > self.params().lopsided_score
    }

    /// A lead is less sure while a piece is attacked, which the evaluation hardly sees.
    #[inline(always)]
    fn threat_margin(&self, position: &Position) -> Score {
        let attacked = position.threats() & position.non_pawn_material(position.side_to_move());
        self.params().rfp_threat * i32::from(attacked.any())
    }

    /// RFP before the TT probe: near the horizon, a large lead is not worth the wait for memory.
    #[inline(always)]
    pub fn early_reverse_futility(&self, position: &Position, args: &SearchArgs) -> Option<Score> {
        let (SearchArgs { beta, depth, ply, excluded, .. }, params) = (*args, self.params());
        if (depth > params.early_rfp_depth) | is_decisive(beta) | !excluded.is_null() {
            return None;
        }
        let margin = params.early_rfp_margin + params.rfp_margin * depth + self.threat_margin(position);
        self.ready_eval(position, ply).filter(|score| score - margin >= beta).map(|score| i32::midpoint(score, beta))
    }

    /// The score of a null-window node whose outcome is plain without trying its moves.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Option<Score> {
        if node.position.in_check() | !node.args.excluded.is_null() | is_decisive(node.args.beta) {
            return None;
        }
        // There one check can outweigh any lead.
        if node.args.depth >= self.params().mating_net_depth && node.position.is_in_mating_net() {
            return None;
        }
        if let Some(score) = self.reverse_futility(node) {
            return Some(score);
        }
        if let Some(score) = self.razoring(node) {
            return Some(score);
        }
        if let Some(score) = self.null_move_pruning(node) {
            return Some(score);
        }
        let expects_capture = node.args.cut_node & !node.entry.has_quiet_move();
        let is_worth_trying =
            (node.args.depth >= self.params().probcut_depth) & (expects_capture | (self.params().probcut_anywhere > 0));
        if is_worth_trying { self.probcut(node) } else { None }
    }

    /// Reverse futility pruning (RFP): so far above beta that a few plies are unlikely to bring it back.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node) -> Option<Score> {
        let (SearchArgs { beta, depth, ply, .. }, params) = (node.args, self.params());
        if (depth > params.rfp_depth) | self.is_lopsided(-beta) | node.tt_pv | (node.estimate < beta) {
            return None;
        }
        let entry = &node.entry;
        let weight = 1024
            - params.rfp_reduced * i32::from(self.stack.before(ply, 1).reduced_by.min(4))
            - params.rfp_tt_fail_high * i32::from((entry.bound == Bound::Lower) & (entry.score >= beta))
            + params.rfp_tt_fail_low * i32::from((entry.bound != Bound::None) & entry.best.is_null());
        let margin = ((params.rfp_margin * depth * weight.max(256)) >> 10)
            - params.rfp_improving * i32::from(node.improving)
            + params.rfp_correction * node.correction_size() / 1024
            + self.threat_margin(node.position);
        let shortfall = beta + margin - node.estimate;
        let is_safe =
            shortfall <= 0 || shortfall <= params.rfp_piece_prey && shortfall <= self.prey_margin(node.position);
        is_safe.then_some(i32::midpoint(node.estimate, beta))
    }

    /// A lead is surer while the mover can win material, which the evaluation hardly sees either.
    #[inline(always)]
    fn prey_margin(&self, position: &Position) -> Score {
        let prey = position.prey(self.cpu);
        if (prey & !position.by_kind(PieceKind::Pawn)).any() {
            self.params().rfp_piece_prey
        } else {
            self.params().rfp_pawn_prey * i32::from(prey.any())
        }
    }

    /// Razoring: so far below alpha that only a capture could help, which quiescence will find.
    #[inline(always)]
    fn razoring(&mut self, node: &Node) -> Option<Score> {
        let SearchArgs { alpha, beta, depth, ply, .. } = node.args;
        if depth > 4 || self.is_lopsided(alpha) || node.estimate + self.params().razor_margin * depth > alpha {
            return None;
        }
        let score = self.quiescence::<NonPv>(node.position, alpha, beta, ply);
        (score <= alpha).then_some(score)
    }

    /// Null move pruning (NMP): if passing still reaches beta, a move surely would. That fails in zugzwang, so it needs
    /// more than pawns, and a deep cutoff is verified by a search without null moves.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node) -> Option<Score> {
        let (SearchArgs { beta, depth, ply, .. }, position, params) = (node.args, node.position, self.params());
        let may_pass = (depth >= params.null_move_depth)
            & node.args.cut_node
            & !self.is_lopsided(-beta)
            & (node.estimate
                >= beta + params.null_move_margin + params.null_move_improving * i32::from(node.improving))
            & ((params.null_move_static_margin == OFF)
                | (node.static_eval + params.null_move_static_margin * (depth - 3) >= beta))
            & (ply >= self.null_move_ply)
            & !self.stack.before(ply, 1).played.is_null()
            & position.non_pawn_material(position.side_to_move()).any();
        if !may_pass {
            return None;
        }
        let surplus = (node.estimate - beta).min(500);
        let reduction =
            params.null_move_reduction + params.null_move_per_depth * depth + params.null_move_per_surplus * surplus;
        let reduced = depth - (reduction / 1024).max(1);
        let mut child = *position;
        self.play_null(&mut child, ply);
        let score = -self.search::<NonPv>(&child, SearchArgs::null_window(1 - beta, reduced, ply + 1, false));
        if score < beta {
            return None;
        }
        if depth >= self.params().null_move_verify_depth && self.null_move_ply == 0 {
            self.null_move_ply = ply + 1 + reduced.max(0) as usize * 3 / 4;
            let verified = self.search::<NonPv>(position, SearchArgs::null_window(beta, reduced.max(1), ply, false));
            self.null_move_ply = 0;
            if verified < beta {
                return None;
            }
        }
        // A mate after a null move proves nothing.
        Some(if is_win(score) { beta } else { score })
    }

    /// ProbCut: a capture that clears beta by a wide margin in a shallow search will clear it in a deep one too.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Option<Score> {
        let (SearchArgs { beta, depth, ply, cut_node, .. }, position) = (node.args, node.position);
        let probcut_beta = beta + self.params().probcut_margin;
        if self.is_lopsided(beta.abs()) || node.entry.bound != Bound::None && node.entry.score < probcut_beta {
            return None;
        }
        let mut captures = ScoredMoves::new(None);
        captures.list_noisy(self.cpu, position, self.histories);
        while let Some(mv) = captures.take_best() {
            if !position.see_ge(mv, probcut_beta - node.static_eval) {
                continue;
            }
            let mut child = *position;
            self.play(&mut child, ply, mv);
            let mut score = -self.quiescence::<NonPv>(&child, -probcut_beta, 1 - probcut_beta, ply + 1);
            if score >= probcut_beta {
                score = -self
                    .search::<NonPv>(&child, SearchArgs::null_window(1 - probcut_beta, depth - 4, ply + 1, !cut_node));
            }
            if score >= probcut_beta && !self.stopped {
                let entry = TtEntry {
                    best: mv,
                    score,
                    eval: node.raw_eval,
                    depth: depth - 3,
                    bound: Bound::Lower,
                    tt_pv: node.tt_pv,
                };
                self.store_tt(position, ply, entry);
                return Some(if is_win(score) { score } else { score - self.params().probcut_margin });
            }
        }
        None
    }
}
