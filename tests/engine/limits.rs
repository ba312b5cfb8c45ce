//! Past a limit comes a refusal, and the next command works.

use crate::driver::*;

fn shuffle(plies: usize) -> String {
    format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(plies / 4))
}

#[test]
fn a_game_may_have_250_000_plies_and_no_more() {
    let lines = script(&format!("{} ; go depth 4", shuffle(250_000)));
    assert!(errors(&lines).is_empty() && best_move(&lines).len() == 4);
    let lines = script(&format!("{} ; position startpos ; go depth 4", shuffle(250_004)));
    assert!(errors(&lines)[0].contains("more than the limit of 250000 plies") && best_move(&lines).len() == 4);
}

#[test]
fn variations_nest_to_any_depth() {
    let folder = tempfile::tempdir().unwrap();
    let (opened, closed) = ("(1. d4 ".repeat(100_000), ")".repeat(100_000));
    std::fs::write(folder.path().join("deep.pgn"), format!("1. e4 {opened}{closed} e5 1-0")).unwrap();
    sprat().current_dir(&folder).args(["report", "deep.pgn"]).assert().success();
    assert!(std::fs::read_to_string(folder.path().join("deep.html")).unwrap().contains("e5"));
}

#[cfg(target_os = "linux")]
mod with_little_memory {
    use super::*;

    fn limited(arguments: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new("sh");
        let line = format!("ulimit -v 500000 && exec \"$0\" {arguments}");
        command.args(["-c", &line, env!("CARGO_BIN_EXE_sprat")]).env_remove("RUST_LOG").timeout(PATIENCE);
        command
    }

    #[test]
    fn the_engine_refuses_and_goes_on() {
        for (command, cause) in [
            ("setoption name Hash value 1000".to_owned(), "cannot have 1000 MB for Hash"),
            ("setoption name Threads value 512".to_owned(), "cannot have 512 threads"),
            (shuffle(800_000), "limit of 250000 plies"),
            ("x".repeat(50 << 20), "longer than the limit"),
        ] {
            let commands = format!("setoption name Threads value 2\n{command}\nposition startpos\ngo depth 8\n");
            let lines = clean_lines(limited("").write_stdin(commands).output().unwrap());
            assert!(errors(&lines)[0].contains(cause) && best_move(&lines).len() == 4, "{lines:#?}");
        }
    }

    #[test]
    fn an_endless_file_is_refused() {
        let output = limited("epd /dev/zero").assert().code(1).get_output().clone();
        assert!(String::from_utf8(output.stderr).unwrap().contains("cannot read /dev/zero: out of memory"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named() {
    for arguments in [
        "datagen --variant gardner --games 1 --nodes 10 /dev/full",
        "openings --count 1 --nodes 10 --output /dev/full",
        "train tests/stored/games/gardner.games --width 32 --epochs 1 --output /dev/full/net",
    ] {
        let mut command = sprat();
        let run = command.current_dir(env!("CARGO_MANIFEST_DIR")).args(arguments.split(' ')).assert().code(1);
        let message = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
        assert!(message.contains("/dev/full") && message.contains("os error"), "{message}");
    }
}
