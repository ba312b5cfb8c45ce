//! No command loses a file. Every writer meets every hazard.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
};

use tempfile::TempDir;

const SPRAT: &str = env!("CARGO_BIN_EXE_sprat");
const MATCH: &str = "match -engine -engine -each cmd=SPRAT";

struct Writer {
    /// Writers of one kind may write over each other.
    kind: &'static str,
    /// `OUT` stands for `file`, and the typed lines follow a `<`.
    command: &'static str,
    file: &'static str,
    inputs: &'static [&'static str],
    /// Whether two runs leave what one does.
    is_repeatable: bool,
}

const fn writer(kind: &'static str, command: &'static str, inputs: &'static [&'static str]) -> Writer {
    Writer { kind, command, file: "out", inputs, is_repeatable: true }
}

const fn appender(kind: &'static str, command: &'static str, inputs: &'static [&'static str]) -> Writer {
    Writer { is_repeatable: false, ..writer(kind, command, inputs) }
}

const WRITERS: &[Writer] = &[
    writer("games", "datagen --variant gardner --games 12 --seed 9 --nodes 20 --evaluation in.net OUT", &["in.net"]),
    writer("net", "train in.games --from in.net --epochs 3 -o OUT", &["in.games", "in.net"]),
    Writer {
        file: "net.checkpoint",
        ..appender("checkpoint", "train in.games --from in.net --epochs 3 -o net", &["in.games", "in.net"])
    },
    Writer { file: "gardner-KPvK.table", ..writer("table", "tables build --men 3 .", &[]) },
    appender("pgn", "play --depth 1 --pgn OUT < e4 ; resign", &[]),
    appender("log", "< setoption name Debug Log File value OUT ; uci", &[]),
    writer("book", "openings --count 20 --nodes 10 --exclude in.epd -o OUT", &["in.epd"]),
    writer("book", "openings --count 20 --nodes 10 --exclude book.pgn --format pgn -o OUT", &["book.pgn"]),
    writer("book", "perft in.epd --random 40 --depth 1 -o OUT", &["in.epd"]),
    writer("analysis", "analyse in.pgn --nodes 1 -o OUT", &["in.pgn"]),
    writer("page", "report in.pgn -o OUT", &["in.pgn"]),
    appender("pgn", "MATCH depth=1 -maxmoves 9 -games 2 -openings file=in.pgn plies=2 -pgnout OUT", &["in.pgn"]),
    appender("book", "MATCH depth=1 -maxmoves 9 -games 2 -openings file=in.epd -epdout OUT", &["in.epd"]),
];

/// A folder with every writer's inputs.
struct Desk(TempDir);

fn stored(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)).unwrap()
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("in.games", stored("stored/games/gardner.games"));
        desk.write("in.net", stored("stored/net/gardner.net"));
        desk.write("in.epd", stored("match/stored/book.epd"));
        desk.write("in.pgn", stored("match/stored/games.pgn"));
        desk.write("book.pgn", "[Event \"?\"]\n[Result \"*\"]\n\n1. e4 *\n\n");
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_default()
    }

    fn names(&self) -> Vec<String> {
        fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn start(&self, mut program: Command, command: &str) -> Child {
        let (arguments, typed) = command.split_once("< ").unwrap_or((command, ""));
        let arguments = arguments.replace("MATCH", MATCH);
        program.args(arguments.split_whitespace().map(|word| word.replace("SPRAT", SPRAT))).current_dir(&self.0);
        let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that refuses may be gone before it reads.
        let _ = child.stdin.take().unwrap().write_all(typed.replace(" ; ", "\n").as_bytes());
        child
    }

    fn run(&self, command: &str) -> Output {
        self.start(Command::new(SPRAT), command).wait_with_output().unwrap()
    }

    #[track_caller]
    fn succeeds(&self, command: &str) {
        let output = self.run(command);
        assert!(output.status.success() && !is_refusal(&output), "{command}: {output:?}");
    }

    #[track_caller]
    fn assert_kept(&self, name: &str, run: impl FnOnce() -> Output, case: &str) {
        let (before, output) = (self.read(name), run());
        assert!(is_refusal(&output), "{case}: {output:?}");
        assert!(self.read(name) == before, "{case}: {name} has changed");
        self.assert_no_draft(case);
    }

    #[track_caller]
    fn assert_no_draft(&self, case: &str) {
        assert!(!self.names().iter().any(|name| name.contains(".tmp")), "{case}: {:?}", self.names());
    }
}

impl Writer {
    fn usual_command(&self) -> String {
        self.command.replace("OUT", self.file)
    }
}

/// The engine says so and goes on, and a command fails.
fn is_refusal(output: &Output) -> bool {
    match output.status.code() {
        Some(0) => String::from_utf8_lossy(&output.stdout).contains("info string error: "),
        code => matches!(code, Some(1 | 2)) && String::from_utf8_lossy(&output.stderr).contains("error: "),
    }
}

#[test]
fn an_input_is_kept_under_every_spelling() {
    for (writer, input) in WRITERS.iter().flat_map(|writer| writer.inputs.iter().map(move |&input| (writer, input))) {
        let desk = Desk::new();
        let check = |command: &str| desk.assert_kept(input, || desk.run(command), command);
        fs::create_dir(desk.path("sub")).unwrap();
        if writer.command.contains("OUT") {
            for spelling in [input.to_owned(), format!("./{input}"), format!("sub/../{input}")] {
                check(&writer.command.replace("OUT", &spelling));
            }
        }
        fs::hard_link(desk.path(input), desk.path(writer.file)).unwrap();
        check(&writer.usual_command());
        #[cfg(unix)]
        {
            fs::remove_file(desk.path(writer.file)).unwrap();
            std::os::unix::fs::symlink(input, desk.path(writer.file)).unwrap();
            check(&writer.usual_command());
        }
    }
}

#[test]
fn a_file_of_another_kind_is_kept() {
    let made = WRITERS.iter().filter(|writer| writer.kind != "checkpoint").map(|writer| {
        let desk = Desk::new();
        desk.succeeds(&writer.usual_command());
        (writer.kind, desk.read(writer.file))
    });
    let mut samples = vec![
        ("checkpoint", stored("stored/checkpoint/gardner.net.checkpoint")),
        ("state", stored("match/stored/games.pgn.resume")),
    ];
    samples.extend(made);
    let desk = Desk::new();
    desk.succeeds("MATCH depth=1 -maxmoves 2 -pgnout match.pgn");
    samples.extend([("state", desk.read("match.pgn.resume")), ("pgn", desk.read("match.pgn"))]);
    for writer in WRITERS {
        for (kind, sample) in samples.iter().filter(|(kind, _)| *kind != writer.kind) {
            desk.write(writer.file, sample);
            let case = format!("{} over a {kind}", writer.command);
            desk.assert_kept(writer.file, || desk.run(&writer.usual_command()), &case);
        }
        fs::remove_file(desk.path(writer.file)).unwrap();
    }
}

#[test]
fn the_file_of_a_running_match_is_kept() {
    let desk = Desk::new();
    // No game ends, so the file stays empty and only its lock protects it.
    let mut running = desk.start(Command::new(SPRAT), "MATCH st=600 -pgnout out");
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("Started game 1")));
    let outcomes = WRITERS.iter().map(|writer| {
        #[cfg(unix)]
        let _ = std::os::unix::fs::symlink("out", desk.path(writer.file));
        let output = desk.path(writer.file).exists().then(|| desk.run(&writer.usual_command()));
        (writer.command, output, desk.read("out"))
    });
    let outcomes: Vec<_> = outcomes.collect();
    running.kill().unwrap();
    running.wait().unwrap();
    for (command, output, content) in outcomes {
        assert!(output.as_ref().is_none_or(is_refusal) && content.is_empty(), "{command}: {output:?}");
    }
}

#[test]
fn the_next_run_makes_good_a_kill() {
    for writer in WRITERS {
        let (unbroken, desk, command) = (Desk::new(), Desk::new(), writer.usual_command());
        unbroken.succeeds(&command);
        let (files, mut child) = (desk.names().len(), desk.start(Command::new(SPRAT), &command));
        while desk.names().len() == files && child.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        desk.succeeds(&command);
        assert!(!writer.is_repeatable || desk.read(writer.file) == unbroken.read(writer.file), "{command}");
        desk.assert_no_draft(&command);
    }
}

#[test]
fn a_draft_that_a_kill_has_left_is_cleared() {
    let appends = |writer: &Writer| ["datagen", "MATCH", "<"].iter().any(|start| writer.command.starts_with(start));
    for writer in WRITERS.iter().filter(|writer| !appends(writer)) {
        let desk = Desk::new();
        desk.write(&format!("{}.4194305.tmp", writer.file), "SPR");
        desk.succeeds(&writer.usual_command());
        desk.assert_no_draft(writer.command);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_what_was_there() {
    /// The bytes of the first few stored games, and of the first alone. Together they leave no room for any game.
    const WHOLE_GAMES: [usize; 2] = [859, 142];

    for writer in WRITERS {
        let (desk, command) = (Desk::new(), writer.usual_command());
        // The limit is 1,024 bytes, so the first record fits in part.
        match writer.kind {
            "games" => desk.write(writer.file, WHOLE_GAMES.map(|end| desk.read("in.games")[..end].to_vec()).concat()),
            "table" => desk.write(writer.file, "SPRATTBL"),
            "analysis" => desk.write("in.pgn", format!("1. e4 {{{}}} *", "long ".repeat(300))),
            "checkpoint" => {}
            _ => desk.write(writer.file, "% earlier\n\n".repeat(92)),
        }
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 2 && exec \"$0\" \"$@\"", SPRAT]);
        desk.assert_kept(writer.file, || desk.start(limited, &command).wait_with_output().unwrap(), &command);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_device_is_named() {
    for writer in WRITERS.iter().filter(|writer| writer.command.contains("OUT")) {
        let output = Desk::new().run(&writer.command.replace("OUT", "/dev/full"));
        let said = String::from_utf8([output.stdout.as_slice(), &output.stderr].concat()).unwrap();
        assert!(is_refusal(&output) && said.contains("/dev/full: No space left"), "{}: {said}", writer.command);
    }
}
