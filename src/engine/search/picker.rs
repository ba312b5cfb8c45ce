//! Staged move ordering: the TT move, good captures, the killer, quiet moves and bad captures, each generated only
//! when the earlier ones have failed to cut. Quiet moves are ranked by history, and by the policy net if there is one.

use super::{
    Params,
    history::{Continuations, Histories},
    scored_moves::ScoredMoves,
    tt::TtView,
};
use crate::{
    chess::{Move, MoveList, Position},
    engine::policy::PolicyNet,
    platform::cpu::Cpu,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum PickerStage {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct MovePicker<'a> {
    stage: PickerStage,
    tt_move: Move,
    killer: Move,
    skips_quiets: bool,
    policy: Option<&'a PolicyNet>,
    list: ScoredMoves<'a>,
    /// The captures that lose material, which wait until last.
    bad_noisy: MoveList,
    next_bad: usize,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new(tt: Option<TtView<'a>>, policy: Option<&'a PolicyNet>, tt_move: Move, killer: Move) -> Self {
        let (list, bad_noisy) = (ScoredMoves::new(tt), MoveList::new());
        Self {
            stage: PickerStage::HashMove,
            tt_move,
            killer,
            skips_quiets: false,
            policy,
            list,
            bad_noisy,
            next_bad: 0,
        }
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// The policy net's logit for the last move, if it has judged that.
    #[inline(always)]
    pub fn logit(&self) -> Option<i32> {
        (self.policy.is_some() & (self.stage == PickerStage::Quiet)).then(|| self.list.last_logit())
    }

    /// Whether the last move was a capture that does not lose material.
    #[inline(always)]
    pub fn gave_good_noisy(&self) -> bool {
        self.stage == PickerStage::GoodNoisy
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        if self.stage == PickerStage::HashMove {
            self.stage = PickerStage::GenerateNoisy;
            if !self.tt_move.is_null() && position.is_legal(self.tt_move) {
                return Some(self.tt_move);
            }
        }
        if self.stage == PickerStage::GenerateNoisy {
            self.stage = PickerStage::GoodNoisy;
            self.list.list_noisy(cpu, position, histories);
        }
        if self.stage == PickerStage::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(position) {
                return Some(mv);
            }
            self.stage = PickerStage::Killer;
        }
        if !self.skips_quiets
            && let Some(mv) = self.next_quiet(cpu, position, continuations, histories, params)
        {
            return Some(mv);
        }
        self.stage = PickerStage::BadNoisy;
        self.next_bad += 1;
        self.bad_noisy.get(self.next_bad - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position) -> Option<Move> {
        while let Some(mv) = self.list.take_best() {
            if mv == self.tt_move {
                continue;
            }
            if position.see_ge(mv, 0) {
                return Some(mv);
            }
            self.bad_noisy.push(mv);
        }
        None
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        if self.stage == PickerStage::Killer {
            self.stage = PickerStage::GenerateQuiet;
            let killer = self.killer;
            if !killer.is_null() && killer != self.tt_move && position.is_legal(killer) {
                return Some(killer);
            }
        }
        if self.stage == PickerStage::GenerateQuiet {
            self.stage = PickerStage::Quiet;
            match self.policy {
                Some(net) => {
                    self.list.list_by_policy(cpu, position, continuations, histories, (net, params.policy_order));
                }
                None => self.list.list_quiet(cpu, position, continuations, histories, params),
            }
        }
        while let Some(mv) = self.list.take_best() {
            if mv != self.tt_move && mv != self.killer {
                return Some(mv);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index};

    use super::*;
    use crate::{
        chess::testing::{random_games, seeded},
        engine::search::{history::PieceTo, tt::TranspositionTable},
        platform::cpu::Portable,
    };

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_legal_move_comes_exactly_once(game in random_games(), hash: Index, killer: Index, by_policy: bool) {
            let position = game.position();
            let mut expected = position.legal_moves().to_vec();
            let candidates = [&expected, game.moves(), &[Move::NULL]].concat();
            let quiets: Vec<Move> = candidates.iter().copied().filter(|candidate| candidate.is_quiet()).collect();
            let tt = TranspositionTable::new(1).unwrap();
            let policy = PolicyNet::embedded(position.variant()).filter(|_| by_policy);
            let mut picker = MovePicker::new(Some(tt.view()), policy, *hash.get(&candidates), *killer.get(&quiets));
            let continuations = [PieceTo::NONE; 2];
            let (histories, params) = (bytemuck::zeroed_box(), Params::for_board(position.rules().size));
            let mut given: Vec<Move> = std::iter::from_fn(|| picker.next(Portable, position, continuations, &histories, &params)).collect();
            given.sort_by_key(|found| found.bits());
            expected.sort_by_key(|found| found.bits());
            prop_assert_eq!(given, expected);
        }
    }
}
