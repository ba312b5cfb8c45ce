//! Stalemate as a defence.

use super::{Move, PieceKind, Position};

impl Position {
    /// Whether the mover is stalemated, or would be without a desperado: its last rook or queen, which can give check
    /// right beside the enemy king. The mover must not be in check.
    #[inline(always)]
    pub(crate) fn has_stalemate_defence(&self) -> bool {
        (self.our_flights().is_empty() & !self.non_pawn_material(self.side).several())
            && self.is_stalemate_or_has_desperado()
    }

    #[cold]
    fn is_stalemate_or_has_desperado(&self) -> bool {
        let free_pawns = self.ours() & self.by_kind(PieceKind::Pawn) & !self.pinned;
        if (free_pawns.forward(self.side)
            & self.rules.squares
            & !self.occupied()
            & !self.rules.promotion_zones[self.side.index()])
        .any()
        {
            return false;
        }
        let moves = self.legal_moves();
        let is_by_major = |&mv: &Move| matches!(self.moved_piece(mv).kind(), PieceKind::Rook | PieceKind::Queen);
        let is_offer = |&mv: &Move| self.gives_direct_check(mv) && mv.to().distance(self.their_king()) == 1;
        moves.is_empty() || moves.iter().all(is_by_major) && moves.iter().any(is_offer)
    }
}
