//! Hands out moves best first, generating each kind only when the earlier ones have failed to cut.

use super::{
    Params,
    history::{Contexts, Histories},
    ranking::RankedMoves,
    tt::TableView,
};
use crate::{
    board::Position,
    types::{Move, MoveList},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    HashMove,
    GenerateNoisy,
    GoodNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub struct Picker<'a> {
    phase: Phase,
    hash_move: Move,
    killer: Move,
    skips_quiets: bool,
    list: RankedMoves<'a>,
    /// The captures that lose material, which wait until last.
    bad_noisy: MoveList,
    next_bad: usize,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(table: Option<TableView<'a>>, hash_move: Move, killer: Move) -> Self {
        let (list, bad_noisy) = (RankedMoves::new(table), MoveList::new());
        Self { phase: Phase::HashMove, hash_move, killer, skips_quiets: false, list, bad_noisy, next_bad: 0 }
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    /// Whether the last move was a capture that does not lose material.
    #[inline(always)]
    pub fn gave_good_noisy(&self) -> bool {
        self.phase == Phase::GoodNoisy
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        contexts: Contexts,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        if self.phase == Phase::HashMove {
            self.phase = Phase::GenerateNoisy;
            if !self.hash_move.is_null() && position.is_legal(self.hash_move) {
                return Some(self.hash_move);
            }
        }
        if self.phase == Phase::GenerateNoisy {
            self.phase = Phase::GoodNoisy;
            self.list.list_noisy(position, histories);
        }
        if self.phase == Phase::GoodNoisy {
            if let Some(legal) = self.next_good_noisy(position) {
                return Some(legal);
            }
            self.phase = Phase::Killer;
        }
        if !self.skips_quiets
            && let Some(legal) = self.next_quiet(position, contexts, histories, params)
        {
            return Some(legal);
        }
        self.phase = Phase::BadNoisy;
        self.next_bad += 1;
        self.bad_noisy.get(self.next_bad - 1).copied()
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, position: &Position) -> Option<Move> {
        while let Some(legal) = self.list.take_best() {
            if legal == self.hash_move {
                continue;
            }
            if position.exchange_reaches(legal, 0) {
                return Some(legal);
            }
            self.bad_noisy.push(legal);
        }
        None
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        position: &Position,
        contexts: Contexts,
        histories: &Histories,
        params: &Params,
    ) -> Option<Move> {
        if self.phase == Phase::Killer {
            self.phase = Phase::GenerateQuiet;
            let killer = self.killer;
            if !killer.is_null() && killer != self.hash_move && position.is_legal(killer) {
                return Some(killer);
            }
        }
        if self.phase == Phase::GenerateQuiet {
            self.phase = Phase::Quiet;
            self.list.list_quiet(position, contexts, histories, params.order_check_bonus);
            if params.order_escape_bonus > 0 {
                self.list.favour_escapes(position, params.order_escape_bonus);
            }
        }
        while let Some(legal) = self.list.take_best() {
            if legal != self.hash_move && legal != self.killer {
                return Some(legal);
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
        board::testing::{random_games, seeded},
        search::{history::Context, tt::Table},
    };

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_legal_move_comes_exactly_once(game in random_games(), hash: Index, killer: Index) {
            let position = game.position();
            let mut legal = position.legal_moves().to_vec();
            let candidates = [&legal, game.moves(), &[Move::NULL]].concat();
            let quiets: Vec<Move> = candidates.iter().copied().filter(|candidate| candidate.is_quiet()).collect();
            let table = Table::new(1).unwrap();
            let mut picker = Picker::new(Some(table.view()), *hash.get(&candidates), *killer.get(&quiets));
            let contexts = [Context::NONE; 2];
            let (histories, params) = (bytemuck::zeroed_box(), Params::for_board(position.rules().size));
            let mut given: Vec<Move> = std::iter::from_fn(|| picker.next(position, contexts, &histories, &params)).collect();
            given.sort_by_key(|found| found.bits());
            legal.sort_by_key(|found| found.bits());
            prop_assert_eq!(given, legal);
        }
    }
}
