//! Which rows of a policy net a position and its quiet moves select.

use crate::{
    chess::{Bitboard, BoardSize, Piece, PieceKind, PieceSquare, Position, Square, attacks},
    engine::eval::nnue::features::{self, InputTable, Perspective},
};

/// A square is safe, attacked, or attacked by a cheaper piece, and has a friendly piece's support or not.
const DANGERS: usize = 3 * 2;
/// For each kind of piece: its danger where it stands, and at a target without and with check.
const CONTEXTS: usize = 3 * DANGERS;

/// The order of a net's rows, which `docs/training.md` lists.
pub struct PolicyLayout {
    inputs: InputTable,
    count: usize,
}

impl PolicyLayout {
    pub fn new(size: BoardSize) -> Self {
        Self { inputs: features::input_table(size), count: features::count(size) }
    }
}

/// Of a net with this many NNUE inputs. The rows before it are summed into the hidden layer, and the others are output
/// weights.
#[inline(always)]
pub fn first_output_row(inputs: usize) -> usize {
    5 * inputs + 1
}

pub fn rows(size: BoardSize) -> usize {
    let inputs = features::count(size);
    first_output_row(inputs) + inputs + PieceKind::ALL.len() * CONTEXTS
}

/// What the rows of one position depend on.
pub struct PolicyFeatures<'a> {
    position: &'a Position,
    inputs: &'a [u16; PieceSquare::COUNT],
    count: usize,
    first_output_row: usize,
    /// The squares that the mover attacks at least once, and at least twice.
    reach: [Bitboard; 2],
    reach_of_cheaper_enemies: [Bitboard; 6],
    checks: [Bitboard; 6],
}

impl<'a> PolicyFeatures<'a> {
    #[inline(always)]
    pub fn new(layout: &'a PolicyLayout, position: &'a Position) -> Self {
        Self {
            position,
            inputs: &layout.inputs[Perspective::of(position, position.side_to_move()).index()],
            count: layout.count,
            first_output_row: first_output_row(layout.count),
            reach: own_reach(position),
            reach_of_cheaper_enemies: position.reach_of_cheaper_enemies(),
            checks: position.checking_squares(Bitboard::ALL),
        }
    }

    #[inline(always)]
    fn input(&self, piece: PieceSquare) -> usize {
        self.inputs[piece.index()].into()
    }

    /// The piece on `square`, with the sides that attack or defend it.
    #[inline(always)]
    pub fn piece_row(&self, square: Square) -> usize {
        4 * self.input(PieceSquare::new((self.position.piece_on(square), square)))
            + 2 * usize::from(self.position.threats().contains(square))
            + usize::from(self.reach[0].contains(square))
    }

    /// One of the last two moves, by its piece and target.
    #[inline(always)]
    pub fn earlier_move_row(&self, arrival: PieceSquare) -> usize {
        4 * self.count + self.input(arrival)
    }

    /// The output rows for leaving `from`. The mover's inputs are even, which leaves the odd ones free for this.
    #[inline(always)]
    pub fn origin_rows(&self, piece: Piece, from: Square) -> [usize; 2] {
        let context = self.danger(piece.kind(), from, self.reach[0]);
        self.output_rows(piece, self.input(PieceSquare::new((piece, from))) + 1, context)
    }

    /// The output rows for arriving on `to`. A piece other than a pawn attacks its target itself, which is no support.
    #[inline(always)]
    pub fn target_rows(&self, piece: Piece, to: Square) -> [usize; 2] {
        let kind = piece.kind();
        let danger = self.danger(kind, to, self.reach[usize::from(kind != PieceKind::Pawn)]);
        let context = DANGERS * (1 + usize::from(self.checks[kind.index()].contains(to))) + danger;
        self.output_rows(piece, self.input(PieceSquare::new((piece, to))), context)
    }

    #[inline(always)]
    fn output_rows(&self, piece: Piece, input: usize, context: usize) -> [usize; 2] {
        [input, self.count + piece.kind().index() * CONTEXTS + context].map(|row| self.first_output_row + row)
    }

    #[inline(always)]
    fn danger(&self, kind: PieceKind, square: Square, support: Bitboard) -> usize {
        let attack = usize::from(self.position.threats().contains(square))
            + usize::from(self.reach_of_cheaper_enemies[kind.index()].contains(square));
        2 * attack + usize::from(support.contains(square))
    }
}

#[inline(always)]
fn own_reach(position: &Position) -> [Bitboard; 2] {
    let (side, occupied) = (position.side_to_move(), position.occupied());
    let own = |kind| position.pieces(side, kind);
    let (mut once, mut twice) = (attacks::pawns(side, own(PieceKind::Pawn)), Bitboard::EMPTY);
    let mut add = |squares: Bitboard| (once, twice) = (once | squares, twice | once & squares);
    add(attacks::king(position.king(side)));
    for square in own(PieceKind::Knight) {
        add(attacks::knight(square));
    }
    for square in own(PieceKind::Bishop) | own(PieceKind::Queen) {
        add(attacks::bishop(square, occupied));
    }
    for square in own(PieceKind::Rook) | own(PieceKind::Queen) {
        add(attacks::rook(square, occupied));
    }
    [once, twice]
}
