//! The tournament search. It never prints and knows nothing of UCI text.

mod deepening;
mod depth;
mod endgames;
mod history;
mod learning;
mod limits;
mod line;
mod mate;
mod node;
pub mod openings;
mod pages;
mod params;
mod picker;
mod proof;
mod pruning;
mod quiescence;
mod ranking;
mod report;
mod root;
mod searcher;
#[cfg(test)]
mod tests;
mod time;
mod tt;
mod worker;

pub use limits::{Clock, Limits, MAX_DEPTH, Signals};
pub use params::{Params, TUNABLES};
pub use report::{Report, Variation};
pub use root::choices;
pub use searcher::{Listener, STACK_BYTES, Searcher};
pub use time::Budget;
pub use tt::Bound;
