//! A position's status before any of its moves has been looked at.

use super::{
    ProofSearch,
    status::{HOPELESS, Mate, ProofStatus},
};
use crate::{
    chess::{Bitboard, DirtyPieces, MoveList, Position, Score, Stage, is_decisive, plies_to_mate},
    engine::search::node::NonPv,
    platform::cpu::Cpu,
};

/// Scores beyond these say nothing more about the work that is left.
const SCORES: [Score; 2] = [-1000, 6000];

impl<C: Cpu, const COLUMN: usize> ProofSearch<'_, '_, C, COLUMN> {
    /// Most positions have been seen before, so the evaluation follows the move's `change` only if it is needed.
    #[inline(always)]
    pub(super) fn first_look(&mut self, position: &Position, ply: usize, change: DirtyPieces) -> ProofStatus {
        let (attacks, room) = (self.attacks(ply), self.plies - ply);
        let moves = position.count_legal_moves_on(self.worker.cpu);
        if moves == 0 && position.in_check() && !attacks {
            return ProofStatus::Proven(Mate::default());
        }
        if moves == 0 || room == 0 || self.worker.stack.is_draw(position, ply) {
            return ProofStatus::Open(HOPELESS);
        }
        if attacks && self.mates_at_once(position) {
            return ProofStatus::Proven(Mate { plies: 1, quiet_plies: 1 });
        }
        // A table win that comes without its mate has yet to be proven.
        let needs_proof =
            |&score: &Score| is_decisive(score) && (score > 0) == attacks && plies_to_mate(score).is_none();
        if let Some(score) = self.worker.probe_tablebases(position, 0, 0).filter(|score| !needs_proof(score)) {
            let plies = plies_to_mate(score).filter(|&plies| plies <= room && (score > 0) == attacks);
            return plies.map_or(ProofStatus::Open(HOPELESS), |plies| {
                ProofStatus::Proven(Mate { plies: plies as u8, quiet_plies: 0 })
            });
        }
        if let Some(mate) = self.proof_table.mate(position, room) {
            return ProofStatus::Proven(mate);
        }
        ProofStatus::Open(self.proof_table.cost(position, self.cost_room(ply)).unwrap_or_else(
            #[inline(always)]
            || {
                self.worker.update_evaluation(position, ply, change);
                self.guess_cost(position, ply, moves)
            },
        ))
    }

    /// A proof shrinks by a steady factor as the attacker's lead grows and as the hunted king loses its flight squares,
    /// and has a part for each move of the defender.
    #[inline(always)]
    fn guess_cost(&mut self, position: &Position, ply: usize, moves: u32) -> f32 {
        let [lowest, highest] = SCORES;
        let (lead, parts) = if self.attacks(ply) {
            (self.worker.quiescence::<NonPv>(position, lowest, highest, ply) - self.worker.params().proof_tempo, 1)
        } else {
            (-self.worker.quiescence::<NonPv>(position, -highest, -lowest, ply), moves)
        };
        let flights = if self.attacks(ply) { position.their_flights(self.worker.cpu) } else { position.our_flights() };
        let gap = self.worker.params().proof_score - lead.clamp(lowest, highest)
            + self.worker.params().proof_flight * (flights.count().min(3) as Score - 1);
        // The part of the gap that the usual pace would not close in time counts twice.
        let gap = gap + (gap - self.worker.params().proof_pace * (self.plies - ply) as Score).max(0);
        (parts as f32 * (1.0 + libm::exp2f(gap as f32 / self.worker.params().proof_doubling as f32)))
            .min(HOPELESS / 1e3)
    }

    /// Mates in one are most of a proof, and are not stored. A discovered mate is found a step later.
    #[inline(always)]
    fn mates_at_once(&self, position: &Position) -> bool {
        let mut moves = MoveList::new();
        position.generate(Stage::All, &mut moves);
        let checks = position.checking_squares(Bitboard::ALL);
        for &mv in &moves {
            let lands_on_check = checks[position.moved_piece(mv).kind().index()].contains(mv.to());
            let gives_check = if mv.is_special() { position.gives_direct_check(mv) } else { lands_on_check };
            if gives_check {
                let mut child = *position;
                child.play_on(self.worker.cpu, mv);
                if child.in_check()
                    && child.our_flights().is_empty()
                    && child.count_legal_moves_on(self.worker.cpu) == 0
                {
                    return true;
                }
            }
        }
        false
    }
}
