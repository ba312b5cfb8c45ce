//! What a file holds, told from its first bytes, since its name may be anything.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::error::WriteCause;

const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FileKind {
    Net,
    Policy,
    SelfPlayGames,
    Checkpoint,
    Table,
    MatchState,
    /// The settings and totals of a match, as fastchess keeps them.
    MatchConfig,
    LearningState,
    TuningState,
    /// PGN that names its players.
    PlayedGames,
    PgnBook,
    /// The output of `sprat analyse`. The next analysis replaces it, so no played game may be added to it.
    AnnotatedGames,
    /// Lines of FEN or EPD.
    Positions,
    Page,
    DebugLog,
    /// Sprat only reads these.
    Variants,
}

impl FileKind {
    /// `None` for an empty file, and for one that Sprat does not write.
    fn of(head: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(head);
        let text = text.trim_start_matches('\u{FEFF}').trim_start();
        let starts = [
            ("SPRATNET", Self::Net),
            ("SPRATPOL", Self::Policy),
            ("SPRATCHK", Self::Checkpoint),
            ("SPRATTBL", Self::Table),
            ("SPRG", Self::SelfPlayGames),
            ("<!DOCTYPE html>", Self::Page),
        ];
        if let Some((_, kind)) = starts.into_iter().find(|(start, _)| text.starts_with(start)) {
            return Some(kind);
        }
        let names_player = |line: &str| line.starts_with("[White \"") && !line.starts_with("[White \"?\"");
        match text.split_ascii_whitespace().take(4).collect::<Vec<_>>()[..] {
            [time, "<-" | "->", ..] if time.ends_with('Z') => Some(Self::DebugLog),
            [board, "w" | "b", ..] if board.contains('/') => Some(Self::Positions),
            _ if text.contains("[SpratAnalysis \"") => Some(Self::AnnotatedGames),
            ["[Event", "\"?\"]", "[Result", "\"*\"]"] => Some(Self::PgnBook),
            _ if text.lines().any(names_player) => Some(Self::PlayedGames),
            _ if text.contains("\"learning_version\":") => Some(Self::LearningState),
            _ if text.contains("\"tuning_version\":") => Some(Self::TuningState),
            _ if text.lines().any(|line| line.starts_with("startFen")) => Some(Self::Variants),
            _ if text.contains("\"autosaveinterval\":") => Some(Self::MatchConfig),
            _ if text.contains("\"book_checksum\":") => Some(Self::MatchState),
            _ => None,
        }
    }

    pub fn matches(self, head: &[u8]) -> bool {
        Self::of(head) == Some(self)
    }

    /// A book may replace a book of either format.
    pub(super) fn ensure_it_may_replace(self, head: &[u8]) -> Result<(), WriteCause> {
        let is_book = |kind| matches!(kind, Self::PgnBook | Self::Positions);
        match Self::of(head) {
            Some(found) if found != self && !(is_book(found) && is_book(self)) => Err(self.in_place_of(found)),
            _ => Ok(()),
        }
    }

    pub(super) fn ensure_it_may_extend(self, head: &[u8]) -> Result<(), WriteCause> {
        match Self::of(head) {
            Some(found) if found != self => Err(self.in_place_of(found)),
            None if self != Self::SelfPlayGames && is_binary(head) => Err(WriteCause::NotText),
            _ => Ok(()),
        }
    }

    fn in_place_of(self, found: Self) -> WriteCause {
        WriteCause::OtherKind { found: found.description(), wanted: self.description() }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Net => "a net",
            Self::Policy => "a policy net",
            Self::SelfPlayGames => "self-play games",
            Self::Checkpoint => "a training checkpoint",
            Self::Table => "an endgame table",
            Self::MatchState => "the state of a match",
            Self::LearningState => "the state of a learning run",
            Self::TuningState => "the state of a tuning run",
            Self::MatchConfig => "the configuration of a match",
            Self::Variants => "variants",
            Self::PlayedGames => "played games",
            Self::AnnotatedGames => "an earlier analysis",
            Self::PgnBook => "a PGN opening book",
            Self::Positions => "FEN or EPD positions",
            Self::Page => "an HTML page",
            Self::DebugLog => "a debug log",
        }
    }
}

/// The first bytes of a regular file; none if it may only be written.
pub(super) fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)) {
        Err(error) if error.kind() != io::ErrorKind::PermissionDenied => Err(error),
        _ => Ok(head),
    }
}

/// Zeros at the end do not count, since a power cut can leave them in any file.
fn is_binary(head: &[u8]) -> bool {
    head.iter().rev().skip_while(|&&byte| byte == 0).any(|&byte| byte == 0)
}
