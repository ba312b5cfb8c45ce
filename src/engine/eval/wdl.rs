//! The chances of a win, a draw and a loss that a score stands for.

use crate::chess::{Position, Score, Variant, is_decisive};

/// A logistic curve of the chance to win. Each pair holds a value for a bare board and one for a full set of pieces.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct WinModel {
    /// The score that wins half of its games.
    pub even_odds: [f64; 2],
    /// The centipawns that multiply the odds by e.
    pub spread: [f64; 2],
}

impl WinModel {
    /// As `sprat wdl` fits them to self-play games. Any other variant borrows those of a board of about its size.
    fn of(variant: Variant) -> Self {
        match variant.size().area() {
            49.. => Self { even_odds: [185.0, 71.0], spread: [31.0, 159.0] },
            _ if variant == Variant::MINICHESS => Self { even_odds: [228.0, 96.0], spread: [44.0, 74.0] },
            ..30 => Self { even_odds: [199.0, 104.0], spread: [35.0, 74.0] },
            _ => Self { even_odds: [212.0, 40.0], spread: [53.0, 133.0] },
        }
    }

    pub fn share_of_pieces(position: &Position) -> f64 {
        (f64::from(position.occupied().count()) / f64::from(position.rules().start_pieces())).min(1.0)
    }

    /// Of a loss, a draw and a win.
    pub fn chances(self, score: Score, share_of_pieces: f64) -> [f64; 3] {
        let blend = |[bare, full]: [f64; 2]| bare + (full - bare) * share_of_pieces;
        let win = |score: Score| 1.0 / (1.0 + ((blend(self.even_odds) - f64::from(score)) / blend(self.spread)).exp());
        [win(-score), 1.0 - win(score) - win(-score), win(score)]
    }
}

/// The mover's wins, draws and losses in a thousand games.
pub fn per_thousand(position: &Position, score: Score) -> [u32; 3] {
    if is_decisive(score) {
        return if score > 0 { [1000, 0, 0] } else { [0, 0, 1000] };
    }
    if position.is_insufficient_material() || position.count_legal_moves() == 0 {
        return [0, 1000, 0];
    }
    let chances = WinModel::of(position.variant()).chances(score, WinModel::share_of_pieces(position));
    let [losses, _, wins] = chances.map(|chance| (chance * 1000.0).round() as u32);
    [wins, 1000 - wins - losses, losses]
}

/// The mover's share of a point, from 0 to 1.
pub fn expected_score(position: &Position, score: Score) -> f64 {
    let [losses, _, wins] = WinModel::of(position.variant()).chances(score, WinModel::share_of_pieces(position));
    0.5 + (wins - losses) / 2.0
}
