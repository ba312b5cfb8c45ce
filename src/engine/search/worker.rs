//! One thread's part in a search: its memory, its counters and when it stops.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    Params,
    contempt::Contempt,
    history::{Histories, PieceTo},
    params::DEFAULTS,
    root::RootMoves,
    shared::SharedState,
    stack::SearchStack,
    tt::TtView,
};
use crate::{
    chess::{DRAW, DirtyPieces, MAX_EVAL, Move, Position, Score},
    engine::{
        eval::EvalStack,
        tablebase::{Prober, UNSURE_WIN},
    },
    platform::{cpu::Cpu, give_way},
};

/// A fraction of a millisecond.
const NODES_BETWEEN_POLLS: u64 = 1024;
/// A tablebase entry may have to be unpacked or read from disk, which takes as long as this many nodes.
const NODES_FOR_A_PROBE: u64 = 64;
/// The first iteration may pass any limit by this many nodes, so that even an instant move has been looked at.
const FIRST_ITERATION_NODES: u64 = 4096;

/// What a thread keeps from one search to the next.
pub struct ThreadData {
    pub histories: Box<Histories>,
    stack: SearchStack,
    evaluator: EvalStack,
}

impl ThreadData {
    /// With a generous guess for the lines and the net's sums.
    pub const BYTES: usize = size_of::<Histories>() + (512 << 10);

    pub fn new() -> Self {
        Self { histories: bytemuck::zeroed_box(), stack: SearchStack::new(), evaluator: EvalStack::default() }
    }
}

/// It is compiled for each `COLUMN` of [`DEFAULTS`], since constant numbers make a faster search. A column beyond
/// those stands for the numbers in [`SharedState`].
pub struct Worker<'a, C, const COLUMN: usize> {
    pub cpu: C,
    pub shared: &'a SharedState<'a>,
    pub tt: TtView<'a>,
    pub contempt: Contempt,
    pub prober: Prober<'a>,
    /// Since they were last added to the shared count.
    pub tb_hits: u64,
    /// Set to search a node whose tablebase score is only a bound.
    pub skips_next_probe: bool,
    pub histories: &'a mut Histories,
    pub stack: &'a mut SearchStack,
    evaluator: &'a mut EvalStack,
    pub root_moves: RootMoves,
    pub is_main: bool,
    pub root_depth: i32,
    pub seldepth: usize,
    /// No null move is tried before this ply, while one is being verified.
    pub null_move_ply: usize,
    pub nodes: u64,
    /// The part of `nodes` that is in the shared count.
    shared_nodes: u64,
    next_poll: u64,
    /// Once set, every node returns at once with a score that means nothing.
    pub stopped: bool,
    /// The 65,536ths of an evaluation that each ply of the halfmove clock takes away.
    fade_per_ply: i32,
}

impl<'a, C: Cpu, const COLUMN: usize> Worker<'a, C, COLUMN> {
    pub fn new(cpu: C, shared: &'a SharedState<'a>, data: &'a mut ThreadData) -> Self {
        let ThreadData { histories, stack, evaluator } = data;
        let root = shared.game.position();
        stack.start(shared.game);
        cpu.run(
            #[inline(always)]
            || histories.decay_butterfly(shared.params.history_decay_share),
        );
        evaluator.start(shared.evaluator, root);
        Self {
            cpu,
            shared,
            tt: shared.tt,
            contempt: shared.contempt,
            // Below a root that is in the tablebases, every line would get the same score. Probes help only if the root is
            // a win that the halfmove clock may spoil.
            prober: match shared.probed_moves.first() {
                Some(best) if best.score.abs() != UNSURE_WIN => Prober::default(),
                _ => shared.prober,
            },
            tb_hits: 0,
            skips_next_probe: false,
            histories,
            stack,
            evaluator,
            root_moves: RootMoves::new(root, &shared.limits.search_moves, shared.probed_moves),
            is_main: false,
            root_depth: 0,
            seldepth: 0,
            null_move_ply: 0,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
            stopped: false,
            fade_per_ply: (shared.params.clock_fade_share << 16) / (100 * i32::from(root.rules().halfmove_limit)),
        }
    }

    #[inline(always)]
    pub fn params(&self) -> &'a Params {
        DEFAULTS.get(COLUMN).unwrap_or(&self.shared.params)
    }

    /// Makes a move in a copy of the position at `ply`. The NNUE is updated at once, since that fills the wait for the
    /// TT's entry.
    #[inline(always)]
    pub fn play(&mut self, position: &mut Position, ply: usize, mv: Move) {
        let change = self.play_on_board(position, ply, mv);
        self.update_evaluation(position, ply + 1, change);
    }

    /// This counts as one node. Nothing at or below it can be evaluated before [`Self::update_evaluation`].
    #[inline(always)]
    pub fn play_on_board(&mut self, position: &mut Position, ply: usize, mv: Move) -> DirtyPieces {
        let entry = self.stack.at(ply);
        (entry.played, entry.piece_to) = (mv, PieceTo::of(position, mv));
        let change = position.play_on(self.cpu, mv);
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        change
    }

    #[inline(always)]
    pub fn update_evaluation(&mut self, position: &Position, ply: usize, change: DirtyPieces) {
        self.evaluator.update(self.cpu, position, ply, Some(&change));
    }

    #[inline(always)]
    pub fn play_null(&mut self, position: &mut Position, ply: usize) {
        let entry = self.stack.at(ply);
        (entry.played, entry.piece_to) = (Move::NULL, PieceTo::NONE);
        position.play_null(self.cpu);
        self.tt.prefetch(position.key());
        self.evaluator.update(self.cpu, position, ply + 1, None);
    }

    /// What a draw is worth to the side that moves at `ply`.
    #[inline(always)]
    pub fn draw(&self, ply: usize) -> Score {
        self.contempt.draw(ply)
    }

    #[inline(always)]
    pub fn evaluate(&self, position: &Position, ply: usize, stored: Option<Score>) -> Score {
        self.evaluator.evaluate(self.cpu, position, ply, stored)
    }

    /// The corrected evaluation, if it is the NNUE's and so costs nothing.
    #[inline(always)]
    pub fn ready_eval(&self, position: &Position, ply: usize) -> Option<Score> {
        let score = self.evaluator.ready(ply).filter(|_| !position.in_check())?;
        Some(self.corrected(position, ply, score))
    }

    /// Fades an evaluation as the halfmove clock runs, which unmasks fortresses, and adds the correction history.
    #[inline(always)]
    pub fn corrected(&self, position: &Position, ply: usize, eval: Score) -> Score {
        let faded = eval * ((1 << 16) - self.fade_per_ply * i32::from(position.halfmove_clock())).max(0) / (1 << 16);
        let correction = self.histories.correction(position, self.stack.continuations(ply), self.params());
        let score = (faded + correction + self.contempt.trades(position, ply)).clamp(-MAX_EVAL, MAX_EVAL);
        // No evaluation sees a stalemate, and a desperado's checks outlast any horizon.
        if position.has_stalemate_defence() { score.max(DRAW) } else { score }
    }

    #[inline(always)]
    pub fn probe_tablebases(&mut self, position: &Position, ply: usize, depth: i32) -> Option<Score> {
        if !self.prober.covers(position) || std::mem::take(&mut self.skips_next_probe) {
            return None;
        }
        self.next_poll = self.next_poll.saturating_sub(NODES_FOR_A_PROBE);
        let score = self.prober.score(position, ply, depth)?;
        self.tb_hits += 1;
        Some(if score == DRAW { self.draw(ply) } else { score })
    }

    /// Adds this thread's latest nodes to the shared count, and returns that.
    pub fn total_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        if self.tb_hits > 0 {
            self.shared.tb_hits.fetch_add(std::mem::take(&mut self.tb_hits), Relaxed);
        }
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    fn poll(&mut self) {
        if self.stopped {
            // A move that is made while the search unwinds is never looked at.
            self.nodes -= 1;
            return;
        }
        let SharedState { limits, signals, time, finished, .. } = self.shared;
        let nodes = self.total_nodes();
        signals.activity.set_nodes(nodes);
        give_way();
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(nodes);
        let is_over = nodes_left == 0 || signals.is_stopped() || time.is_past_hard_limit(signals);
        let has_grace = self.root_depth <= 1 && self.nodes < FIRST_ITERATION_NODES;
        self.stopped |= is_over && !has_grace || finished.load(Relaxed);
        self.next_poll = if self.stopped { 0 } else { self.nodes + nodes_left.min(NODES_BETWEEN_POLLS) };
    }
}
