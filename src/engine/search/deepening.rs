//! Iterative deepening: each depth orders the moves for the next, and leaves an answer for when time runs out.

use super::{
    MAX_DEPTH,
    contempt::phase,
    info::{Listener, PvLine, SearchInfo},
    node::{Root, SearchArgs},
    report,
    time::IterationStats,
    tt::Bound,
    worker::Worker,
};
use crate::{
    chess::{DRAW, INFINITE, Move, Score, is_decisive, plies_to_mate},
    platform::cpu::Cpu,
};

/// Shallower scores swing too much to aim a window at.
const ASPIRATION_DEPTH: i32 = 4;
/// How far past the length of a wanted mate the selective search goes before it gives up.
const MATE_DEPTH_SURPLUS: u32 = 16;

/// The best move and score over the iterations so far.
struct Trend {
    /// The move with which an earlier search had the root on its PV.
    foreseen_move: Move,
    best_move: Move,
    stable_iterations: u32,
    average_score: Score,
    last_score: Score,
    score_swing: f64,
}

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// A helper fills the TT and works on any proof, until the main thread has finished.
    pub fn run_helper(&mut self) {
        while !self.stopped && self.root_depth < MAX_DEPTH as i32 {
            self.deepen(&mut None);
        }
        self.total_nodes();
    }

    /// The main thread reports each iteration and decides when to stop.
    pub fn run_main(&mut self, listener: &mut Listener) {
        self.is_main = true;
        let limits = self.shared.limits;
        let mate_depth = limits.mate.map(|moves| 2 * moves + MATE_DEPTH_SURPLUS);
        let last_depth = limits.depth.into_iter().chain(mate_depth).fold(MAX_DEPTH, u32::min) as i32;
        let earlier = self.tt.probe(self.shared.game.position().key(), 0);
        let mut trend = Trend {
            foreseen_move: if earlier.bound == Bound::Exact { earlier.best } else { Move::NULL },
            best_move: Move::NULL,
            stable_iterations: 0,
            average_score: DRAW,
            last_score: DRAW,
            score_swing: 0.0,
        };
        loop {
            let is_mate_settled = self.deepen(listener);
            if self.stopped || is_mate_settled || self.root_depth >= last_depth || self.is_time_to_stop(&mut trend) {
                return;
            }
            if let Some(listener) = listener {
                listener(&self.report());
            }
        }
    }

    /// One more iteration. Says whether that has settled a search for a mate.
    fn deepen(&mut self, listener: &mut Listener) -> bool {
        let nodes_before = self.nodes;
        self.iterate();
        let nodes = self.nodes - nodes_before;
        let Some(moves) = self.shared.limits.mate else {
            self.look_for_mate(nodes);
            return false;
        };
        self.settle_mate(moves, nodes, listener)
    }

    fn iterate(&mut self) {
        self.root_depth += 1;
        for index in 0..self.shared.multi_pv.min(self.root_moves.moves.len()) {
            self.root_moves.start_multipv(index);
            self.seldepth = 0;
            if !self.root_moves.current().is_settled() {
                self.aspiration_search();
                if self.root_moves.narrow_by_tables() && !self.stopped {
                    self.aspiration_search();
                    self.root_moves.narrow_by_tables();
                }
            }
            if self.stopped {
                return;
            }
            self.root_moves.sort_finished();
        }
    }

    /// A narrow window round the last score cuts more. It widens until the new score falls inside.
    fn aspiration_search(&mut self) {
        let earlier = self.root_moves.current().pv_line.clone();
        let (position, expected) = (self.shared.game.position(), earlier.score);
        if self.root_depth >= ASPIRATION_DEPTH {
            self.contempt.weigh_trades(expected);
        }
        let mut margin = self.params().aspiration_window + expected.abs() / 16;
        if self.root_depth < ASPIRATION_DEPTH {
            margin = 2 * INFINITE;
        } else if is_decisive(expected) {
            margin = self.params().aspiration_window;
        }
        let (mut alpha, mut beta) = ((expected - margin).max(-INFINITE), (expected + margin).min(INFINITE));
        let mut depth = self.root_depth;
        loop {
            let score = self.search::<Root>(position, SearchArgs::full_window(alpha, beta, depth, 0));
            self.root_moves.sort_open();
            if self.stopped {
                return self.root_moves.retract_loss(earlier);
            }
            if alpha < score && score < beta {
                return;
            }
            margin += margin / 2;
            if score <= alpha {
                (alpha, beta, depth) = ((score - margin).max(-INFINITE), i32::midpoint(alpha, beta), self.root_depth);
            } else {
                // A move that fails high is confirmed at a little less depth, since it will be played anyway.
                beta = (score + margin).min(INFINITE);
                depth = (depth - i32::from(!is_decisive(score))).max(self.root_depth - 3).max(1);
            }
        }
    }

    fn is_time_to_stop(&mut self, trend: &mut Trend) -> bool {
        let best = &self.root_moves.moves[0];
        let (best_move, score) = (best.first_move(), best.pv_line.score);
        if self.root_depth == 1 {
            (trend.average_score, trend.last_score) = (score, score);
        }
        let change = (score - std::mem::replace(&mut trend.last_score, score)).abs().min(100);
        trend.score_swing += 0.3 * (f64::from(change) - trend.score_swing);
        trend.stable_iterations = if best_move == trend.best_move { trend.stable_iterations + 1 } else { 0 };
        let is_mate_certain = plies_to_mate(score).is_some_and(|plies| self.root_depth > plies as i32 + 4);
        let progress = IterationStats {
            best_move_share: best.nodes as f64 / self.nodes as f64,
            stable_iterations: trend.stable_iterations,
            score_drop: trend.average_score - score,
            score_swing: trend.score_swing,
            phase: phase(self.shared.game.position()),
            is_foreseen: best_move == trend.foreseen_move,
            is_decided: self.root_moves.has_one_choice() || is_mate_certain,
        };
        (trend.best_move, trend.average_score) = (best_move, (2 * trend.average_score + score) / 3);
        let shared = self.shared;
        let is_on_clock = shared.signals.clock_start().is_some();
        is_on_clock && shared.time.is_past_soft_limit(progress, self.params())
            || shared.limits.soft_nodes.is_some_and(|nodes| self.total_nodes() >= nodes)
    }

    /// The lines that have been searched. If the search ended before any was, a legal move with the static score.
    pub fn pv_lines(&self) -> Vec<PvLine> {
        let lines = self.root_moves.moves.iter().take(self.shared.multi_pv).map(|known| &known.pv_line);
        if !self.shared.probed_moves.is_empty() {
            let (depth, seldepth) = ((self.root_depth - i32::from(self.stopped)).max(1) as u32, 1);
            let judged =
                |line: &PvLine| if line.depth > 0 { line.clone() } else { PvLine { depth, seldepth, ..line.clone() } };
            return lines.map(judged).collect();
        }
        let searched: Vec<_> = lines.take_while(|pv_line| pv_line.depth > 0).cloned().collect();
        if !searched.is_empty() {
            return searched;
        }
        let score = self.shared.evaluator.evaluate(self.shared.game.position());
        vec![PvLine { depth: 1, seldepth: 1, score, ..self.root_moves.moves[0].pv_line.clone() }]
    }

    pub fn report(&mut self) -> SearchInfo {
        let nodes = self.total_nodes();
        report::compile(self.shared, self.pv_lines(), nodes)
    }
}
