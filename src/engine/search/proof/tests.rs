use std::sync::{Arc, LazyLock};

use proptest::prelude::*;

use super::{Mate, ProofStatus, ProofTable};
use crate::{
    chess::{
        Game, Piece, Position, Score, Setup, Variant,
        notation::{Dialect, fen},
        plies_to_mate,
        testing::{game, seeded},
    },
    engine::{
        search::{Limits, Searcher, tests::check_line},
        tablebase::{Prober, Tablebase, small::testing},
    },
};

const VARIANT: Variant = Variant::MINICHESS;

static THREE_PIECES: LazyLock<Vec<Arc<dyn Tablebase>>> =
    LazyLock::new(|| testing::tablebases(&testing::build(VARIANT, &[])));

fn endings_of_three_pieces() -> impl Strategy<Value = Position> {
    let squares: Vec<_> = VARIANT.rules().squares.into_iter().collect();
    let piece = prop::sample::select(vec![Piece::WhitePawn, Piece::BlackPawn, Piece::WhiteRook, Piece::BlackQueen]);
    (Just(squares).prop_shuffle(), piece, 0..50_u16).prop_filter_map(
        "an illegal position",
        |(squares, piece, clock)| {
            let mut setup = Setup { halfmove_clock: clock, ..Setup::empty(VARIANT) };
            for (square, piece) in squares.into_iter().zip([Piece::WhiteKing, Piece::BlackKing, piece]) {
                setup.board[square.index()] = Some(piece);
            }
            setup.position().ok().filter(|position| position.count_legal_moves() > 0)
        },
    )
}

fn perfect_score(position: &Position) -> Score {
    Prober::new(&THREE_PIECES, VARIANT)
        .probe_root(&Game::new(position), &position.legal_moves(), 1, &|_| false)
        .unwrap()[0]
        .score
}

fn is_mate(score: Score) -> bool {
    plies_to_mate(score).is_some()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_mate_is_false_or_quicker_than_perfect_play_allows(position in endings_of_three_pieces()) {
        let (mut searcher, game) = (Searcher::new(1).unwrap(), Game::new(&position));
        // Nearly all nodes go to the proof.
        let params = searcher.params_mut(VARIANT.size());
        (params.proof_share, params.proof_level_share) = (10_000, 10_000);
        let report = searcher.search(&game, &Limits { nodes: Some(10_000), ..Limits::default() });
        check_line(&game, report.best());
        let unhurried = Setup { halfmove_clock: 0, ..position.setup() }.position().unwrap();
        if is_mate(report.best().score) {
            prop_assert_eq!(report.best().score.signum(), perfect_score(&position).signum());
            prop_assert!(report.best().score.abs() <= perfect_score(&unhurried).abs());
        }
    }
}

#[test]
fn a_proof_finds_a_mate_far_beyond_the_depth_for_either_side() {
    let opening = "b1c3 b4c3 e2e3 c3d2 d1d2 c4c3 d2e2 c5b4 b2b3";
    for (moves, sign) in [(opening.to_owned(), 1), (format!("{opening} a4b3"), -1)] {
        let game = game("rnbqk/ppppp/5/PPPPP/RNBQK", &moves);
        let limits = Limits { mate: Some(100), nodes: Some(10_000_000), ..Limits::default() };
        let best = Searcher::new(4).unwrap().search(&game, &limits).best().clone();
        check_line(&game, &best);
        assert!(is_mate(best.score) && best.score.signum() == sign, "{moves}");
        assert!(best.moves.len() > best.depth as usize + 10, "{best:?}");
    }
}

#[test]
fn a_stored_proof_that_ends_in_a_draw_gives_way_to_another() {
    let fen = "6/6/3k2/6/6/K1R3 w";
    let (mut searcher, start) = (Searcher::new(4).unwrap(), game(fen, ""));
    let claim = ProofStatus::Proven(Mate { plies: 2, quiet_plies: 2 });
    ProofTable::new(searcher.tt.view(), &start, true).write(game(fen, "c1c4").position(), 0, claim, u64::MAX);
    let best = searcher.search(&start, &Limits { mate: Some(100), ..Limits::default() }).best().clone();
    check_line(&start, &best);
    assert!(is_mate(best.score) && best.moves.len() > best.depth as usize + 10, "{best:?}");
}

#[test]
fn threads_share_a_proof_whose_line_runs_on_through_the_tables() {
    let mut searcher = Searcher::new(1).unwrap();
    searcher.set_threads(2).unwrap();
    searcher.tablebases = THREE_PIECES.clone();
    let position = fen::parse("4k/p3p/5/5/KR3 w", Dialect::of(VARIANT)).unwrap();
    let game = Game::new(&position);
    let report = searcher.search(&game, &Limits { mate: Some(50), ..Limits::default() });
    assert!(report.best().score > 0 && is_mate(report.best().score) && report.tb_hits > 0);
    check_line(&game, report.best());
}
