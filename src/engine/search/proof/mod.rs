//! A depth-first proof-number search, which finds mates that are too long for alpha-beta.
//!
//! Each position has a cost: a guess at the work that its proof still needs. The attacker takes its cheapest move,
//! and the defender's moves add up. The search so finds a small proof, whose mate need not be the shortest; each one
//! found sets a tighter limit for the next.

mod estimate;
mod explore;
mod proof_table;
mod status;
#[cfg(all(test, feature = "tablebases"))]
mod tests;

use explore::Branches;
use proof_table::ProofTable;
use status::{HOPELESS, Mate, ProofStatus};

use super::{shared_proof::MAX_PROOF_PLIES, worker::Worker};
use crate::{
    chess::{Move, Position, plies_to_mate},
    platform::cpu::Cpu,
};

const NODES_FOR_A_LINE: u64 = 50_000;

/// One try at a proof. It borrows a worker to make moves, count nodes and run quiescence searches.
pub struct ProofSearch<'w, 'a, C, const COLUMN: usize> {
    worker: &'w mut Worker<'a, C, COLUMN>,
    proof_table: ProofTable<'a>,
    /// From the root to mate, at most. The attacker moves last, so it is odd if the attacker moves at the root.
    plies: usize,
    last_node: u64,
}

impl<'w, 'a, C: Cpu, const COLUMN: usize> ProofSearch<'w, 'a, C, COLUMN> {
    /// Works until the worker's count reaches `last_node`, or until any thread has found a shorter mate. Says whether one has.
    /// The first mate is sought for the side to move if it `is_ahead`, and else against it.
    pub fn seek_shorter_mate(worker: &'w mut Worker<'a, C, COLUMN>, is_ahead: bool, last_node: u64) -> bool {
        let (game, proof) = (worker.shared.game, &worker.shared.proof);
        let wanted = proof.wanted_plies();
        let plies = wanted - usize::from(wanted == MAX_PROOF_PLIES && is_ahead);
        worker.root_moves.open_all();
        let mut search =
            Self { proof_table: ProofTable::new(worker.tt, game, plies % 2 == 1), worker, plies, last_node };
        if plies > 0
            && !search.worker.stopped
            && let Some((_, mut line)) = search.longest_defence(game.position(), 0)
        {
            line.reverse();
            proof.offer(line);
        }
        proof.wanted_plies() < wanted
    }

    /// The plies left, as far as they bear on a cost. The first proof has plenty, so all ways to a position share one.
    #[inline(always)]
    fn cost_room(&self, ply: usize) -> usize {
        if self.plies + 1 >= MAX_PROOF_PLIES { MAX_PROOF_PLIES } else { self.plies - ply }
    }

    #[inline(always)]
    fn attacks(&self, ply: usize) -> bool {
        !(self.plies - ply).is_multiple_of(2)
    }

    fn gives_up(&self) -> bool {
        self.worker.stopped
            || self.worker.nodes >= self.last_node
            || self.worker.shared.proof.wanted_plies() < self.plies
    }

    /// Proves a position, and gives the line of the longest defence, last move first. Whatever the table has lost is
    /// proven again, and a stored bound may turn out loose, so a defence is the longest only once it has been followed.
    fn longest_defence(&mut self, position: &Position, ply: usize) -> Option<(Mate, Vec<Move>)> {
        if position.is_checkmate() {
            return Some((Mate::default(), Vec::new()));
        }
        if ply > 0 && self.worker.probe_tablebases(position, 0, 0).and_then(plies_to_mate).is_some() {
            let line: Vec<_> = self.worker.prober.mating_line(*position).into_iter().rev().collect();
            return Some((Mate { plies: line.len() as u8, quiet_plies: 0 }, line));
        }
        let mut branches = Branches::new();
        self.list_branches(position, ply, &mut branches);
        self.work_on(position, ply, HOPELESS, &mut branches).mate()?;
        // A finished proof is too dear to drop for want of nodes.
        if ply == 0 {
            self.last_node = 2 * self.worker.nodes + NODES_FOR_A_LINE;
        }
        let mut lines = vec![None; branches.len()];
        loop {
            let mate = self.work_on(position, ply, HOPELESS, &mut branches).mate().filter(|_| !self.gives_up())?;
            let is_longest = |index: &usize| branches[*index].status.mate().is_some_and(|own| own.plies == mate.plies);
            let chosen = (0..branches.len()).filter(is_longest).max_by_key(|&index| lines[index].is_some())?;
            if let Some(line) = lines[chosen].take() {
                if ply > 0 {
                    self.proof_table.write(position, self.cost_room(ply), ProofStatus::Proven(mate), 1);
                }
                return Some((mate, line));
            }
            let child = self.step_to(position, ply, branches[chosen].mv);
            // A stored proof may lead back to a position of this line, and the attacker then needs another move.
            let Some((mate, mut line)) = self.longest_defence(&child, ply + 1) else {
                branches[chosen].status = ProofStatus::Open(HOPELESS);
                continue;
            };
            line.push(branches[chosen].mv);
            (branches[chosen].status, lines[chosen]) = (ProofStatus::Proven(mate).before(&child), Some(line));
        }
    }
}
