//! Every number that tunes the search, with a value for each board size.

use crate::chess::BoardSize;

/// The boards that have a column of their own.
pub const TUNED_BOARDS: [BoardSize; 3] = [BoardSize::square(5), BoardSize::square(6), BoardSize::square(8)];

pub const DEFAULTS: [Params; TUNED_BOARDS.len()] =
    [Params::for_board(TUNED_BOARDS[0]), Params::for_board(TUNED_BOARDS[1]), Params::for_board(TUNED_BOARDS[2])];

/// Any other board takes the numbers of one of about its size.
pub const fn column(size: BoardSize) -> usize {
    match size.area() {
        ..30 => 0,
        30..49 => 1,
        49.. => 2,
    }
}

/// Switches a step off. As a depth or a reduction, it is never reached.
pub const OFF: i32 = 255;

/// One row of the table, for a tuner.
pub struct Tunable {
    pub name: &'static str,
    /// What an earlier release called it, which its option still answers to.
    former_names: &'static [&'static str],
    pub lowest: i32,
    pub highest: i32,
    /// A value beyond the range that switches its step off. A tuner never sees it, as it is no neighbour of the others.
    pub off: Option<i32>,
    pub field: fn(&mut Params) -> &mut i32,
}

impl Tunable {
    /// The name of its UCI option in a `tune` build.
    pub fn option_name(&self, size: BoardSize) -> String {
        format!("{}_{}", self.name, TUNED_BOARDS[column(size)])
    }

    pub fn former_option_names(&self, size: BoardSize) -> impl Iterator<Item = String> {
        self.former_names.iter().map(move |name| format!("{name}_{size}"))
    }

    /// A change that is just large enough to measure.
    pub fn step(&self) -> f64 {
        (f64::from(self.highest - self.lowest) / 20.0).max(0.5)
    }

    pub fn default(&self, size: BoardSize) -> i32 {
        *(self.field)(&mut Params::for_board(size))
    }

    /// Where a tuner begins: a step that is off starts as rare as its range allows.
    pub fn start(&self, size: BoardSize) -> i32 {
        self.default(size).min(self.highest)
    }
}

macro_rules! tunables {
    ($($name:ident: $values:expr, $lowest:literal..=$highest:literal $(or $off:ident)? $(, was $former:ident)?;)+) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub struct Params {
            $(pub $name: i32,)+
        }

        impl Params {
            pub const fn for_board(size: BoardSize) -> Self {
                Self { $($name: $values[column(size)],)+ }
            }
        }

        pub const TUNABLES: &[Tunable] = &[$(
            Tunable {
                name: stringify!($name),
                former_names: &[$(stringify!($former))?],
                lowest: $lowest,
                highest: $highest,
                off: <[i32]>::first(&[$($off)?]).copied(),
                field: |params| &mut params.$name,
            },
        )+];
    };
}

// Each row is `name: [5x5, 6x6, 8x8], range`. Margins are in centipawns, reductions in 1024ths of a ply, weights in
// 1024ths, and shares in hundredths. RFP is reverse futility pruning, LMP late move pruning, LMR late move reductions,
// IIR internal iterative reductions, and SEE static exchange evaluation.
tunables! {
    aspiration_window: [17, 12, 8], 4..=50;
    clock_fade_share: [45, 45, 45], 0..=100;

    contempt: [25, 50, 25], 0..=100;
    // The centipawns that sixteen points of phase are worth to the side that plays on.
    contempt_for_trades: [0, 35, 15], 0..=80;
    // What is added to that in a large lead, and taken off it in a large deficit.
    contempt_for_lead: [0, 0, 42], 0..=100;
    lopsided_score: [600, 678, 500], 300..=1500;

    // From this depth on, a node is not pruned if its mover is in a mating net.
    mating_net_depth: [OFF, OFF, 2], 1..=8 or OFF;
    early_rfp_depth: [2, 2, 2], -1..=6, was glance_depth;
    early_rfp_margin: [103, 89, 94], 0..=300, was glance_margin;
    rfp_depth: [9, 10, 5], 2..=16, was reverse_futility_depth;
    rfp_margin: [40, 41, 76], 15..=160, was reverse_futility_margin;
    rfp_improving: [65, 65, 86], 0..=140, was reverse_futility_improving;
    rfp_correction: [787, 787, 930], 0..=2000, was reverse_futility_doubt;
    rfp_threat: [27, 27, 46], 0..=120;
    // What it takes off the RFP margin that the mover can win a piece, or a pawn.
    rfp_piece_prey: [0, 0, 90], 0..=200;
    rfp_pawn_prey: [0, 0, 34], 0..=100;
    // These weights scale the margin for each ply: down for each ply of LMR and where the TT has a cutoff from a
    // shallower search, and up where it has a fail low.
    rfp_reduced: [0, 0, 80], 0..=160;
    rfp_tt_fail_high: [0, 0, 354], 0..=600;
    rfp_tt_fail_low: [0, 0, 485], 0..=1400;
    razor_margin: [270, 264, 276], 60..=500;
    null_move_depth: [5, 4, 2], 1..=12;
    null_move_margin: [37, 30, -16], -40..=160;
    null_move_improving: [0, 0, 38], 0..=120;
    // For each ply beyond the third, how far the static evaluation may be below beta.
    null_move_static_margin: [OFF, OFF, 12], 0..=40 or OFF;
    null_move_reduction: [4459, 3841, 3800], 1500..=6500;
    null_move_per_depth: [319, 319, 319], 80..=560;
    null_move_per_surplus: [5, 5, 7], 0..=16;
    null_move_verify_depth: [11, 11, 11], 3..=24;
    probcut_depth: [5, 5, 5], 4..=12 or OFF;
    probcut_margin: [148, 148, 220], 50..=400;
    // Whether ProbCut is also tried where no cutoff is expected, or where the TT move is quiet.
    probcut_anywhere: [1, 1, 0], 0..=1;
    iir_depth: [5, 5, 6], 2..=10, was unguided_depth;
    hindsight_reduction: [1, 1, 1], 1..=6 or OFF;
    hindsight_margin: [67, 67, 82], 0..=200;

    lmp_base: [7000, 2596, 8307], 800..=12000, was late_move_base;
    lmp_growth: [1053, 1052, 1492], 150..=1800, was late_move_growth;
    futility_depth: [7, 8, 8], 1..=14;
    futility_base: [260, 61, 177], -100..=500;
    futility_margin: [80, 77, 68], 20..=200;
    noisy_futility_base: [260, 61, 125], -100..=500;
    noisy_futility_depth: [6, 6, 6], 0..=10;
    history_prune_margin: [2724, 2724, 6000], 400..=6000;
    quiet_see_margin: [34, 20, 34], 4..=90, was quiet_exchange_margin;
    noisy_see_margin: [145, 117, 136], 25..=220, was noisy_exchange_margin;
    noisy_see_history: [0, 0, 18], 0..=60;
    // The margin of delta pruning.
    quiescence_futility: [400, 302, 600], 20..=800;
    quiescence_see_margin: [150, 29, 34], 0..=220, was quiescence_exchange;
    quiescence_moves: [8, 3, 5], 1..=8;
    // Whether the quiescence search uses the TT.
    quiescence_tt: [0, 0, 1], 0..=1;
    // How far a score above beta is drawn back to it.
    quiescence_damping: [449, 449, 339], 0..=900;
    fail_high_damping: [354, 354, 306], 0..=900;

    // These take effect where the variant has a policy net. Its logits are in 256ths.
    policy_depth: [4, 1, 1], 1..=6 or OFF;
    // The history that one logit is worth.
    policy_order: [5520, 4824, 4452], 1000..=6500;
    // The logit of a move that is reduced neither more nor less for it.
    policy_centre: [-537, -646, -741], -1400..=0;
    policy_killer: [0, 0, 266], 0..=800;
    // A quiet move is pruned if its logit is below a threshold, which the rest of this group lowers or raises.
    policy_prune_base: [1106, 1128, 1500], 300..=1800;
    policy_prune_margin: [150, 117, 364], 40..=600;
    // What the margin grows by with each ply beyond the third.
    policy_prune_growth: [0, 0, 13], 0..=60;
    // At zero it also switches off the terms for the node, and `lmr_deficit` and `lmr_lead`.
    policy_prune_count: [0, 0, 1070], 0..=1400;
    policy_prune_history: [0, 0, 51], 0..=100;
    policy_prune_deficit: [0, 0, 1936], 0..=5000;
    policy_prune_lead: [0, 0, 6700], 0..=10000;
    policy_prune_pv: [0, 0, 588], 0..=1500;
    policy_prune_cut_node: [0, 0, 64], -500..=1000;
    policy_prune_cutoff_count: [0, 0, 100], 0..=250;
    policy_prune_evasion: [0, 0, 350], 0..=1200;
    policy_prune_check: [0, 0, 1014], 0..=2000;
    policy_prune_see: [0, 0, 447], 0..=1500;
    // A move that is this far below the threshold takes the later ones with it.
    policy_skip_margin: [2000, 2000, 1000], 0..=2000;

    singular_depth: [6, 5, 5], 3..=11;
    singular_margin: [800, 1162, 950], 300..=3200;
    double_extension_margin: [27, 27, 20], 0..=90;
    triple_extension_margin: [94, 94, 80], 40..=400;
    shallow_singular_depth: [5, 5, 0], 0..=8;
    shallow_singular_margin: [49, 33, 23], 0..=120;
    // Whether a PV node searches its TT move by at least a ply.
    pv_tt_extension: [0, 0, 1], 0..=1;
    // From this depth on, a node that fails low takes over that its parent has been a PV node.
    tt_pv_inherit_depth: [OFF, OFF, 4], 1..=10 or OFF;
    check_extension_depth: [2, 1, 2], 0..=10;

    lmr_base: [842, 962, 826], -400..=1900, was reduction_base;
    lmr_growth: [319, 365, 305], 150..=800, was reduction_growth;
    lmr_move_count: [0, 0, 22], 0..=80;
    lmr_alpha_raised: [0, 0, 317], 0..=1600;
    lmr_second_move: [0, 0, 650], 0..=1600;
    lmr_reduced_parent: [0, 0, 330], 0..=1000;
    lmr_deficit: [0, 0, 357], 0..=2000;
    lmr_lead: [0, 0, 1574], 0..=4000;
    lmr_noisy: [501, 568, 1024], 0..=2400, was reduction_noisy;
    lmr_root: [0, 0, 1750], 0..=3000;
    lmr_pv: [1048, 975, 1200], 0..=2400, was reduction_pv;
    lmr_cut_node: [1502, 1288, 1520], 0..=2800, was reduction_cut_node;
    lmr_not_improving: [658, 658, 1110], 0..=1600, was reduction_worsening;
    lmr_check: [665, 1023, 1250], 0..=2200, was reduction_check;
    lmr_mating_net: [0, 0, 1000], 0..=2200;
    lmr_noisy_tt_move: [627, 746, 918], 0..=1800, was reduction_noisy_hash_move;
    lmr_cutoff_count: [693, 639, 200], 0..=1600, was reduction_refuted_children;
    lmr_tt_fail_low: [633, 633, 880], 0..=1600;
    lmr_history: [145, 145, 118], 20..=420, was reduction_history;
    lmr_policy: [587, 702, 575], 0..=1400;
    lmr_policy_cap: [3000, 3000, 1916], 500..=6000;
    lmr_correction: [13, 13, 9], 0..=40, was reduction_doubt;
    lmr_deeper_margin: [52, 52, 52], 5..=140, was deeper_margin;
    lmr_shallower_margin: [11, 11, 13], 0..=40, was shallower_margin;

    history_bonus: [165, 165, 245], 30..=320;
    history_bonus_base: [0, 0, 44], -100..=300;
    history_bonus_cap: [1170, 1170, 1350], 400..=2600;
    history_malus: [126, 126, 150], 30..=320;
    history_malus_base: [0, 0, 83], -100..=300;
    history_malus_cap: [1039, 1039, 1080], 300..=2600;
    history_fail_low: [579, 579, 517], 0..=1600;
    history_fail_low_butterfly: [670, 670, 857], 0..=1600, was history_fail_low_squares;
    history_noisy: [1024, 1024, 1450], 500..=2200;
    history_re_search: [636, 636, 534], 0..=1600;
    // The history bonus for each centipawn that a quiet move gained in static evaluation.
    history_gain: [11, 11, 9], 0..=40;
    history_tempo: [18, 18, 9], 0..=80;
    // The share of the butterfly history that each new search forgets.
    history_decay_share: [0, 0, 30], 0..=80;
    order_check_bonus: [3648, 3648, 3648], 0..=7000;
    order_escape_bonus: [4656, 4656, 4656], 0..=9000;
    // The sixteenths of an error that a correction history gains for each ply, and at any depth.
    correction_bonus: [16, 16, 23], 4..=48;
    correction_bonus_base: [0, 0, 23], 0..=80;
    correction_pawns: [11, 11, 8], 0..=40;
    correction_pieces: [13, 13, 16], 0..=40;
    correction_last_move: [13, 13, 13], 0..=40;
    correction_last_moves: [11, 11, 14], 0..=40;
    correction_threats: [11, 11, 7], 0..=40;

    proof_score: [3000, 3000, 3000], 1000..=6000;
    // The centipawns short of `proof_score` that double a position's first proof number.
    proof_doubling: [280, 400, 1000], 100..=1200;
    // The centipawns that a flight square is worth to the hunted king.
    proof_flight: [0, 0, 1000], 0..=2000;
    proof_tempo: [500, 500, 500], 0..=1500;
    // The centipawns that the attacker may hope to gain with each ply that is left.
    proof_pace: [50, 50, 50], 10..=200;
    // A branch is followed until its proof number is this share of the second best's.
    proof_patience: [130, 130, 130], 105..=400;
    proof_share: [100, 100, 100], 0..=400;
    proof_level_share: [0, 0, 8], 0..=40;

    // The moves to go, where the clock does not say.
    time_horizon: [12, 13, 26], 8..=45;
    time_hard_share: [450, 450, 630], 200..=800;
    time_node_base: [165, 165, 145], 110..=260;
    time_node_slope: [105, 105, 105], 30..=110;
    time_unstable_share: [50, 50, 100], 0..=140;
    time_falling_share: [60, 60, 140], 0..=200;
    // For each centipawn by which the score swings between iterations.
    time_swing_share: [0, 0, 15], 0..=40;
    // For each twelve points of phase below the middle game's.
    time_endgame_share: [0, 0, 14], 0..=40;
    // Less for a move that the last search foresaw, and more for any other.
    time_foreseen_share: [0, 0, 13], 0..=40;
}
