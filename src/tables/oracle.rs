//! Endgame tables of either kind, as the search asks them: in scores.

use std::{cmp::Reverse, sync::Arc};

use super::{
    small::{Outcome, Tablebase},
    syzygy::{self, Syzygy},
};
use crate::{
    board::{Game, Position, Variant},
    types::{DRAW, Move, Score, TABLE_WIN, is_decisive, is_win, mate_in, mated_in, plies_to_mate},
};

#[derive(Clone, Default)]
pub struct Endgames {
    pub small: Option<Arc<Tablebase>>,
    pub syzygy: Option<Arc<Syzygy>>,
    pub syzygy_use: syzygy::Use,
}

#[derive(Clone, Copy, Default)]
enum Source<'a> {
    #[default]
    None,
    Small(&'a Tablebase),
    Syzygy(&'a Syzygy, syzygy::Use),
}

/// The tables of one variant.
#[derive(Clone, Copy, Default)]
pub struct Oracle<'a> {
    source: Source<'a>,
    most_men: u32,
}

/// A move with its score by the tables.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Verdict {
    pub legal: Move,
    pub score: Score,
}

impl Endgames {
    pub fn oracle(&self, variant: Variant) -> Oracle<'_> {
        let small = self.small.as_deref().and_then(|tables| {
            let most_men = tables.endings(variant).map(|ending| ending.men() as u32).max()?;
            Some(Oracle { source: Source::Small(tables), most_men })
        });
        let syzygy = self.syzygy.as_deref().filter(|_| variant == syzygy::VARIANT).map(|tables| Oracle {
            source: Source::Syzygy(tables, self.syzygy_use),
            most_men: tables.most_men().min(self.syzygy_use.most_men),
        });
        small.or(syzygy).unwrap_or_default()
    }
}

impl Oracle<'_> {
    #[inline(always)]
    pub fn may_know(&self, position: &Position) -> bool {
        position.occupied().count() <= self.most_men
    }

    /// The score of a position that a search has reached at `ply` with `depth` to go. Only one right after a capture or
    /// pawn move is looked up, so the answer does not depend on the way there.
    pub fn score(&self, position: &Position, ply: usize, depth: i32) -> Option<Score> {
        let score = match self.source {
            _ if position.move_clock() > 0 => None,
            Source::None => None,
            Source::Small(tables) => small_score(tables, position),
            Source::Syzygy(tables, usage) => {
                let least_depth = if position.occupied().count() < self.most_men { 1 } else { usage.least_depth };
                (depth >= least_depth).then(|| tables.score_after_zeroing(position, usage))?
            }
        }?;
        Some(farther(score, ply))
    }

    /// `moves` with their scores, best first, if the tables have them all.
    pub fn judge(&self, game: &Game, moves: &[Move]) -> Option<Vec<Verdict>> {
        let position = Some(game.position()).filter(|position| self.may_know(position))?;
        let judge = |&legal: &Move| {
            let score = self.move_score(position, legal)?;
            Some(Verdict { legal, score: if lets_game_be_drawn(game, legal, score) { DRAW } else { score } })
        };
        let mut verdicts = moves.iter().map(judge).collect::<Option<Vec<_>>>()?;
        verdicts.sort_by_key(|verdict| Reverse(verdict.score));
        Some(verdicts)
    }

    /// Perfect play from here: to the end if it is a mate, or else one move.
    pub fn line(&self, mut position: Position) -> Vec<Move> {
        let (mut line, mut plies_left) = (Vec::new(), usize::MAX);
        while self.may_know(&position) {
            let scored = position.legal_moves().into_iter().map(|legal| (self.move_score(&position, legal), legal));
            let Some((Some(score), best)) = scored.min_by_key(|&(score, _)| Reverse(score)) else { break };
            line.push(best);
            position.play(best);
            // The distance always falls, unless a table is forged.
            let Some(plies) = plies_to_mate(score).filter(|&plies| plies < plies_left) else { break };
            plies_left = plies;
        }
        line
    }

    /// A win that is not a mate counts the plies to the next capture or pawn move, so the best score makes progress.
    fn move_score(&self, position: &Position, legal: Move) -> Option<Score> {
        let next = position.after(legal);
        let score = -match self.source {
            _ if next.is_checkmate() => mated_in(0),
            Source::None => return None,
            Source::Small(tables) => small_score(tables, &next)?,
            Source::Syzygy(tables, usage) => tables.score(&next, usage)?,
        };
        let is_zeroing_win = next.move_clock() == 0 && is_decisive(score) && plies_to_mate(score).is_none();
        Some(farther(if is_zeroing_win { TABLE_WIN * score.signum() } else { score }, 1))
    }
}

fn farther(score: Score, plies: usize) -> Score {
    if is_decisive(score) { score - score.signum() * plies as Score } else { score }
}

/// The tables know nothing of repetitions: a move can complete one, or let the loser do so.
fn lets_game_be_drawn(game: &Game, legal: Move, score: Score) -> bool {
    let after = |game: &Game, legal| {
        let mut next = game.continuation();
        next.play(legal);
        next
    };
    let is_drawn = |game: &Game| game.ending().is_some_and(|ending| ending.winner().is_none());
    let next = after(game, legal);
    let may_repeat = is_win(score) && !next.repeatable_keys().is_empty();
    is_drawn(&next) || may_repeat && next.position().legal_moves().iter().any(|&reply| is_drawn(&after(&next, reply)))
}

/// A mate if the shortest one surely fits the move clock, or else the result by the distance to a zeroing move.
fn small_score(tables: &Tablebase, position: &Position) -> Option<Score> {
    let (entry, room) =
        (tables.entry(position)?, position.rules().move_clock_limit.saturating_sub(position.move_clock()));
    Some(match entry.mate()?.within(room) {
        Outcome::Win(plies) => mate_in(plies.into()),
        Outcome::Loss(plies) => mated_in(plies.into()),
        Outcome::Draw => match entry.zeroing()?.within(room) {
            Outcome::Win(plies) => TABLE_WIN - Score::from(plies),
            Outcome::Loss(plies) => Score::from(plies) - TABLE_WIN,
            Outcome::Draw => DRAW,
        },
    })
}
