//! Chooses a move in any [`Style`], as one blocking call.

use std::{
    hash::{BuildHasher, RandomState},
    io,
};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::style::{Search, Style};
use crate::{
    board::{BoardSize, Game},
    classic::{Driver, Thought},
    search::{Limits, Report, Searcher, Signals},
};

/// The tournament search's table while a textbook search has the use of `Hash`.
const IDLE_MEGABYTES: usize = 1;

pub struct Player {
    pub(super) tournament: Searcher,
    /// Present while the style has a textbook search.
    classic: Option<Driver>,
    style: Style,
    hash_megabytes: usize,
}

impl Player {
    pub fn new(style: Style, hash_megabytes: usize) -> io::Result<Self> {
        let tournament = Searcher::new(hash_megabytes)?;
        let mut player = Self { tournament, classic: None, style: Style::default(), hash_megabytes };
        player.set_style(style)?;
        Ok(player)
    }

    pub fn hash_megabytes(&self) -> usize {
        self.hash_megabytes
    }

    /// On failure the old size stays.
    pub fn set_hash(&mut self, megabytes: usize) -> io::Result<()> {
        if megabytes != self.hash_megabytes {
            // Under any search, this shows now whether the memory can be had.
            self.tournament.resize_table(megabytes)?;
            self.hash_megabytes = megabytes;
            if self.classic.is_some() {
                self.give_memory_to(self.style.search_in_use())?;
            }
        }
        Ok(())
    }

    /// Cheap if little has changed. Fails, and keeps the old style, if the new search or threads cannot have their memory.
    pub fn set_style(&mut self, style: Style) -> io::Result<()> {
        self.tournament.set_threads(style.threads)?;
        if style.search_in_use() != self.style.search_in_use() {
            self.give_memory_to(style.search_in_use())?;
        }
        if style.evaluation_in_use() != self.style.evaluation_in_use() || style.loaded_net != self.style.loaded_net {
            for size in BoardSize::ALL {
                self.tournament.set_evaluator(size, style.special_evaluator(size));
            }
            self.forget();
        }
        self.style = style;
        Ok(())
    }

    fn give_memory_to(&mut self, search: Search) -> io::Result<()> {
        let (megabytes, classic) = match search {
            Search::Tournament => (self.hash_megabytes, None),
            Search::Classic(algorithm) => (IDLE_MEGABYTES, Some(Driver::new(algorithm, self.hash_megabytes))),
        };
        self.tournament.resize_table(megabytes)?;
        self.classic = classic;
        Ok(())
    }

    /// Makes the next search the same as a new player's.
    pub fn forget(&mut self) {
        self.tournament.forget();
    }

    /// Searches until a limit is reached or `signals` says stop. `listener` hears of each depth but the last.
    pub fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        listener: &mut dyn FnMut(&Thought),
    ) -> Thought {
        let shown = self.style.variations;
        let Some(level) = self.style.level() else { return self.search(game, limits, shown, signals, listener) };
        let random = random_for(game, self.style.seed);
        let weaken = |thought: &Thought| {
            let mut thought = thought.clone();
            level.choose(&mut thought.report, &mut random.clone());
            thought.report.variations.truncate(shown);
            thought
        };
        let (limits, searched) = (level.tighten(limits), shown.max(level.candidates()));
        weaken(&self.search(game, &limits, searched, signals, &mut |thought| listener(&weaken(thought))))
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        variations: usize,
        signals: &Signals,
        listener: &mut dyn FnMut(&Thought),
    ) -> Thought {
        if let Some(driver) = &mut self.classic {
            (driver.variations, driver.quiescence) = (variations, self.style.has_quiescence());
            return driver.search(game, &self.style.evaluator(game.position().rules().size), limits, signals, listener);
        }
        self.tournament.variations = variations;
        let mut relay = |report: &Report| listener(&report.clone().into());
        self.tournament.search_until(game, limits, signals, Some(&mut relay)).into()
    }
}

/// The source of every random choice at this point of a game. A seed other than 0 makes it the same in every run,
/// whatever was searched before.
pub fn random_for(game: &Game, seed: u64) -> Xoshiro256PlusPlus {
    let seed = if seed == 0 { RandomState::new().hash_one(()) } else { seed };
    // The move count keeps a repeated position from always getting the same answer.
    Xoshiro256PlusPlus::seed_from_u64(seed ^ game.position().key() ^ (game.moves().len() as u64) << 32)
}
