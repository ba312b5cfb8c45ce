//! The rules of chess on any board from 3x3 to 8x8: variants, positions, legal moves, games and their notations.
//!
//! Start from a [`Position`]. A [`Variant`] gives the rules, and a [`Game`] knows how play has ended.
//!
//! ```
//! use sprat::chess::{Game, Position, Variant};
//!
//! let mut game = Game::new(&Position::start(Variant::GARDNER));
//! while game.ending().is_none() {
//!     game.play(game.position().legal_moves()[0])?;
//! }
//! println!("{:?} after {} plies: {}", game.ending(), game.moves().len(), game.position());
//! # Ok::<(), sprat::chess::MoveError>(())
//! ```

pub(crate) mod attacks;
mod bitboard;
mod board_size;
mod castling;
pub(crate) mod chess960;
mod fills;
mod game;
mod king_flights;
mod legality;
mod move_list;
mod movegen;
mod moves;
pub(crate) mod notation;
pub(crate) mod perft;
mod piece;
mod play;
mod position;
pub(crate) mod score;
mod see;
mod setup;
mod square;
mod stalemate;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod variant;
mod zobrist;

pub use self::{
    bitboard::{Bitboard, SquareIter},
    game::{Ending, Game},
    move_list::{MoveIter, MoveList},
    moves::Move,
    notation::{
        coordinate::MoveError,
        fen::FenError,
        pgn::{PgnError, PgnErrorKind, PgnGame, PgnReader},
        san::SanError,
    },
    piece::{Color, Piece, PieceKind},
    position::Position,
    setup::SetupError,
    square::{Square, SquareError},
    variant::{Variant, VariantError, VariantErrorKind, VariantFile},
};
pub(crate) use self::{
    board_size::BoardSize,
    castling::Castling,
    game::{MAX_GAME_PLIES, TooLong},
    move_list::MAX_MOVES,
    movegen::{MoveSink, Stage},
    play::{DirtyPieces, PieceSquare},
    score::*,
    see::see_value,
    setup::Setup,
    variant::Rules,
};
