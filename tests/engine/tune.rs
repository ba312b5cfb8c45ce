use std::{fs, path::Path};

use tempfile::TempDir;

use crate::driver::*;

const TUNE: &str = "tune --variant gardner --nodes 100 --pairs 4";

fn run(folder: &TempDir, arguments: &str) -> Vec<String> {
    clean_lines(sprat().current_dir(folder).args(arguments.split(' ')).output().unwrap())
}

fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// A folder with a state of version 1, after 16 games, as `stored`.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/tuning/gardner.json");
    fs::copy(stored, folder.path().join("stored")).unwrap();
    folder
}

fn with_values(folder: &TempDir, name: &str, values: &str) {
    let stored = text(folder, "stored");
    let head = stored.split_once("\"values\"").unwrap().0;
    fs::write(folder.path().join(name), format!("{head}\"values\": {{{values}}}}}")).unwrap();
}

#[test]
fn any_number_of_threads_finds_the_same_values() {
    let folder = folder();
    let [one, three] = [1, 3].map(|count| run(&folder, &format!("{TUNE} --games 40 --threads {count} {count}")));
    assert!(one == three && text(&folder, "1") == text(&folder, "3"));
    assert!(one.last().unwrap().ends_with("in 4 games"), "{one:#?}");
    assert_ne!(one, run(&folder, &format!("{TUNE} --games 40 --seed 2 other")));
    assert!(starting(&one, "time_").is_empty() && starting(&one, "proof_").is_empty());
    assert!(number(starting(&one, "probcut_depth_5x5")[0], "probcut_depth_5x5") <= 12);
}

#[test]
fn a_stored_run_is_whole_however_it_was_saved_and_goes_on() {
    let (folder, command) = (folder(), format!("{TUNE} --games 16 --match-games 0"));
    let lines = run(&folder, &format!("{command} stored"));
    assert!(lines[0] == "going on after 16 games" && lines.len() == 63, "{lines:#?}");
    assert!(lines.contains(&"lmr_base_5x5 189".to_owned()), "{lines:#?}");
    let saved = format!("\u{FEFF}{}", text(&folder, "stored").replace('\n', "\r\n"));
    fs::write(folder.path().join("saved"), saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(run(&folder, &format!("{command} saved")), lines);

    let further = run(&folder, &format!("{TUNE} --games 160 --match-games 0 --only LMR_base,razor stored"));
    let moved: Vec<_> = further.iter().filter(|line| !lines.contains(line)).map(|line| &line[..5]).collect();
    assert_eq!(moved, ["razor", "lmr_b"]);
    assert!(text(&folder, "stored").contains("\"games\": 160"));
}

#[test]
fn the_last_match_tells_ruinous_values_from_the_engines_own() {
    let folder = folder();
    with_values(&folder, "same", "");
    let ruinous = r#""rfp_margin": 15, "rfp_improving": 140, "early_rfp_margin": 0, "early_rfp_depth": 6, "lmp_base": 800,
        "lmp_growth": 150, "futility_base": -100, "futility_margin": 20, "quiescence_futility": 20, "razor_margin": 60,
        "policy_prune_base": 300, "policy_prune_margin": 40, "quiescence_moves": 1"#;
    with_values(&folder, "ruinous", ruinous);
    let result = |name| {
        run(&folder, &format!("tune --variant gardner --nodes 500 --games 0 --match-games 100 {name}")).pop().unwrap()
    };
    let (same, ruinous) = (result("same"), result("ruinous"));
    assert!(same.contains("0 +/- 0 Elo in 100 games") || same.contains("50% of the points"), "{same}");
    assert!(number(&ruinous, "values:") < -30, "{ruinous}");
}

#[test]
fn a_clock_and_a_book_tune_the_use_of_time() {
    let folder = folder();
    fs::write(folder.path().join("book"), "rnbqk/pp1pp/2p2/PPPPP/RNBQK w\n").unwrap();
    let lines = run(&folder, "tune --variant gardner --tc 0.01+0.0001 --book book --only time --games 4 state");
    assert_eq!((starting(&lines, "time_").len(), lines.len()), (9, 9), "{lines:#?}");
}

#[test]
fn what_cannot_be_tuned_is_refused_and_left_alone() {
    let folder = folder();
    let stored = text(&folder, "stored");
    with_values(&folder, "misspelt", r#""lmr_bass": 1"#);
    with_values(&folder, "beyond", r#""iir_depth": 99"#);
    for (name, content) in [
        ("newer", stored.replace("\"tuning_version\": 1", "\"tuning_version\": 2")),
        ("notes", "my notes".to_owned()),
        ("chess.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w".to_owned()),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    for (arguments, cause) in [
        ("gardner misspelt", "no tunable is called 'lmr_bass'"),
        ("gardner beyond", "outside its range of 2 to 10"),
        ("gardner newer", "version 2"),
        ("gardner notes", "not the state of 'sprat tune'"),
        ("gardner chess.epd", "FEN or EPD positions"),
        ("losalamos stored", "a run for gardner"),
        ("gardner stored --only lmr,nonsense", "no tunable has 'nonsense'"),
        ("gardner stored --only time", "need --tc"),
        ("gardner stored --tc 40/60", "such as 1+0.01"),
        ("gardner stored --book stored", "stored"),
        ("gardner stored --book chess.epd", "chess.epd:1: it is an opening of chess"),
    ] {
        let command = format!("tune --games 20 --variant {arguments}");
        let output = sprat().current_dir(&folder).args(command.split(' ')).assert().failure().get_output().clone();
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{arguments}: {output:?}");
    }
    assert!(text(&folder, "stored") == stored && text(&folder, "notes") == "my notes");
}
