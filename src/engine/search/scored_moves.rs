//! One kind of a position's moves, each with a score, taken from the highest down.

use arrayvec::ArrayVec;

use super::{
    Params,
    history::{Continuations, Histories, PieceTo},
    tt::TtView,
};
use crate::{
    chess::{Bitboard, MAX_MOVES, Move, MoveSink, Position, Square, Stage},
    engine::policy::{LOGIT, PolicyNet},
    platform::cpu::Cpu,
};

/// A biased score in the high half and a move in the low half, so that no two are equal and none is zero.
type ScoredMove = u32;

/// The list is scanned this many at a time, and padded with zeros.
const LANES: usize = 8;

/// The low bits of a score by the policy net keep the move's logit, in steps of this size from the lowest.
const LOGIT_STEPS: i32 = 64;
const LOGIT_STEP: i32 = LOGIT / 4;
const LOWEST_LOGIT: i32 = -12 * LOGIT;

pub struct ScoredMoves<'a> {
    /// Where the moves' positions will be looked up, if they will.
    tt: Option<TtView<'a>>,
    moves: ArrayVec<ScoredMove, { MAX_MOVES + LANES }>,
    left: usize,
    last_taken: ScoredMove,
}

struct ScoringSink<'a, F> {
    moves: &'a mut ArrayVec<ScoredMove, { MAX_MOVES + LANES }>,
    /// Gives the scores of the moves from a square, so that what they share is looked up once.
    scorer: F,
    tt: Option<TtView<'a>>,
    position: &'a Position,
}

impl<F: Fn(Square) -> Scorer, Scorer: Fn(Move) -> i32> ScoringSink<'_, F> {
    #[inline(always)]
    fn add(&mut self, mv: Move, score: i32) {
        if let Some(tt) = self.tt {
            tt.prefetch_after(self.position, mv);
        }
        self.moves.push(((score - i32::from(i16::MIN)) as u32) << 16 | u32::from(mv.bits()));
    }
}

impl<F: Fn(Square) -> Scorer, Scorer: Fn(Move) -> i32> MoveSink for ScoringSink<'_, F> {
    #[inline(always)]
    fn push(&mut self, mv: Move) {
        self.add(mv, (self.scorer)(mv.from())(mv));
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, from: Square, targets: Bitboard, enemies: Bitboard) {
        if targets.any() {
            let score = (self.scorer)(from);
            for to in targets {
                let mv = Move::new(from, to, enemies.contains(to));
                self.add(mv, score(mv));
            }
        }
    }
}

impl<'a> ScoredMoves<'a> {
    #[inline(always)]
    pub fn new(tt: Option<TtView<'a>>) -> Self {
        Self { tt, moves: ArrayVec::new(), left: 0, last_taken: 0 }
    }

    #[inline(always)]
    fn list<Scorer: Fn(Move) -> i32>(&mut self, position: &Position, stage: Stage, scorer: impl Fn(Square) -> Scorer) {
        self.moves.clear();
        let tt = self.tt;
        let mut sink = ScoringSink { moves: &mut self.moves, scorer, tt, position };
        position.generate(stage, &mut sink);
        (self.left, self.last_taken) = (self.moves.len(), 0);
        self.moves.try_extend_from_slice(&[0; LANES]).expect("there is room for the padding");
    }

    /// The captures and promotions: the biggest gain first, and then by history. Inlined into a loop over moves, a
    /// generator would have its set-up hoisted out of that loop, and run at every node.
    #[inline(always)]
    pub fn list_noisy(&mut self, cpu: impl Cpu, position: &Position, histories: &Histories) {
        cpu.call(
            self,
            position,
            histories,
            (),
            (),
            #[inline(always)]
            |list, position, histories, (), ()| list.score_noisy(position, histories),
        );
    }

    #[inline(always)]
    pub fn list_quiet(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
        params: &Params,
    ) {
        cpu.call(
            self,
            position,
            continuations,
            histories,
            params,
            #[inline(always)]
            |list, position, continuations, histories, params| {
                list.score_quiet(position, continuations, histories, params.order_check_bonus);
                if params.order_escape_bonus > 0 {
                    list.favour_escapes(position, params.order_escape_bonus);
                }
            },
        );
    }

    /// Quiet moves by the policy net and by history. [`Self::last_logit`] then gives the net's part.
    #[inline(always)]
    pub fn list_by_policy(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
        (net, weight): (&PolicyNet, i32),
    ) {
        cpu.call(
            self,
            position,
            (continuations, weight),
            histories,
            net,
            #[inline(always)]
            move |list, position, (continuations, weight), histories, net| {
                let policy = net.look_at(position, continuations.map(PieceTo::arrival));
                list.list(
                    position,
                    Stage::Quiet,
                    #[inline(always)]
                    |from| {
                        let logit = policy.logits_from(cpu, from);
                        let history = histories.quiet_from(position, continuations, from);
                        #[inline(always)]
                        move |mv: Move| score_with_logit(history(mv.to()), logit(mv.to()), weight)
                    },
                );
            },
        );
    }

    #[inline(always)]
    pub fn last_logit(&self) -> i32 {
        LOWEST_LOGIT + (self.last_taken >> 16) as i32 % LOGIT_STEPS * LOGIT_STEP
    }

    /// The answers to a check, by history alone.
    #[inline(always)]
    pub fn list_evasions(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
    ) {
        cpu.call(
            self,
            position,
            continuations,
            histories,
            (),
            #[inline(always)]
            |list, position, continuations, histories, ()| list.score_quiet(position, continuations, histories, 0),
        );
    }

    #[inline(always)]
    fn score_noisy(&mut self, position: &Position, histories: &Histories) {
        self.list(
            position,
            Stage::Noisy,
            #[inline(always)]
            |from| {
                let piece = position.piece_on(from);
                #[inline(always)]
                move |mv| 12 * position.material_gain(mv) + histories.noisy_by(piece, position, mv) / 2
            },
        );
    }

    #[inline(always)]
    fn score_quiet(
        &mut self,
        position: &Position,
        continuations: Continuations,
        histories: &Histories,
        check_bonus: i32,
    ) {
        let checks = position.checking_squares(!position.threats());
        self.list(
            position,
            Stage::Quiet,
            #[inline(always)]
            |from| {
                let checks = checks[position.piece_on(from).kind().index()];
                let history = histories.quiet_from(position, continuations, from);
                #[inline(always)]
                move |mv: Move| history(mv.to()) + if checks.contains(mv.to()) { check_bonus } else { 0 }
            },
        );
    }

    /// Ranks a move higher for leaving the reach of a cheaper piece, and lower for entering it.
    #[inline(always)]
    fn favour_escapes(&mut self, position: &Position, bonus: i32) {
        let dangers = position.reach_of_cheaper_enemies();
        for scored in &mut self.moves[..self.left] {
            let mv = Move::from_bits(*scored as u16);
            let danger = dangers[position.moved_piece(mv).kind().index()];
            let relief = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
            let score = ((*scored >> 16) as i32 + relief * bonus).clamp(1, u16::MAX.into());
            *scored = (score as u32) << 16 | u32::from(mv.bits());
        }
    }

    /// Most nodes cut after a move or two, so a full sort would be wasted. Subtracting the last move taken wraps those
    /// below it round to the top, in order, which leaves a plain maximum for the compiler to vectorise.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        let mut highest = [0; LANES];
        for chunk in self.moves.as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                highest[lane] = chunk[lane].wrapping_sub(self.last_taken).max(highest[lane]);
            }
            // Ending at the padding keeps the compiler from vectorising across chunks, which suits only long lists.
            if chunk[LANES - 1] == 0 {
                break;
            }
        }
        self.last_taken = highest.into_iter().fold(0, u32::max).wrapping_add(self.last_taken);
        Some(Move::from_bits(self.last_taken as u16))
    }
}

/// `weight` is the history that one logit is worth. The sum is quartered to fit its 16 bits.
#[inline(always)]
fn score_with_logit(history: i32, logit: i32, weight: i32) -> i32 {
    let above_lowest = (logit - LOWEST_LOGIT).clamp(0, LOGIT_STEPS * LOGIT_STEP - 1);
    let score = (history + ((above_lowest * weight) >> LOGIT.ilog2())) / 4;
    score & -LOGIT_STEPS | (above_lowest >> LOGIT_STEP.ilog2())
}
