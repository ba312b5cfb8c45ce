//! Turns the state of a search into what it reports.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    info::{PvLine, SearchInfo},
    shared::SharedState,
    tablebases,
    tt::Bound,
};
use crate::chess::{DRAW, Move, Score};

pub fn compile(shared: &SharedState, mut pv_lines: Vec<PvLine>, nodes: u64) -> SearchInfo {
    if let Some(slower) = tablebases::slower_mate(shared.probed_moves, &pv_lines[0]) {
        put_first(&mut pv_lines, slower);
    }
    // A proof's mates need not be the shortest, so the tables may know its longest defence to be a quick loss.
    if let Some((score, moves)) = shared.proof.best()
        && (score > DRAW || !tablebases::is_settled(shared.probed_moves, moves[0]))
    {
        put_mate_first(&mut pv_lines, score, moves);
    }
    for pv_line in &mut pv_lines {
        // Contempt steers the search, but a draw is reported as one.
        if pv_line.score == shared.contempt.draw(0) && ends_in_draw(shared, &pv_line.moves) {
            pv_line.score = DRAW;
        }
        tablebases::complete(shared.prober, shared.game, shared.probed_moves, pv_line);
        fit_to_rules(shared, pv_line);
    }
    let (hashfull, tb_hits) = (shared.tt.hashfull(), shared.tb_hits.load(Relaxed));
    SearchInfo { pv_lines, nodes, total_nodes: nodes, elapsed: shared.time.elapsed(), hashfull, tb_hits }
}

/// By the rules, by the tablebases, or by a repetition, of which the search takes one inside a line for enough.
fn ends_in_draw(shared: &SharedState, moves: &[Move]) -> bool {
    let mut game = shared.game.continuation();
    for &mv in moves {
        game.play_unchecked(mv);
    }
    let end = game.position();
    game.ending().is_some()
        || game.repeatable_keys().contains(&end.key())
        || shared.prober.covers(end) && shared.prober.score(end, 0, i32::MAX) == Some(DRAW)
}

/// A proven mate leads, unless the ordinary search has found one as quick. A loss would have to stand for every line.
fn put_mate_first(pv_lines: &mut Vec<PvLine>, score: Score, moves: Vec<Move>) {
    let (depth, count) = (pv_lines[0].depth, pv_lines.len());
    if score.abs() > pv_lines[0].score.abs() && (score > 0 || count == 1) {
        put_first(pv_lines, PvLine { depth, seldepth: moves.len() as u32, score, bound: Bound::Exact, moves });
    }
}

fn put_first(pv_lines: &mut Vec<PvLine>, best: PvLine) {
    let count = pv_lines.len();
    pv_lines.retain(|pv_line| pv_line.moves[0] != best.moves[0]);
    pv_lines.insert(0, best);
    pv_lines.truncate(count);
}

/// Ends a line where the game would end. Some harnesses take a level score with one move for a finished draw, so such
/// a line gets a reply if the game goes on.
fn fit_to_rules(shared: &SharedState, pv_line: &mut PvLine) {
    let mut game = shared.game.continuation();
    let last = pv_line.moves.iter().position(|&mv| {
        game.play_unchecked(mv);
        game.ending().is_some()
    });
    if let Some(last) = last {
        pv_line.moves.truncate(last + 1);
    } else if pv_line.score == DRAW && pv_line.moves.len() == 1 {
        let (replies, stored) = (game.position().legal_moves(), shared.tt.probe(game.position().key(), 1).best);
        pv_line.moves.push(if replies.contains(&stored) { stored } else { replies[0] });
    }
}
