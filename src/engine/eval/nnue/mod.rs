//! NNUE, the efficiently updatable neural network: piece-square features from each side's perspective, one hidden layer
//! under SCReLU (a squared clipped rectifier), and output buckets by material. `accumulators` has the incremental update.

mod accumulators;
mod embedded;
pub mod features;
mod file;
mod refresh;

pub use accumulators::Accumulators;
pub use embedded::shipped_for;
pub use file::NetError;

use crate::{
    chess::{BoardSize, MAX_EVAL, PieceSquare, Position, Score, Variant},
    platform::cpu::{Block, Cpu, LANES},
};

/// The integer that stands for 1.0 in the hidden layer, and SCReLU's ceiling.
pub const QA: i16 = 255;
/// The integer that stands for 1.0 in an output weight.
pub const QB: i16 = 64;
/// The largest output weight whose product with a hidden value fits in 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = i16::MAX / QA;
pub const MAX_WIDTH: usize = 2048;
pub const MAX_BUCKETS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shape {
    /// The rules that the net has learned.
    pub variant: Variant,
    /// The variant's own, at hand for the trainer's inner loops.
    pub size: BoardSize,
    /// Hidden values for each side's perspective, a multiple of [`LANES`].
    pub width: usize,
    /// Output layers, of which the number of pieces picks one.
    pub buckets: usize,
}

/// One net serves both Gardner's game and `minichess`.
fn net_variant(variant: Variant) -> Variant {
    let usual = Variant::OF_VERSION_1.into_iter().find(|&usual| variant.has_rules_of(usual)).unwrap_or(variant);
    if usual == Variant::MINICHESS { Variant::GARDNER } else { usual }
}

pub fn share_a_net(one: Variant, other: Variant) -> bool {
    net_variant(one).has_rules_of(net_variant(other))
}

impl Shape {
    pub fn new(variant: Variant, width: usize, buckets: usize) -> Self {
        Self { variant: net_variant(variant), size: variant.size(), width, buckets }
    }

    pub fn serves(self, variant: Variant) -> bool {
        share_a_net(self.variant, variant)
    }

    pub fn is_valid(self) -> bool {
        (1..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(LANES)
            && (1..=MAX_BUCKETS).contains(&self.buckets)
    }

    pub fn inputs(self) -> usize {
        features::count(self.size)
    }

    /// Splits the counts from three pieces to a full set into equal bands.
    pub fn bucket(self, pieces: usize) -> usize {
        let full_set = usize::from(self.variant.rules().start_pieces()).max(3);
        (pieces.saturating_sub(3) * self.buckets / (full_set - 2)).min(self.buckets - 1)
    }
}

/// A net's numbers as they are stored.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Weights {
    pub shape: Shape,
    /// Centipawns for an output of 1.0.
    pub scale: u16,
    /// One row of `width` for each input, then the row of biases.
    pub hidden: Vec<i16>,
    /// For each bucket, a row for the mover's perspective and one for the other's.
    pub output: Vec<i16>,
    /// For each bucket, in units of `QA * QB`.
    pub output_biases: Vec<i32>,
}

/// [`Weights`] laid out for the kernels.
#[derive(PartialEq, Eq)]
pub struct Net {
    shape: Shape,
    /// Blocks in one row.
    blocks: usize,
    /// The rows of [`Weights::hidden`], then one of zeros.
    hidden: Vec<Block>,
    /// For each perspective and piece: where its row starts in `hidden`.
    row_starts: Box<[[u32; PieceSquare::COUNT]; features::PERSPECTIVES]>,
    output: Vec<Block>,
    /// For each number of pieces: where its rows start in `output`, and its bias.
    output_buckets: [(usize, i64); 65],
    /// Turns a sum into centipawns times 2^32.
    multiplier: i64,
}

impl Net {
    pub fn new(weights: &Weights) -> Self {
        let (shape, blocks) = (weights.shape, weights.shape.width / LANES);
        let mut hidden: Vec<Block> = bytemuck::pod_collect_to_vec(&weights.hidden);
        let zero_row = hidden.len();
        hidden.resize(zero_row + blocks, Block([0; LANES]));
        let mut row_starts = Box::new([[zero_row as u32; PieceSquare::COUNT]; features::PERSPECTIVES]);
        for (perspective, code, input) in features::all(shape.size) {
            row_starts[perspective.index()][code.index()] = (input * blocks) as u32;
        }
        for (perspective, king) in features::crossings(shape.size) {
            row_starts[perspective.index()][king.index()] = hidden.len() as u32;
        }
        let output_buckets = std::array::from_fn(|pieces| {
            let bucket = shape.bucket(pieces);
            (bucket * 2 * blocks, i64::from(weights.output_biases[bucket]) * i64::from(QA))
        });
        let one = i64::from(QA).pow(2) * i64::from(QB);
        let multiplier = (i64::from(weights.scale) << 32) / one;
        let output = bytemuck::pod_collect_to_vec(&weights.output);
        Self { shape, blocks, hidden, row_starts, output, output_buckets, multiplier }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// A king that has crossed the middle has none, since it mirrors every input. The bounds check finds that out.
    #[inline(always)]
    fn row(&self, perspective: features::Perspective, piece: PieceSquare, blocks: usize) -> Option<&[Block]> {
        let start = self.row_starts[perspective.index()][piece.index()] as usize;
        self.hidden.get(start..start + blocks)
    }

    #[inline(always)]
    fn biases(&self) -> &[Block] {
        &self.hidden[self.hidden.len() - 2 * self.blocks..][..self.blocks]
    }

    /// The mover's row of output weights and then the opponent's, with their bias.
    #[inline(always)]
    fn output_layer(&self, position: &Position, blocks: usize) -> (&[Block], i64) {
        let (start, bias) = self.output_buckets[position.occupied().count() as usize];
        (&self.output[start..][..2 * blocks], bias)
    }

    #[inline(always)]
    fn centipawns(&self, sum: i32, bias: i64) -> Score {
        (((i64::from(sum) + bias).wrapping_mul(self.multiplier) >> 32) as Score).clamp(-MAX_EVAL, MAX_EVAL)
    }

    /// `sums` holds the mover's row and then the opponent's.
    #[inline(always)]
    fn output(&self, cpu: impl Cpu, position: &Position, sums: &[Block]) -> Score {
        let (weights, bias) = self.output_layer(position, sums.len() / 2);
        self.centipawns(cpu.screlu_dot(sums, weights, QA), bias)
    }
}
