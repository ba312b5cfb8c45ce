//! What all threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::{
    Limits, Params, Signals, contempt::Contempt, lmr::LmrTable, shared_proof::SharedProof, time::TimeManager,
    tt::TtView,
};
use crate::{
    chess::{Game, Score},
    engine::{
        eval::Evaluator,
        policy::PolicyNet,
        tablebase::{ProbedMove, Prober},
    },
};

pub struct SharedState<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub evaluator: &'a Evaluator,
    pub policy: Option<&'a PolicyNet>,
    pub params: Params,
    pub contempt: Contempt,
    pub lmr: &'a LmrTable,
    pub tt: TtView<'a>,
    pub prober: Prober<'a>,
    /// The root's moves by the endgame tables, if it is in them.
    pub probed_moves: &'a [ProbedMove],
    pub repetition_salt: Score,
    pub time: TimeManager,
    pub multi_pv: usize,
    pub proof: SharedProof,
    pub nodes: AtomicU64,
    pub tb_hits: AtomicU64,
    /// Set by the main thread when it has finished.
    pub finished: AtomicBool,
}
