use proptest::prelude::*;
use shakmaty::{CastlingMode, Position as _};

use super::{testing::*, *};
use crate::{
    chess::{
        Color, Move, MoveList,
        notation::{Dialect, coordinate, fen},
    },
    platform::cpu::InstructionSet,
};

fn assert_perft(position: &Position, depth: u32, expected: u64) {
    for set in InstructionSet::available() {
        assert_eq!(perft::count(position, depth, set, &|| false), Some(expected), "{} on {set}", fen::write(position));
    }
}

#[test]
fn perft_of_each_start_position() {
    assert_perft(&Position::start(Variant::GARDNER), 6, 572_874);
    assert_perft(&Position::start(Variant::MINICHESS), 6, 549_227);
    assert_perft(&Position::start(Variant::LOS_ALAMOS), 5, 191_846);
    assert_perft(&Position::start(Variant::CHESS), 5, 4_865_609);
}

#[test]
fn impossible_rights_are_dropped() {
    assert_perft(&position("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1"), 1, 16);
    assert_perft(&position("4k3/8/8/3pP3/8/8/8/4K3 w - d6"), 1, 7);
    assert_eq!(position("4k3/8/8/4P3/8/8/8/4K3 w - d6").en_passant(), None);
    assert!(position("rnbqk/ppppp/5/PPPPP/RNBQK w KQkq").castling_rooks().is_empty());
}

#[test]
fn an_illegal_en_passant_capture_leaves_the_key_alone() {
    let stepped = game("4k3/3p4/8/K3P2r/8/8/8/8 b", "d7d5");
    assert_eq!(stepped.position().key(), position("4k3/8/8/K2pP2r/8/8/8/8 w").key());
}

#[test]
fn games_end_by_the_rules() {
    let ending = |start: &str, moves: &str| game(start, moves).ending();
    let mate = Some(Ending::Checkmate { winner: Color::White });
    assert_eq!(ending("R3k/5/4K/5/5 b", ""), mate);
    assert_eq!(ending("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 99 80", "d1d8"), mate);
    assert_eq!(ending("6k1/5ppp/8/8/8/8/8/3R2K1 w - - 99 80", "d1d7"), Some(Ending::HalfmoveClock));
    assert_eq!(ending("4k/2Q2/5/5/K4 b", ""), Some(Ending::Stalemate));
    assert_eq!(ending("4k/5/5/5/KR3 w", "b1c1 e5e4 c1b1 e4e5"), None);
    assert_eq!(ending("4k/5/5/5/KR3 w", &"b1c1 e5e4 c1b1 e4e5 ".repeat(2)), Some(Ending::Repetition));
    for dead in ["4k/5/5/5/K4 w", "4k/5/5/5/KN3 w", "3bk/5/5/5/KB3 w"] {
        assert_eq!(ending(dead, ""), Some(Ending::InsufficientMaterial), "{dead}");
    }
    for alive in ["2b1k/5/5/5/KB3 w", "3nk/5/5/5/KN3 w", "3bk/5/5/5/KN3 w", "4k/5/5/P4/K4 w"] {
        assert_eq!(ending(alive, ""), None, "{alive}");
    }
}

#[test]
fn minichess_has_the_shorter_halfmove_clock() {
    let is_drawn =
        |variant| fen::parse("4k/5/5/5/KR3 w - - 50 40", Dialect::of(variant)).unwrap().is_halfmove_clock_draw();
    assert!(is_drawn(Variant::MINICHESS));
    assert!(!is_drawn(Variant::GARDNER));
}

#[test]
fn prey_is_undefended_or_attacked_by_a_pawn() {
    for (start, count) in [
        ("4k/2p2/5/5/K1R2 w", 1),
        ("3bk/2p2/5/5/K1R2 w", 0),
        ("2r1k/2n2/1P3/5/K4 w", 1),
        ("2r1k/2p2/1P3/5/K4 w", 0),
        ("r4/3p1/1N3/5/2K1k w", 2),
    ] {
        assert_eq!(position(start).prey(crate::platform::cpu::Portable).count(), count, "{start}");
    }
}

#[test]
fn exchanges_have_their_exact_value() {
    for (start, text, value) in [
        ("4k/2p2/5/5/K1R2 w", "c1c4", 100),
        ("3bk/2p2/5/5/K1R2 w", "c1c4", -400),
        ("2r1k/2p2/5/2R2/K1R2 w", "c2c4", 100),
        ("3k1/2p2/5/2R2/K1R2 w", "c2c4", 100),
        ("3k1/2p2/5/2R2/K4 w", "c2c4", -400),
        ("2r1k/P4/5/5/K4 w", "a4a5q", -100),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 100),
    ] {
        let position = position(start);
        let mv = coordinate::parse(&position, text).unwrap();
        assert!(position.see_ge(mv, value), "{start} {text}");
        assert!(!position.see_ge(mv, value + 1), "{start} {text}");
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn chess_moves_agree_with_shakmaty(game in random_chess_games()) {
        let start: shakmaty::fen::Fen = fen::write(game.start()).parse().unwrap();
        let mut oracle: shakmaty::Chess = start.into_position(CastlingMode::Chess960).unwrap();
        for (position, &played) in positions_of(&game).iter().zip(game.moves()) {
            let ours = sorted(position.legal_moves().iter().map(|&mv| coordinate::write(mv, Dialect::CHESS960)));
            let theirs = sorted(oracle.legal_moves().iter().map(|mv| mv.to_uci(CastlingMode::Chess960).to_string()));
            prop_assert_eq!(ours, theirs, "{}", fen::write(position));
            prop_assert_eq!(position.is_insufficient_material(), oracle.is_insufficient_material());
            let played: shakmaty::uci::UciMove = coordinate::write(played, Dialect::CHESS960).parse().unwrap();
            oracle.play_unchecked(played.to_move(&oracle).unwrap());
        }
    }

    #[test]
    fn incremental_state_equals_fresh_state(game in random_games()) {
        for position in positions_of(&game) {
            let fresh = position.setup().position().unwrap();
            let derived = |it: &Position| (it.board, it.key, it.checkers, it.pinned, it.threats, it.correction_keys);
            prop_assert_eq!((position, derived(&position)), (fresh, derived(&fresh)));
        }
    }

    #[test]
    fn the_stages_add_up_to_all_moves(game in random_games()) {
        for position in positions_of(&game) {
            let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
            position.generate(Stage::Noisy, &mut noisy);
            position.generate(Stage::Quiet, &mut quiet);
            prop_assert!(quiet.iter().all(|mv| mv.is_quiet()) && !noisy.iter().any(|mv| mv.is_quiet()));
            let staged = sorted(noisy.into_iter().chain(quiet).map(Move::bits));
            prop_assert_eq!(staged.len(), position.count_legal_moves() as usize);
            prop_assert_eq!(staged, sorted(position.legal_moves().into_iter().map(Move::bits)));
        }
    }

    #[test]
    fn exactly_the_generated_moves_pass_as_legal(game in random_games(), ply: prop::sample::Index) {
        let position = *ply.get(&positions_of(&game));
        let accepted: Vec<u16> = (0..=u16::MAX).filter(|&bits| position.is_legal(Move::from_bits(bits))).collect();
        prop_assert_eq!(accepted, sorted(position.legal_moves().into_iter().map(Move::bits)));
    }
}
