//! The main search, which the option `Search` calls `tournament`. It never prints and knows nothing of UCI text.
//!
//! From the outside in: `searcher` starts the threads (lazy SMP), `deepening` iterates with aspiration windows, and
//! `alpha_beta` searches one node. Every tuned number is in `params`. TT is the transposition table.

mod activity;
mod alpha_beta;
mod contempt;
mod deepening;
mod extensions;
mod history;
mod history_updates;
mod info;
mod limits;
mod lmr;
mod mate;
mod move_pruning;
mod node;
mod params;
mod picker;
mod proof;
mod pruning;
mod pvs;
mod quiescence;
mod report;
mod root;
mod scored_moves;
mod searcher;
mod shared;
mod shared_proof;
mod stack;
mod tablebases;
#[cfg(test)]
mod tests;
mod time;
#[cfg(all(test, feature = "tablebases"))]
mod truth;
mod tt;
mod tt_mates;
mod worker;

pub use activity::CurrentMove;
pub use info::{Listener, PvLine, SearchInfo, SearchScore};
pub use limits::{Clock, Limits, MAX_DEPTH, Signals, StopHandle};
pub use params::{Params, TUNABLES, TUNED_BOARDS, Tunable};
pub use root::choices;
pub use searcher::{STACK_BYTES, Searcher};
pub use time::TimeManager;
pub use tt::Bound;
