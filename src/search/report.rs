//! A search's results, as data.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::{
    endgames,
    tt::Bound,
    worker::{Shared, Worker},
};
use crate::{
    board::Game,
    cpu::Cpu,
    types::{DRAW, Move, Score, TABLE_WIN, mated_in, plies_to_mate},
};

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Variation {
    pub depth: u32,
    pub selective_depth: u32,
    pub score: Score,
    /// Exact, or a lower bound if the search ended just after the move had failed high.
    pub bound: Bound,
    /// Empty only if there is no legal move.
    pub moves: Vec<Move>,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Report {
    /// Best first, and at least one.
    pub variations: Vec<Variation>,
    pub nodes: u64,
    pub elapsed: Duration,
    pub permille_full: u16,
    /// The positions that were found in endgame tables.
    pub table_hits: u64,
}

impl Report {
    /// The report on a position without a legal move.
    pub fn game_over(game: &Game) -> Self {
        let score = if game.position().in_check() { mated_in(0) } else { DRAW };
        let variation = Variation { depth: 0, selective_depth: 0, score, bound: Bound::Exact, moves: Vec::new() };
        Self { variations: vec![variation], nodes: 0, elapsed: Duration::ZERO, permille_full: 0, table_hits: 0 }
    }

    pub fn best(&self) -> &Variation {
        &self.variations[0]
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best().moves.first().copied()
    }
}

impl<C: Cpu> Worker<'_, C> {
    /// The lines that have been searched. If the search ended before any was, a legal move with the static score.
    pub fn variations(&self) -> Vec<Variation> {
        let lines = self.root_moves.moves.iter().take(self.shared.variations).map(|known| &known.variation);
        let searched: Vec<_> = lines.take_while(|variation| variation.depth > 0).cloned().collect();
        if !searched.is_empty() {
            return searched;
        }
        let score = self.shared.evaluator.evaluate(self.shared.game.position());
        vec![Variation { depth: 1, selective_depth: 1, score, ..self.root_moves.moves[0].variation.clone() }]
    }
}

pub fn compile(shared: &Shared, mut variations: Vec<Variation>, nodes: u64) -> Report {
    if let Some((score, moves)) = shared.proof.best() {
        put_mate_first(&mut variations, score, moves);
    }
    for variation in &mut variations {
        // Contempt steers the search, but a draw is reported as one.
        if variation.score == -shared.params.contempt {
            variation.score = DRAW;
        }
        endgames::complete(shared.oracle, shared.game, shared.verdicts, variation);
        fit_to_rules(shared, variation);
    }
    let (permille_full, table_hits) = (shared.table.permille_full(), shared.table_hits.load(Relaxed));
    Report { variations, nodes, elapsed: shared.budget.elapsed(), permille_full, table_hits }
}

/// A proven mate leads, unless the ordinary search has found one as quick. A loss would have to stand for every line.
fn put_mate_first(variations: &mut Vec<Variation>, score: Score, moves: Vec<Move>) {
    let (depth, count) = (variations[0].depth, variations.len());
    if score.abs() > variations[0].score.abs() && (score > 0 || count == 1) {
        variations.retain(|variation| variation.moves[0] != moves[0]);
        variations
            .insert(0, Variation { depth, selective_depth: moves.len() as u32, score, bound: Bound::Exact, moves });
        variations.truncate(count);
    }
}

/// Ends a line where the game would end. Some harnesses take a level score with one move for a finished draw, so such
/// a line gets a reply if the game goes on.
fn fit_to_rules(shared: &Shared, variation: &mut Variation) {
    let mut game = shared.game.continuation();
    let last = variation.moves.iter().position(|&legal| {
        game.play(legal);
        game.ending().is_some()
    });
    if let Some(last) = last {
        variation.moves.truncate(last + 1);
        // Tables know nothing of the game's repetitions, so their mate can run into one.
        if plies_to_mate(variation.score).is_some() && !game.position().is_checkmate() {
            variation.score = TABLE_WIN * variation.score.signum();
        }
    } else if variation.score == DRAW && variation.moves.len() == 1 {
        let (replies, stored) = (game.position().legal_moves(), shared.table.probe(game.position().key(), 1).best);
        variation.moves.push(if replies.contains(&stored) { stored } else { replies[0] });
    }
}
