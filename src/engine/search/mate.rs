//! `go mate`. The selective search can overlook a quiet key move, can never show that there is no mate, and is slow to
//! finish a long one. So after each iteration a full-width search and a proof-number search get their turns.

use super::{Listener, PvLine, node::Pv, picker::MovePicker, proof::ProofSearch, tt::Bound, worker::Worker};
use crate::{
    chess::{DRAW, MAX_PLY, Position, Score, is_decisive, mate_in, mated_in, moves_to_mate},
    platform::cpu::Cpu,
};

/// Enough for a proof to settle most short problems on its first try.
const MIN_NODES: u64 = 20_000;
/// Fewer would hardly get past the root.
const MIN_PROOF_NODES: u64 = 200;
/// With at least this lead there is likely to be a long mate, so the proof-number search gets most of the nodes.
const WINNING_LEAD: Score = 300;
const SHARE_WHEN_WINNING: u64 = 12;
/// A shorter mate is work for the other searches, whatever the lead.
const LONG_MATE_MOVES: u32 = 10;

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// Whether it is now known if there is a mate within `moves`. The last iteration has taken `nodes`.
    pub fn settle_mate(&mut self, moves: u32, nodes: u64, listener: &mut Listener) -> bool {
        if self.stopped || self.has_mate_within(moves) || self.try_full_width(moves) {
            return !self.stopped;
        }
        let score = self.root_moves.moves[0].pv_line.score;
        let is_winning = score.abs() >= WINNING_LEAD && moves >= LONG_MATE_MOVES;
        let mut allowance = nodes * if is_winning { SHARE_WHEN_WINNING } else { 1 };
        // One deep iteration in a won position can outlast the whole proof, so the first proof's turns keep doubling.
        if is_winning && !is_decisive(score) && self.shared.proof.best().is_none() {
            allowance = allowance.max(self.nodes);
        }
        let last_node = self.nodes + allowance;
        while ProofSearch::seek_shorter_mate(self, score > -WINNING_LEAD, last_node) && !self.has_mate_within(moves) {
            if let Some(listener) = listener {
                listener(&self.report());
            }
        }
        self.has_mate_within(moves)
    }

    /// Without a clock, a search spends some nodes on a proof too, and most where one side is far ahead.
    pub fn look_for_mate(&mut self, nodes: u64) {
        let (score, limits, params) = (self.root_moves.moves[0].pv_line.score, self.shared.limits, self.params());
        let share = if score.abs() > params.lopsided_score { params.proof_share } else { params.proof_level_share };
        let allowance = nodes * share as u64 / 100;
        let is_analysis = limits.clock.is_none() && limits.soft_nodes.is_none();
        if is_analysis && allowance >= MIN_PROOF_NODES && !is_decisive(score) {
            let last_node = self.nodes + allowance;
            // A level score often hides a mate behind a perpetual check, by either side, so there they take turns.
            let is_ahead = if score.abs() < WINNING_LEAD { self.root_depth % 2 == 0 } else { score > DRAW };
            while ProofSearch::seek_shorter_mate(self, is_ahead, last_node) {}
        }
    }

    fn has_mate_within(&self, moves: u32) -> bool {
        let proven = self.shared.proof.best().map(|(score, _)| score);
        let scores = [self.root_moves.moves[0].pv_line.score].into_iter().chain(proven);
        scores.filter_map(moves_to_mate).any(|found| found.unsigned_abs() <= moves)
    }

    /// Tries to prove or refute a mate within `moves`. The longer that is, the less hope there is, and the fewer nodes.
    fn try_full_width(&mut self, moves: u32) -> bool {
        let last_node = self.nodes + (self.nodes * 4 / u64::from(moves.max(2)).pow(2)).max(MIN_NODES);
        self.root_moves.open_all();
        for plies in (1..(2 * moves as usize).min(MAX_PLY)).step_by(2) {
            // No shorter mate exists, so this window holds exactly one score.
            let (alpha, beta) = (mate_in(plies) - 1, mate_in(plies) + 1);
            let Some(score) = self.prove(self.shared.game.position(), (alpha, beta), 0, last_node) else {
                return false;
            };
            if score > alpha {
                let (depth, moves) = (self.root_depth.max(plies as i32) as u32, self.stack.pv(0).to_vec());
                self.root_moves.promote(PvLine { depth, seldepth: depth, score, bound: Bound::Exact, moves });
                break;
            }
        }
        true
    }

    /// Plain alpha-beta over mate scores, which the window alone keeps from going deeper. `None` when out of nodes.
    fn prove(&mut self, position: &Position, window: (Score, Score), ply: usize, last_node: u64) -> Option<Score> {
        let (mut alpha, beta) = window;
        self.stack.clear_pv(ply);
        if ply > 0 && self.enter_node::<Pv>(position, ply).is_some() {
            return (!self.stopped).then_some(DRAW);
        }
        if position.is_checkmate() {
            return Some(mated_in(ply));
        }
        if mated_in(ply + 2) >= beta || mate_in(ply + 1) <= alpha {
            return Some(DRAW.clamp(alpha, beta));
        }
        let continuations = self.stack.continuations(ply);
        let mut picker =
            MovePicker::new(None, None, self.tt.probe(position.key(), ply).best, self.stack.at(ply).killer);
        let mut is_stalemate = true;
        while let Some(mv) = picker.next(self.cpu, position, continuations, self.histories, self.params()) {
            is_stalemate = false;
            if ply == 0 && !self.root_moves.is_searchable(mv) {
                continue;
            }
            let mut child = *position;
            self.play(&mut child, ply, mv);
            let score = -self.prove(&child, (-beta, -alpha), ply + 1, last_node).filter(|_| self.nodes < last_node)?;
            if score >= beta {
                if mv.is_quiet() {
                    self.stack.at(ply).killer = mv;
                }
                return Some(score);
            }
            if score > alpha {
                alpha = score;
                self.stack.update_pv(ply, mv);
            }
        }
        Some(if is_stalemate { DRAW } else { alpha })
    }
}
