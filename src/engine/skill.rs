//! Weaker play. A level looks at fewer positions, and then picks among the best few moves as a player would who cannot
//! tell them apart: the worse a move, the less likely.

use std::fmt;

use rand::{Rng, RngExt};

use crate::{
    chess::is_decisive,
    engine::search::{Limits, PvLine, SearchInfo},
};

/// Levels on 8x8 and their measured ratings, between which `UCI_Elo` interpolates. See docs/play.md.
const RATINGS: [(u32, u32); 7] = [(0, 500), (3, 700), (6, 950), (9, 1350), (12, 1600), (15, 1850), (19, 2250)];
pub const LOWEST_ELO: u32 = RATINGS[0].1;
pub const HIGHEST_ELO: u32 = RATINGS[RATINGS.len() - 1].1;
pub const FULL_STRENGTH: u32 = 20;

/// Each of these is for level 0 and for level 19. The levels between are a constant factor apart.
const NODES: (f64, f64) = (30.0, 30_000.0);
const CANDIDATES: (f64, f64) = (10.0, 2.0);
/// In centipawns: a move that scores this much less than another is e times less likely.
const TEMPERATURE: (f64, f64) = (160.0, 6.0);
/// No level is cut off before this, so that it sees the first ply even of a wild position.
const MIN_NODE_LIMIT: u64 = 20_000;

/// A level below full strength, in hundredths.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Level(u32);

impl Level {
    /// `None` for full strength.
    pub fn of_skill(skill: u32) -> Option<Self> {
        (skill < FULL_STRENGTH).then_some(Self(100 * skill))
    }

    pub fn of_elo(elo: u32) -> Self {
        let elo = elo.clamp(LOWEST_ELO, HIGHEST_ELO);
        let above = RATINGS.partition_point(|&(_, rating)| rating < elo).max(1);
        let ((low, low_elo), (high, high_elo)) = (RATINGS[above - 1], RATINGS[above]);
        Self(100 * low + 100 * (high - low) * (elo - low_elo) / (high_elo - low_elo))
    }

    fn between(self, (weakest, strongest): (f64, f64)) -> f64 {
        weakest * libm::pow(strongest / weakest, f64::from(self.0) / f64::from(100 * (FULL_STRENGTH - 1)))
    }

    /// How many of the best moves it chooses from.
    pub fn candidates(self) -> usize {
        self.between(CANDIDATES).round() as usize
    }

    /// Nodes, not time, so that a level is the same on every computer and every clock.
    pub fn tighten(self, limits: &Limits) -> Limits {
        let own = Limits::soft_nodes(self.between(NODES) as u64);
        let least = |given: Option<u64>, own: Option<u64>| given.into_iter().chain(own).min();
        Limits {
            soft_nodes: least(limits.soft_nodes, own.soft_nodes),
            nodes: least(limits.nodes, own.nodes.max(Some(MIN_NODE_LIMIT))),
            ..limits.clone()
        }
    }

    /// Brings the line that this level plays to the front. A mate that it has seen, for either side, it plays properly.
    pub fn choose(self, report: &mut SearchInfo, random: &mut impl Rng) {
        if is_decisive(report.best().score) {
            return;
        }
        let candidates = &report.pv_lines[..self.candidates().min(report.pv_lines.len())];
        let chosen = softmax_choice(candidates, self.between(TEMPERATURE), random);
        report.pv_lines[..=chosen].rotate_right(1);
    }
}

/// The index of a random one of `lines`, which have the best first. `temperature` centipawns make a line e times less
/// likely.
pub fn softmax_choice(lines: &[PvLine], temperature: f64, random: &mut impl Rng) -> usize {
    let weights: Vec<f64> =
        lines.iter().map(|line| libm::exp(f64::from(line.score - lines[0].score).min(0.0) / temperature)).collect();
    let mut lot = random.random::<f64>() * weights.iter().sum::<f64>();
    let chosen = weights.iter().position(|weight| {
        lot -= weight;
        lot < 0.0
    });
    chosen.unwrap_or(0)
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", f64::from(self.0 / 10) / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_gives_its_measured_level_and_more_is_never_weaker() {
        for (level, elo) in RATINGS {
            assert_eq!(Some(Level::of_elo(elo)), Level::of_skill(level));
        }
        assert!((0..4000).map(Level::of_elo).is_sorted());
    }
}
