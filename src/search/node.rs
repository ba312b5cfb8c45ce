//! Alpha-beta, as a page of named steps. The steps that make it selective are in `pruning` and `depth`.

use arrayvec::ArrayVec;

use super::{
    history::{Contexts, Squares},
    picker::Picker,
    tt::{Bound, Entry, UNKNOWN},
    worker::Worker,
};
use crate::{
    board::Position,
    cpu::Cpu,
    types::{DRAW, INFINITE, MAX_PLY, Move, Score, is_decisive, mate_in, mated_in},
};

/// The kind of a node, known at compile time.
pub trait Kind {
    /// Whether the window is open, so that the node may end up on the principal variation.
    const PV: bool;
    const ROOT: bool = false;
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl Kind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl Kind for Pv {
    const PV: bool = true;
}

impl Kind for NonPv {
    const PV: bool = false;
}

/// What a node is asked.
#[derive(Clone, Copy)]
pub struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub ply: usize,
    /// Whether the parent expects this node to fail high.
    pub expects_cut: bool,
    /// A move to leave out, to learn whether it is the only good one.
    pub excluded: Move,
}

impl Query {
    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub fn null_window(beta: Score, depth: i32, ply: usize, expects_cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, expects_cut, excluded: Move::NULL }
    }

    #[inline(always)]
    pub fn open_window(alpha: Score, beta: Score, depth: i32, ply: usize) -> Self {
        Self { alpha, beta, depth, ply, expects_cut: false, excluded: Move::NULL }
    }
}

/// What is known of a node before its moves are searched.
pub struct Node<'p> {
    pub position: &'p Position,
    pub query: Query,
    pub entry: Entry,
    pub was_pv: bool,
    /// The evaluator's own score, [`UNKNOWN`] in check like the next two.
    pub raw_eval: Score,
    pub static_eval: Score,
    /// The static evaluation, or the table's score where that is known to be nearer the truth.
    pub estimate: Score,
    /// Whether the mover stands better than on its previous turn.
    pub improving: bool,
    pub contexts: Contexts,
}

impl Node<'_> {
    /// How far the evaluation has had to be corrected, which is a sign of a position that it does not understand.
    #[inline(always)]
    pub fn doubt(&self) -> Score {
        (self.static_eval - self.raw_eval).abs()
    }
}

/// The moves of a node so far.
pub struct Tally {
    pub count: i32,
    pub alpha: Score,
    pub best_score: Score,
    pub best_move: Move,
    /// The first moves that were searched and were not the best.
    pub failures: ArrayVec<Move, 32>,
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub legal: Move,
    pub history: i32,
    /// The usual reduction for its depth and place in the order, in 1024ths of a ply.
    pub reduction: i32,
}

impl<C: Cpu> Worker<'_, C> {
    /// The score of a position: exact inside the window, and a bound outside it.
    #[inline(always)]
    pub fn search<K: Kind>(&mut self, position: &Position, query: Query) -> Score {
        if query.depth <= 0 {
            self.quiescence::<K>(position, query.alpha, query.beta, query.ply)
        } else {
            self.alpha_beta::<K>(position, query)
        }
    }

    fn alpha_beta<K: Kind>(&mut self, position: &Position, query: Query) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.visit::<K>(position, query),
        )
    }

    #[inline(always)]
    fn visit<K: Kind>(&mut self, position: &Position, mut query: Query) -> Score {
        if !K::ROOT {
            if let Some(score) = self.arrive::<K>(position, query.ply) {
                return score;
            }
            // No line from here can beat a mate that is already nearer to the root.
            query.alpha = query.alpha.max(mated_in(query.ply));
            query.beta = query.beta.min(mate_in(query.ply + 1));
            if query.alpha >= query.beta {
                return query.alpha;
            }
            if let Some(score) = self.consult_tables(position, query.ply, query.depth) {
                return score;
            }
        }
        if !K::PV
            && let Some(score) = self.far_above_beta(position, &query)
        {
            return score;
        }
        let entry = self.table.probe(position.key(), query.ply);
        if !K::PV && table_answers(position, &query, &entry) {
            return entry.score;
        }
        if query.depth > 1 {
            self.table.prefetch_after(position, entry.best);
        }
        let mut node = self.appraise::<K>(position, query, entry);
        self.learn_gain(&node);
        self.reconsider_reduction(&mut node);
        if !K::PV
            && let Some(score) = self.prune_node(&node)
        {
            return score;
        }
        self.reduce_unguided::<K>(&mut node);
        self.search_moves::<K>(&node)
    }

    /// The score of a node that needs no search: a draw, or the end of the longest line.
    #[inline(always)]
    pub fn arrive<K: Kind>(&mut self, position: &Position, ply: usize) -> Option<Score> {
        if K::PV {
            self.line.clear_variation(ply);
            self.selective_depth = self.selective_depth.max(ply);
        }
        (self.stopped || self.line.arrives_at_draw(position, ply) || ply >= MAX_PLY).then_some(self.draw(ply))
    }

    /// The raw evaluation, the corrected one, and the best guess at the node's score.
    #[inline(always)]
    fn estimate(&mut self, position: &Position, ply: usize, entry: &Entry) -> [Score; 3] {
        if position.in_check() {
            return [UNKNOWN; 3];
        }
        let raw_eval = self.evaluate(position, ply, Some(entry.eval).filter(|&stored| stored != UNKNOWN));
        let static_eval = self.corrected(position, ply, raw_eval);
        let is_sharper = entry.bound.settles(entry.score, static_eval) & !is_decisive(entry.score);
        [raw_eval, static_eval, if is_sharper { entry.score } else { static_eval }]
    }

    #[inline(always)]
    fn appraise<'p, K: Kind>(&mut self, position: &'p Position, query: Query, mut entry: Entry) -> Node<'p> {
        let ply = query.ply;
        let [raw_eval, static_eval, estimate] = self.estimate(position, ply, &entry);
        self.line.at(ply).static_eval = static_eval;
        self.line.at(ply + 1).killer = Move::NULL;
        self.line.at(ply + 2).cutoffs = 0;
        let earlier = match self.line.before(ply, 2).static_eval {
            UNKNOWN => self.line.before(ply, 4).static_eval,
            known => known,
        };
        if K::ROOT && self.root_depth > 1 {
            entry.best = self.root_moves.current().first_move();
        }
        let contexts = self.line.contexts(ply);
        let (was_pv, improving) = (K::PV || entry.was_pv, static_eval > earlier);
        Node { position, query, entry, was_pv, raw_eval, static_eval, estimate, improving, contexts }
    }

    /// How much the opponent's last move has raised its evaluation, at the node's first visit and out of check.
    #[inline(always)]
    pub fn last_gain(&self, node: &Node) -> Option<Score> {
        let before = self.line.before(node.query.ply, 1).static_eval;
        ((before != UNKNOWN) & !node.position.in_check() & node.query.excluded.is_null())
            .then_some(-node.static_eval - before)
    }

    #[inline(always)]
    fn search_moves<K: Kind>(&mut self, node: &Node) -> Score {
        let Query { alpha, beta, ply, excluded, .. } = node.query;
        let killer = self.line.at(ply).killer;
        let table = (node.query.depth > 1).then_some(self.table);
        if let Some(table) = table {
            table.prefetch_after(node.position, killer);
        }
        let mut picker = Picker::new(table, node.entry.best, killer);
        let mut tally =
            Tally { count: 0, alpha, best_score: -INFINITE, best_move: Move::NULL, failures: ArrayVec::new() };
        while let Some(legal) = picker.next(node.position, node.contexts, self.histories, &self.params) {
            if legal == excluded || K::ROOT && !self.root_moves.is_open(legal) {
                continue;
            }
            tally.count += 1;
            let candidate = self.weigh(node, legal, tally.count);
            if !K::ROOT && self.prune_move(node, &tally, candidate, &mut picker) {
                continue;
            }
            let extension = match self.test_singular::<K>(node, legal) {
                Ok(extension) => extension,
                Err(cutoff) => return cutoff,
            };
            let nodes_before = self.nodes;
            let mut child = *node.position;
            self.play(&mut child, ply, legal);
            self.line.at(ply).squares = Squares::of(node.position, legal);
            let score = self.search_child::<K>(node, &tally, candidate, &child, extension);
            if self.stopped {
                return DRAW;
            }
            if K::ROOT {
                self.record_root_move(legal, score, (tally.alpha, beta), tally.count == 1, self.nodes - nodes_before);
            }
            self.count_in::<K>(&mut tally, ply, legal, score);
            if score >= beta {
                break;
            }
        }
        self.conclude::<K>(node, &tally)
    }

    #[inline(always)]
    fn weigh(&self, node: &Node, legal: Move, count: i32) -> Candidate {
        let history = if legal.is_quiet() {
            self.histories.quiet(node.position, node.contexts, legal)
        } else {
            self.histories.noisy(node.position, legal)
        };
        Candidate { legal, history, reduction: self.shared.reductions.usual(node.query.depth, count) }
    }

    #[inline(always)]
    fn count_in<K: Kind>(&mut self, tally: &mut Tally, ply: usize, legal: Move, score: Score) {
        tally.best_score = tally.best_score.max(score);
        if score > tally.alpha {
            (tally.alpha, tally.best_move) = (score, legal);
            if K::PV {
                self.line.extend_variation(ply, legal);
            }
        } else if !tally.failures.is_full() {
            tally.failures.push(legal);
        }
    }

    /// Scores a node without moves, or else learns from its moves and stores the result.
    #[inline(always)]
    fn conclude<K: Kind>(&mut self, node: &Node, tally: &Tally) -> Score {
        let Query { alpha, beta, depth, ply, excluded, .. } = node.query;
        if tally.count == 0 {
            return match (excluded.is_null(), node.position.in_check()) {
                (false, _) => alpha,
                (true, true) => mated_in(ply),
                (true, false) => self.draw(ply),
            };
        }
        let (score, bound) = (tally.best_score, Bound::of(tally.best_score, alpha, beta));
        self.learn_moves(node, tally);
        // A search of only some moves says nothing about the position.
        if excluded.is_null() && (!K::ROOT || self.root_moves.are_all_open()) {
            self.learn_evaluation(node, tally, bound);
            let entry = Entry { best: tally.best_move, score, eval: node.raw_eval, depth, bound, was_pv: node.was_pv };
            self.table.store(node.position.key(), ply, entry);
        }
        score
    }
}

/// Whether a stored search was deep enough to answer. Near the move clock's end the same position can have another
/// value. Open windows never ask, so that the principal variation is always whole.
#[inline(always)]
fn table_answers(position: &Position, query: &Query, entry: &Entry) -> bool {
    (entry.depth >= query.depth)
        & entry.bound.settles(entry.score, query.beta)
        & query.excluded.is_null()
        & (position.move_clock() < position.rules().move_clock_limit - 10)
}
