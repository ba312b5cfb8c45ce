//! Works on the cheapest part of a proof until another has become cheaper.

use arrayvec::ArrayVec;

use super::{
    ProofSearch,
    status::{HOPELESS, ProofStatus},
};
use crate::{
    chess::{MAX_MOVES, Move, MoveList, Position, Stage},
    platform::cpu::Cpu,
};

/// A mate that is this quick ends the look for a quicker one.
const QUICK_PLIES: u8 = 3;
/// Less work than this is not worth keeping other threads away from.
const MIN_MARKED_COST: f32 = 100.0;

#[derive(Clone, Copy)]
pub struct Branch {
    pub mv: Move,
    /// As seen from before the move.
    pub status: ProofStatus,
}

pub type Branches = ArrayVec<Branch, MAX_MOVES>;

impl<C: Cpu, const COLUMN: usize> ProofSearch<'_, '_, C, COLUMN> {
    #[inline(always)]
    fn combine(&self, branches: &[Branch], ply: usize) -> ProofStatus {
        let statuses = branches.iter().map(|branch| branch.status);
        if self.attacks(ply) { ProofStatus::any(statuses) } else { ProofStatus::all(statuses) }
    }

    /// Works on a position until it is proven, its cost reaches `ceiling`, or the search gives up.
    fn explore(&mut self, position: &Position, ply: usize, ceiling: f32) -> ProofStatus {
        let (nodes_before, room) = (self.worker.nodes, self.plies - ply);
        // Another thread, or another way to this position, may have finished it.
        if let Some(mate) = self.proof_table.mate(position, room) {
            return ProofStatus::Proven(mate);
        }
        let mut branches = Branches::new();
        self.list_branches(position, ply, &mut branches);
        let status = self.work_on(position, ply, ceiling, &mut branches);
        if !self.worker.stopped {
            self.proof_table.write(position, self.cost_room(ply), status, self.worker.nodes - nodes_before);
        }
        status
    }

    pub(super) fn list_branches(&mut self, position: &Position, ply: usize, branches: &mut Branches) {
        self.worker.cpu.run(
            #[inline(always)]
            || {
                let mut moves = MoveList::new();
                position.generate(Stage::All, &mut moves);
                if ply == 0 {
                    moves.retain(|&mv| self.worker.root_moves.is_searchable(mv));
                }
                for &mv in &moves {
                    self.proof_table.prefetch_after(position, mv);
                }
                for &mv in &moves {
                    let mut child = *position;
                    let change = self.worker.play_on_board(&mut child, ply, mv);
                    let status = self.first_look(&child, ply + 1, change).before(&child);
                    branches.push(Branch { mv, status });
                    if self.attacks(ply) && status.mate().is_some_and(|mate| mate.plies <= QUICK_PLIES) {
                        break;
                    }
                }
            },
        );
    }

    pub(super) fn work_on(
        &mut self,
        position: &Position,
        ply: usize,
        ceiling: f32,
        branches: &mut [Branch],
    ) -> ProofStatus {
        loop {
            let status = self.combine(branches, ply);
            if status.mate().is_some() || status.cost() >= ceiling || self.gives_up() {
                return status;
            }
            let (chosen, ceiling) = if self.attacks(ply) {
                self.choose_attack(branches, ceiling)
            } else {
                self.choose_defence(position, branches, ceiling)
            };
            let Branch { mv, status } = branches[chosen];
            let is_marked = !self.attacks(ply) && status.cost() >= MIN_MARKED_COST;
            let shared = self.worker.shared;
            let _mark = is_marked.then(|| shared.proof.mark_busy(position.likely_key_after(mv)));
            let child = self.step_to(position, ply, mv);
            branches[chosen].status = self.explore(&child, ply + 1, ceiling).before(&child);
        }
    }

    /// Makes a move that has had its first look.
    pub(super) fn step_to(&mut self, position: &Position, ply: usize, mv: Move) -> Position {
        let mut child = *position;
        self.worker.cpu.run(
            #[inline(always)]
            || self.worker.play(&mut child, ply, mv),
        );
        self.worker.stack.push_key(&child, ply + 1);
        child
    }

    /// The cheapest move. It is kept until it costs somewhat more than the next, since each change loses work.
    fn choose_attack(&self, branches: &[Branch], ceiling: f32) -> (usize, f32) {
        let (mut chosen, mut least, mut rival) = (0, HOPELESS, HOPELESS);
        for (index, cost) in branches.iter().map(|branch| branch.status.cost()).enumerate() {
            rival = rival.min(cost.max(least));
            if cost < least {
                (chosen, least) = (index, cost);
            }
        }
        (chosen, ceiling.min(rival * self.worker.params().proof_patience as f32 / 100.0))
    }

    /// The dearest move, as that is the likeliest to show that the attack was a poor one. Threads take different moves.
    fn choose_defence(&self, position: &Position, branches: &[Branch], ceiling: f32) -> (usize, f32) {
        let cost = |index: usize| branches[index].status.cost();
        let is_taken = |index: usize| {
            cost(index) >= MIN_MARKED_COST
                && self.worker.shared.proof.is_busy(position.likely_key_after(branches[index].mv))
        };
        let open = (0..branches.len()).filter(|&index| cost(index) > 0.0);
        let chosen = open.max_by_key(|&index| (!is_taken(index), cost(index).to_bits())).unwrap_or(0);
        let rest: f32 = (0..branches.len()).filter(|&index| index != chosen).map(cost).sum();
        // Some slack keeps rounding from ending the work before it has begun.
        (chosen, (ceiling - rest).max(cost(chosen) * 1.1).min(HOPELESS))
    }
}
