//! The transposition table (TT), shared by all threads without locks.
//!
//! A cluster holds three entries and one word with 21 bits of each one's key. A race or a collision can pair a key with
//! the wrong entry, so a TT move is always checked before it is played.

use std::{io, sync::atomic::Ordering::Relaxed};

use crate::{
    chess::{INFINITE, Move, Position, Score, is_decisive},
    platform::{
        cpu, memory,
        pages::{Cluster, Pages},
    },
};

const WAYS: usize = 3;
const TAG_BITS: usize = 21;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const AGES: u8 = 32;

/// Stands for a score or an evaluation that is not known.
pub const NO_SCORE: Score = -INFINITE - 1;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Bound {
    None,
    Lower,
    Upper,
    Exact,
}

impl Bound {
    /// What a fail-soft `score` means for the window that it was searched with.
    #[inline(always)]
    pub fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match (score >= beta, score > alpha) {
            (true, _) => Self::Lower,
            (_, true) => Self::Exact,
            _ => Self::Upper,
        }
    }

    /// Whether the true value is surely on the same side of `threshold` as `score`.
    #[inline(always)]
    pub fn allows_cutoff(self, score: Score, threshold: Score) -> bool {
        self as u8 & if score >= threshold { Self::Lower as u8 } else { Self::Upper as u8 } != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TtEntry {
    pub best: Move,
    pub score: Score,
    /// The static evaluation, before any correction.
    pub eval: Score,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub tt_pv: bool,
}

impl TtEntry {
    pub const MISS: Self =
        Self { best: Move::NULL, score: NO_SCORE, eval: NO_SCORE, depth: -1, bound: Bound::None, tt_pv: false };

    #[inline(always)]
    pub fn has_quiet_move(&self) -> bool {
        self.best.is_quiet() & !self.best.is_null()
    }

    /// The depth is stored plus one, so that no entry is all zeros.
    #[inline(always)]
    fn pack(self, age: u8, ply: usize) -> u64 {
        let flags = self.bound as u8 | u8::from(self.tt_pv) << 2 | age << 3;
        u64::from(self.best.bits())
            | u64::from(shift_mate_by_ply(self.score, ply as Score) as u16) << 16
            | u64::from(self.eval as u16) << 32
            | u64::from(self.depth.min(254) as u8 + 1) << 48
            | u64::from(flags) << 56
    }

    #[inline(always)]
    fn unpack(word: u64, ply: usize) -> Self {
        Self {
            best: Move::from_bits(word as u16),
            score: shift_mate_by_ply(Score::from((word >> 16) as i16), -(ply as Score)),
            eval: Score::from((word >> 32) as i16),
            depth: depth_of(word),
            bound: match word >> 56 & 3 {
                0 => Bound::None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            tt_pv: word >> 58 & 1 != 0,
        }
    }
}

#[inline(always)]
fn depth_of(word: u64) -> i32 {
    i32::from((word >> 48) as u8) - 1
}

#[inline(always)]
fn age_of(word: u64) -> u8 {
    (word >> 59) as u8
}

/// Mates are stored by their distance from the position, and used by their distance from the root.
#[inline(always)]
fn shift_mate_by_ply(score: Score, plies: Score) -> Score {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

pub struct TranspositionTable {
    pages: Pages,
    age: u8,
}

impl TranspositionTable {
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Self::in_place_of(0, megabytes)
    }

    /// On failure the old table stays. It is freed before the new one is written to.
    pub fn resize(&mut self, megabytes: usize) -> io::Result<()> {
        *self = Self::in_place_of(size_of_val(self.pages.clusters()), megabytes)?;
        // Touches every page now, so that no search pays for it on the clock.
        self.clear();
        Ok(())
    }

    fn in_place_of(old_bytes: usize, megabytes: usize) -> io::Result<Self> {
        let bytes = megabytes.saturating_mul(1 << 20);
        memory::ensure_room(bytes as u64, bytes.saturating_sub(old_bytes) as u64)?;
        Ok(Self { pages: Pages::new(bytes)?, age: 0 })
    }

    pub fn clear(&mut self) {
        self.pages.zero();
        self.age = 0;
    }

    /// Lets the entries of earlier searches give way.
    pub fn new_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    pub fn view(&self) -> TtView<'_> {
        TtView { clusters: self.pages.clusters(), age: self.age }
    }
}

/// A table as one search uses it. Each thread holds a copy, which saves a pointer hop on every probe.
#[derive(Clone, Copy)]
pub struct TtView<'a> {
    clusters: &'a [Cluster],
    age: u8,
}

impl<'a> TtView<'a> {
    #[inline(always)]
    fn cluster(self, key: u64) -> &'a Cluster {
        let count = self.clusters.len() as u64;
        // The same high half, where a 128-bit product would be a library call.
        let index = if cfg!(target_pointer_width = "32") {
            ((key >> 32) * count + (((key & 0xFFFF_FFFF) * count) >> 32)) >> 32
        } else {
            ((u128::from(key) * u128::from(count)) >> 64) as u64
        };
        &self.clusters[index as usize]
    }

    #[inline(always)]
    pub fn prefetch(self, key: u64) {
        // WebAssembly has no prefetch, and would still check the index.
        if !cfg!(target_arch = "wasm32") {
            cpu::prefetch(self.cluster(key));
        }
    }

    /// Memory takes longer to answer than a node takes, so this is called as soon as a move is thought of.
    #[inline(always)]
    pub fn prefetch_after(self, position: &Position, candidate: Move) {
        self.prefetch(position.likely_key_after(candidate));
    }

    #[inline(always)]
    pub fn probe(self, key: u64, ply: usize) -> TtEntry {
        let cluster = self.cluster(key);
        match find(cluster[WAYS].load(Relaxed), key) {
            Some(way) => TtEntry::unpack(cluster[way].load(Relaxed), ply),
            None => TtEntry::MISS,
        }
    }

    /// Replaces the position's own entry unless that is much deeper, or else the shallowest and oldest one.
    #[inline(always)]
    pub fn store(self, key: u64, ply: usize, mut entry: TtEntry) {
        let cluster = self.cluster(key);
        let tags = cluster[WAYS].load(Relaxed);
        if let Some(way) = find(tags, key) {
            let old = cluster[way].load(Relaxed);
            let is_outranked = entry.depth + 3 + 2 * i32::from(entry.tt_pv) < depth_of(old);
            if is_outranked && entry.bound != Bound::Exact && age_of(old) == self.age {
                return;
            }
            if entry.best.is_null() {
                entry.best = Move::from_bits(old as u16);
            }
            cluster[way].store(entry.pack(self.age, ply), Relaxed);
        } else {
            let worth = |way: usize| {
                let word = cluster[way].load(Relaxed);
                (depth_of(word) - 4 * i32::from(self.age.wrapping_sub(age_of(word)) % AGES)) << 2 | way as i32
            };
            let way = (worth(0).min(worth(1)).min(worth(2)) & 3) as usize;
            cluster[way].store(entry.pack(self.age, ply), Relaxed);
            cluster[WAYS].store(tags & !(TAG_MASK << (way * TAG_BITS)) | tag(key) << (way * TAG_BITS), Relaxed);
        }
    }

    #[inline(always)]
    pub fn remove(self, key: u64) {
        let cluster = self.cluster(key);
        let tags = cluster[WAYS].load(Relaxed);
        if let Some(way) = find(tags, key) {
            cluster[WAYS].store(tags & !(TAG_MASK << (way * TAG_BITS)), Relaxed);
            cluster[way].store(0, Relaxed);
        }
    }

    /// The thousandths of a sample that this search has written.
    pub fn hashfull(self) -> u16 {
        let words = self.clusters.iter().flat_map(|cluster| &cluster[..WAYS]).map(|word| word.load(Relaxed));
        words.take(1000).filter(|&word| word != 0 && age_of(word) == self.age).count() as u16
    }
}

/// Never zero, which marks an empty way.
#[inline(always)]
fn tag(key: u64) -> u64 {
    (key & TAG_MASK).max(1)
}

/// Compares all three tags at once: subtracting one from a field borrows through its top bit only if it is zero.
#[inline(always)]
fn find(tags: u64, key: u64) -> Option<usize> {
    const ONES: u64 = 1 | 1 << TAG_BITS | 1 << (2 * TAG_BITS);
    let differences = tags ^ (tag(key) * ONES);
    let zeros = differences.wrapping_sub(ONES) & !differences & ONES << (TAG_BITS - 1);
    (zeros != 0).then(|| zeros.trailing_zeros() as usize / TAG_BITS % 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{mate_in, mated_in};

    fn entry(score: Score, depth: i32) -> TtEntry {
        TtEntry { best: Move::from_bits(0x1234), score, eval: -77, depth, bound: Bound::Lower, tt_pv: true }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_position() {
        let tt = TranspositionTable::new(1).unwrap();
        for (stored, found) in [(mate_in(9), mate_in(7)), (mated_in(8), mated_in(6)), (-35, -35)] {
            tt.view().store(42, 5, entry(stored, 3));
            assert_eq!(tt.view().probe(42, 3), entry(found, 3));
        }
        assert_eq!(tt.view().probe(43, 3), TtEntry::MISS);
        assert_eq!(tt.view().probe(0, 3), TtEntry::MISS);
    }

    #[test]
    fn a_full_cluster_drops_its_shallowest_entry() {
        let tt = TranspositionTable::new(1).unwrap();
        for (key, depth) in [(1, 9), (2, 2), (3, 7), (4, 0)] {
            tt.view().store(key, 0, entry(0, depth));
        }
        assert_eq!([1, 2, 3, 4].map(|key| tt.view().probe(key, 0).depth), [9, -1, 7, 0]);
    }
}
