use std::{
    io::{self, Write},
    num::NonZero,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Result, ensure};

use super::{progress, variants};
use crate::{
    chess::{Score, Variant, notation::Dialect},
    engine::{
        eval::{Evaluator, nnue::Net},
        search_options::SearchOptions,
    },
    tools::{
        parallel,
        train::{
            datagen::Datagen,
            nets,
            selfplay::{SelfPlaySettings, WINNING_SCORE},
        },
    },
};

/// Play seeded self-play games to train a net on; run the same command again to go on after a stop
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprat datagen --variant gardner --games 100000 --seed 1 gardner-1.games")]
pub struct DatagenArguments {
    /// The file that the games are added to
    file: PathBuf,

    /// How many games of this seed the file is to hold
    #[arg(long)]
    games: u64,

    /// Give each shard its own
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// The nodes after which a move starts no new iteration
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    nodes: u64,

    /// A net file or `handwritten` [default: the engine's own evaluation]
    #[arg(long, value_name = "NET")]
    evaluation: Option<PathBuf>,

    /// The fewest and most random plies of an opening
    #[arg(long, num_args = 2, default_values_t = [4, 12], value_parser = clap::value_parser!(u32).range(0..=100))]
    random_plies: Vec<u32>,

    /// The fewest and most plies after those that are each picked from the best few moves
    #[arg(long, num_args = 2, default_values_t = [0, 0], value_parser = clap::value_parser!(u32).range(0..=100))]
    sampled_plies: Vec<u32>,

    /// Openings that score beyond this many centipawns are dropped
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(Score).range(0..))]
    opening_score: Score,

    /// Seven games in eight end as a win once a score is beyond this many centipawns
    #[arg(long, default_value_t = WINNING_SCORE, value_parser = clap::value_parser!(Score).range(1..=WINNING_SCORE.into()))]
    resign_score: Score,

    /// The per cent of chess games that start from a Chess960 position
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u8).range(0..=100))]
    chess960: u8,

    /// [default: all cores]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
}

impl DatagenArguments {
    pub fn run(self, dialect: Dialect) -> Result<ExitCode> {
        let recipe = self.recipe(dialect)?;
        let threads = self.threads.map_or_else(parallel::all_cores, NonZero::get);
        let inputs = Vec::from_iter(self.evaluation.as_deref());
        let datagen = Datagen::open(&self.file, &recipe, self.games, threads, &inputs)?;
        let (already, played) = (datagen.games_done(), self.games - datagen.games_done());
        let bar = progress::bar(played, "games");
        let positions = datagen.play(|| {
            bar.inc(1);
            true
        })?;
        bar.finish_and_clear();
        writeln!(
            io::stdout(),
            "{played} games with {positions} positions added to {}, which had {already}",
            self.file.display()
        )?;
        Ok(ExitCode::SUCCESS)
    }

    fn recipe(&self, dialect: Dialect) -> Result<SelfPlaySettings> {
        let [random_plies, sampled_plies] = [&self.random_plies, &self.sampled_plies].map(|ends| ends[0]..=ends[1]);
        ensure!(!random_plies.is_empty(), "--random-plies takes the smaller number first");
        ensure!(!sampled_plies.is_empty(), "--sampled-plies takes the smaller number first");
        let evaluator = evaluator(self.evaluation.as_deref(), dialect.variant)?;
        Ok(SelfPlaySettings {
            variant: dialect.variant,
            is_chess960: dialect.chess960,
            seed: self.seed,
            evaluator,
            nodes: self.nodes,
            random_plies,
            sampled_plies,
            largest_opening_score: self.opening_score,
            resign_score: self.resign_score,
            chess960_share: if dialect.chess960 { 1.0 } else { f64::from(self.chess960) / 100.0 },
        })
    }
}

/// What `--evaluation` names.
pub fn evaluator(name: Option<&Path>, variant: Variant) -> Result<Evaluator> {
    Ok(match name {
        None => {
            variants::say_if_without_net(variant, &SearchOptions::default());
            Evaluator::strongest(variant)
        }
        Some(name) if name.as_os_str() == "handwritten" => Evaluator::Handwritten,
        Some(path) => Evaluator::Net(Arc::new(Net::new(&nets::read(path, variant)?))),
    })
}
