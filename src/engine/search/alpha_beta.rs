//! Alpha-beta, as a page of named steps. Those that make it selective are in `pruning`, `move_pruning`, `lmr` and
//! `extensions`.

use super::{
    PvLine,
    activity::CurrentMove,
    history::ButterflyIndex,
    lmr::policy_reduction,
    node::{Candidate, MoveLoop, Node, NodeType, NonPv, Pv, SearchArgs},
    picker::MovePicker,
    pruning::damped,
    tt::{Bound, NO_SCORE, TtEntry},
    worker::Worker,
};
use crate::{
    chess::{DRAW, MAX_PLY, Move, Position, Score, is_decisive, is_win, mate_in, mated_in, plies_to_mate},
    platform::cpu::Cpu,
};

impl<C: Cpu, const COLUMN: usize> Worker<'_, C, COLUMN> {
    /// The score of a position: exact inside the window, and a bound outside it.
    #[inline(always)]
    pub fn search<K: NodeType>(&mut self, position: &Position, args: SearchArgs) -> Score {
        if args.depth > 0 {
            self.alpha_beta::<K>(position, args)
        } else if K::PV {
            self.quiescence::<Pv>(position, args.alpha, args.beta, args.ply)
        } else {
            self.quiescence::<NonPv>(position, args.alpha, args.beta, args.ply)
        }
    }

    #[inline(always)]
    fn alpha_beta<K: NodeType>(&mut self, position: &Position, args: SearchArgs) -> Score {
        self.cpu.call(
            self,
            position,
            args,
            (),
            (),
            #[inline(always)]
            |worker, position, args, (), ()| worker.search_node::<K>(position, args),
        )
    }

    #[inline(always)]
    fn search_node<K: NodeType>(&mut self, position: &Position, mut args: SearchArgs) -> Score {
        if !K::ROOT {
            if let Some(score) = self.enter_node::<K>(position, args.ply) {
                return score;
            }
            // Mate distance pruning: no line from here can beat a mate that is already nearer to the root.
            args.alpha = args.alpha.max(mated_in(args.ply));
            args.beta = args.beta.min(mate_in(args.ply + 1));
            if args.alpha >= args.beta {
                return args.alpha;
            }
            if !K::PV && args.excluded.is_null() && self.can_draw_to_reach(position, args.beta, args.ply) {
                return self.draw(args.ply);
            }
            if args.excluded.is_null()
                && let Some(score) = self.probe_tablebases(position, args.ply, args.depth)
            {
                return self.search_with_tb_bound::<K>(position, args, score);
            }
        }

        if !K::PV
            && let Some(score) = self.early_reverse_futility(position, &args)
        {
            return score;
        }
        let entry = self.probe_tt(position, args.ply);
        if !K::PV && is_tt_cutoff(position, &args, &entry) {
            return entry.score;
        }
        if self.children_probe_tt(args.depth) {
            self.tt.prefetch_after(position, entry.best);
        }
        let mut node = self.evaluate_node::<K>(position, args, entry);
        self.update_eval_history(&node);
        self.hindsight_depth(&mut node);
        if !K::PV
            && let Some(score) = self.prune_node(&node)
        {
            return score;
        }
        self.internal_iterative_reduction::<K>(&mut node);
        self.search_moves::<K>(&node)
    }

    #[inline(always)]
    fn children_probe_tt(&self, depth: i32) -> bool {
        (depth > 1) | (self.params().quiescence_tt > 0)
    }

    /// A tablebase win is a lower bound, since a search may find its mate.
    #[cold]
    fn search_with_tb_bound<K: NodeType>(&mut self, position: &Position, args: SearchArgs, score: Score) -> Score {
        let is_cutoff = if is_win(score) { score >= args.beta } else { score <= args.alpha };
        if is_cutoff || !is_decisive(score) || plies_to_mate(score).is_some() {
            return score;
        }
        self.skips_next_probe = true;
        let searched = self.alpha_beta::<K>(position, args);
        if is_win(score) { searched.max(score) } else { searched.min(score) }
    }

    /// The score of a node that needs no search: a draw, or the end of the longest line.
    #[inline(always)]
    pub fn enter_node<K: NodeType>(&mut self, position: &Position, ply: usize) -> Option<Score> {
        if K::PV {
            self.stack.clear_pv(ply);
            self.seldepth = self.seldepth.max(ply);
        }
        (self.stopped || self.stack.is_draw(position, ply) || ply >= MAX_PLY).then_some(self.draw(ply))
    }

    /// Whether an upcoming repetition is enough for a cutoff.
    #[inline(always)]
    pub fn can_draw_to_reach(&self, position: &Position, beta: Score, ply: usize) -> bool {
        (position.repeatable_plies() >= 3) & (self.draw(ply) >= beta)
            && self.stack.has_upcoming_repetition(position, ply)
    }

    /// The raw evaluation, the corrected one, and the best guess at the node's score.
    #[inline(always)]
    fn estimate(&mut self, position: &Position, ply: usize, entry: &TtEntry) -> [Score; 3] {
        if position.in_check() {
            return [NO_SCORE; 3];
        }
        let raw_eval = self.evaluate(position, ply, Some(entry.eval).filter(|&stored| stored != NO_SCORE));
        let static_eval = self.corrected(position, ply, raw_eval);
        let is_sharper = entry.bound.allows_cutoff(entry.score, static_eval) & !is_decisive(entry.score);
        [raw_eval, static_eval, if is_sharper { entry.score } else { static_eval }]
    }

    #[inline(always)]
    fn evaluate_node<'p, K: NodeType>(
        &mut self,
        position: &'p Position,
        args: SearchArgs,
        mut entry: TtEntry,
    ) -> Node<'p> {
        let ply = args.ply;
        let [raw_eval, static_eval, estimate] = self.estimate(position, ply, &entry);
        self.stack.at(ply).static_eval = static_eval;
        self.stack.at(ply + 1).killer = Move::NULL;
        self.stack.at(ply + 2).cutoffs = 0;
        let earlier = match self.stack.before(ply, 2).static_eval {
            NO_SCORE => self.stack.before(ply, 4).static_eval,
            known => known,
        };
        if K::ROOT && self.root_depth > 1 {
            entry.best = self.root_moves.current().first_move();
        }
        let continuations = self.stack.continuations(ply);
        let (tt_pv, improving) = (K::PV || entry.tt_pv, static_eval > earlier);
        self.stack.at(ply).tt_pv = tt_pv;
        Node { position, args, entry, tt_pv, raw_eval, static_eval, estimate, improving, continuations }
    }

    /// How much the opponent's last move has raised its evaluation, at the node's first visit and out of check.
    #[inline(always)]
    pub fn last_gain(&self, node: &Node) -> Option<Score> {
        let before = self.stack.before(node.args.ply, 1).static_eval;
        ((before != NO_SCORE) & !node.position.in_check() & node.args.excluded.is_null())
            .then_some(-node.static_eval - before)
    }

    #[inline(always)]
    fn search_moves<K: NodeType>(&mut self, node: &Node) -> Score {
        let SearchArgs { alpha, beta, ply, excluded, .. } = node.args;
        let policy = self.shared.policy.filter(|_| node.args.depth >= self.params().policy_depth);
        // The policy net knows better than the killer.
        let killer = if policy.is_some() { Move::NULL } else { self.stack.at(ply).killer };
        // Most moves that the policy net ranks are never made, so only those that are get their entries prefetched.
        let probes_tt = self.children_probe_tt(node.args.depth);
        let tt = (probes_tt & policy.is_none()).then_some(self.tt);
        if let Some(tt) = tt {
            tt.prefetch_after(node.position, killer);
        }
        let mut picker = MovePicker::new(tt, policy, node.entry.best, killer);
        let mut progress = MoveLoop::new(alpha);
        while let Some(mv) = picker.next(self.cpu, node.position, node.continuations, self.histories, self.params()) {
            if mv == excluded || K::ROOT && !self.root_moves.is_searchable(mv) {
                continue;
            }
            progress.move_count += 1;
            if K::ROOT && self.is_main {
                self.shared.signals.activity.set_current_move(CurrentMove {
                    depth: self.root_depth as u8,
                    mv,
                    number: progress.move_count as u8,
                });
            }
            let candidate = self.candidate::<K>(node, mv, progress.move_count, picker.logit());
            if !K::ROOT && self.prune_move(node, &progress, candidate, &mut picker) {
                continue;
            }
            if probes_tt & policy.is_some() {
                self.tt.prefetch_after(node.position, mv);
            }
            let extension = match self.singular_extension::<K>(node, mv) {
                Ok(extension) => extension,
                Err(cutoff) => return cutoff,
            };
            let nodes_before = self.nodes;
            let mut child = *node.position;
            self.play(&mut child, ply, mv);
            self.stack.at(ply).butterfly = ButterflyIndex::of(node.position, mv);
            let score = self.search_child::<K>(node, &progress, candidate, &child, extension);
            if self.stopped {
                return DRAW;
            }
            if K::ROOT {
                let bound = Bound::of(score, progress.alpha, beta);
                self.record_root_move(mv, score, bound, progress.move_count == 1, self.nodes - nodes_before);
            }
            self.update_best::<K>(&mut progress, ply, mv, score);
            if score >= beta {
                break;
            }
            self.prepare_late_moves::<K>(node, &mut progress);
        }
        self.finish_node::<K>(node, &progress)
    }

    fn record_root_move(&mut self, mv: Move, score: Score, bound: Bound, is_first: bool, nodes: u64) {
        let (depth, seldepth) = (self.root_depth as u32, self.seldepth as u32);
        // Most root moves fail low, and those need no line.
        let moves = if bound == Bound::Upper { Vec::new() } else { [&[mv], self.stack.pv(1)].concat() };
        self.root_moves.record(mv, PvLine { depth, seldepth, score, bound, moves }, is_first, nodes);
    }

    #[inline(always)]
    fn candidate<K: NodeType>(&self, node: &Node, mv: Move, count: i32, logit: Option<i32>) -> Candidate {
        let history = if mv.is_quiet() {
            self.histories.quiet(node.position, node.continuations, mv)
        } else {
            self.histories.noisy(node.position, mv)
        };
        let is_killer = self.stack.before(node.args.ply, 0).killer == mv;
        let logit = logit.map(|logit| logit + self.params().policy_killer * i32::from(is_killer));
        // The policy net seldom believes in a sacrifice, so at the root it only orders.
        let by_policy = logit.filter(|_| !K::ROOT).map_or(0, |logit| policy_reduction(self.params(), logit));
        let reduction = self.shared.lmr.base_reduction(node.args.depth, count) + by_policy;
        Candidate { mv, history, logit: logit.unwrap_or(self.params().policy_centre), reduction }
    }

    #[inline(always)]
    fn update_best<K: NodeType>(&mut self, progress: &mut MoveLoop, ply: usize, mv: Move, score: Score) {
        progress.best_score = progress.best_score.max(score);
        if score > progress.alpha {
            (progress.alpha, progress.best_move) = (score, mv);
            if K::PV {
                self.stack.update_pv(ply, mv);
            }
        } else if !progress.searched.is_full() {
            progress.searched.push(mv);
        }
    }

    /// Scores a node without moves, or else learns from its moves and stores the result.
    #[inline(always)]
    fn finish_node<K: NodeType>(&mut self, node: &Node, progress: &MoveLoop) -> Score {
        let SearchArgs { alpha, beta, depth, ply, excluded, .. } = node.args;
        if progress.move_count == 0 {
            return match (excluded.is_null(), node.position.in_check()) {
                (false, _) => alpha,
                (true, true) => mated_in(ply),
                (true, false) => self.draw(ply),
            };
        }
        let bound = Bound::of(progress.best_score, alpha, beta);
        let damping = if K::PV { 0 } else { self.params().fail_high_damping * 2 / (depth + 1) };
        let score = damped(progress.best_score, beta, damping);
        self.update_histories(node, progress);
        // A search of only some moves says nothing about the position.
        if excluded.is_null() && (!K::ROOT || self.root_moves.are_all_open()) {
            self.update_correction_history(node, progress, bound);
            // The move that led here is a good one, so the node will matter as much as its parent.
            let inherits = (bound == Bound::Upper) & (depth >= self.params().tt_pv_inherit_depth);
            let tt_pv = node.tt_pv | inherits & self.stack.before(ply, 1).tt_pv;
            let entry = TtEntry { best: progress.best_move, score, eval: node.raw_eval, depth, bound, tt_pv };
            self.store_tt(node.position, ply, entry);
        }
        score
    }
}

/// Whether a stored search was deep enough to answer. Near the halfmove clock's end the same position can have another
/// value. Open windows never ask, so that the principal variation is always whole.
#[inline(always)]
fn is_tt_cutoff(position: &Position, args: &SearchArgs, entry: &TtEntry) -> bool {
    (entry.depth >= args.depth)
        & entry.bound.allows_cutoff(entry.score, args.beta)
        & args.excluded.is_null()
        & (position.halfmove_clock() < position.rules().halfmove_limit.saturating_sub(10))
}
