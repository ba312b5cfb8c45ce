use std::{fs, path::Path};

use crate::driver::*;

fn run(folder: &Path, arguments: &str) -> Vec<String> {
    clean_lines(sprat().current_dir(folder).args(arguments.split(' ')).output().unwrap())
}

fn refusal(folder: &Path, arguments: &str) -> String {
    let output = sprat().current_dir(folder).args(arguments.split(' ')).assert().failure().get_output().clone();
    String::from_utf8(output.stderr).unwrap()
}

/// What `eval` says of a 5x5 position in which White is a queen up.
fn evaluation(options: &str) -> (Vec<String>, i64) {
    let lines = script(&format!("{options} ; position fen rnb1k/ppppp/5/PPPPP/RNBQK ; eval ; go depth 2"));
    let score = number(starting(&lines, "Evaluation:")[0], "Evaluation:");
    (lines, score)
}

fn with_net(path: &Path) -> (Vec<String>, i64) {
    evaluation(&format!("setoption name EvalFile value {}", path.display()))
}

const DATAGEN: &str = "datagen --variant gardner --nodes 50 --threads 1";

#[test]
fn concatenated_shards_train_a_net_that_the_engine_loads() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    run(folder.path(), &format!("{DATAGEN} --games 150 --seed 1 a"));
    run(folder.path(), "datagen --variant minichess --nodes 50 --threads 2 --games 150 --seed 2 b");
    fs::write(path("both"), [fs::read(path("a")).unwrap(), fs::read(path("b")).unwrap()].concat()).unwrap();
    let lines = run(folder.path(), "train both -o tiny.net --width 32 --epochs 6 --batch 64");
    assert_eq!(starting(&lines, "epoch").len(), 6);
    assert!(!path("tiny.net.checkpoint").exists());

    let (lines, score) = with_net(&path("tiny.net"));
    assert!(errors(&lines).is_empty() && score > 100 && score != evaluation("").1, "{lines:#?}");
    run(folder.path(), "train both -o more.net --from tiny.net --epochs 1 --rate 0.0001");
    assert!((with_net(&path("more.net")).1 - score).abs() < score / 4);
    assert_eq!(run(folder.path(), "wdl both").len(), 2);
}

#[test]
fn a_policy_net_learns_the_moves_of_its_games() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &format!("{DATAGEN} --games 600 games"));
    let lines = run(folder.path(), "train-policy games --epochs 12 -o policy");
    let loss = |line: &str| line.split([' ', ',']).nth(4).unwrap().parse::<f64>().unwrap();
    let losses: Vec<f64> = starting(&lines, "epoch").into_iter().map(loss).collect();
    assert!(losses.len() == 12 && losses[11] < 0.8 * losses[0], "{lines:#?}");
    let continued = run(folder.path(), "train-policy games --from-embedded --epochs 1 -o continued");
    assert!(loss(starting(&continued, "epoch")[0]) < losses[11], "{continued:#?}");
    assert!(loss(starting(&continued, "starting net")[0]) < losses[0], "{continued:#?}");
    assert!(starting(&lines, "starting net").is_empty());

    assert!(refusal(folder.path(), "train games -o policy").contains("a policy net"));
    assert!(refusal(folder.path(), "train-policy games -o games").contains("games"));
    assert!(refusal(folder.path(), "train-policy --variant chess games -o other").contains("the games are of"));
}

#[test]
fn a_few_poor_games_ruin_a_net_only_without_rehearsal() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &format!("{DATAGEN} --games 100 --evaluation handwritten games"));
    let scores = |options: &str| {
        ["rnb1k/ppppp/5/PPPPP/RNBQK", "r2qk/1pb1p/p1p1P/P1PN1/R2QK b", "3k1/p3p/P1p1P/2P2/1N2K", "4k/5/1r3/5/KQ3"].map(
            |fen| {
                number(
                    starting(&script(&format!("{options} ; position fen {fen} ; eval")), "Evaluation:")[0],
                    "Evaluation:",
                )
            },
        )
    };
    let [rehearsed, forgetful] = ["", " --rehearsal 0"].map(|flag| {
        let lines = run(folder.path(), &format!("train games --from embedded --batch 64 --epochs 8 -o net{flag}"));
        assert_eq!(starting(&lines, "rehearsal").len(), usize::from(flag.is_empty()));
        let after = scores(&format!("setoption name EvalFile value {}", folder.path().join("net").display()));
        after.into_iter().zip(scores("")).map(|(after, before)| (after - before).abs()).sum::<i64>()
    });
    assert!(rehearsed < 30 && forgetful > 150, "{rehearsed} and {forgetful}");
    assert!(refusal(folder.path(), "train games --rehearsal 0.5 -o net").contains("--from"));
}

#[test]
fn a_run_that_was_killed_goes_on_to_the_same_games() {
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &format!("{DATAGEN} --games 12 whole"));
    let whole = fs::read(folder.path().join("whole")).unwrap();
    fs::write(folder.path().join("cut"), &whole[..whole.len() / 2]).unwrap();
    run(folder.path(), &format!("{DATAGEN} --games 12 cut"));
    assert_eq!(fs::read(folder.path().join("cut")).unwrap(), whole);
}

#[test]
fn the_wrong_files_are_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "my notes").unwrap();
    assert!(refusal(folder.path(), &format!("{DATAGEN} --games 1 notes")).contains("notes: it is not a file of"));
    assert_eq!(fs::read_to_string(folder.path().join("notes")).unwrap(), "my notes");
    run(folder.path(), &format!("{DATAGEN} --games 2 five"));
    run(folder.path(), "datagen --variant losalamos --nodes 50 --games 2 six");
    assert!(refusal(folder.path(), "train five six -o x.net").contains("mix 5x5 and 6x6"));
    assert!(refusal(folder.path(), "train five -o x.net").contains("too few games"));
}

#[test]
fn a_net_that_cannot_be_used_is_named_and_the_embedded_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let shipped =
        |name: &str| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/engine/eval/nets").join(name)).unwrap();
    let mut corrupt = shipped("5x5.net");
    corrupt[1000] ^= 1;
    let embedded = evaluation("").1;
    for (bytes, cause) in [
        (shipped("5x5.net")[..5000].to_vec(), "cut short"),
        (corrupt, "checksum"),
        (b"hello".to_vec(), "not a Sprat net"),
        (shipped("6x6.net"), "a net for the 6x6 board"),
    ] {
        fs::write(folder.path().join("bad.net"), bytes).unwrap();
        let (lines, score) = with_net(&folder.path().join("bad.net"));
        assert!(errors(&lines)[0].contains(cause) && score == embedded, "{lines:#?}");
    }
    let (lines, handwritten) = evaluation("setoption name Evaluation value handwritten");
    assert!(handwritten != embedded && handwritten == number(starting(&lines, "Handwritten:")[0], "Handwritten:"));
}

#[test]
fn chess_and_chess960_count_apart() {
    let folder = tempfile::tempdir().unwrap();
    let had = |variant: &str, games: u32| {
        let lines = run(folder.path(), &format!("datagen --variant {variant} --nodes 10 --games {games} a"));
        number(&lines[0], "had")
    };
    assert_eq!([had("chess", 3), had("chess960", 2), had("chess", 4), had("chess960", 4)], [0, 0, 3, 2]);
}

#[test]
fn a_checkpoint_serves_only_the_run_that_made_it() {
    const TRAIN: &str = "train --epochs 40 --batch 16 -o net";
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for checkpoint in ["gardner.net.checkpoint", "gardner-v2.net.checkpoint", "gardner-child.net.checkpoint"] {
        let folder = tempfile::tempdir().unwrap();
        for (from, to) in [
            ("games/gardner.games", "games"),
            ("net/gardner.net", "parent"),
            (&format!("checkpoint/{checkpoint}"), "net.checkpoint"),
        ] {
            fs::copy(stored.join(from), folder.path().join(to)).unwrap();
        }
        run(folder.path(), "train games --from parent --epochs 1 -o other");
        let (mut own, mut wrong) = ("--width 32 --buckets 1", "--from parent");
        if checkpoint.contains("child") {
            (own, wrong) = (wrong, own);
        }
        // Version 1 cannot tell its starting net from a descendant in which the untrained weights are the same.
        let other = if checkpoint.contains("child") { wrong } else { "--from other" };
        for change in [wrong, other, &format!("{own} --seed 2"), &format!("{own} --lookahead 0.5")] {
            let message = refusal(folder.path(), &format!("{TRAIN} games {change}"));
            assert!(message.contains("cannot go on from net.checkpoint"), "{checkpoint} {change}: {message}");
        }
        assert_eq!(starting(&run(folder.path(), &format!("{TRAIN} games {own}")), "going on after epoch").len(), 1);
    }
}
