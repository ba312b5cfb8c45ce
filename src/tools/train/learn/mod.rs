//! From a variant to a trained net in a given time: generations of self-play, training and a match.

mod gate;
mod progress;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use progress::{Progress, ProgressError};

use super::{
    boost::Boost,
    datagen::{Datagen, DatagenError},
    nets::{self, UnusableNet},
    run::{TrainingError, TrainingRun, TrainingSettings},
    selfplay::{SelfPlaySettings, SelfPlayer, WINNING_SCORE},
    trainer::TrainingSchedule,
};
use crate::{
    chess::{Game, MATE, Score, Variant},
    engine::{
        eval::{Evaluator, nnue::Net},
        search::Limits,
    },
    platform::files::{Appender, FileKind, Replacer, WriteError},
    tools::stats::elo::Pairs,
};

/// The first generation's share of the run. Each later one lasts `GROWTH` times all before it, since better games are
/// worth more time.
const FIRST_SHARE: f64 = 0.03;
const GROWTH: f64 = 0.6;
/// Shares of a generation.
const SELF_PLAY_SHARE: f64 = 0.8;
const TRAINING_SHARE: f64 = 0.13;
const MATCH_SHARE: f64 = 0.04;
/// The share of the run that is kept for the last match.
const LAST_MATCH_SHARE: f64 = 0.01;
/// A net trains on the games of this many generations.
const WINDOW: u32 = 3;
/// Enough to hold some out.
const MIN_GAMES: u64 = 64;
const MAX_EPOCHS: f64 = 20.0;
const SAVE_INTERVAL: Duration = Duration::from_secs(5);
const USUAL_OPENING_SCORE: Score = 400;

#[derive(Debug, thiserror::Error)]
pub enum LearnError {
    #[error("cannot go on from {0}: {1}")]
    Progress(PathBuf, ProgressError),
    #[error("cannot create {0}: {1}")]
    Folder(PathBuf, io::Error),
    #[error("the games of {0} give a net nothing to learn: a short search decides them at once")]
    NothingToLearn(Variant),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Games(#[from] DatagenError),
    #[error(transparent)]
    Training(#[from] TrainingError),
    #[error(transparent)]
    Net(#[from] UnusableNet),
    #[error(transparent)]
    System(#[from] io::Error),
}

pub struct LearnSettings {
    pub variant: Variant,
    pub folder: PathBuf,
    /// For the whole run, with what earlier commands have spent on it.
    pub time: Duration,
    pub nodes: u64,
    pub seed: u64,
    pub threads: usize,
}

pub struct GenerationReport {
    pub number: u32,
    /// Against the evaluation that played its games.
    pub pairs: Pairs,
    pub is_promoted: bool,
}

pub struct Learner<'a> {
    settings: &'a LearnSettings,
    progress: Progress,
    file: Replacer,
    /// Keeps a second run out of the folder.
    _lock: Appender,
    /// When `progress.spent` was last brought up to date.
    clock: Instant,
    /// Hears the seconds spent, and what is being done.
    on_progress: &'a dyn Fn(f64, &str),
}

impl LearnSettings {
    pub fn net_path(&self) -> PathBuf {
        self.folder.join(format!("{}.net", self.variant))
    }

    fn path(&self, generation: u32, extension: &str) -> PathBuf {
        self.folder.join(format!("generation-{generation}.{extension}"))
    }

    fn net(&self, path: &Path) -> Result<Evaluator, UnusableNet> {
        Ok(Evaluator::Net(Arc::new(Net::new(&nets::read(path, self.variant)?))))
    }
}

impl<'a> Learner<'a> {
    pub fn open(settings: &'a LearnSettings, on_progress: &'a dyn Fn(f64, &str)) -> Result<Self, LearnError> {
        let (folder, path) = (&settings.folder, settings.folder.join("progress.json"));
        fs::create_dir_all(folder).map_err(|cause| LearnError::Folder(folder.clone(), cause))?;
        let lock = Appender::open(&folder.join("lock"), FileKind::LearningState, &[])?;
        let progress =
            Progress::read(&path, settings.variant).map_err(|cause| LearnError::Progress(path.clone(), cause))?;
        let file = Replacer::open(&path, FileKind::LearningState, &[])?;
        file.write(progress.text())?;
        Ok(Self { settings, progress, file, _lock: lock, clock: Instant::now(), on_progress })
    }

    pub fn spent(&self) -> f64 {
        self.progress.spent + self.clock.elapsed().as_secs_f64()
    }

    /// Reports, and saves the time now and then. A save that fails here fails again at the end of the step.
    fn tick(&mut self, step: &str) {
        (self.on_progress)(self.spent(), &format!("generation {}, {step}", self.progress.generation));
        if self.clock.elapsed() > SAVE_INTERVAL {
            let _ = self.save();
        }
    }

    fn save(&mut self) -> Result<(), WriteError> {
        (self.progress.spent, self.clock) = (self.spent(), Instant::now());
        self.file.write(self.progress.text())
    }

    /// The seconds for the generation at work, if there is time for it.
    fn generation_length(&self) -> Option<f64> {
        let (total, began) = (self.settings.time.as_secs_f64(), self.progress.began);
        let (usual, left) = ((FIRST_SHARE * total).max(GROWTH * began), total * (1.0 - LAST_MATCH_SHARE) - began);
        let is_due = left > usual / 2.0 || self.progress.best.is_none() || self.progress.epochs.is_some();
        is_due.then_some(if left < 2.0 * usual { left.max(0.0) } else { usual })
    }

    /// `None` once the time is used up.
    pub fn next_generation(&mut self) -> Result<Option<GenerationReport>, LearnError> {
        let Some(length) = self.generation_length() else { return Ok(None) };
        let (number, settings) = (self.progress.generation, self.settings);
        let self_play = self.self_play_settings(self.player()?, u64::from(number))?;
        let files: Vec<_> =
            (number.saturating_sub(WINDOW) + 1..=number).map(|old| settings.path(old, "games")).collect();
        let bytes = || files.iter().filter_map(|file| Some(fs::metadata(file).ok()?.len())).sum::<u64>() as f64;
        if self.progress.epochs.is_none() {
            self.play_games(&self_play, self.progress.began + SELF_PLAY_SHARE * length)?;
            let affordable = TRAINING_SHARE * length * self.progress.training_rate / bytes();
            self.progress.epochs = Some(affordable.clamp(2.0, MAX_EPOCHS) as u32);
            self.save()?;
        }
        self.train(&files, bytes())?;

        self.tick("match");
        let (net, rival) = (settings.path(number, "net"), SelfPlaySettings { seed: !self_play.seed, ..self_play });
        let pairs = gate::play(&rival, &settings.net(&net)?, settings.threads, after(MATCH_SHARE * length))?;
        let is_promoted = pairs.score() >= 0.5;
        if is_promoted || !self.progress.best_plays {
            self.publish(number)?;
            (self.progress.best, self.progress.best_plays) = (Some(number), is_promoted);
        }
        (self.progress.generation, self.progress.began, self.progress.epochs) = (number + 1, self.spent(), None);
        self.save()?;
        Ok(Some(GenerationReport { number, pairs, is_promoted }))
    }

    fn publish(&self, generation: u32) -> Result<(), LearnError> {
        let net = nets::read(&self.settings.path(generation, "net"), self.settings.variant)?;
        Ok(Replacer::open(&self.settings.net_path(), FileKind::Net, &[])?.write(net.to_bytes())?)
    }

    /// The best net against the evaluation that the engine has without it.
    pub fn last_match(&self) -> Result<Pairs, LearnError> {
        let settings = self.settings;
        (self.on_progress)(self.spent(), "last match");
        if let Some(best) = self.progress.best.filter(|_| !settings.net_path().exists()) {
            self.publish(best)?;
        }
        let rival = self.self_play_settings(Evaluator::strongest(settings.variant), 0)?;
        let deadline = after(LAST_MATCH_SHARE * settings.time.as_secs_f64());
        Ok(gate::play(&rival, &settings.net(&settings.net_path())?, settings.threads, deadline)?)
    }

    fn player(&self) -> Result<Evaluator, UnusableNet> {
        match self.progress.best.filter(|_| self.progress.best_plays) {
            Some(generation) => self.settings.net(&self.settings.path(generation, "net")),
            None => Ok(Evaluator::strongest(self.settings.variant)),
        }
    }

    fn self_play_settings(&self, evaluator: Evaluator, generation: u64) -> io::Result<SelfPlaySettings> {
        let mut self_play = SelfPlaySettings {
            variant: self.settings.variant,
            is_chess960: false,
            seed: self.settings.seed.wrapping_mul(1000).wrapping_add(generation),
            evaluator,
            nodes: self.settings.nodes,
            random_plies: 4..=12,
            sampled_plies: 0..=0,
            largest_opening_score: MATE,
            resign_score: WINNING_SCORE,
            chess960_share: 0.0,
        };
        // Where one side starts far ahead, the usual window would pass no opening.
        let mut player = SelfPlayer::new(&self_play)?;
        let mut scores: Vec<Score> = (0..MIN_GAMES)
            .map(|index| {
                let game = Game::new(&player.opening(index));
                player.searcher.search(&game, &Limits::soft_nodes(self.settings.nodes)).best().score.abs()
            })
            .collect();
        scores.sort_unstable();
        self_play.largest_opening_score = scores[scores.len() / 3].max(USUAL_OPENING_SCORE);
        Ok(self_play)
    }

    fn play_games(&mut self, self_play: &SelfPlaySettings, until: f64) -> Result<(), DatagenError> {
        let path = self.settings.path(self.progress.generation, "games");
        let datagen = Datagen::open(&path, self_play, u64::MAX, self.settings.threads, &[])?;
        let mut games = datagen.games_done();
        let goes_on = || {
            games += 1;
            self.tick("self-play");
            games < MIN_GAMES || self.spent() < until
        };
        datagen.play(goes_on).map(drop)
    }

    fn train(&mut self, files: &[PathBuf], bytes: f64) -> Result<(), LearnError> {
        let (settings, epochs, started) = (self.settings, self.progress.epochs.unwrap_or(1), Instant::now());
        let embedded = Net::embedded(settings.variant).map(|_| PathBuf::from("embedded"));
        let rate = if embedded.is_some() {
            0.0006
        } else if self.progress.best.is_some() {
            0.002
        } else {
            0.004
        };
        let training = TrainingSettings {
            files: files.to_vec(),
            variant: Some(settings.variant),
            output: settings.path(self.progress.generation, "net"),
            parent: self.progress.best.map(|best| settings.path(best, "net")).or_else(|| embedded.clone()),
            // A net that began from nothing knows little that the games of the last generations do not.
            rehearsal: embedded.is_none().then_some(0.0),
            width: None,
            buckets: None,
            // Few games need small batches, to make enough steps.
            schedule: TrainingSchedule {
                epochs,
                batch: (bytes as usize >> 12).clamp(64, 2048),
                rate,
                boost: Boost::NONE,
                weight_decay: 0.05,
                huber: 1.0,
                seed: settings.seed,
            },
            result_weight: 0.1,
            lookahead: 0.75,
            copies: 1,
            threads: settings.threads,
        };
        let mut run = TrainingRun::open(&training, |_, _| {}).map_err(|error| match error {
            TrainingError::TooFewGames => LearnError::NothingToLearn(settings.variant),
            other => other.into(),
        })?;
        let is_resumed = run.trainer.epochs_done > 0;
        while run.epochs_left() > 0 {
            run.run_epoch(|_| self.tick("training"))?;
        }
        run.finish()?;
        if !is_resumed {
            self.progress.training_rate = bytes * f64::from(epochs) / started.elapsed().as_secs_f64().max(1e-3);
        }
        Ok(())
    }
}

fn after(seconds: f64) -> Instant {
    Instant::now() + Duration::from_secs_f64(seconds)
}
