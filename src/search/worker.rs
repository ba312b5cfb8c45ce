//! One thread's part in a search: its memory, its counters and when it stops.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{
    Limits, Params, Signals,
    depth::Reductions,
    history::{Context, Histories},
    line::Line,
    proof::Proof,
    root::RootMoves,
    time::Budget,
    tt::TableView,
};
use crate::{
    board::{Game, Position},
    cpu::Cpu,
    eval::{Evaluator, LineEvaluator},
    tables::{Oracle, Verdict},
    types::{MAX_EVAL, Move, Score},
};

/// A fraction of a millisecond.
const NODES_BETWEEN_POLLS: u64 = 1024;
/// The first iteration may pass any limit by this many nodes, so that even an instant move has been looked at.
const FIRST_ITERATION_NODES: u64 = 4096;

/// What a thread keeps from one search to the next.
pub struct Memory {
    pub histories: Box<Histories>,
    line: Line,
    evaluator: LineEvaluator,
}

impl Memory {
    /// With a generous guess for the lines and the net's sums.
    pub const BYTES: usize = size_of::<Histories>() + (512 << 10);

    pub fn new() -> Self {
        Self { histories: bytemuck::zeroed_box(), line: Line::new(), evaluator: LineEvaluator::default() }
    }
}

/// What all threads of one search share.
pub struct Shared<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub evaluator: &'a Evaluator,
    pub params: Params,
    pub reductions: &'a Reductions,
    pub table: TableView<'a>,
    pub oracle: Oracle<'a>,
    /// The root's moves by the endgame tables, if it is in them.
    pub verdicts: &'a [Verdict],
    pub budget: Budget,
    pub variations: usize,
    pub proof: Proof,
    pub nodes: AtomicU64,
    pub table_hits: AtomicU64,
    /// Set by the main thread when it has finished.
    pub finished: AtomicBool,
}

pub struct Worker<'a, C> {
    pub cpu: C,
    pub shared: &'a Shared<'a>,
    pub table: TableView<'a>,
    pub params: Params,
    pub oracle: Oracle<'a>,
    /// Since they were last added to the shared count.
    pub table_hits: u64,
    pub histories: &'a mut Histories,
    pub line: &'a mut Line,
    evaluator: &'a mut LineEvaluator,
    pub root_moves: RootMoves,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_ply: usize,
    pub nodes: u64,
    /// The part of `nodes` that is in the shared count.
    shared_nodes: u64,
    next_poll: u64,
    /// Once set, every node returns at once with a score that means nothing.
    pub stopped: bool,
    /// The 65,536ths of an evaluation that each ply of the move clock takes away.
    fade_per_ply: i32,
}

impl<'a, C: Cpu> Worker<'a, C> {
    pub fn new(cpu: C, shared: &'a Shared<'a>, memory: &'a mut Memory) -> Self {
        let Memory { histories, line, evaluator } = memory;
        let root = shared.game.position();
        line.start(shared.game);
        evaluator.start(shared.evaluator, root);
        Self {
            cpu,
            shared,
            table: shared.table,
            params: shared.params,
            // Below a root that is in the tables, every line would get the same score.
            oracle: if shared.verdicts.is_empty() { shared.oracle } else { Oracle::default() },
            table_hits: 0,
            histories,
            line,
            evaluator,
            root_moves: RootMoves::new(root, &shared.limits.search_moves, shared.verdicts),
            root_depth: 0,
            selective_depth: 0,
            null_move_ply: 0,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            stopped: false,
            fade_per_ply: (shared.params.clock_fade_share << 16) / (100 * i32::from(root.rules().move_clock_limit)),
        }
    }

    /// Makes a move in a copy of the position at `ply`, which counts as one node. The net is updated at once, since
    /// that fills the wait for the table's entry.
    #[inline(always)]
    pub fn play(&mut self, position: &mut Position, ply: usize, legal: Move) {
        let frame = self.line.at(ply);
        (frame.played, frame.context) = (legal, Context::of(position, legal));
        let change = position.play_on(self.cpu, legal);
        self.evaluator.advance(self.cpu, position, ply + 1, Some(&change));
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[inline(always)]
    pub fn pass(&mut self, position: &mut Position, ply: usize) {
        let frame = self.line.at(ply);
        (frame.played, frame.context) = (Move::NULL, Context::NONE);
        position.pass(self.cpu);
        self.table.prefetch(position.key());
        self.evaluator.advance(self.cpu, position, ply + 1, None);
    }

    /// What a draw is worth to the side that moves at `ply`.
    #[inline(always)]
    pub fn draw(&self, ply: usize) -> Score {
        if ply.is_multiple_of(2) { -self.params.contempt } else { self.params.contempt }
    }

    #[inline(always)]
    pub fn evaluate(&self, position: &Position, ply: usize, stored: Option<Score>) -> Score {
        self.evaluator.evaluate(self.cpu, position, ply, stored)
    }

    /// The corrected evaluation, if it is a net's and so costs nothing.
    #[inline(always)]
    pub fn glance(&self, position: &Position, ply: usize) -> Option<Score> {
        let score = self.evaluator.ready(ply).filter(|_| !position.in_check())?;
        Some(self.corrected(position, ply, score))
    }

    /// Fades an evaluation as the move clock runs, which unmasks fortresses, and adds what history has learned.
    #[inline(always)]
    pub fn corrected(&self, position: &Position, ply: usize, eval: Score) -> Score {
        let faded =
            eval * ((1 << 16) - self.fade_per_ply * i32::from(position.move_clock().min(100))).max(0) / (1 << 16);
        let correction = self.histories.correction(position, self.line.before(ply, 1).context, &self.params);
        (faded + correction).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// Adds this thread's latest nodes to the shared count, and returns that.
    pub fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        if self.table_hits > 0 {
            self.shared.table_hits.fetch_add(std::mem::take(&mut self.table_hits), Relaxed);
        }
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[inline(always)]
    pub fn poll_sooner(&mut self, nodes: u64) {
        self.next_poll = self.next_poll.saturating_sub(nodes);
    }

    #[cold]
    fn poll(&mut self) {
        if self.stopped {
            // A move that is made while the search unwinds is never looked at.
            self.nodes -= 1;
            return;
        }
        let Shared { limits, signals, budget, finished, .. } = self.shared;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.total_nodes());
        let is_over = nodes_left == 0 || signals.is_stopped() || budget.is_spent(signals);
        let has_grace = self.root_depth <= 1 && self.nodes < FIRST_ITERATION_NODES;
        self.stopped |= is_over && !has_grace || finished.load(Relaxed);
        self.next_poll = if self.stopped { 0 } else { self.nodes + nodes_left.min(NODES_BETWEEN_POLLS) };
    }
}
