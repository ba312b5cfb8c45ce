use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::*;
use crate::chess::{
    BoardSize, Color, Ending, Game, PieceKind, is_loss, moves_to_mate,
    notation::{Dialect, coordinate},
    plies_to_mate,
    testing::{game, random_games, seeded},
};

fn depth(depth: u32) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

fn search(fen: &str, limits: &Limits) -> SearchInfo {
    Searcher::new(1).unwrap().search(&game(fen, ""), limits)
}

fn best_move(report: &SearchInfo) -> String {
    coordinate::write(report.best_move().unwrap(), Dialect::default())
}

/// The contract on every line: legal, no move after the game's end, and whole if it is an exact mate.
pub fn check_line(start: &Game, pv_line: &PvLine) {
    let mut game = start.clone();
    for (index, &mv) in pv_line.moves.iter().enumerate() {
        assert!(game.position().legal_moves().contains(&mv));
        assert!(index == 0 || game.ending().is_none());
        game.play_unchecked(mv);
    }
    if let Some(plies) = plies_to_mate(pv_line.score).filter(|_| pv_line.bound == Bound::Exact) {
        assert_eq!(pv_line.moves.len(), plies);
        assert!(matches!(game.ending(), Some(Ending::Checkmate { .. })));
    }
    if pv_line.score == 0 && pv_line.moves.len() == 1 {
        assert!(game.ending().is_some());
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_line_keeps_the_contract(game in random_games(), nodes in 1..30_000_u64, multi_pv in 1..4_usize) {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.multi_pv = multi_pv;
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let mut check = |report: &SearchInfo| report.pv_lines.iter().for_each(|line| check_line(&game, line));
        let signals = Signals::started(Instant::now());
        let report = searcher.search_until(&game, &limits, &signals, Some(&mut check));
        check(&report);
        prop_assert_eq!(report.best_move().is_none(), game.position().legal_moves().is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// Without a clock, the changed number does nothing but choose the copy that reads its numbers from memory.
    #[test]
    fn constant_numbers_search_like_those_in_memory(game in random_games()) {
        let search = |change| {
            let mut searcher = Searcher::new(1).unwrap();
            searcher.params_mut(game.position().rules().size).time_horizon += change;
            let report = searcher.search(&game, &Limits { plays_on: true, ..depth(7) });
            (report.nodes, report.pv_lines)
        };
        prop_assert_eq!(search(0), search(1));
    }
}

/// Taking a rook opens the wall and loses. Black plays on until the rules end the game.
#[test]
fn a_fortress_is_kept_closed() {
    for fen in ["8/p7/kpP5/qrp1b3/rpP2b2/pP4b1/P3K3/8 w", "3k4/1r1b4/2p3p1/rpPp1pPp/pP1PpP1P/P3P3/4K3/8 w"] {
        let (mut game, mut searcher) = (game(fen, ""), Searcher::new(4).unwrap());
        while game.ending().is_none() {
            let nodes = if game.position().side_to_move() == Color::White { 100_000 } else { 20_000 };
            let best = searcher.search(&game, &Limits::soft_nodes(nodes)).best_move().unwrap();
            let mover = game.position().moved_piece(best);
            assert!(
                mover.color() == Color::Black || mover.kind() == PieceKind::King,
                "{fen} at ply {}",
                game.moves().len()
            );
            game.play_unchecked(best);
        }
        assert_ne!(game.ending().unwrap().winner(), Some(Color::Black));
    }
}

#[test]
fn tactics_are_found_on_every_board() {
    for (fen, expected) in [
        ("q3k/5/5/1N1PP/4K w", "b2c4"),
        ("2r2k/6/6/2N3/P5/K5 b", "c6c3"),
        ("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w", "g3g6"),
    ] {
        assert_eq!(best_move(&search(fen, &Limits { nodes: Some(200_000), ..Limits::default() })), expected, "{fen}");
    }
}

#[test]
fn a_mate_search_finds_a_quiet_key_and_ends_without_a_mate() {
    let limits = |moves| Limits { mate: Some(moves), ..Limits::default() };
    let morphy = "kbK5/pp6/1P6/8/8/8/8/R7 w";
    let report = search(morphy, &limits(2));
    assert_eq!((best_move(&report).as_str(), moves_to_mate(report.best().score)), ("a1a6", Some(2)));
    check_line(&game(morphy, ""), report.best());
    assert_eq!(moves_to_mate(search("rnbqk/ppppp/5/PPPPP/RNBQK", &limits(3)).best().score), None);
}

#[test]
fn a_lone_rook_mates_with_the_whole_line() {
    let fen = "5/5/2k2/5/KR3 w";
    let report = search(fen, &depth(30));
    assert!(moves_to_mate(report.best().score).is_some_and(|moves| moves > 0));
    check_line(&game(fen, ""), report.best());
}

#[test]
fn a_draw_is_taken_if_it_beats_the_contempt_and_is_reported_as_level() {
    let shuffle = game("1q4k1/8/8/8/8/8/7P/4K1N1 b", "b8a8 g1f3 a8b8 f3g1 b8a8 g1f3 a8b8");
    let repeats = |contempt, plays_on| {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.params_mut(BoardSize::square(8)).contempt = contempt;
        let report = searcher.search(&shuffle, &Limits { plays_on, ..depth(4) });
        assert_eq!(best_move(&report) == "f3g1", report.best().score == 0);
        report.best().score == 0
    };
    assert_eq!([repeats(25, true), repeats(5000, true), repeats(5000, false)], [true, false, true]);
}

#[test]
fn a_search_that_is_cut_off_claims_no_loss_that_another_move_refutes() {
    for nodes in 1..400 {
        let report =
            search("r1b1q/ppp2/3kP/R1NP1/2BK1 b - - 5 60", &Limits { nodes: Some(nodes), ..Limits::default() });
        assert!(!is_loss(report.best().score), "{nodes} nodes: {report:?}");
    }
    for nodes in (25..20_000).step_by(100) {
        let report = search("k4/5/5/3R1/K4 b", &Limits { nodes: Some(nodes), ..Limits::default() });
        assert!(moves_to_mate(report.best().score).is_none_or(|moves| moves <= -6), "{nodes} nodes: {report:?}");
    }
}

#[test]
fn a_score_that_happens_to_equal_the_contempt_is_kept() {
    let start = game("rnbqk/pp1pp/5/PPPPP/RNBQK b", "");
    let score = |contempt| {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.params_mut(BoardSize::square(5)).contempt = contempt;
        searcher.search(&start, &Limits { plays_on: true, ..depth(1) }).best().score
    };
    assert!(score(0) != 0 && score(-score(0)) == score(0));
}

#[test]
fn a_side_that_plays_on_pays_for_each_trade() {
    // White can only take the queen, which Black has no way to avenge.
    let start = game("5k/p5/6/6/Pq4/K3R1 w", "");
    let score = |contempt_for_trades, plays_on| {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.params_mut(BoardSize::square(6)).contempt_for_trades = contempt_for_trades;
        searcher.search(&start, &Limits { plays_on, ..depth(1) }).best().score
    };
    assert_eq!([score(64, true), score(64, false)], [score(0, true) - 16, score(0, true)]);
}

#[test]
fn only_a_side_that_plays_on_and_leads_pays_for_trades_by_its_lead() {
    let score = |fen, contempt_for_lead, plays_on| {
        let mut searcher = Searcher::new(1).unwrap();
        searcher.params_mut(BoardSize::square(8)).contempt_for_lead = contempt_for_lead;
        searcher.search(&game(fen, ""), &Limits { plays_on, ..depth(5) }).best().score
    };
    // White must take the queen that gives check, and then has two pawns more or two fewer.
    let (ahead, behind) = ("1n4k1/5ppp/8/8/8/8/PP3PPP/1N3qK1 w", "1n4k1/pp3ppp/8/8/8/8/5PPP/1N3qK1 w");
    assert!(score(ahead, 400, true) < score(ahead, 0, true) - 50);
    assert!(score(behind, 400, true) > score(behind, 0, true) + 50);
    assert_eq!(score(ahead, 400, false), score(ahead, 0, false));
}

#[test]
fn a_desperado_draws() {
    for (fen, key) in [("k7/2Q5/6r1/8/8/8/8/4K3 b", "g6g1"), ("4k3/8/8/8/8/6R1/2q5/K7 w", "g3g8")] {
        let report = search(fen, &Limits::soft_nodes(500_000));
        assert!(best_move(&report) == key && report.best().score.abs() < 50, "{report:?}");
    }
}

#[test]
fn a_node_limit_is_exact() {
    assert_eq!(search("rnbqk/ppppp/5/PPPPP/RNBQK", &Limits { nodes: Some(12_345), ..Limits::default() }).nodes, 12_345);
}

/// Holds the main thread after its first iteration, for longer and longer until the helpers have done `enough`.
fn with_main_thread_held(searcher: &mut Searcher, game: &Game, limits: &Limits, enough: impl Fn(&SearchInfo) -> bool) {
    let is_enough = (0..12).any(|doublings| {
        let mut pause = Some(Duration::from_millis(20 << doublings));
        let mut hold = |_: &SearchInfo| pause.take().into_iter().for_each(std::thread::sleep);
        searcher.clear();
        let report = searcher.search_until(game, limits, &Signals::started(Instant::now()), Some(&mut hold));
        check_line(game, report.best());
        enough(&report)
    });
    assert!(is_enough, "the helpers did too little");
}

#[test]
fn helpers_add_nodes_and_keep_the_lines_legal() {
    let (start, mut searcher) = (game("rnqknr/pppppp/6/6/PPPPPP/RNQKNR", ""), Searcher::new(1).unwrap());
    // The main thread stops at the end of the first iteration after it is let go, so any deeper line is a helper's.
    let limits = Limits { soft_nodes: Some(100), nodes: Some(100_000), ..Limits::default() };
    let alone = searcher.search(&start, &limits);
    assert!(alone.nodes < 1000 && alone.best().depth < 6);
    searcher.set_threads(3).unwrap();
    with_main_thread_held(&mut searcher, &start, &limits, |report| {
        assert!(report.nodes < 110_000);
        report.nodes >= 100_000 && report.best().depth >= 8
    });
}

#[cfg(feature = "tablebases")]
#[test]
fn a_search_runs_into_the_tables_on_every_thread() {
    use crate::{chess::Variant, engine::tablebase::small::testing as tables};

    let (start, mut searcher) = (game("2k2/1r3/5/3R1/4K w", ""), Searcher::new(1).unwrap());
    searcher.tablebases = tables::tablebases(&tables::build(Variant::GARDNER, &[]));
    let alone = searcher.search(&start, &depth(3)).tb_hits;
    assert!((1..100).contains(&alone), "{alone}");
    searcher.set_threads(2).unwrap();
    with_main_thread_held(&mut searcher, &start, &depth(3), |report| report.tb_hits > 1000);
}

#[test]
fn every_tunable_starts_inside_its_range() {
    for (tunable, size) in TUNABLES.iter().flat_map(|tunable| TUNED_BOARDS.map(|size| (tunable, size))) {
        let value = tunable.default(size);
        assert!((tunable.lowest..=tunable.highest).contains(&value) || Some(value) == tunable.off, "{}", tunable.name);
    }
}
