//! Flight squares: where a king can step.

use super::{Bitboard, Position, attacks};
use crate::platform::cpu::Cpu;

impl Position {
    /// The squares beside the mover's king that its own pieces leave free.
    #[inline(always)]
    fn king_room(&self) -> Bitboard {
        attacks::king(self.king(self.side)) & self.rules.squares & !self.ours()
    }

    /// The steps of the mover's king.
    #[inline(always)]
    pub(crate) fn our_flights(&self) -> Bitboard {
        self.king_room() & !self.threats
    }

    /// The steps that the opponent's king would have if it were to move.
    #[inline(always)]
    pub(crate) fn their_flights(&self, cpu: impl Cpu) -> Bitboard {
        let covered = self.attacked_by(cpu, self.side, self.ours(), self.occupied());
        attacks::king(self.their_king()) & self.rules.squares & !self.theirs() & !covered
    }

    /// Whether the mover's king has no step, and not merely because its own pieces shelter it.
    #[inline(always)]
    pub(crate) fn is_in_mating_net(&self) -> bool {
        self.our_flights().is_empty() & self.king_room().several()
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        chess::{Bitboard, testing::position},
        platform::cpu::Portable,
    };

    #[test]
    fn flights_are_free_and_unattacked() {
        for (start, ours, theirs) in [("k4/5/5/5/4K w", 3, 3), ("k4/p4/5/3P1/1R2K w", 2, 0), ("k4/1N3/5/5/3rK w", 2, 3)]
        {
            let position = position(start);
            assert_eq!([position.our_flights(), position.their_flights(Portable)].map(Bitboard::count), [ours, theirs]);
        }
    }

    #[test]
    fn a_sheltered_king_is_in_no_mating_net() {
        for (start, is_netted) in [("k4/p4/5/5/1R2K b", true), ("k4/pp3/2N2/5/4K b", false), ("k4/p4/5/5/4K b", false)]
        {
            assert_eq!(position(start).is_in_mating_net(), is_netted, "{start}");
        }
    }
}
