//! The command line: one file for each subcommand.

mod analyse;
mod bench;
mod choice;
mod compare;
mod completions;
mod datagen;

mod epd;
mod genfens;
mod guests;
mod interrupt;
mod learn;
mod limits;
mod openings;
mod perft;
mod play;
mod probe;
mod progress;
mod report;
mod tables;
mod target;
pub mod tournament;
mod train;
mod train_policy;
mod tunables;
mod tune;
mod variants;
mod wdl;

use std::{env, ffi::OsString, io, path::PathBuf, process::ExitCode, sync::Arc, thread};

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};

use crate::{
    chess::notation::text::excerpt,
    engine::{search::STACK_BYTES, variant_choice::VariantChoice},
    platform::files::{self, WriteError},
    uci,
};

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Without a command, Sprat speaks UCI on standard input and output; type 'help' there.\n\n\
        Example:\n  printf 'position fen rnbqk/ppppp/5/PPPPP/RNBQK\\ngo depth 20\\n' | sprat"
)]
struct Arguments {
    /// chess, chess960, gardner, minichess, losalamos, 5x6chess, or a variant of the file
    #[arg(long, global = true, value_name = "NAME")]
    variant: Option<String>,

    /// A variants.ini, in Fairy-Stockfish's format
    #[arg(long, global = true, value_name = "FILE")]
    variant_file: Option<PathBuf>,

    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::PlayArguments),
    Compare(compare::CompareArguments),
    Bench(bench::BenchArguments),
    Perft(perft::PerftArguments),
    Match(tournament::MatchArguments),
    Report(report::ReportArguments),
    #[command(visible_alias = "analyze")]
    Analyse(analyse::AnalyseArguments),
    Openings(openings::OpeningsArguments),
    Epd(epd::EpdArguments),
    Tables(tables::TablesArguments),
    Learn(learn::LearnArguments),
    Datagen(datagen::DatagenArguments),
    Train(train::TrainArguments),
    TrainPolicy(train_policy::TrainPolicyArguments),
    Wdl(wdl::WdlArguments),
    Genfens(genfens::GenfensArguments),
    Tune(tune::TuneArguments),
    Tunables(tunables::TunablesArguments),
    Completions(completions::CompletionsArguments),
}

impl Arguments {
    fn run(self) -> anyhow::Result<ExitCode> {
        if let Some(Command::Match(arguments)) = self.command {
            return arguments.run(self.variant.as_deref(), self.variant_file.as_deref());
        }
        let file = variants::read(self.variant_file.as_deref())?;
        let dialect = variants::dialect(self.variant.as_deref(), &file).unwrap_or_else(|cause| {
            let name = excerpt(self.variant.as_deref().unwrap_or_default());
            Self::command()
                .error(ErrorKind::ValueValidation, format!("invalid value '{name}' for '--variant <NAME>': {cause}"))
                .exit()
        });
        let variant = self.variant.is_some().then_some(dialect);
        let Some(command) = self.command else {
            uci::serve(
                io::stdin(),
                io::stdout(),
                VariantChoice::new(dialect).with_file(self.variant_file, Arc::new(file)),
            )?;
            return Ok(ExitCode::SUCCESS);
        };
        match command {
            Command::Play(arguments) => arguments.run(dialect),
            Command::Compare(arguments) => arguments.run(dialect),
            Command::Bench(arguments) => arguments.run(variant),
            Command::Perft(arguments) => arguments.run(dialect, self.variant_file.as_deref()),
            Command::Match(_) => unreachable!("a match has read its own flags"),
            Command::Report(arguments) => arguments.run(dialect),
            Command::Analyse(arguments) => arguments.run(dialect),
            Command::Openings(arguments) => arguments.run(dialect),
            Command::Epd(arguments) => arguments.run(dialect, self.variant_file.as_deref()),
            Command::Tables(arguments) => arguments.run(variant, dialect),
            Command::Learn(arguments) => arguments.run(variant),
            Command::Datagen(arguments) => arguments.run(dialect),
            Command::Train(arguments) => arguments.run(variant),
            Command::TrainPolicy(arguments) => arguments.run(variant),
            Command::Wdl(arguments) => arguments.run(),
            Command::Genfens(arguments) => arguments.run(dialect, file),
            Command::Tune(arguments) => arguments.run(dialect),
            Command::Tunables(_) => tunables::TunablesArguments::run(dialect),
            Command::Completions(arguments) => arguments.run(),
        }
    }
}

/// OpenBench passes the whole `genfens` command as one argument.
fn split_genfens(argument: OsString) -> Vec<OsString> {
    match argument.to_str().filter(|text| text.starts_with("genfens ")) {
        Some(command) => command.split_whitespace().map(OsString::from).collect(),
        None => vec![argument],
    }
}

/// Runs the `sprat` program with the process's arguments and standard streams.
#[must_use]
pub fn run() -> ExitCode {
    files::survive_size_limit();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).format_timestamp_millis().init();
    let arguments = match tournament::MatchArguments::under_alias() {
        Some(arguments) => Arguments { variant: None, variant_file: None, command: Some(Command::Match(arguments)) },
        None => Arguments::parse_from(env::args_os().flat_map(split_genfens)),
    };
    // Some systems give the main thread too little stack for a search.
    let work = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| arguments.run());
    let result = work.map_err(Into::into).and_then(|work| work.join().unwrap_or(Ok(ExitCode::FAILURE)));
    result.unwrap_or_else(|error| {
        // Whoever closed the pipe, such as `head`, has all the output it wants.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
            || error.downcast_ref().is_some_and(WriteError::is_broken_pipe)
        {
            return ExitCode::SUCCESS;
        }
        progress::say(format_args!("error: {error:#}"));
        ExitCode::FAILURE
    })
}
