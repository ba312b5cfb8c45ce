//! One run of the trainer: from files of games to a net file, with a checkpoint after each epoch.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::ThreadPool;

use super::{
    checkpoint::CheckpointError,
    dataset::{DataSet, Labelling},
    growth::CannotShrink,
    identity::{GamesChecksum, RunIdentity},
    model::Model,
    nets::{self, UnusableNet},
    outcomes::ResultCounts,
    records::SelfPlayGame,
    rehearsal::Rehearsal,
    shard::{self, ShardError},
    trainer::{Trainer, TrainingSchedule},
};
use crate::{
    chess::{BoardSize, Variant},
    engine::eval::nnue::{MAX_BUCKETS, MAX_WIDTH, Shape, Weights, share_a_net},
    platform::{
        cpu::LANES,
        files::{FileKind, Replacer, WriteError},
        memory,
    },
    tools::parallel,
};

#[derive(Clone)]
pub struct TrainingSettings {
    pub files: Vec<PathBuf>,
    /// The variant that the games must be of, if it is given.
    pub variant: Option<Variant>,
    pub output: PathBuf,
    /// The net to start from, in place of random weights.
    pub parent: Option<PathBuf>,
    /// The share of each target that is the parent's own score, if not the usual one.
    pub rehearsal: Option<f32>,
    pub width: Option<usize>,
    pub buckets: Option<usize>,
    pub schedule: TrainingSchedule,
    pub result_weight: f32,
    pub lookahead: f32,
    pub copies: usize,
    pub threads: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum TrainingError {
    #[error(transparent)]
    Games(#[from] ShardError),
    #[error("the files mix {0} and {1} games, but a net is for one board")]
    MixedBoards(BoardSize, BoardSize),
    #[error("the files mix games of {}, and a net is for one set of rules", .0.contrast(*.1).replace(", not", " and"))]
    MixedRules(Variant, Variant),
    #[error("the games are of {0}")]
    OtherVariant(String),
    #[error("there are too few games to train on some and hold out others")]
    TooFewGames,
    #[error("there is not enough memory for {0} positions; train on fewer files")]
    Memory(u64),
    #[error(transparent)]
    Parent(#[from] UnusableNet),
    #[error("--width is a multiple of {LANES} up to {MAX_WIDTH}, and --buckets is 1 to {MAX_BUCKETS}")]
    Shape,
    #[error(transparent)]
    Growth(#[from] CannotShrink),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot go on from {0}; remove it to start afresh: {1}")]
    Checkpoint(PathBuf, CheckpointError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Threads(io::Error),
}

pub struct TrainingRun {
    pub data: DataSet,
    /// The centipawns for one logit with which the games' scores best predict their results.
    pub fitted_scale: f32,
    pub rehearsal: Option<Rehearsal>,
    pub trainer: Trainer,
    threads: ThreadPool,
    schedule: TrainingSchedule,
    identity: RunIdentity,
    output: Replacer,
    /// A device or a pipe has no folder to keep one in.
    checkpoint: Option<(PathBuf, Replacer)>,
}

impl TrainingRun {
    /// Checks the outputs, reads the games, and takes up the checkpoint if there is one. `on_damage` hears how many
    /// bytes a file has lost.
    pub fn open(settings: &TrainingSettings, on_damage: impl FnMut(&Path, usize)) -> Result<Self, TrainingError> {
        match Self::prepare(settings, on_damage)?.resume() {
            // The same command did not rehearse in release 0.1.0, and its run goes on as it began.
            Err(TrainingError::Checkpoint(_, CheckpointError::OtherRun))
                if settings.parent.is_some() && settings.rehearsal.is_none() =>
            {
                Self::prepare(&TrainingSettings { rehearsal: Some(0.0), ..settings.clone() }, |_, _| {})?.resume()
            }
            result => result,
        }
    }

    fn prepare(settings: &TrainingSettings, on_damage: impl FnMut(&Path, usize)) -> Result<Self, TrainingError> {
        let path = settings.output.with_added_extension("checkpoint");
        let inputs: Vec<&Path> = settings.files.iter().chain(&settings.parent).map(PathBuf::as_path).collect();
        let output = Replacer::open(&settings.output, FileKind::Net, &[&inputs[..], &[&path]].concat())?;
        let checkpoint = output.is_file().then(|| Replacer::open(&path, FileKind::Checkpoint, &inputs)).transpose()?;
        let threads = parallel::threads(settings.threads).map_err(TrainingError::Threads)?;

        let mut outcomes = ResultCounts::default();
        let variant = variant_of_games(&settings.files, settings.variant, on_damage, |game| outcomes.add(&game))?;
        let parent = settings.parent.as_ref().map(|path| nets::read(path, variant)).transpose()?;
        let trainer = Trainer::new(settings.first_model(variant, parent.as_ref())?);
        let &TrainingSettings { mut schedule, result_weight, lookahead, copies, .. } = settings;
        let (rehearsed, fitted_scale) = (parent.filter(|_| settings.rehearsal != Some(0.0)), outcomes.fit_scale());
        // On any other scale than its own, a net would have to relearn every score.
        let scale = rehearsed.as_ref().map_or(fitted_scale, |net| f32::from(net.scale.max(1)));
        let labelling = Labelling { scale, result_weight, lookahead, copies };
        let (mut games, mut checksum) = (Vec::new(), GamesChecksum::default());
        let bytes = outcomes.positions() * DataSet::BYTES_FOR_A_POSITION;
        memory::ensure_room(bytes, bytes).map_err(|_| TrainingError::Memory(outcomes.positions()))?;
        shard::read_all(
            &settings.files,
            |_, _| {},
            |game| {
                checksum.add(&game);
                games.push(game);
            },
        )?;
        let mut data = threads.install(|| DataSet::new(games, labelling));
        if data.training.is_empty() || data.specimens.is_empty() {
            return Err(TrainingError::TooFewGames);
        }
        let rehearsal = rehearsed.map(|net| {
            let usual = Rehearsal::usual_share(net.hidden.len() + net.output.len(), data.training.len());
            Rehearsal { share: settings.rehearsal.unwrap_or(usual), scale }
        });
        if let Some(rehearsal) = rehearsal {
            threads.install(|| rehearsal.apply(&trainer.model, &mut data.training));
            // Adam's steps are as long however little is left to learn, and would shake the net for nothing.
            schedule.rate *= 1.0 - rehearsal.share;
        }
        let identity = RunIdentity::of(&trainer.model, schedule, labelling, rehearsal, checksum, &data);
        Ok(Self {
            data,
            fitted_scale,
            rehearsal,
            threads,
            trainer,
            schedule,
            identity,
            output,
            checkpoint: checkpoint.map(|file| (path, file)),
        })
    }

    fn resume(mut self) -> Result<Self, TrainingError> {
        let Some((path, _)) = &self.checkpoint else { return Ok(self) };
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(self),
            bytes => bytes.map_err(|cause| TrainingError::Read(path.clone(), cause))?,
        };
        let (mut restored, refusal) = (self.trainer.clone(), |cause| TrainingError::Checkpoint(path.clone(), cause));
        let stamp = restored.restore(&bytes).map_err(refusal)?;
        if !self.identity.owns(stamp, &restored, &self.trainer.model) {
            return Err(refusal(CheckpointError::OtherRun));
        }
        self.trainer = restored;
        Ok(self)
    }

    pub fn epochs_left(&self) -> u32 {
        self.schedule.epochs.saturating_sub(self.trainer.epochs_done)
    }

    /// Returns the mean loss on the training and on the held-out positions.
    pub fn run_epoch(&mut self, on_progress: impl FnMut(usize)) -> Result<[f64; 2], TrainingError> {
        let loss = self.trainer.run_epoch(&self.threads, &self.data.training, &self.schedule, on_progress);
        if let Some((_, file)) = &self.checkpoint {
            file.write(self.trainer.checkpoint(self.identity.stamp))?;
        }
        Ok([loss, self.validation_loss().unwrap_or(loss)])
    }

    /// On a tiny board there may be none, as every position of the held-out games has come in others too.
    pub fn validation_loss(&self) -> Option<f64> {
        let samples = &self.data.validation;
        (!samples.is_empty()).then(|| self.threads.install(|| self.trainer.model.mean_loss(samples)))
    }

    /// Writes the net, and returns its centipawns for one logit.
    pub fn finish(self) -> Result<f32, TrainingError> {
        let measured = self.trainer.model.pawn_scale(&self.data.specimens);
        let scale = match self.rehearsal {
            Some(rehearsal) => rehearsal.mix(rehearsal.scale, measured.unwrap_or(rehearsal.scale)),
            None => measured.unwrap_or(self.fitted_scale),
        };
        self.output.write(self.trainer.model.quantise(scale, &self.data.training).to_bytes())?;
        self.checkpoint.iter().try_for_each(|(_, file)| file.remove())?;
        Ok(scale)
    }
}

/// Shows every game to `visit`, and returns the one variant that they are of, which must be the `wanted` one if given.
pub fn variant_of_games(
    files: &[PathBuf],
    wanted: Option<Variant>,
    on_damage: impl FnMut(&Path, usize),
    mut visit: impl FnMut(SelfPlayGame),
) -> Result<Variant, TrainingError> {
    let mut variants = Vec::new();
    shard::read_all(files, on_damage, |game| {
        if !variants.iter().any(|&known| share_a_net(known, game.start.variant())) {
            variants.push(game.start.variant());
        }
        visit(game);
    })?;
    match variants[..] {
        [first, second, ..] if first.size() == second.size() => Err(TrainingError::MixedRules(first, second)),
        [first, second, ..] => Err(TrainingError::MixedBoards(first.size(), second.size())),
        _ => match wanted.filter(|&wanted| !share_a_net(variants[0], wanted)) {
            Some(wanted) => Err(TrainingError::OtherVariant(variants[0].contrast(wanted))),
            None => Ok(variants[0]),
        },
    }
}

impl TrainingSettings {
    fn first_model(&self, variant: Variant, parent: Option<&Weights>) -> Result<Model, TrainingError> {
        let usual = parent.map_or(Shape::new(variant, 128, 4), |net| net.shape);
        let shape = Shape::new(variant, self.width.unwrap_or(usual.width), self.buckets.unwrap_or(usual.buckets));
        if !shape.is_valid() {
            return Err(TrainingError::Shape);
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.schedule.seed);
        Ok(match parent {
            Some(weights) => Model::from_weights(weights).grown(shape, &mut random)?,
            None => Model::random(shape, &mut random),
        })
    }
}
