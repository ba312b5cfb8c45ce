//! Openings such as people play: each move is one of the best few, and the likelier the better it scores.

use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{
    chess::Game,
    engine::{
        search::{Limits, Searcher},
        skill::softmax_choice,
    },
};

const CANDIDATES: usize = 4;
/// The centipawns that make a move e times less likely.
const TEMPERATURE: f64 = 18.0;

/// Plays on for `plies`, with a search of `nodes` for each. `None` if the game ends.
pub fn play_on(
    mut game: Game,
    plies: u32,
    nodes: u64,
    searcher: &mut Searcher,
    random: &mut Xoshiro256PlusPlus,
) -> Option<Game> {
    for _ in 0..plies {
        let usual = std::mem::replace(&mut searcher.multi_pv, CANDIDATES);
        let lines = searcher.search(&game, &Limits::soft_nodes(nodes)).pv_lines;
        searcher.multi_pv = usual;
        game.play_unchecked(lines[softmax_choice(&lines, TEMPERATURE, random)].moves[0]);
        if game.ending().is_some() {
            return None;
        }
    }
    Some(game)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;

    use super::*;
    use crate::chess::{
        Position, Variant,
        notation::{Dialect, fen},
    };

    fn ends(start: &Position, plies: u32) -> Vec<Option<Position>> {
        let (mut searcher, mut random) = (Searcher::new(1).unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
        let end = |_| play_on(Game::new(start), plies, 300, &mut searcher, &mut random).map(|game| *game.position());
        let ends = (0..20).map(end).collect();
        assert_eq!(searcher.multi_pv, 1);
        ends
    }

    fn chess(text: &str) -> Position {
        fen::parse(text, Dialect::of(Variant::CHESS)).unwrap()
    }

    #[test]
    fn level_moves_vary() {
        let ends: Vec<_> = ends(&Position::start(Variant::CHESS), 10).into_iter().map(Option::unwrap).collect();
        assert!(ends.iter().all(|end| end.fullmove_number() == 6));
        assert!(ends.iter().map(Position::key).collect::<HashSet<_>>().len() > 15);
    }

    #[test]
    fn a_free_queen_is_always_taken() {
        let start = chess("rnb1kbnr/pppp1ppp/8/4p1q1/3PP3/8/PPP2PPP/RNBQKBNR w KQkq - 1 3");
        let taken = chess("rnb1kbnr/pppp1ppp/8/4p1B1/3PP3/8/PPP2PPP/RN1QKBNR b KQkq - 0 3");
        assert_eq!(ends(&start, 1), [Some(taken); 20]);
    }

    #[test]
    fn a_game_that_ends_is_no_opening() {
        assert_eq!(ends(&chess("6k1/5ppp/8/8/8/7q/8/R3K3 w - - 0 1"), 4), [None; 20]);
    }
}
