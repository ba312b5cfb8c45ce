//! The net's inputs: which piece stands where, as each side sees the board.

use crate::chess::{BoardSize, Color, Piece, PieceKind, PieceSquare, Position, Square};

pub const PERSPECTIVES: usize = 4;

pub fn count(size: BoardSize) -> usize {
    usize::from(size.area()) * Piece::COUNT
}

/// A side's way of looking at the board: from its own back rank, and mirrored when its king is on the right half.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Perspective(u8);

impl Perspective {
    const MIRRORED: u8 = 1;
    const BLACK: u8 = 2;

    #[inline(always)]
    pub fn new(size: BoardSize, color: Color, king: Square) -> Self {
        Self(Self::BLACK * color.index() as u8 + Self::MIRRORED * u8::from(2 * king.file() >= size.files))
    }

    #[inline(always)]
    pub fn of(position: &Position, color: Color) -> Self {
        Self::new(position.rules().size, color, position.king(color))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % PERSPECTIVES
    }

    #[inline(always)]
    pub fn color(self) -> Color {
        if self.0 & Self::BLACK == 0 { Color::White } else { Color::Black }
    }

    /// The input, below [`count`], that a piece switches on.
    #[inline(always)]
    pub fn input(self, size: BoardSize, piece: Piece, square: Square) -> usize {
        let is_black = self.color() == Color::Black;
        let file = if self.0 & Self::MIRRORED != 0 { size.files - 1 - square.file() } else { square.file() };
        let rank = if is_black { size.ranks - 1 - square.rank() } else { square.rank() };
        usize::from(rank * size.files + file) * Piece::COUNT + (piece.index() ^ usize::from(is_black))
    }
}

/// Every piece on every square in every perspective, with its input.
pub fn all(size: BoardSize) -> impl Iterator<Item = (Perspective, PieceSquare, usize)> {
    (0..PERSPECTIVES as u8).map(Perspective).flat_map(move |perspective| {
        size.squares().into_iter().flat_map(move |square| {
            Piece::ALL
                .map(|piece| (perspective, PieceSquare::new((piece, square)), perspective.input(size, piece, square)))
        })
    })
}

/// [`all`] as a table by perspective and piece. What stands for no piece has the input [`count`].
pub type InputTable = Box<[[u16; PieceSquare::COUNT]; PERSPECTIVES]>;

pub fn input_table(size: BoardSize) -> InputTable {
    let mut inputs = Box::new([[count(size) as u16; PieceSquare::COUNT]; PERSPECTIVES]);
    for (perspective, piece, input) in all(size) {
        inputs[perspective.index()][piece.index()] = input as u16;
    }
    inputs
}

/// Each perspective with the places of its king that end it.
pub fn crossings(size: BoardSize) -> impl Iterator<Item = (Perspective, PieceSquare)> {
    Color::ALL.into_iter().flat_map(move |color| {
        size.squares().into_iter().map(move |square| {
            let other = Perspective(Perspective::new(size, color, square).0 ^ Perspective::MIRRORED);
            (other, PieceSquare::new((Piece::new(color, PieceKind::King), square)))
        })
    })
}
