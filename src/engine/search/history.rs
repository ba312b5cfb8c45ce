//! History heuristics: butterfly, capture and continuation history for move ordering, and correction history for the
//! errors of the evaluation.

use bytemuck::Zeroable;

use super::Params;
use crate::chess::{Move, Piece, PieceSquare, Position, Score, Square};

/// No entry leaves this range, so three of them and a bonus fit a move's 16-bit score.
const LIMIT: i32 = 8192;
const CORRECTIONS: usize = 6;
const CORRECTION_SLOTS: usize = 16_384;

/// An earlier move by its piece and target, which indexes continuation history.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PieceTo(u16);

impl PieceTo {
    /// A pass, or a ply before the root.
    pub const NONE: Self = Self(Piece::COUNT as u16 * 64);
    const COUNT: usize = Self::NONE.0 as usize + 1;

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self((position.moved_piece(mv).index() * 64 + mv.to().index()) as u16)
    }

    /// [`Self::NONE`] becomes one that stands for no piece.
    #[inline(always)]
    pub fn arrival(self) -> PieceSquare {
        PieceSquare::from_index(self.0)
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A quiet move by its side, its squares, and whether they are attacked.
#[derive(Clone, Copy)]
pub struct ButterflyIndex(u16);

impl ButterflyIndex {
    pub const NONE: Self = Self(0);
    const ROW: usize = 2 * 64;
    const COUNT: usize = 2 * Self::ROW * Self::ROW;

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self((Self::row(position, mv.from()) * Self::ROW + Self::column(position, mv.to())) as u16)
    }

    #[inline(always)]
    fn row(position: &Position, from: Square) -> usize {
        2 * Self::column(position, from) + position.side_to_move().index()
    }

    #[inline(always)]
    fn column(position: &Position, square: Square) -> usize {
        2 * square.index() + usize::from(position.threats().contains(square))
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// The opponent's last move, and the mover's own.
pub type Continuations = [PieceTo; 2];

#[derive(Zeroable)]
pub struct Histories {
    quiet: [i16; ButterflyIndex::COUNT],
    /// By piece, target and victim; a promotion without a capture has the pawn's slot.
    noisy: [[[i16; 8]; 64]; Piece::COUNT],
    /// By an earlier move, then piece and target.
    continuation: [[[i16; 64]; Piece::COUNT]; PieceTo::COUNT],
    /// By each of [`correction_slots`].
    corrections: [[i16; CORRECTION_SLOTS]; CORRECTIONS],
}

/// What makes positions alike: the pawns, each colour's other pieces, the last move, the last two moves, and the
/// mover's pieces under attack.
#[inline(always)]
fn correction_slots(position: &Position, [last, earlier]: Continuations) -> [usize; CORRECTIONS] {
    let [pawns, white, black] = position.correction_keys().map(usize::from);
    let hash = |bits: u64| (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 51) as usize;
    let last_two = hash((earlier.index() * PieceTo::COUNT + last.index()) as u64);
    let attacked = hash((position.threats() & position.ours()).0);
    let slot = |key: usize| (2 * key + position.side_to_move().index()) % CORRECTION_SLOTS;
    [slot(pawns), slot(white), slot(black), last.index(), last_two, slot(attacked)]
}

/// Moves an entry towards the bonus's end of the range, more slowly the nearer it is.
#[inline(always)]
fn apply_gravity(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}

impl Histories {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, continuations: Continuations, mv: Move) -> i32 {
        self.quiet_from(position, continuations, mv.from())(mv.to())
    }

    /// The same by target, for the moves of one piece.
    #[inline(always)]
    pub fn quiet_from(
        &self,
        position: &Position,
        continuations: Continuations,
        from: Square,
    ) -> impl Fn(Square) -> i32 {
        let piece = position.piece_on(from).index();
        let butterfly = &self.quiet.as_chunks::<{ ButterflyIndex::ROW }>().0[ButterflyIndex::row(position, from)];
        let answers = &self.continuation[continuations[0].index()][piece];
        let follow_ups = &self.continuation[continuations[1].index()][piece];
        #[inline(always)]
        move |to| {
            i32::from(butterfly[ButterflyIndex::column(position, to)])
                + i32::from(answers[to.index()])
                + i32::from(follow_ups[to.index()])
        }
    }

    #[inline(always)]
    pub fn update_quiet(&mut self, position: &Position, continuations: Continuations, mv: Move, bonus: i32) {
        self.update_butterfly(ButterflyIndex::of(position, mv), bonus);
        self.update_continuation(continuations, PieceTo::of(position, mv), bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, butterfly: ButterflyIndex, bonus: i32) {
        apply_gravity(&mut self.quiet[butterfly.index()], bonus);
    }

    /// Forgets `share` hundredths, since the best moves change as the game goes on.
    #[inline(always)]
    pub fn decay_butterfly(&mut self, share: i32) {
        if share > 0 {
            let kept = i32::from(((100 - share) * 32_768 / 100) as i16);
            for entry in &mut self.quiet {
                *entry = ((i32::from(2 * *entry) * kept) >> 16) as i16;
            }
        }
    }

    /// Rewards the move `follow_up` as an answer to each of `continuations`.
    #[inline(always)]
    pub fn update_continuation(&mut self, continuations: Continuations, follow_up: PieceTo, bonus: i32) {
        for piece_to in continuations {
            apply_gravity(&mut self.continuation[piece_to.index()].as_flattened_mut()[follow_up.index()], bonus);
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy_by(position.moved_piece(mv), position, mv)
    }

    #[inline(always)]
    pub fn noisy_by(&self, piece: Piece, position: &Position, mv: Move) -> i32 {
        self.noisy[piece.index()][mv.to().index()][position.captured_kind(mv).index()].into()
    }

    #[inline(always)]
    pub fn update_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        apply_gravity(
            &mut self.noisy[position.moved_piece(mv).index()][mv.to().index()][position.captured_kind(mv).index()],
            bonus,
        );
    }

    /// How far searches have ended from the evaluation in positions like this one.
    #[inline(always)]
    pub fn correction(&self, position: &Position, continuations: Continuations, params: &Params) -> Score {
        let slots = correction_slots(position, continuations);
        let entry = |index: usize| i32::from(self.corrections[index][slots[index] % CORRECTION_SLOTS]);
        let weighted = entry(0) * params.correction_pawns
            + (entry(1) + entry(2)) * params.correction_pieces
            + entry(3) * params.correction_last_move
            + entry(4) * params.correction_last_moves
            + entry(5) * params.correction_threats;
        weighted / 1024
    }

    #[inline(always)]
    pub fn update_correction(&mut self, position: &Position, continuations: Continuations, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.corrections.iter_mut().zip(correction_slots(position, continuations)) {
            apply_gravity(&mut table[slot % CORRECTION_SLOTS], bonus);
        }
    }
}
