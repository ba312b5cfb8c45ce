use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;

use super::{progress, train::warn_of_damage};
use crate::{
    chess::notation::Dialect,
    engine::policy::PolicyWeights,
    platform::files::{FileKind, Replacer},
    tools::{
        parallel,
        train::{
            boost::Boost,
            nets::UnusableNet,
            policy::{PolicyTrainer, Validation},
            run::{TrainingError, variant_of_games},
            trainer::TrainingSchedule,
        },
    },
};

/// Train a policy net, which orders the search's quiet moves, on self-play games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprat train-policy --output 5x5.policy gardner-1.games gardner-2.games")]
pub struct TrainPolicyArguments {
    /// Files from `sprat datagen`, all for one variant
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// The policy net to write
    #[arg(short, long)]
    output: PathBuf,

    /// Start from the variant's embedded policy net, and not from random weights
    #[arg(long)]
    from_embedded: bool,

    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
}

impl TrainPolicyArguments {
    pub fn run(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let inputs: Vec<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        let output = Replacer::open(&self.output, FileKind::Policy, &inputs)?;
        let mut games = Vec::new();
        let variant = variant_of_games(&self.files, dialect.map(|dialect| dialect.variant), warn_of_damage, |game| {
            games.push(game);
        })?;
        let embedded = || PolicyWeights::embedded(variant).ok_or(UnusableNet::NotEmbedded(variant));
        let parent = self.from_embedded.then(embedded).transpose()?;
        let schedule = TrainingSchedule {
            epochs: self.epochs,
            batch: 2048,
            // The full rate would shake a trained net out of what it knows.
            rate: if parent.is_some() { 0.001 } else { 0.004 },
            boost: Boost::NONE,
            weight_decay: 0.02,
            huber: 1.0,
            seed: 1,
        };
        let mut trainer = PolicyTrainer::new(games, parent.as_ref(), schedule).ok_or(TrainingError::TooFewGames)?;
        let (mut out, bar) = (io::stdout(), progress::bar(u64::from(self.epochs) * trainer.games() as u64, "games"));
        // The optimiser's steps are too short to repay waking other threads.
        let thread = parallel::threads(1)?;
        if self.from_embedded {
            bar.suspend(|| writeln!(out, "starting net: {}", describe(trainer.validate())))?;
        }
        for epoch in 1..=self.epochs {
            thread.install(|| trainer.run_epoch(|games| bar.inc(games as u64)));
            bar.suspend(|| writeln!(out, "epoch {epoch}: {}", describe(trainer.validate())))?;
        }
        bar.finish_and_clear();
        output.write(trainer.weights().to_bytes())?;
        writeln!(out, "wrote {}", self.output.display())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(Validation { loss, accuracy }: Validation) -> String {
    format!("validation loss {loss:.4}, best move first in {:.1}%", 100.0 * accuracy)
}
