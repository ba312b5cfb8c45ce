//! Self-play games as checksummed frames, laid out in `docs/training.md`. A file has no header, so files concatenate.

use crate::chess::{
    Color, Move, Position, Score, Variant,
    notation::{Dialect, fen},
};

const MAGIC: &[u8; 4] = b"SPRG";
/// Version 2 adds `chess960` to the names of variants, and version 3 a line with the rules of any other. A game has the
/// lowest version that can hold it.
const VERSION: u8 = 3;
/// The magic, the version and the length of the payload.
const HEADER_BYTES: usize = 9;
/// More than the longest game takes. It bounds the work that a false header can cause.
const MAX_PAYLOAD_BYTES: usize = 1 << 17;
/// One game in this many is held out for validation.
const VALIDATION_STRIDE: u64 = 32;

/// One game with the search's score of each position, which makes its labels model-labelled.
#[derive(Clone, PartialEq, Debug)]
pub struct SelfPlayGame {
    pub seed: u64,
    /// The game's number under its seed.
    pub index: u64,
    /// Whether it was played as the variant Chess960. Some games of chess have such starts too.
    pub is_chess960: bool,
    pub start: Position,
    /// Each move with the mover's score before it.
    pub moves: Vec<(Move, Score)>,
    pub winner: Option<Color>,
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("it holds games of format version {0}, and this Sprat reads only versions up to {VERSION}")]
pub struct NewerFormat(u8);

impl SelfPlayGame {
    /// Each position with the move that was played and its score.
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move, Score)> {
        let mut next = self.start;
        self.moves.iter().map(move |&(mv, score)| {
            let position = next;
            next.play_unchecked(mv);
            (position, mv, score)
        })
    }

    pub fn is_held_out(&self) -> bool {
        self.index % VALIDATION_STRIDE == VALIDATION_STRIDE - 1
    }

    /// 0, 1 or 2 for a loss, a draw or a win.
    pub fn half_points(&self, color: Color) -> u8 {
        self.winner.map_or(1, |winner| 2 * u8::from(winner == color))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut payload = [self.seed.to_le_bytes(), self.index.to_le_bytes()].concat();
        payload.push(self.half_points(Color::White));
        let (variant, start) = (self.start.variant(), fen::write(&self.start));
        let (version, text) = match self.is_chess960 {
            true => (2, format!("chess960 {start}\n")),
            false if Variant::OF_VERSION_1.contains(&variant) => (1, format!("{variant} {start}\n")),
            false => (3, format!("{variant} {start}\n{}\n", variant.rules_text())),
        };
        payload.extend(text.bytes());
        for &(mv, score) in &self.moves {
            payload.extend([mv.bits().to_le_bytes(), (score as i16).to_le_bytes()].as_flattened());
        }
        let mut frame = [MAGIC.as_slice(), &[version], &(payload.len() as u32).to_le_bytes(), &payload].concat();
        frame.extend(crc32fast::hash(&frame).to_le_bytes());
        frame
    }

    fn from_payload(version: u8, payload: &[u8]) -> Option<Self> {
        let (seed, rest) = payload.split_first_chunk()?;
        let (index, rest) = rest.split_first_chunk()?;
        let (&half_points, rest) = rest.split_first()?;
        let (text, rest) = split_line(rest)?;
        let (name, start) = text.split_once(' ')?;
        let (dialect, rest) = if version < 3 {
            (name.parse().ok()?, rest)
        } else {
            let (rules, rest) = split_line(rest)?;
            (Dialect::of(Variant::from_rules_text(name, rules).ok()?), rest)
        };
        let start = fen::parse(start, Dialect::of(dialect.variant)).ok()?;
        let mut position = start;
        let moves = rest.as_chunks().0.iter().map(|&[a, b, c, d]| {
            let mv = Some(Move::from_bits(u16::from_le_bytes([a, b])));
            let mv = mv.filter(|&candidate| position.is_legal(candidate))?;
            position.play_unchecked(mv);
            Some((mv, i16::from_le_bytes([c, d]).into()))
        });
        Some(Self {
            seed: u64::from_le_bytes(*seed),
            index: u64::from_le_bytes(*index),
            is_chess960: dialect.chess960,
            start,
            moves: moves.collect::<Option<_>>()?,
            winner: *[Some(Color::Black), None, Some(Color::White)].get(usize::from(half_points))?,
        })
    }
}

fn split_line(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&bytes[..end]).ok()?, &bytes[end + 1..]))
}

/// The whole games of a file's bytes. Damage costs only the games that it touches.
pub struct GamesReader<'a> {
    rest: &'a [u8],
    /// The bytes so far that were part of no game.
    pub damaged_bytes: usize,
}

impl<'a> GamesReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, damaged_bytes: 0 }
    }

    /// The bytes after the last game that was read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The version and payload of the intact frame that starts here, and what follows it.
    fn frame(&self) -> Option<(u8, &'a [u8], &'a [u8])> {
        let (&[version, length @ ..], _) = self.rest.strip_prefix(MAGIC)?.split_first_chunk::<5>()?;
        let length = Some(u32::from_le_bytes(length) as usize).filter(|&length| length <= MAX_PAYLOAD_BYTES)?;
        let (frame, rest) = self.rest.split_at_checked(HEADER_BYTES + length)?;
        let (checksum, rest) = rest.split_first_chunk()?;
        (crc32fast::hash(frame).to_le_bytes() == *checksum).then(|| (version, &frame[HEADER_BYTES..], rest))
    }
}

/// Whether these bytes could be a game whose writing was cut off.
pub fn is_frame_start(bytes: &[u8]) -> bool {
    bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected)
}

impl Iterator for GamesReader<'_> {
    type Item = Result<SelfPlayGame, NewerFormat>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.rest.is_empty() {
            if let Some((version, payload, rest)) = self.frame() {
                let record = if (1..=VERSION).contains(&version) {
                    SelfPlayGame::from_payload(version, payload).map(Ok)
                } else {
                    Some(Err(NewerFormat(version)))
                };
                if record.is_some() {
                    self.rest = rest;
                    return record;
                }
            }
            self.rest = &self.rest[1..];
            self.damaged_bytes += 1;
        }
        None
    }
}
