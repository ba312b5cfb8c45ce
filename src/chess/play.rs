//! Making moves.

use super::{
    Castling, Position, attacks, fills,
    position::{FILLER, OURS, THEIRS},
    zobrist,
};
use crate::{
    chess::{Bitboard, Color, Move, MoveError, Piece, PieceKind, Square},
    platform::cpu::{Cpu, Portable},
};

/// A piece on a square, or no piece, as one small number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct PieceSquare(u16);

impl PieceSquare {
    /// A power of two, so that a mask replaces the bounds check.
    pub const COUNT: usize = 1024;
    pub const NONE: Self = Self(Self::COUNT as u16 - 1);

    #[inline(always)]
    pub fn new((piece, square): (Piece, Square)) -> Self {
        Self((piece.index() * 64 + square.index()) as u16)
    }

    #[inline(always)]
    pub fn from_index(index: u16) -> Self {
        Self(index)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// The pieces that a move lifted and set down, for whoever keeps state in step with the board. It fits a register.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(8))]
pub struct DirtyPieces {
    pub removed: PieceSquare,
    pub added: PieceSquare,
    pub captured: PieceSquare,
    /// If so, the rook has moved too.
    pub is_castling: bool,
}

impl DirtyPieces {
    pub const PASS: Self =
        Self { removed: PieceSquare::NONE, added: PieceSquare::NONE, captured: PieceSquare::NONE, is_castling: false };
}

/// Each piece's part of [`Position::correction_keys`].
const CORRECTION_BITS: [u64; Piece::COUNT] = {
    let (pawns, white, black) = (0xFFFF, 0xFFFF << 16, 0xFFFF << 32);
    [pawns, pawns, white, black, white, black, white, black, white, black, white, black]
};

impl Position {
    /// Adds or removes a piece on each of `squares`, whose keys make up `key`.
    #[inline(always)]
    fn toggle(&mut self, piece: Piece, side: usize, squares: Bitboard, key: u64) {
        self.kinds[piece.kind().index()] ^= squares;
        self.sides[side] ^= squares;
        self.key ^= key;
        self.correction_keys ^= key & CORRECTION_BITS[piece.index()];
    }

    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(
            piece,
            piece.color().index() ^ self.side.index(),
            Bitboard::of(square),
            zobrist::piece(piece, square),
        );
        self.board[square.index()] = piece;
    }

    fn remove(&mut self, square: Square) -> (Piece, Square) {
        let piece = std::mem::replace(&mut self.board[square.index()], FILLER);
        self.toggle(
            piece,
            piece.color().index() ^ self.side.index(),
            Bitboard::of(square),
            zobrist::piece(piece, square),
        );
        (piece, square)
    }

    /// The position after a legal move.
    #[inline(always)]
    #[must_use]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play_unchecked(mv);
        next
    }

    /// Plays a move.
    ///
    /// # Errors
    ///
    /// If the move is not legal here. The position then stays as it was.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.check(mv).map(|()| _ = self.play_unchecked(mv))
    }

    /// Plays a legal move.
    pub(crate) fn play_unchecked(&mut self, mv: Move) -> DirtyPieces {
        self.play_on(Portable, mv)
    }

    /// [`Self::play_unchecked`] for hot code.
    #[inline(always)]
    pub(crate) fn play_on(&mut self, cpu: impl Cpu, mv: Move) -> DirtyPieces {
        let (us, from, to) = (self.side, mv.from(), mv.to());
        let piece = self.moved_piece(mv);
        let change = if mv.is_special() { self.move_specially(mv) } else { self.move_plainly(mv) };
        if self.castling.any() {
            self.revoke_castling(piece, from, to);
        }
        let is_pawn_move = piece.kind() == PieceKind::Pawn;
        let is_irreversible = is_pawn_move | mv.is_capture();
        let kept = u16::from(is_irreversible).wrapping_sub(1);
        self.halfmove_clock = self.halfmove_clock.saturating_add(1) & kept;
        self.repeatable_plies = self.repeatable_plies.saturating_add(1) & kept;
        self.switch_side(cpu);
        let is_two_ranks_away = (to.index() + 16).wrapping_sub(from.index()) & !32 == 0;
        if is_pawn_move & is_two_ranks_away && !mv.is_special() {
            self.offer_en_passant(from.offset(us.forward()));
        }
        change
    }

    #[inline(always)]
    fn move_plainly(&mut self, mv: Move) -> DirtyPieces {
        let (from, to) = (mv.from(), mv.to());
        let (piece, victim) = (self.board[from.index()], self.board[to.index()]);
        let key = zobrist::piece(piece, from) ^ zobrist::piece(piece, to);
        self.toggle(piece, OURS, Bitboard::of(from) | Bitboard::of(to), key);
        let mut captured = PieceSquare::NONE;
        if mv.is_capture() {
            self.toggle(victim, THEIRS, Bitboard::of(to), zobrist::piece(victim, to));
            captured = PieceSquare::new((victim, to));
        }
        (self.board[from.index()], self.board[to.index()]) = (FILLER, piece);
        DirtyPieces {
            removed: PieceSquare::new((piece, from)),
            added: PieceSquare::new((piece, to)),
            captured,
            is_castling: false,
        }
    }

    #[cold]
    fn move_specially(&mut self, mv: Move) -> DirtyPieces {
        let (us, to, removed) = (self.side, mv.to(), self.remove(mv.from()));
        let mut added = (mv.promotion().map_or(removed.0, |kind| Piece::new(us, kind)), to);
        let mut captured = PieceSquare::NONE;
        if mv.is_castling() {
            let (castling, rook) = (Castling::new(self.rules, mv.from(), to), self.remove(to));
            self.put(rook.0, castling.rook_to);
            added.1 = castling.king_to;
        } else if mv.is_capture() {
            captured = PieceSquare::new(self.remove(if mv.is_en_passant() { to.offset(-us.forward()) } else { to }));
        }
        self.put(added.0, added.1);
        let (removed, added) = (PieceSquare::new(removed), PieceSquare::new(added));
        DirtyPieces { removed, added, captured, is_castling: mv.is_castling() }
    }

    /// Gives the turn away without a move. The mover must not be in check.
    #[inline(always)]
    pub(crate) fn play_null(&mut self, cpu: impl Cpu) {
        debug_assert!(!self.in_check());
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.repeatable_plies = 0;
        self.switch_side(cpu);
    }

    /// The key after a move, ignoring its rarer effects: good enough to prefetch by.
    #[inline(always)]
    pub(crate) fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.board[mv.from().index()];
        let captured = zobrist::piece(self.board[mv.to().index()], mv.to()) * u64::from(mv.is_capture());
        self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::piece(piece, mv.from()) ^ zobrist::piece(piece, mv.to()) ^ captured
    }

    #[inline(always)]
    pub(crate) fn switch_side(&mut self, cpu: impl Cpu) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.fullmove_number = self.fullmove_number.saturating_add(u32::from(self.side == Color::Black));
        self.side = !self.side;
        self.sides = [self.sides[1], self.sides[0]];
        self.key ^= zobrist::BLACK_TO_MOVE;
        self.update_threats(cpu);
    }

    #[inline(always)]
    fn revoke_castling(&mut self, piece: Piece, from: Square, to: Square) {
        let mut touched = Bitboard::of(from) | Bitboard::of(to);
        if piece.kind() == PieceKind::King {
            touched |= self.ours();
        }
        for rook in self.castling & touched {
            self.key ^= zobrist::castling(rook);
        }
        self.castling &= !touched;
    }

    /// Records the square that a double step crossed, if the side to move can legally capture on it.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, crossed: Square) {
        if self.rules.en_passant_regions[self.side.index()].contains(crossed)
            && self.en_passant_capturers(crossed).any()
        {
            self.en_passant = Some(crossed);
            self.key ^= zobrist::en_passant(crossed);
        }
    }

    #[inline(always)]
    pub(super) fn update_threats(&mut self, cpu: impl Cpu) {
        let blockers = self.occupied() ^ self.pieces(self.side, PieceKind::King);
        self.threats = self.attacked_by(cpu, !self.side, self.theirs(), blockers);
        self.find_checks_and_pins();
    }

    /// The squares that `pieces`, which are all those of `color`, attack.
    #[inline(always)]
    pub(super) fn attacked_by(&self, cpu: impl Cpu, color: Color, pieces: Bitboard, blockers: Bitboard) -> Bitboard {
        fills::attacks(cpu, pieces & self.by_kind(PieceKind::Knight), self.sliders(pieces, blockers))
            | attacks::pawns(color, pieces & self.by_kind(PieceKind::Pawn))
            | attacks::king((pieces & self.by_kind(PieceKind::King)).first())
    }

    #[inline(always)]
    fn find_checks_and_pins(&mut self) {
        let (king, theirs, occupied) = (self.king(self.side), self.theirs(), self.occupied());
        let leapers = attacks::knight(king) & self.by_kind(PieceKind::Knight)
            | attacks::pawn(self.side, king) & self.by_kind(PieceKind::Pawn);
        let aimed =
            attacks::diagonals(king) & self.diagonal_sliders() | attacks::straights(king) & self.straight_sliders();
        let (mut checkers, mut shields) = (leapers & theirs, Bitboard::EMPTY);
        for slider in aimed & theirs {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= if blockers.is_empty() { Bitboard::of(slider) } else { Bitboard::EMPTY };
            shields |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & !theirs;
    }
}
