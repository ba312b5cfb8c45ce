//! The tournament search as one blocking call, with everything that it keeps between moves.

use std::{
    io,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread,
    time::Instant,
};

use super::{
    Limits, Params, Report, Signals, Variation,
    depth::Reductions,
    endgames,
    proof::Proof,
    report, root,
    time::Budget,
    tt::Table,
    worker::{Memory, Shared, Worker},
};
use crate::{
    board::{BoardSize, Game},
    cpu::{Cpu, InstructionSet, dispatch},
    eval::Evaluator,
    memory,
    tables::Endgames,
    types::is_win,
};

/// The stack that a searching thread needs for the longest line, with room to spare in a debug build.
pub const STACK_BYTES: usize = 8 << 20;

/// Receives a report after each iteration but the last.
pub type Listener<'a> = Option<&'a mut dyn FnMut(&Report)>;

pub struct Searcher {
    table: Table,
    /// One for each thread.
    memories: Vec<Memory>,
    /// For each board size, the evaluation to use in place of the strongest.
    evaluators: [Option<Evaluator>; BoardSize::ALL.len()],
    pub params: [Params; BoardSize::ALL.len()],
    pub endgames: Endgames,
    /// The number of best moves to give lines for.
    pub variations: usize,
    pub instruction_set: InstructionSet,
}

impl Searcher {
    /// One thread, and a table whose pages arrive as they are first used.
    pub fn new(hash_megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            table: Table::new(hash_megabytes)?,
            memories: vec![Memory::new()],
            evaluators: Default::default(),
            params: BoardSize::ALL.map(Params::for_board),
            endgames: Endgames::default(),
            variations: 1,
            instruction_set: InstructionSet::best(),
        })
    }

    /// On failure the old table stays.
    pub fn resize_table(&mut self, megabytes: usize) -> io::Result<()> {
        self.table.resize(megabytes)
    }

    /// On failure the old number stays.
    pub fn set_threads(&mut self, threads: usize) -> io::Result<()> {
        if threads > self.memories.len() {
            let used = (threads - self.memories.len()) * Memory::BYTES;
            memory::ensure_room((used + (threads - 1) * STACK_BYTES) as u64, used as u64)?;
        }
        self.memories.resize_with(threads.max(1), Memory::new);
        Ok(())
    }

    fn evaluator(&self, size: BoardSize) -> Evaluator {
        self.evaluators[size.index()].clone().unwrap_or_else(|| Evaluator::strongest(size))
    }

    /// `None` stands for the strongest. The table holds the old evaluation's scores until [`Self::forget`].
    pub fn set_evaluator(&mut self, size: BoardSize, evaluator: Option<Evaluator>) {
        self.evaluators[size.index()] = evaluator;
    }

    /// Makes the next search the same as a new searcher's.
    pub fn forget(&mut self) {
        self.table.clear();
        for memory in &mut self.memories {
            bytemuck::write_zeroes(&mut *memory.histories);
        }
    }

    /// Searches from now until a limit is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search_until(game, limits, &Signals::started(Instant::now()), None)
    }

    /// Searches until a limit is reached or `signals` says stop, and returns the final report.
    pub fn search_until(&mut self, game: &Game, limits: &Limits, signals: &Signals, listener: Listener) -> Report {
        if game.position().count_legal_moves() == 0 {
            return Report::game_over(game);
        }
        let size = game.position().rules().size;
        let mut params = self.params[size.index()];
        if !limits.plays_on || self.variations > 1 {
            params.contempt = 0;
        }
        let (budget, oracle) = (Budget::new(limits, &params, signals), self.endgames.oracle(game.position().variant()));
        let verdicts = oracle.judge(game, &root::choices(game.position(), &limits.search_moves)).unwrap_or_default();
        self.table.grow_older();
        let shared = Shared {
            game,
            limits,
            signals,
            budget,
            oracle,
            verdicts: &verdicts,
            table_hits: AtomicU64::new(verdicts.len() as u64),
            evaluator: &self.evaluator(size),
            params,
            reductions: &Reductions::new(&params),
            table: self.table.view(),
            variations: self.variations,
            proof: Proof::new(),
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        let variations = endgames::settled_lines(oracle, game, &verdicts, self.variations).unwrap_or_else(
            || dispatch!(self.instruction_set, cpu => run_threads(cpu, &shared, &mut self.memories, listener)),
        );
        report::compile(&shared, variations, shared.nodes.load(Relaxed))
    }
}

/// Lazy SMP: every thread searches the same root, and they help each other only through the table.
fn run_threads<C: Cpu + Send>(
    cpu: C,
    shared: &Shared,
    memories: &mut [Memory],
    mut listener: Listener,
) -> Vec<Variation> {
    let (own, others) = memories.split_first_mut().expect("there is always a main thread");
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for memory in others {
            // Starting many threads on few cores can take longer than the move may.
            if shared.signals.is_stopped() || shared.budget.is_spent(shared.signals) {
                break;
            }
            let help = move || {
                let mut helper = Worker::new(cpu, shared, memory);
                helper.help();
                helper.variations()
            };
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help) {
                Ok(helper) => helpers.push(helper),
                Err(error) => log::warn!("searching without a helper thread: {error}"),
            }
        }
        let mut leader = Worker::new(cpu, shared, own);
        leader.lead(&mut listener);
        leader.total_nodes();
        shared.finished.store(true, Relaxed);
        let is_free_choice = shared.variations == 1 && shared.limits.depth.is_none();
        helpers.into_iter().filter_map(|helper| helper.join().ok()).fold(leader.variations(), |best, other| {
            if is_free_choice && outranks(&other[0], &best[0]) { other } else { best }
        })
    })
}

/// A quicker proven win, or else a deeper search.
fn outranks(other: &Variation, best: &Variation) -> bool {
    if is_win(other.score) || is_win(best.score) { other.score > best.score } else { other.depth > best.depth }
}
