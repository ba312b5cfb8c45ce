//! Standing in for cutechess-cli and fastchess. `tests/interop/referees` has the results of the real programs.

use std::{env, fs};

use crate::support::{PAIR, Run, Venue, wait_until};

const CUTECHESS: &str = "-compat cutechess -engine name=A -engine name=B -each cmd=mock proto=uci tc=inf depth=1";
const FASTCHESS: &str = "-compat fastchess -engine name=A -engine name=B -each cmd=mock depth=1";

#[test]
fn the_name_of_the_program_chooses_the_dialect() {
    for (name, games, version) in
        [("fastchess-ob", 4, "fastchess alpha 1.8.2 "), ("cutechess-cli", 1, "cutechess-cli 1.5.1 ")]
    {
        let venue = Venue::new();
        let path = venue.path(name).with_extension(env::consts::EXE_EXTENSION);
        #[cfg(unix)]
        std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_sprat"), &path).unwrap();
        #[cfg(not(unix))]
        fs::copy(env!("CARGO_BIN_EXE_sprat"), &path).unwrap();
        let run = |flags: &str| Run::of(venue.command(path.to_str().unwrap()).args(flags.split(' ')).spawn().unwrap());
        run("--version").exits(0).prints(version);
        run(&format!("{PAIR} proto=uci tc=inf")).exits(0).prints(&format!("Started game 1 of {games} "));
    }
}

#[test]
fn a_line_for_fastchess_draws_a_warning() {
    for flags in ["-rounds 2 -repeat", "-rounds 2", "-pgnout file=games.pgn", "-report penta=true", "plies=2"] {
        Venue::new().run(&format!("{PAIR} {flags}")).exits(0).complains("add -compat fastchess");
    }
    for flags in ["-games 2 -rounds 1 -repeat", "proto=uci -rounds 2", "-rounds 2 -compat sprat"] {
        assert_eq!(Venue::new().run(&format!("{PAIR} {flags}")).exits(0).errors, "");
    }
}

#[test]
fn each_program_refuses_the_flags_of_the_other() {
    Venue::new()
        .run(&format!("{CUTECHESS} -strict"))
        .exits(1)
        .complains("-strict: this flag is not one of cutechess's");
    Venue::new().run(&format!("{FASTCHESS} ponder")).exits(1).prints("'ponder' is not one of fastchess's");
}

#[test]
fn each_outranks_the_engine_only_in_the_other_programs() {
    let flags = "-engine name=A depth=7 -engine name=B -each cmd=mock proto=uci tc=inf depth=1 -maxmoves 1 -debug";
    for (compat, go) in [("sprat", "go depth 7"), ("cutechess", "go depth 1")] {
        assert_eq!(Venue::new().run(&format!("-compat {compat} {flags}")).exits(0).sent("A", "go"), [go]);
    }
}

#[test]
fn a_breakdown_has_the_exit_code_of_each_program() {
    Venue::new()
        .run(&format!("{CUTECHESS} arg=fault=crash"))
        .exits(0)
        .prints("{White disconnects}")
        .prints("Finished match");
    Venue::new().run(&format!("{FASTCHESS} args=fault=crash")).exits(1).prints("Tournament was interrupted");
}

#[test]
fn strict_ends_the_match_at_a_warning() {
    let flags = format!("{FASTCHESS} args=moves=g1f3,g8f6,f3g1,f6g8,a1a8 -maxmoves 1 -games 1 -rounds 1");
    Venue::new().run(&flags).exits(0).prints("Warning; Illegal PV move - move a1a8 from A");
    Venue::new().run(&format!("{flags} -strict")).exits(1);
}

#[test]
fn a_killed_match_resumes_in_each_dialect() {
    let engines = |key| {
        format!("-engine name=A -engine name=B '{key}=fault=pause game=3' -each cmd=mock proto=uci tc=inf depth=1")
    };
    let lines = [
        format!("-compat cutechess {} -pgnout games.pgn", engines("arg").replace(" game=3'", "' arg=game=3")),
        format!(
            "-compat fastchess {} -force-concurrency -pgnout file=games.pgn notation=uci append=false",
            engines("args")
        ),
    ];
    for line in lines {
        let (venue, flags) = (Venue::new(), format!("{line} -games 2 -rounds 5 -concurrency 2"));
        let mut child = venue.start_and_pause(&flags);
        // A worker starts its next game before the last one is saved.
        wait_until("a game is saved", || venue.tags("GameNumber").len() >= 2);
        child.kill().unwrap();
        Run::of(child);
        venue.run(&format!("{flags} -resume")).exits(0).prints("Resuming after ");
        let mut numbers: Vec<u32> = venue.tags("GameNumber").iter().map(|number| number.parse().unwrap()).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (1..=10).collect::<Vec<_>>(), "{line}");
    }
}

#[test]
fn a_match_goes_on_from_its_config() {
    let saved = [
        format!("{FASTCHESS} -rounds 1 -pgnout file=games.pgn append=false"),
        format!("{PAIR} -games 2 -pgnout games.pgn"),
    ];
    for flags in saved {
        let venue = Venue::new();
        venue.run(&format!("{flags} -draw movenumber=1 movecount=1 score=50 -config outname=saved.json")).exits(0);
        let run = venue.run("-config file=saved.json -rounds 2");
        assert!(!run.exits(0).prints("Started game 3 of 4").output.contains("Started game 2"));
        assert_eq!(venue.tags("Termination"), ["adjudication"; 4]);
    }
}

#[test]
fn a_config_that_fastchess_wrote_is_read() {
    let venue = Venue::new();
    venue.write("config.json", include_str!("stored/fastchess-config.json"));
    venue
        .run("-compat fastchess -config file=config.json -rounds 3")
        .exits(0)
        .prints("Started game 5 of 6")
        .prints("Games: 6,");
    assert_eq!(venue.tags("TimeControl"), ["40/60+0.029"; 2]);
}

#[test]
fn a_config_that_sprat_stored_is_read() {
    let venue = Venue::new();
    venue.write("config.json", include_str!("stored/config.json"));
    venue
        .run("-compat fastchess -config file=config.json -rounds 2")
        .exits(0)
        .prints("Started game 3 of 4")
        .prints("Games: 4,");
    assert_eq!(venue.tags("Variant"), ["gardner"; 2]);
}

#[test]
fn another_programs_config_is_left_alone() {
    let venue = Venue::new();
    venue.write("config.json", "{\"port\": 1}");
    venue.run(FASTCHESS).exits(0).complains("config.json holds something else");
    venue.run("-compat fastchess -config file=config.json").exits(1).prints("is not the configuration of a match");
    assert_eq!(fs::read_to_string(venue.path("config.json")).unwrap(), "{\"port\": 1}");
}

#[test]
fn openbench_can_name_the_variant_by_an_option_or_by_its_book() {
    let engine = |name| {
        format!("-engine dir=Engines/ cmd=./one proto=uci tc=60.00+0.10 timemargin=250 args=moves=a4a5q name={name}")
    };
    let flags = format!(
        "-compat fastchess -recover -variant standard -testEnv -concurrency 1 -rounds 1 -games 2 {} {} \
         -pgnout file=games.pgn seldepth=true nodes=true 'match_line=^info string pgncomment .*' \
         -openings file=book.epd format=epd order=random start=3 -srand 1234",
        engine("A-dev"),
        engine("A-base")
    );
    for (option, variant) in [("", "gardner"), ("-each option.UCI_Variant=minichess", "minichess")] {
        let venue = Venue::new();
        venue.copy_mock("Engines/one");
        venue.write("book.epd", "4k/P4/4K/5/5 w - - 0 1\n");
        let run = venue.run(&format!("{flags} {option}"));
        // The worker stops reading at an empty line.
        let read = run.exits(0).output.split("\n\n").next().unwrap();
        assert!(read.contains("Finished game 2 (A-base vs A-dev): 1-0 {White mates}"), "{read}");
        assert_eq!(venue.tags("Variant"), [variant; 2]);
        assert!(venue.read("games.pgn").contains("s, n=12345, sd=20, White mates}"));
    }
}
