use std::{
    io::{self, Write},
    num::NonZero,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;

use super::progress;
use crate::{
    chess::notation::Dialect,
    tools::{
        parallel,
        train::{
            boost::Boost,
            run::{TrainingRun, TrainingSettings},
            trainer::TrainingSchedule,
        },
    },
};

/// Train a net on self-play games; run the same command again to go on after a stop
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprat train --output gardner.net gardner-1.games gardner-2.games")]
pub struct TrainArguments {
    /// Files from `sprat datagen`, all for one variant
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// The net to write; its checkpoint is this name plus `.checkpoint`
    #[arg(short, long)]
    output: PathBuf,

    /// Start from this net file, or from the `embedded` one, whose shape --width and --buckets may grow
    /// [default: random weights]
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,

    /// The share of each target that is the starting net's own score; 0 lets it forget [default: the fewer the
    /// positions, the more]
    #[arg(long, value_name = "SHARE", requires = "from", value_parser = fraction)]
    rehearsal: Option<f32>,

    /// Hidden values for each side, a multiple of 32 [default: 128]
    #[arg(long)]
    width: Option<usize>,

    /// Output layers, of which the number of pieces picks one [default: 4]
    #[arg(long)]
    buckets: Option<usize>,

    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,

    /// Positions for each step
    #[arg(long, default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    batch: u32,

    /// The learning rate at the start
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,

    /// How many times that rate the output layer learns at
    #[arg(long, value_name = "TIMES", default_value_t = Boost::NONE.output, value_parser = multiple)]
    output_boost: f32,

    /// How many times that rate all squares of a piece learn at together
    #[arg(long, value_name = "TIMES", default_value_t = Boost::NONE.factoriser, value_parser = multiple)]
    factoriser: f32,

    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    weight_decay: f32,

    /// The error, in points, beyond which a position pulls no harder; 1 is the plain squared error
    #[arg(long, default_value_t = 1.0, value_parser = positive_fraction)]
    huber: f32,

    /// The weight of the game's result in a position's target
    #[arg(long, default_value_t = 0.1, value_parser = fraction)]
    result_weight: f32,

    /// The weight of each later ply's score in a target, against the ply before
    #[arg(long, default_value_t = 0.75, value_parser = fraction)]
    lookahead: f32,

    /// The most times that a position counts, however often it came
    #[arg(long, default_value = "1")]
    copies: NonZero<usize>,

    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// The net is the same on any number [default: all cores]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}

fn positive_fraction(text: &str) -> Result<f32, &'static str> {
    fraction(text).ok().filter(|&value| value > 0.0).ok_or("expected a number above 0 and up to 1")
}

fn multiple(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=100.0).contains(value)).ok_or("expected a number from 0 to 100")
}

impl TrainArguments {
    pub fn run(self, dialect: Option<Dialect>) -> Result<ExitCode> {
        let (settings, mut out) = (self.settings(dialect), io::stdout());
        let mut run = TrainingRun::open(&settings, warn_of_damage)?;
        let (size, scale) = (run.trainer.model.shape.size, run.fitted_scale);
        let (training, validation) = (run.data.training.len(), run.data.validation.len());
        writeln!(
            out,
            "{size}: {training} positions to train on, {validation} held out; results fit {scale} cp a logit"
        )?;
        if let Some(rehearsal) = run.rehearsal {
            let (share, scale) = (100.0 * rehearsal.share, rehearsal.scale);
            writeln!(out, "rehearsal: {share:.1}% of each target is the starting net's, at its {scale} cp a logit")?;
        }
        if run.trainer.epochs_done > 0 {
            writeln!(out, "going on after epoch {}", run.trainer.epochs_done)?;
        } else if let Some(loss) = settings.parent.as_ref().and_then(|_| run.validation_loss()) {
            writeln!(out, "the starting net has a loss of {loss:.6} on the held-out positions")?;
        }
        let bar = progress::bar(u64::from(run.epochs_left()) * training as u64, "positions");
        while run.epochs_left() > 0 {
            let [loss, held_out] = run.run_epoch(|positions| bar.inc(positions as u64))?;
            let epoch = run.trainer.epochs_done;
            bar.suspend(|| writeln!(out, "epoch {epoch}: training loss {loss:.6}, validation loss {held_out:.6}"))?;
        }
        bar.finish_and_clear();
        let scale = run.finish()?;
        writeln!(out, "wrote {}, at {scale:.0} cp a logit", settings.output.display())?;
        Ok(ExitCode::SUCCESS)
    }

    fn settings(self, dialect: Option<Dialect>) -> TrainingSettings {
        let Self { epochs, batch, rate, weight_decay, huber, seed, .. } = self;
        let boost = Boost { output: self.output_boost, factoriser: self.factoriser };
        TrainingSettings {
            files: self.files,
            variant: dialect.map(|dialect| dialect.variant),
            output: self.output,
            parent: self.from,
            rehearsal: self.rehearsal,
            width: self.width,
            buckets: self.buckets,
            schedule: TrainingSchedule { epochs, batch: batch as usize, rate, boost, weight_decay, huber, seed },
            result_weight: self.result_weight,
            lookahead: self.lookahead,
            copies: self.copies.get(),
            threads: self.threads.map_or_else(parallel::all_cores, NonZero::get),
        }
    }
}

pub fn warn_of_damage(file: &Path, bytes: usize) {
    progress::say(format_args!("warning: {}: skipped {bytes} bytes that are part of no whole game", file.display()));
}
