//! The games in which two settings of the search meet.

use std::{
    io,
    time::{Duration, Instant},
};

use rand::RngExt;

use super::TuneError;
use crate::{
    chess::{Game, Position, Score, Variant, notation::Dialect},
    engine::{
        eval::Evaluator,
        search::{Limits, Params, Searcher, Tunable},
    },
    tools::{
        openings::book::OpeningBook,
        train::selfplay::{SelfPlaySettings, SelfPlayer, play_pair},
    },
};

/// A tuner has no use for the moves that finish a won game.
const WINNING_SCORE: Score = 700;
const OPENING_NODES: u64 = 1000;
const LARGEST_OPENING_SCORE: Score = 200;
/// A larger table would take longer to clear than it saves.
const NODES_FOR_A_MEGABYTE: u64 = 10_000;
const MAX_MEGABYTES: u64 = 16;

/// What a side may spend.
#[derive(Clone, Copy)]
pub enum Budget {
    Nodes(u64),
    Clock { time: Duration, increment: Duration },
}

impl Budget {
    /// Games make no proofs, and contempt is for weaker opponents than the engine itself.
    pub(super) fn shows_effect_of(self, tunable: &Tunable) -> bool {
        match tunable.name.split('_').next() {
            Some("proof" | "contempt") => false,
            Some("time") => matches!(self, Self::Clock { .. }),
            _ => true,
        }
    }
}

pub struct GameSettings {
    pub variant: Variant,
    pub budget: Budget,
    pub seed: u64,
    book: Option<OpeningBook>,
    /// For the openings, where there is no book.
    self_play: SelfPlaySettings,
}

impl GameSettings {
    pub fn new(dialect: Dialect, evaluator: Evaluator, budget: Budget, book: Option<OpeningBook>, seed: u64) -> Self {
        let self_play = SelfPlaySettings {
            variant: dialect.variant,
            is_chess960: dialect.chess960,
            seed,
            evaluator,
            nodes: OPENING_NODES,
            random_plies: 4..=8,
            sampled_plies: 0..=0,
            largest_opening_score: LARGEST_OPENING_SCORE,
            resign_score: WINNING_SCORE,
            chess960_share: f64::from(u8::from(dialect.chess960)),
        };
        Self { variant: dialect.variant, budget, seed, book, self_play }
    }
}

/// Where one thread plays its games.
pub(super) struct Table<'a> {
    settings: &'a GameSettings,
    opener: SelfPlayer<'a>,
    sides: [Searcher; 2],
}

impl<'a> Table<'a> {
    pub fn new(settings: &'a GameSettings) -> io::Result<Self> {
        let megabytes = match settings.budget {
            Budget::Nodes(nodes) => (nodes / NODES_FOR_A_MEGABYTE).clamp(1, MAX_MEGABYTES),
            Budget::Clock { .. } => MAX_MEGABYTES,
        };
        let side = || -> io::Result<Searcher> {
            let mut searcher = Searcher::new(megabytes as usize)?;
            searcher.evaluator = Some(settings.self_play.evaluator.clone());
            Ok(searcher)
        };
        Ok(Self { settings, opener: SelfPlayer::new(&settings.self_play)?, sides: [side()?, side()?] })
    }

    /// The first side's half points. At a number of nodes, they follow from the settings and the pair's number.
    pub fn play_pair(&mut self, number: u64, params: &[Params; 2]) -> Result<usize, TuneError> {
        let (start, budget) = (self.opening(number)?, self.settings.budget);
        for (side, params) in self.sides.iter_mut().zip(params) {
            *side.params_mut(start.rules().size) = *params;
        }
        let new_player = || {
            let mut left = if let Budget::Clock { time, .. } = budget { time } else { Duration::ZERO };
            move |searcher: &mut Searcher, game: &Game| match budget {
                // The limit is hard, or a setting could gain by making its last iteration long.
                Budget::Nodes(nodes) => searcher.search(game, &Limits::soft_nodes(nodes).nodes(nodes)),
                Budget::Clock { increment, .. } => {
                    let began = Instant::now();
                    let report = searcher.search(game, &Limits::new().clock(left, increment, None));
                    left = left.saturating_sub(began.elapsed()) + increment;
                    report
                }
            }
        };
        Ok(play_pair(&start, self.sides.each_mut(), WINNING_SCORE, new_player))
    }

    fn opening(&mut self, number: u64) -> Result<Position, TuneError> {
        let Some(book) = &self.settings.book else {
            self.opener.searcher.clear();
            return Ok(self.opener.opening(number));
        };
        let index = self.settings.self_play.random_for(number).random_range(..book.count());
        let entry = book.entry(index)?;
        match (entry.game.position().variant(), self.settings.variant) {
            (found, wanted) if found == wanted => Ok(*entry.game.position()),
            (found, wanted) => Err(TuneError::OtherVariant(book.path().to_owned(), entry.line, found.contrast(wanted))),
        }
    }
}
