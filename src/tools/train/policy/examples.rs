//! Turns games into the examples that a policy net learns from: positions whose best move is one of several quiet ones.

use std::ops::Range;

use crate::{
    chess::{Move, MoveList, PieceSquare, Position, Stage, is_loss},
    engine::policy::features::{PolicyFeatures, PolicyLayout},
    tools::train::records::SelfPlayGame,
};

pub struct Example {
    inputs: Range<usize>,
    moves: Range<usize>,
    /// The place of the played move among `moves`.
    pub best: usize,
}

#[derive(Default)]
pub struct Examples {
    pub all: Vec<Example>,
    inputs: Vec<u16>,
    moves: Vec<[u16; 4]>,
}

impl Examples {
    pub fn of<'a>(layout: &PolicyLayout, games: impl IntoIterator<Item = &'a SelfPlayGame>) -> Self {
        let mut examples = Self::default();
        for game in games {
            let mut earlier = [PieceSquare::NONE; 2];
            for (position, best, score) in game.plies() {
                // When every move is mated, the choice says little.
                if best.is_quiet() && !is_loss(score) {
                    examples.add(layout, &position, earlier, best);
                }
                earlier = [PieceSquare::new((position.moved_piece(best), best.to())), earlier[0]];
            }
        }
        examples
    }

    fn add(&mut self, layout: &PolicyLayout, position: &Position, earlier: [PieceSquare; 2], best: Move) {
        let mut quiets = MoveList::new();
        position.generate(Stage::Quiet, &mut quiets);
        let Some(best) = quiets.iter().position(|&mv| mv == best).filter(|_| quiets.len() > 1) else { return };
        let (features, first_input, first_move) =
            (PolicyFeatures::new(layout, position), self.inputs.len(), self.moves.len());
        self.inputs.extend(earlier.map(|arrival| features.earlier_move_row(arrival) as u16));
        self.inputs.extend(position.occupied().into_iter().map(|square| features.piece_row(square) as u16));
        self.moves.extend(quiets.iter().map(|&mv| {
            let piece = position.moved_piece(mv);
            let ([a, b], [c, d]) = (features.origin_rows(piece, mv.from()), features.target_rows(piece, mv.to()));
            [a, b, c, d].map(|row| row as u16)
        }));
        self.all.push(Example { inputs: first_input..self.inputs.len(), moves: first_move..self.moves.len(), best });
    }

    /// The rows that are summed into the hidden layer.
    #[inline(always)]
    pub fn inputs(&self, example: &Example) -> &[u16] {
        &self.inputs[example.inputs.clone()]
    }

    /// For each quiet move, its rows of output weights.
    #[inline(always)]
    pub fn moves(&self, example: &Example) -> &[[u16; 4]] {
        &self.moves[example.moves.clone()]
    }
}
