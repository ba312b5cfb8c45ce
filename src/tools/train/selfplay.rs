//! Plays the games that nets learn from. A game depends only on the recipe and its number.

use std::{io, ops::RangeInclusive};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::records::SelfPlayGame;
use crate::{
    chess::{Color, Game, MATE, Move, Position, Score, Variant},
    engine::{
        eval::Evaluator,
        search::{Limits, SearchInfo, Searcher},
    },
    tools::openings::{
        generator::{OpeningGenerator, OpeningStarts, Screen},
        sampling,
    },
};

/// Small enough to stay in the cache and to clear for every game.
const HASH_MEGABYTES: usize = 1;
/// Beyond this score a game is over.
pub const WINNING_SCORE: Score = 2500;
/// One game in this many is never resigned, so that a net still learns to finish a win.
const PLAYED_OUT_STRIDE: u64 = 8;
/// A game is drawn once its score has stayed within `LEVEL_SCORE` for `LEVEL_PLIES` without a capture or pawn move.
const LEVEL_SCORE: Score = 15;
const LEVEL_PLIES: u16 = 12;
/// These draw a game of a variant whose own rules would let it go on and on.
const MAX_QUIET_PLIES: u16 = 200;
const MAX_PLIES: usize = 10_000;

#[derive(Clone)]
pub struct SelfPlaySettings {
    pub variant: Variant,
    /// Whether the variant is Chess960, whose games count apart from those of chess.
    pub is_chess960: bool,
    pub seed: u64,
    pub evaluator: Evaluator,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    pub random_plies: RangeInclusive<u32>,
    /// After the random ones, among the best few moves.
    pub sampled_plies: RangeInclusive<u32>,
    pub largest_opening_score: Score,
    /// Beyond this score all but one in [`PLAYED_OUT_STRIDE`] games are over.
    pub resign_score: Score,
    /// The part of the games that start from a Chess960 position.
    pub chess960_share: f64,
}

impl SelfPlaySettings {
    pub fn random_for(&self, index: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(Xoshiro256PlusPlus::seed_from_u64(self.seed).random::<u64>() ^ index)
    }
}

pub struct SelfPlayer<'a> {
    recipe: &'a SelfPlaySettings,
    pub searcher: Searcher,
}

impl<'a> SelfPlayer<'a> {
    pub fn new(recipe: &'a SelfPlaySettings) -> io::Result<Self> {
        let mut searcher = Searcher::new(HASH_MEGABYTES)?;
        searcher.evaluator = Some(recipe.evaluator.clone());
        Ok(Self { recipe, searcher })
    }

    pub fn play(&mut self, index: u64) -> SelfPlayGame {
        self.searcher.clear();
        let (start, limits) = (self.opening(index), Limits::soft_nodes(self.recipe.nodes));
        let last_score = if index.is_multiple_of(PLAYED_OUT_STRIDE) { WINNING_SCORE } else { self.recipe.resign_score };
        let (moves, winner) = play_out(&start, last_score, |game| self.searcher.search(game, &limits));
        SelfPlayGame { seed: self.recipe.seed, index, is_chess960: self.recipe.is_chess960, start, moves, winner }
    }

    pub fn opening(&mut self, index: u64) -> Position {
        let recipe = self.recipe;
        let mut random = recipe.random_for(index);
        let is_chess960 = recipe.variant == Variant::CHESS && random.random_bool(recipe.chess960_share);
        let starts = if is_chess960 { OpeningStarts::Chess960 } else { OpeningStarts::Usual(recipe.variant) };
        let mut generator = OpeningGenerator { starts, plies: recipe.random_plies.clone(), random };
        let mut screen = Screen { nodes: recipe.nodes, scores: 0..=recipe.largest_opening_score };
        // Sampling draws numbers of its own, so that the random plies are the same with and without it.
        let mut sampler = recipe.random_for(!index);
        let mut sampled_plies = sampler.random_range(recipe.sampled_plies.clone());
        loop {
            let found = generator.find(1000, |game| {
                let game = sampling::play_on(game, sampled_plies, recipe.nodes, &mut self.searcher, &mut sampler)?;
                screen.pass(game, &mut self.searcher)
            });
            if let Some(opening) = found.expect("no book is read") {
                return *opening.game.position();
            }
            // A screen that nothing passes gives way, and then the plies do, so that no recipe can hang.
            match (*screen.scores.end(), *generator.plies.end()) {
                (score @ ..MATE, _) => screen.scores = 0..=2 * score + 100,
                _ if sampled_plies > 0 => sampled_plies /= 2,
                (_, plies @ 1..) => generator.plies = 0..=plies / 2,
                _ => return Position::start(recipe.variant),
            }
        }
    }
}

/// Plays an opening with each colour, and returns the first side's half points. `new_player` gives one side's way of
/// searching for one game.
pub fn play_pair<Player: FnMut(&mut Searcher, &Game) -> SearchInfo>(
    start: &Position,
    mut sides: [&mut Searcher; 2],
    winning_score: Score,
    new_player: impl Fn() -> Player,
) -> usize {
    let half_points = |first_color: Color| {
        for side in &mut sides {
            side.clear();
        }
        let mut players = [new_player(), new_player()];
        let (_, winner) = play_out(start, winning_score, |game| {
            let side = usize::from(game.position().side_to_move() != first_color);
            players[side](sides[side], game)
        });
        winner.map_or(1, |winner| 2 * usize::from(winner == first_color))
    };
    Color::ALL.map(half_points).into_iter().sum()
}

/// Plays a game until its result is plain. Returns each move with the mover's score, and the winner.
fn play_out(
    start: &Position,
    winning_score: Score,
    mut search: impl FnMut(&Game) -> SearchInfo,
) -> (Vec<(Move, Score)>, Option<Color>) {
    let (mut game, mut moves, mut level_plies) = (Game::new(start), Vec::new(), 0);
    let winner = loop {
        if let Some(ending) = game.ending() {
            break ending.winner();
        }
        let (report, side) = (search(&game), game.position().side_to_move());
        let (best, score) = (report.best().moves[0], report.best().score);
        moves.push((best, score));
        game.play_unchecked(best);
        level_plies = if score.abs() <= LEVEL_SCORE { level_plies + 1 } else { 0 };
        let quiet_plies = game.position().halfmove_clock();
        if score.abs() >= winning_score {
            break Some(if score > 0 { side } else { !side });
        } else if level_plies.min(quiet_plies) >= LEVEL_PLIES
            || quiet_plies > MAX_QUIET_PLIES
            || moves.len() >= MAX_PLIES
        {
            break None;
        }
    };
    (moves, winner)
}
