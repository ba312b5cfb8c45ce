use proptest::prelude::*;

use super::*;
use crate::{
    chess::{
        Game, Move, PieceSquare, Position, Variant,
        testing::{random_games, seeded},
    },
    engine::policy::{LOGIT, PolicyNet},
    platform::cpu::Portable,
};

/// One example: the game's last position, with its first quiet move as the best.
fn last_example(game: &Game) -> Option<(Examples, Vec<Move>)> {
    let quiets: Vec<Move> = game.position().legal_moves().into_iter().filter(|mv| mv.is_quiet()).collect();
    let moves = vec![(*quiets.first()?, 0)];
    let record = SelfPlayGame { seed: 0, index: 0, is_chess960: false, start: *game.position(), moves, winner: None };
    let examples = Examples::of(&PolicyLayout::new(game.position().rules().size), [&record]);
    (!examples.all.is_empty()).then_some((examples, quiets))
}

fn random_model(position: &Position) -> PolicyModel {
    let mut model = PolicyModel::random(position.rules().size, &mut Xoshiro256PlusPlus::seed_from_u64(5));
    // Large enough for hidden values to be clipped at both ends, and on the grid of the quantised net.
    model.parameters.iter_mut().for_each(|value| *value = ((*value - 0.015) * 6.0 * 64.0).round() / 64.0);
    model
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_engine_gives_the_logits_of_the_model_on_every_instruction_set(game in random_games()) {
        let Some((examples, quiets)) = last_example(&game) else { return Ok(()) };
        let (position, model) = (game.position(), random_model(game.position()));
        let weights = PolicyWeights::from_bytes(&model.quantise().to_bytes(), model.size).unwrap();
        let net = PolicyNet::new(&weights);
        let policy = net.look_at(position, [PieceSquare::NONE; 2]);
        // The engine rounds its hidden values to 64ths.
        let hidden = model.hidden(&examples, &examples.all[0]).map(|value| (value * 64.0).round() / 64.0);
        let mut expected: Vec<f32> = model.logits_from(hidden, examples.moves(&examples.all[0])).collect();
        expected.sort_by(f32::total_cmp);
        for set in InstructionSet::available() {
            let logit = |mv: &Move| dispatch!(set, cpu => policy.logits_from(cpu, mv.from())(mv.to()));
            let mut found: Vec<i32> = quiets.iter().map(logit).collect();
            found.sort_unstable();
            prop_assert_eq!(found.len(), expected.len());
            for (found, expected) in found.into_iter().zip(&expected) {
                prop_assert!((found as f32 / LOGIT as f32 - expected).abs() < 0.004, "{} against {}", found, expected);
            }
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences(game in random_games()) {
        let Some((examples, _)) = last_example(&game) else { return Ok(()) };
        let (mut model, example) = (random_model(game.position()), &examples.all[0]);
        let mut gradient = vec![0.0; model.parameters.len()];
        model.add_gradient(&examples, example, &mut gradient);

        let (mut error, mut size, step) = (0.0, 0.0, 2e-3);
        let rows = examples.inputs(example).iter().chain(examples.moves(example).as_flattened());
        for index in rows.flat_map(|&row| [3, 40].map(|lane| usize::from(row) * 64 + lane)) {
            let value = model.parameters[index];
            let [below, above] = [value - step, value + step].map(|moved| {
                model.parameters[index] = moved;
                cross_entropy(&model.logits(&examples, example).collect::<Vec<_>>(), example.best) as f32
            });
            model.parameters[index] = value;
            error += ((above - below) / (2.0 * step) - gradient[index]).abs();
            size += gradient[index].abs();
        }
        prop_assert!(error < 0.05 * size + 0.01, "{} of {}", error, size);
    }
}

#[test]
fn every_embedded_net_saves_an_attacked_queen() {
    for (variant, fen) in [
        (Variant::GARDNER, "r1b1k/p2pp/1p3/2QPP/R1B1K w"),
        (Variant::MINICHESS, "r1b1k/p2pp/1p3/2QPP/R1B1K w"),
        (Variant::CHESS_5X6, "r1b1k/p2pp/p4/1Q3/3PP/R1B1K w"),
        (Variant::LOS_ALAMOS, "r2k1r/1p1ppp/p5/1Q4/3PPP/R2K1R w"),
        (Variant::CHESS, "r1b1k2r/pp3ppp/8/4p3/3Q4/8/PP3PPP/R3K2R w"),
    ] {
        let position = Position::from_fen(fen, variant).unwrap();
        let policy = PolicyNet::embedded(variant).unwrap().look_at(&position, [PieceSquare::NONE; 2]);
        let quiets = position.legal_moves().into_iter().filter(|mv| mv.is_quiet());
        let best = quiets.max_by_key(|mv| policy.logits_from(Portable, mv.from())(mv.to())).unwrap();
        assert_eq!(position.moved_piece(best), crate::chess::Piece::WhiteQueen, "{variant}");
    }
}
