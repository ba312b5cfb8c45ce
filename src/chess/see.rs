//! Static exchange evaluation (SEE): what a move wins once both sides have traded on its target.

use super::{Position, attacks, position::THEIRS};
use crate::{
    chess::{Bitboard, Move, PieceKind, Score},
    platform::cpu::Cpu,
};

#[inline(always)]
pub const fn see_value(kind: PieceKind) -> Score {
    // Static, or the compiler builds the table on the stack at each use.
    static VALUES: [Score; 6] = [100, 300, 300, 500, 900, 0];
    VALUES[kind.index()]
}

impl Position {
    /// The material that a move takes or makes, before any reply.
    #[inline(always)]
    pub(crate) fn material_gain(&self, mv: Move) -> Score {
        let taken = see_value(self.captured_kind(mv)) * Score::from(mv.is_capture());
        taken + mv.promotion().map_or(0, |kind| see_value(kind) - see_value(PieceKind::Pawn))
    }

    /// Whether the exchange that a move starts wins at least `threshold`. Each side captures with its cheapest piece
    /// and may stop at any time; pins are ignored.
    #[inline(always)]
    pub(crate) fn see_ge(&self, mv: Move, threshold: Score) -> bool {
        let mut balance = self.material_gain(mv) - threshold;
        if balance < 0 || mv.is_castling() {
            return balance >= 0;
        }
        balance -= see_value(mv.promotion().unwrap_or(self.moved_piece(mv).kind()));
        let target = mv.to();
        // A slider that hides behind the moving piece attacks its origin.
        let is_unopposed = (self.threats & (Bitboard::of(mv.from()) | Bitboard::of(target))).is_empty();
        if (balance >= 0) | is_unopposed & !mv.is_en_passant() {
            return true;
        }
        // The commonest way to lose a piece, and the cheapest to see.
        let is_pawn_guarded = (attacks::pawn(self.side, target) & self.theirs() & self.by_kind(PieceKind::Pawn)).any();
        if is_pawn_guarded & (balance + see_value(PieceKind::Pawn) < 0) {
            return false;
        }
        let mut occupied = self.occupied() ^ Bitboard::of(mv.from());
        if mv.is_en_passant() {
            occupied ^= Bitboard::of(target.offset(-self.side.forward()));
        }
        let mut attackers = self.attackers(target, occupied) & occupied;
        // The side that is behind unless it captures.
        let mut behind = THEIRS;
        loop {
            let own = attackers & self.sides[behind];
            if own.is_empty() {
                break;
            }
            let kind = self.cheapest(own);
            if kind == PieceKind::King && (attackers & !own).any() {
                break;
            }
            behind ^= 1;
            balance = -balance - 1 - see_value(kind);
            if balance >= 0 {
                break;
            }
            occupied ^= Bitboard::of((own & self.by_kind(kind)).first());
            attackers |= attacks::bishop(target, occupied) & self.diagonal_sliders()
                | attacks::rook(target, occupied) & self.straight_sliders();
            attackers &= occupied;
        }
        behind == THEIRS
    }

    /// For each kind of the mover's pieces, the squares where a cheaper enemy would take it.
    #[inline(always)]
    pub(crate) fn reach_of_cheaper_enemies(&self) -> [Bitboard; 6] {
        let (enemy, occupied) = (|kind| self.theirs() & self.by_kind(kind), self.occupied());
        let by_pawns = attacks::pawns(!self.side, enemy(PieceKind::Pawn));
        let mut by_minors = by_pawns;
        for square in enemy(PieceKind::Knight) {
            by_minors |= attacks::knight(square);
        }
        for square in enemy(PieceKind::Bishop) {
            by_minors |= attacks::bishop(square, occupied);
        }
        let mut by_rooks = by_minors;
        for square in enemy(PieceKind::Rook) {
            by_rooks |= attacks::rook(square, occupied);
        }
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY]
    }

    /// The enemy pieces that the mover attacks and nothing defends, or that it attacks with a pawn and are worth more.
    #[inline(always)]
    pub(crate) fn prey(&self, cpu: impl Cpu) -> Bitboard {
        let (ours, pawns) = (self.ours(), self.by_kind(PieceKind::Pawn));
        let by_pawns = attacks::pawns(self.side, ours & pawns);
        let reach = self.attacked_by(cpu, self.side, ours, self.occupied());
        self.theirs() & (reach & !self.threats | by_pawns & !pawns)
    }

    #[inline(always)]
    fn cheapest(&self, pieces: Bitboard) -> PieceKind {
        let mut present = 1_u32 << PieceKind::King.index();
        for index in 0..PieceKind::King.index() {
            present |= u32::from((self.kinds[index] & pieces).any()) << index;
        }
        PieceKind::ALL[present.trailing_zeros() as usize]
    }
}
