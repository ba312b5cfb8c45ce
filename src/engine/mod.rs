//! Searches that block until they have a move: Sprat's own in [`Engine`], and the textbook ones over your own
//! evaluation in [`TextbookSearch`].
// The engine knows nothing of UCI text, and owns no thread between searches.

pub(crate) mod bench;
#[cfg(feature = "tablebases")]
pub(crate) mod book;
pub(crate) mod classic;
mod configure;
pub(crate) mod eval;
mod library;
pub(crate) mod options;
pub(crate) mod policy;
mod request;
pub(crate) mod review;
pub(crate) mod search;
pub(crate) mod search_options;
#[cfg(feature = "tablebases")]
mod shakmaty_bridge;
pub(crate) mod skill;
pub(crate) mod tablebase;
#[cfg(feature = "tablebases")]
mod tables_and_book;
mod textbook;
pub(crate) mod variant_choice;

use std::{io, time::Duration};

pub use classic::Algorithm;
use classic::{Chess, Driver};
pub use library::EngineError;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
pub(crate) use request::{PositionError, PositionRequest, SearchRequest};
pub use search::{Limits, PvLine, SearchInfo, SearchScore, StopHandle};
use search::{Searcher, Signals};
use search_options::{SearchKind, SearchOptions};
pub use textbook::TextbookSearch;
use variant_choice::VariantChoice;

use crate::{
    chess::{Game, Position, notation::Dialect},
    platform::entropy,
};

/// News of the files that the options name, or a fault in them.
pub(crate) type Message = Result<String, String>;

/// What the engine is set to. A front end can keep a copy, to answer questions while the engine searches.
#[derive(Clone)]
pub(crate) struct EngineState {
    pub variants: VariantChoice,
    chess960: bool,
    pub options: SearchOptions,
    /// `None` after a bad position, so that the one before is never searched by mistake.
    pub game: Option<Game>,
}

impl EngineState {
    pub(crate) fn dialect(&self) -> Dialect {
        Dialect { chess960: self.chess960 || self.variants.dialect.chess960, ..self.variants.dialect }
    }

    /// How the moves of its game are written.
    pub(crate) fn move_dialect(&self) -> Dialect {
        self.game.as_ref().map_or(self.dialect(), |game| self.dialect().at(game.position()))
    }
}

/// Sprat's search, with its options and its hash table. It plays every variant, and takes the rules from the game.
///
/// ```
/// use sprat::{
///     chess::Game,
///     engine::{Engine, Limits, SearchScore},
/// };
///
/// let mut engine = Engine::new()?;
/// engine.set_option("Hash", "4")?;
/// let game = Game::new(&"4k/P4/4K/5/5 w".parse()?);
/// let found = engine.search(&game, &Limits::new().depth(6))?;
/// assert_eq!(found.best().score(), SearchScore::Mate(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    state: EngineState,
    /// Kept so that a change of variant can read it again.
    request: PositionRequest,
    searcher: Searcher,
    /// Present while the options choose a textbook search.
    classic: Option<Driver>,
    hash_megabytes: usize,
    move_overhead: Duration,
    messages: Vec<Message>,
    #[cfg(feature = "tablebases")]
    tables_and_book: tables_and_book::TablesAndBook,
}

impl Engine {
    pub(crate) fn configured(
        mut variants: VariantChoice,
        options: SearchOptions,
        hash_megabytes: usize,
    ) -> io::Result<Self> {
        let game = Some(Game::new(&Position::start(variants.dialect.variant)));
        let chess960 = std::mem::take(&mut variants.dialect.chess960);
        let state = EngineState { variants, chess960, options: SearchOptions::default(), game };
        let is_classic = options.search_in_use() != SearchKind::Tournament;
        let mut engine = Self {
            state,
            request: PositionRequest::default(),
            searcher: Searcher::new(if is_classic { configure::IDLE_MEGABYTES } else { hash_megabytes })?,
            classic: None,
            hash_megabytes,
            move_overhead: options::DEFAULT_MOVE_OVERHEAD,
            messages: Vec::new(),
            #[cfg(feature = "tablebases")]
            tables_and_book: tables_and_book::TablesAndBook::default(),
        };
        engine.set_options(options)?;
        Ok(engine)
    }

    pub(crate) fn state(&self) -> &EngineState {
        &self.state
    }

    pub(crate) fn set_position(&mut self, request: PositionRequest) -> Result<&Game, PositionError> {
        self.clear_position();
        self.state.variants.refusal.clone().map_or(Ok(()), Err)?;
        let game = request.game(self.state.dialect())?;
        self.request = request;
        Ok(self.state.game.insert(game))
    }

    pub(crate) fn clear_position(&mut self) {
        (self.state.game, self.request) = (None, PositionRequest::default());
    }

    /// Forgets what earlier searches have learned, so that the next is the same as a new engine's.
    pub fn new_game(&mut self) {
        self.searcher.clear();
    }

    /// Searches the engine's own position, if it has one, or plays from its book.
    pub(crate) fn go(
        &mut self,
        request: &SearchRequest,
        signals: &Signals,
        listener: &mut dyn FnMut(&SearchInfo),
    ) -> Option<SearchInfo> {
        let game = self.state.game.clone()?;
        let limits = request.limits(game.position(), self.move_overhead);
        let limits = if request.infinite { limits } else { self.by_the_book(&game, &self.request, limits) };
        Some(self.think(&game, &limits, signals, listener))
    }

    /// One ply gives a book move the score and the line that every answer has.
    #[cfg_attr(not(feature = "tablebases"), expect(unused_variables, clippy::unused_self))]
    fn by_the_book(&self, game: &Game, source: &PositionRequest, limits: Limits) -> Limits {
        #[cfg(feature = "tablebases")]
        if let Some(mv) =
            self.tables_and_book.book_move(game, source.crossed_square(game), &limits, &self.state.options)
        {
            return limits.search_moves([mv]).depth(1);
        }
        limits
    }

    /// Searches any game until a limit is reached or `signals` says stop. `listener` hears of each depth but the last.
    pub(crate) fn think(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        listener: &mut dyn FnMut(&SearchInfo),
    ) -> SearchInfo {
        let shown = self.state.options.multi_pv;
        let Some(level) = self.state.options.level() else {
            return self.search_lines(game, limits, shown, signals, listener);
        };
        let random = random_for(game, self.state.options.seed);
        let weaken = |info: &SearchInfo| {
            let mut info = info.clone();
            level.choose(&mut info, &mut random.clone());
            info.pv_lines.truncate(shown);
            info
        };
        let (limits, searched) = (level.tighten(limits), shown.max(level.candidates()));
        weaken(&self.search_lines(game, &limits, searched, signals, &mut |info| listener(&weaken(info))))
    }

    fn search_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        multi_pv: usize,
        signals: &Signals,
        listener: &mut dyn FnMut(&SearchInfo),
    ) -> SearchInfo {
        let options = &self.state.options;
        if let Some(driver) = &mut self.classic {
            (driver.multi_pv, driver.quiescence) = (multi_pv, options.has_quiescence());
            return driver.search(
                game,
                Chess::new(game, &options.evaluator(game.position().variant())),
                limits,
                signals,
                listener,
            );
        }
        self.searcher.multi_pv = multi_pv;
        self.searcher.search_until(game, limits, signals, Some(listener))
    }

    /// What there is to say about the files that the options name since the last call. With `before_search` that includes
    /// whether the tablebases serve the position's variant.
    #[cfg_attr(not(feature = "tablebases"), expect(unused_variables))]
    pub(crate) fn take_messages(&mut self, before_search: bool) -> Vec<Message> {
        #[cfg(feature = "tablebases")]
        {
            if let Some(game) = self.state.game.as_ref().filter(|_| before_search) {
                self.tables_and_book.check_variant(game.position().variant());
            }
            self.tables_and_book.prepare_book(self.state.move_dialect(), &self.state.variants.file, before_search);
            self.messages.extend(self.tables_and_book.take_messages());
        }
        std::mem::take(&mut self.messages)
    }
}

/// The source of every random choice at this point of a game. A seed other than 0 makes it the same in every run,
/// whatever was searched before.
pub(crate) fn random_for(game: &Game, seed: u64) -> Xoshiro256PlusPlus {
    let seed = if seed == 0 { entropy() } else { seed };
    // The move count keeps a repeated position from always getting the same answer.
    Xoshiro256PlusPlus::seed_from_u64(seed ^ game.position().key() ^ (game.moves().len() as u64) << 32)
}
