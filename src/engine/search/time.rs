//! Time management: turns a clock into a soft and a hard limit for one move.

use std::time::Duration;

use super::{Clock, Limits, Params, Signals};
use crate::{chess::Score, platform::Instant};

/// Kept on the clock against a stall of the machine. With a small increment, a long game would otherwise run it down
/// to a few milliseconds.
const RESERVE: Duration = Duration::from_millis(40);

/// The [`IterationStats::score_swing`] that gets the usual time, and the most that counts.
const USUAL_SWING: f64 = 6.0;
const LARGEST_SWING: f64 = 30.0;
/// The [`IterationStats::phase`] that gets the usual time, and the most that counts.
const USUAL_PHASE: i32 = 36;
const LARGEST_PHASE: i32 = 52;

/// How settled the root is after an iteration.
#[derive(Clone, Copy, Debug)]
pub struct IterationStats {
    /// The part of all nodes that went to the best move.
    pub best_move_share: f64,
    /// Iterations since the best move last changed.
    pub stable_iterations: u32,
    /// How far the score has fallen lately.
    pub score_drop: Score,
    /// The mean change of the score over the last few iterations. A wrong move costs more in a sharp position.
    pub score_swing: f64,
    pub phase: i32,
    /// Whether the best move was on the PV of an earlier search.
    pub is_foreseen: bool,
    /// A forced move or a proven mate, which more time cannot change.
    pub is_decided: bool,
}

impl IterationStats {
    /// How many times its soft limit the move deserves.
    fn time_factor(self, params: &Params) -> f64 {
        let share = |hundredths: i32| f64::from(hundredths) / 100.0;
        let by_nodes = share(params.time_node_base) - share(params.time_node_slope) * self.best_move_share;
        let by_stability = 0.85 + share(params.time_unstable_share) / f64::from(1 + self.stable_iterations);
        let by_score = 1.0 + share(params.time_falling_share) * share(self.score_drop.clamp(-20, 100));
        let stakes = |swing: f64| 1.0 + share(params.time_swing_share) * swing;
        let by_swing = stakes(self.score_swing.min(LARGEST_SWING)) / stakes(USUAL_SWING);
        let by_phase =
            1.0 + share(params.time_endgame_share) * f64::from(USUAL_PHASE - self.phase.min(LARGEST_PHASE)) / 12.0;
        let by_surprise = 1.0 + share(params.time_foreseen_share) * if self.is_foreseen { -1.0 } else { 0.7 };
        if self.is_decided { 0.05 } else { by_nodes * by_stability * by_score * by_swing * by_phase * by_surprise }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TimeManager {
    /// When the search began, which is before its clock did if it pondered.
    began: Instant,
    /// The usual time after which no iteration starts.
    pub soft: Option<Duration>,
    /// The time on the clock at which the search is cut off.
    hard: Option<Duration>,
}

impl TimeManager {
    pub fn new(limits: &Limits, params: &Params, signals: &Signals) -> Self {
        let began = signals.clock_start().unwrap_or_else(Instant::now);
        let (soft, hard) = limits.clock.map(|clock| divide(clock, params)).unzip();
        let hard = hard.into_iter().chain(limits.move_time).min();
        if hard.is_some() {
            log::debug!("time budget: soft {soft:?}, hard {hard:?}, from {:?}", limits.clock);
        }
        Self { began, soft, hard }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn is_past_hard_limit(&self, signals: &Signals) -> bool {
        self.hard.zip(signals.clock_start()).is_some_and(|(hard, start)| start.elapsed() >= hard)
    }

    /// Whether this share of the hard limit has gone.
    pub fn is_past_share(&self, signals: &Signals, share: f64) -> bool {
        self.hard.zip(signals.clock_start()).is_some_and(|(hard, start)| start.elapsed() >= hard.mul_f64(share))
    }

    /// Whether the move has had its share. Time spent pondering counts towards it.
    pub fn is_past_soft_limit(&self, progress: IterationStats, params: &Params) -> bool {
        self.soft.is_some_and(|soft| self.elapsed().as_secs_f64() >= soft.as_secs_f64() * progress.time_factor(params))
    }
}

/// The soft and the hard limit. The clock is spread over the coming moves with their increments and overheads, but
/// this move can spend only what is on it now.
fn divide(clock: Clock, params: &Params) -> (Duration, Duration) {
    let horizon = params.time_horizon as u32;
    let moves = clock.moves_to_go.map_or(horizon, |moves| moves.clamp(1, horizon));
    let left = clock.remaining.saturating_sub(clock.overhead);
    let available = left.saturating_sub(RESERVE).max(left / 4);
    let pool = (available + clock.increment * (moves - 1)).saturating_sub(clock.overhead * (moves - 1));
    let soft = pool.max(available / 4) / moves;
    let ceiling = if moves == 1 { available * 3 / 4 } else { available / 2 };
    let hard = (soft * params.time_hard_share as u32 / 100).min(ceiling);
    (soft.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::BoardSize;

    const PARAMS: Params = Params::for_board(BoardSize::square(5));

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Clock {
        let [remaining, increment, overhead] = [remaining, increment, 10].map(Duration::from_millis);
        Clock { remaining, increment, moves_to_go, overhead }
    }

    #[test]
    fn a_move_never_spends_the_overhead_or_the_increment() {
        for remaining in [0, 5, 11, 100, 60_000] {
            for (increment, moves_to_go) in [(0, None), (5000, None), (0, Some(1)), (5000, Some(2)), (0, Some(40))] {
                let (soft, hard) = divide(clock(remaining, increment, moves_to_go), &PARAMS);
                assert!(soft <= hard && hard <= Duration::from_millis(remaining.saturating_sub(10)) * 3 / 4);
            }
        }
    }

    /// Moves take about twice their soft limit, since the last iteration runs on past it.
    #[test]
    fn a_long_game_with_a_small_increment_keeps_the_reserve() {
        let mut clock = Clock { overhead: Duration::from_millis(5), ..clock(1000, 10, None) };
        for _ in 0..300 {
            let (soft, hard) = divide(clock, &PARAMS);
            clock.remaining -= hard.min(2 * soft);
            assert!(clock.remaining >= RESERVE, "{clock:?}");
            clock.remaining += clock.increment;
        }
    }

    const USUAL: IterationStats = IterationStats {
        best_move_share: 0.5,
        stable_iterations: 5,
        score_drop: 0,
        score_swing: USUAL_SWING,
        phase: USUAL_PHASE,
        is_foreseen: false,
        is_decided: false,
    };

    fn factor_on_8x8(progress: IterationStats) -> f64 {
        progress.time_factor(&Params::for_board(BoardSize::square(8)))
    }

    #[test]
    fn a_foreseen_move_and_a_full_board_get_less_time_on_8x8() {
        assert!(factor_on_8x8(IterationStats { is_foreseen: true, ..USUAL }) < 0.9 * factor_on_8x8(USUAL));
        let factor = |phase| factor_on_8x8(IterationStats { phase, ..USUAL }) / factor_on_8x8(USUAL);
        assert!(factor(12) > 1.2 && factor(LARGEST_PHASE) < 0.9);
        // A board full of queens must still get its time.
        assert!(factor(200) >= factor(LARGEST_PHASE));
    }

    #[test]
    fn a_swinging_score_buys_more_time_on_8x8() {
        let factor = |score_swing| factor_on_8x8(IterationStats { score_swing, ..USUAL });
        assert!(factor(0.0) < 0.7 * factor(USUAL_SWING) && factor(LARGEST_SWING) > 2.0 * factor(USUAL_SWING));
        assert!(factor(1000.0) <= factor(LARGEST_SWING));
    }

    #[test]
    fn an_increment_or_a_near_control_buys_more_time() {
        let soft = |increment, moves_to_go| divide(clock(10_000, increment, moves_to_go), &PARAMS).0;
        assert!(soft(0, None) > Duration::from_millis(200));
        assert!(soft(100, None) > soft(0, None) + Duration::from_millis(80));
        assert!(soft(0, Some(3)) > Duration::from_secs(3));
    }
}
