use std::sync::Arc;

use proptest::prelude::*;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    boost::Boost,
    checkpoint::RunStamp,
    dataset::{DataSet, Labelling, Sample},
    gradient::Gradient,
    model,
    passes::GROUP,
    records::{GamesReader, SelfPlayGame},
    selfplay::{SelfPlaySettings, SelfPlayer},
    trainer::{Trainer, TrainingSchedule},
    *,
};
use crate::{
    chess::{
        Variant,
        testing::{random_games, seeded},
    },
    engine::eval::{
        Evaluator,
        nnue::{Net, Shape},
    },
    tools::parallel::threads,
};

const BOOST: Boost = Boost { output: 2.0, factoriser: 0.5 };

fn random_model(variant: Variant) -> Model {
    let mut model = Model::random(Shape::new(variant, 64, 2), &mut Xoshiro256PlusPlus::seed_from_u64(5));
    // Large enough for hidden values to be clipped at both ends.
    model.parameters.iter_mut().for_each(|value| *value *= 3.0);
    model
}

fn games(count: u64) -> Vec<SelfPlayGame> {
    games_up_to(selfplay::WINNING_SCORE, count)
}

fn games_up_to(resign_score: i32, count: u64) -> Vec<SelfPlayGame> {
    let recipe = SelfPlaySettings {
        variant: Variant::GARDNER,
        seed: 3,
        evaluator: Evaluator::Handwritten,
        nodes: 60,
        random_plies: 4..=8,
        sampled_plies: 0..=0,
        largest_opening_score: 400,
        resign_score,
        chess960_share: 0.0,
        is_chess960: false,
    };
    let mut player = SelfPlayer::new(&recipe).unwrap();
    (0..count).map(|index| player.play(index)).collect()
}

fn collect(records: &[SelfPlayGame]) -> DataSet {
    collect_copies(records, 1)
}

fn collect_copies(records: &[SelfPlayGame], copies: usize) -> DataSet {
    DataSet::new(records.to_vec(), Labelling { scale: 200.0, result_weight: 0.3, lookahead: 0.5, copies })
}

/// In the order of the model's parameters, with the total loss.
fn gradient_of(model: &Model, samples: &[Sample], batch: &[u32]) -> (Vec<f32>, f64) {
    let (mut gradient, mut values) = (Gradient::new(model.shape, 1.0), model.parameters.to_vec());
    stripes::to_stripes(model.shape, &mut values);
    let loss = gradient.compute(&values, samples, batch);
    gradient.read(0, &mut values);
    stripes::to_rows(model.shape, &mut values);
    (values, loss)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_gradient_matches_finite_differences(game in random_games()) {
        let (mut model, sample) = (random_model(game.start().variant()), Sample::new(game.position(), [0.9, 0.2]));
        let gradient = gradient_of(&model, &[sample], &[0]).0;

        let (mut error, mut size, step) = (0.0, 0.0, 2e-3);
        let output_at = model.sections().0;
        for index in (0..gradient.len()).filter(|&index| index % 13 == 0 || index >= output_at) {
            let value = model.parameters[index];
            let [below, above] = [value - step, value + step].map(|moved| {
                model.parameters[index] = moved;
                model::loss(model.forward(&sample), &sample, 1.0).0
            });
            model.parameters[index] = value;
            error += ((above - below) / (2.0 * step) - gradient[index]).abs();
            size += gradient[index].abs();
        }
        prop_assert!(error < 0.03 * size, "{} of {}", error, size);
    }

    #[test]
    fn the_quantised_net_stays_close_to_the_model(game in random_games()) {
        let model = random_model(game.start().variant());
        let (sample, weights) = (Sample::new(game.position(), [0.0; 2]), model.quantise(100.0, &[]));
        let score = Evaluator::Net(Arc::new(Net::new(&weights))).evaluate(game.position()) as f32;
        let exact = |model: &Model| 100.0 * model.forward(&sample);
        prop_assert!((score - exact(&model)).abs() < 8.0 + score.abs() / 50.0, "{} against {}", score, exact(&model));
        prop_assert!((score - exact(&Model::from_weights(&weights))).abs() < 1.1);
    }

    #[test]
    fn a_grown_model_gives_the_same_output(game in random_games()) {
        let (small, mut random) = (random_model(game.start().variant()), Xoshiro256PlusPlus::seed_from_u64(1));
        let large = small.grown(Shape { width: 128, buckets: 4, ..small.shape }, &mut random).unwrap();
        let output = |model: &Model| model.forward(&Sample::new(game.position(), [0.0; 2]));
        prop_assert!((output(&small) - output(&large)).abs() < 1e-4, "{} against {}", output(&small), output(&large));
        for shrunk in [Shape { width: 96, ..large.shape }, Shape { buckets: 6, ..large.shape }] {
            prop_assert_eq!(large.grown(shrunk, &mut random).err(), Some(growth::CannotShrink));
        }
    }
}

#[test]
fn damage_costs_only_the_game_that_it_touches() {
    let records = games(3);
    let frames: Vec<_> = records.iter().map(SelfPlayGame::to_bytes).collect();
    let read = |bytes: &[u8]| GamesReader::new(bytes).map(Result::unwrap).collect::<Vec<_>>();
    let stored = |record: &SelfPlayGame| (record.index, record.start.key(), record.moves.clone(), record.winner);
    assert!(read(&frames.concat()).iter().map(stored).eq(records.iter().map(stored)));
    for cut in 0..frames[1].len() {
        let found = read(&[&frames[0], &frames[1][..cut], &frames[2]].concat());
        assert_eq!(found.iter().map(|record| record.index).collect::<Vec<_>>(), [0, 2]);
    }
}

#[test]
fn repeated_games_add_no_samples_and_held_out_ones_are_never_trained_on() {
    let records = games(64);
    let (once, twice) = (collect(&records), collect(&[records.clone(), records].concat()));
    assert_eq!(once.training, twice.training);
    let same_board = |a: &Sample, b: &Sample| a.perspectives == b.perspectives && a.pieces().eq(b.pieces());
    assert!(!once.validation.is_empty());
    assert!(!once.validation.iter().any(|held| once.training.iter().any(|sample| same_board(held, sample))));
}

#[test]
fn a_position_counts_as_often_as_it_came_up_to_the_limit() {
    let thrice = [games(16), games(16), games(16)].concat();
    let (once, twice) = (collect(&thrice).training, collect_copies(&thrice, 2).training);
    assert_eq!(twice.len(), 2 * once.len());
    assert!(once.iter().all(|sample| twice.iter().filter(|&other| other == sample).count() >= 2));
}

#[test]
fn the_order_of_the_games_makes_no_difference() {
    let mut records = games(64);
    let forwards = collect(&records);
    records.reverse();
    let backwards = collect(&records);
    assert!(forwards.training == backwards.training && forwards.validation == backwards.validation);
}

#[test]
fn an_epoch_takes_every_sample_once_and_a_large_batch_takes_neighbours() {
    for (batch, neighbours) in [(64, 0..10), (4096, 750..760), (1 << 20, 938..950)] {
        let schedule = TrainingSchedule {
            epochs: 1,
            batch,
            rate: 0.005,
            boost: Boost::NONE,
            weight_decay: 0.01,
            huber: 1.0,
            seed: 1,
        };
        let mut order = schedule.order(0, 1001);
        assert!(neighbours.contains(&order.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count()), "{batch}");
        order.sort_unstable();
        assert!(order.into_iter().eq(0..1001));
    }
}

#[test]
fn the_positions_of_games_have_the_same_logits_together_as_one_by_one() {
    let (samples, mut model) = (collect(&games(64)).training, random_model(Variant::GARDNER));
    *model.parameters.last_mut().unwrap() = 0.5;
    let logits = model.logits(&samples);
    assert!(samples.len() > GROUP && logits.len() == samples.len());
    assert!(samples.iter().zip(logits).all(|(sample, logit)| (model.forward(sample) - logit).abs() < 1e-4));
}

#[test]
fn the_positions_of_a_game_have_the_same_gradient_together_as_one_by_one() {
    let (samples, model) = (collect(&games(6)).training, random_model(Variant::GARDNER));
    let all: Vec<u32> = (0..samples.len() as u32).collect();
    let (mut rest, loss) = gradient_of(&model, &samples, &all);
    assert!((loss / samples.len() as f64 - model.mean_loss(&samples)).abs() < 1e-5);
    assert!(rest.iter().any(|slope| slope.abs() > 0.1));
    for index in all {
        rest.iter_mut().zip(gradient_of(&model, &samples, &[index]).0).for_each(|(rest, single)| *rest -= single);
    }
    assert!(rest.iter().all(|slope| slope.abs() < 1e-4));
}

#[test]
fn a_resigned_game_ends_at_the_first_score_beyond_the_limit_and_every_eighth_goes_on() {
    let mut resigned = 0;
    for (short, whole) in games_up_to(500, 24).into_iter().zip(games(24)) {
        match whole.moves.iter().position(|&(_, score)| score.abs() >= 500).filter(|_| whole.index % 8 != 0) {
            None => assert_eq!(short, whole),
            Some(last) => {
                let (position, _, score) = whole.plies().nth(last).unwrap();
                assert_eq!(short.moves, whole.moves[..=last]);
                assert_eq!(short.half_points(position.side_to_move()), if score > 0 { 2 } else { 0 });
                resigned += 1;
            }
        }
    }
    assert!(resigned > 5);
}

#[test]
fn an_error_beyond_the_huber_limit_pulls_no_harder() {
    let start = crate::chess::Position::start(Variant::GARDNER);
    let slope = |target, huber| model::loss(0.0, &Sample::new(&start, [target, 0.5]), huber).1;
    let are_equal = |one: f32, other: f32| (one - other).abs() < 1e-4;
    assert!(are_equal(slope(0.55, 0.1), slope(0.55, 1.0)) && are_equal(slope(0.9, 0.1), slope(0.6, 1.0)));
    assert!(are_equal(slope(0.9, 1.0), -0.2));
}

#[test]
fn training_lowers_the_loss_and_goes_on_exactly_from_a_checkpoint() {
    let samples = collect(&games(64)).training;
    for boost in [Boost::NONE, BOOST] {
        let schedule =
            TrainingSchedule { epochs: 4, batch: 64, rate: 0.005, boost, weight_decay: 0.01, huber: 1.0, seed: 1 };
        let (fresh, pool) = (Trainer::new(random_model(Variant::GARDNER)), threads(1).unwrap());
        let (mut whole, mut resumed) = (fresh.clone(), fresh.clone());
        whole.run_epoch(&pool, &samples, &schedule, drop);
        let stamp = RunStamp { version: checkpoint::VERSION, checksum: 7 };
        assert_eq!(resumed.restore(&whole.checkpoint(stamp)), Ok(stamp));
        for trainer in [&mut whole, &mut resumed] {
            (1..schedule.epochs).for_each(|_| _ = trainer.run_epoch(&pool, &samples, &schedule, drop));
        }
        assert!(whole == resumed);
        assert!(whole.model.mean_loss(&samples) < fresh.model.mean_loss(&samples) / 3.0);
    }
}

#[test]
fn a_batch_of_any_size_has_the_gradient_of_its_samples() {
    let (samples, model) = (collect(&games(2)).training, random_model(Variant::GARDNER));
    let singles = [0, 1, 2].map(|index| gradient_of(&model, &samples, &[index]).0);
    // One part, several, and several groups in each.
    for copies in [1, 400, 6000] {
        let (found, loss) = gradient_of(&model, &samples, &[0, 1, 2].repeat(copies));
        assert!((loss / (3 * copies) as f64 - model.mean_loss(&samples[..3])).abs() < 1e-5);
        for (index, slope) in found.into_iter().enumerate() {
            let expected: f32 = singles.iter().map(|single| single[index]).sum();
            assert!((slope / copies as f32 - expected).abs() < 1e-4, "{copies} copies, parameter {index}");
        }
    }
}

#[test]
fn any_number_of_threads_trains_the_same_model() {
    let samples = collect(&games(64)).training.repeat(4);
    for boost in [Boost::NONE, BOOST] {
        let schedule =
            TrainingSchedule { epochs: 1, batch: 2000, rate: 0.005, boost, weight_decay: 0.01, huber: 1.0, seed: 1 };
        let [one, two, seven] = [1, 2, 7].map(|count| {
            let mut trainer = Trainer::new(random_model(Variant::GARDNER));
            (trainer.run_epoch(&threads(count).unwrap(), &samples, &schedule, drop), trainer)
        });
        assert!(one.1.optimiser.steps > 1 && one == two && one == seven);
    }
}

#[test]
fn rounding_by_samples_halves_the_squared_error_on_other_positions() {
    let (data, model) = (collect(&games(64)), random_model(Variant::GARDNER));
    let error = |samples: &[Sample]| -> f32 {
        let rounded = Model::from_weights(&model.quantise(100.0, samples));
        data.validation.iter().map(|sample| (rounded.forward(sample) - model.forward(sample)).powi(2)).sum()
    };
    assert!(error(&data.training) < error(&[]) / 2.0, "{} against {}", error(&data.training), error(&[]));
}

#[test]
fn a_boost_lengthens_the_output_steps_and_moves_a_piece_alike_on_every_square() {
    let (samples, first) = (collect(&games(2)).training, random_model(Variant::GARDNER));
    let [plain, boosted] = [Boost::NONE, BOOST].map(|boost| {
        let schedule =
            TrainingSchedule { epochs: 1, batch: 1000, rate: 0.005, boost, weight_decay: 0.0, huber: 1.0, seed: 1 };
        let mut trainer = Trainer::new(first.clone());
        trainer.run_epoch(&threads(1).unwrap(), &samples, &schedule, drop);
        trainer.model.parameters.iter().zip(first.parameters.iter()).map(|(now, then)| now - then).collect::<Vec<_>>()
    });
    let ((output_at, biases_at), for_a_square) = (first.sections(), 12 * first.shape.width);
    assert!((output_at..biases_at).all(|index| (boosted[index] - 2.0 * plain[index]).abs() < 1e-6));
    let shared = |index: usize| boosted[index] - plain[index];
    assert!((0..25 * for_a_square).all(|index| (shared(index) - shared(index % for_a_square)).abs() < 1e-6));
    assert!((0..for_a_square).any(|index| shared(index).abs() > 1e-3));
}
