//! The main search as one blocking call, with everything that it keeps between moves.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use super::{
    Limits, Params, PvLine, SearchInfo, Signals,
    contempt::Contempt,
    info::Listener,
    lmr::LmrTable,
    params::{self, DEFAULTS},
    report, root,
    shared::SharedState,
    shared_proof::SharedProof,
    tablebases,
    time::TimeManager,
    tt::TranspositionTable,
    tt_mates::RepetitionSalt,
    worker::{ThreadData, Worker},
};
use crate::{
    chess::{BoardSize, Game, is_win},
    engine::{
        eval::Evaluator,
        policy::PolicyNet,
        tablebase::{Prober, Tablebase},
    },
    platform::{
        Instant,
        cpu::{Cpu, InstructionSet, dispatch},
        memory,
    },
};

/// The stack that a searching thread needs for the longest line, with room to spare in a debug build.
pub const STACK_BYTES: usize = 8 << 20;

/// Steering a tablebase win round a game's repetitions may take this many lookups, and this share of the move's time.
const MAX_ROOT_LOOKUPS: u64 = 2_000_000;
const ROOT_TIME_SHARE: f64 = 0.5;
/// These take so little time that they are made whatever the limits.
const MIN_ROOT_LOOKUPS: u64 = 500;

pub struct Searcher {
    pub(super) tt: TranspositionTable,
    repetition_salt: RepetitionSalt,
    /// One for each thread.
    threads: Vec<ThreadData>,
    /// The evaluation to use in place of the strongest. The TT holds the old one's scores until [`Self::clear`].
    pub evaluator: Option<Evaluator>,
    params: [Params; DEFAULTS.len()],
    pub tablebases: Vec<Arc<dyn Tablebase>>,
    /// The number of best moves to give lines for.
    pub multi_pv: usize,
    pub instruction_set: InstructionSet,
}

impl Searcher {
    /// One thread, and a TT whose pages arrive as they are first used.
    pub fn new(hash_megabytes: usize) -> io::Result<Self> {
        Ok(Self {
            tt: TranspositionTable::new(hash_megabytes)?,
            repetition_salt: RepetitionSalt::default(),
            threads: vec![ThreadData::new()],
            evaluator: None,
            params: DEFAULTS,
            tablebases: Vec::new(),
            multi_pv: 1,
            instruction_set: InstructionSet::best(),
        })
    }

    /// On failure the old TT stays.
    pub fn resize_tt(&mut self, megabytes: usize) -> io::Result<()> {
        self.tt.resize(megabytes)
    }

    /// On failure the old number stays.
    pub fn set_threads(&mut self, count: usize) -> io::Result<()> {
        if count > self.threads.len() {
            let used = (count - self.threads.len()) * ThreadData::BYTES;
            memory::ensure_room((used + (count - 1) * STACK_BYTES) as u64, used as u64)?;
        }
        self.threads.resize_with(count.max(1), ThreadData::new);
        Ok(())
    }

    pub fn params_mut(&mut self, size: BoardSize) -> &mut Params {
        &mut self.params[params::column(size)]
    }

    /// Makes the next search the same as a new searcher's.
    pub fn clear(&mut self) {
        self.tt.clear();
        self.repetition_salt = RepetitionSalt::default();
        for data in &mut self.threads {
            bytemuck::write_zeroes(&mut *data.histories);
        }
    }

    /// Searches from now until a limit is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> SearchInfo {
        self.search_until(game, limits, &Signals::started(Instant::now()), None)
    }

    /// Searches until a limit is reached or `signals` says stop, and returns the final report.
    pub fn search_until(&mut self, game: &Game, limits: &Limits, signals: &Signals, listener: Listener) -> SearchInfo {
        if game.position().count_legal_moves() == 0 {
            return SearchInfo::game_over(game);
        }
        let params = *self.params_mut(game.position().rules().size);
        let plays_on = limits.plays_on && self.multi_pv == 1;
        let (time, prober) =
            (TimeManager::new(limits, &params, signals), Prober::new(&self.tablebases, game.position().variant()));
        let gives_up = |lookups| {
            lookups > MAX_ROOT_LOOKUPS
                || lookups > MIN_ROOT_LOOKUPS && (signals.is_stopped() || time.is_past_share(signals, ROOT_TIME_SHARE))
        };
        let choices = root::choices(game.position(), &limits.search_moves);
        let probed_moves = prober.probe_root(game, &choices, self.multi_pv, &gives_up).unwrap_or_default();
        self.tt.new_search();
        let shared = SharedState {
            game,
            limits,
            signals,
            time,
            prober,
            probed_moves: &probed_moves,
            repetition_salt: self.repetition_salt.update(game),
            tb_hits: AtomicU64::new(probed_moves.len() as u64),
            evaluator: &Evaluator::for_variant(self.evaluator.clone(), game.position().variant()),
            policy: PolicyNet::embedded(game.position().variant()),
            params,
            contempt: if plays_on { Contempt::new(&params, game.position()) } else { Contempt::default() },
            lmr: &LmrTable::new(&params),
            tt: self.tt.view(),
            multi_pv: self.multi_pv,
            proof: SharedProof::new(),
            nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        let pv_lines = tablebases::settled_lines(&probed_moves, self.multi_pv).unwrap_or_else(
            || dispatch!(self.instruction_set, cpu => run_by_column(cpu, &shared, &mut self.threads, listener)),
        );
        report::compile(&shared, pv_lines, shared.nodes.load(Relaxed))
    }
}

fn run_by_column<C: Cpu + Send>(
    cpu: C,
    shared: &SharedState,
    threads: &mut [ThreadData],
    listener: Listener,
) -> Vec<PvLine> {
    match DEFAULTS.iter().position(|defaults| *defaults == shared.params) {
        Some(0) => run_threads::<C, 0>(cpu, shared, threads, listener),
        Some(1) => run_threads::<C, 1>(cpu, shared, threads, listener),
        Some(2) => run_threads::<C, 2>(cpu, shared, threads, listener),
        _ => run_threads::<C, { DEFAULTS.len() }>(cpu, shared, threads, listener),
    }
}

/// Lazy SMP: every thread searches the same root, and they help each other only through the TT.
fn run_threads<C: Cpu + Send, const COLUMN: usize>(
    cpu: C,
    shared: &SharedState,
    threads: &mut [ThreadData],
    mut listener: Listener,
) -> Vec<PvLine> {
    let (own, others) = threads.split_first_mut().expect("there is always a main thread");
    thread::scope(|scope| {
        let mut helpers = Vec::new();
        for data in others {
            // Starting many threads on few cores can take longer than the move may.
            if shared.signals.is_stopped() || shared.time.is_past_hard_limit(shared.signals) {
                break;
            }
            let work = move || {
                let mut helper = Worker::<C, COLUMN>::new(cpu, shared, data);
                helper.run_helper();
                helper.pv_lines()
            };
            match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
                Ok(helper) => helpers.push(helper),
                Err(error) => log::warn!("searching without a helper thread: {error}"),
            }
        }
        let mut main = Worker::<C, COLUMN>::new(cpu, shared, own);
        main.run_main(&mut listener);
        main.total_nodes();
        shared.finished.store(true, Relaxed);
        let is_free_choice = shared.multi_pv == 1 && shared.limits.depth.is_none();
        helpers.into_iter().filter_map(|helper| helper.join().ok()).fold(main.pv_lines(), |best, other| {
            if is_free_choice && outranks(&other[0], &best[0]) { other } else { best }
        })
    })
}

/// A quicker proven win, or else a deeper search.
fn outranks(other: &PvLine, best: &PvLine) -> bool {
    if is_win(other.score) || is_win(best.score) { other.score > best.score } else { other.depth > best.depth }
}
