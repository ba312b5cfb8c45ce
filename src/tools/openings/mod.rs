//! Opening books: `book` reads them, `generator` draws random openings, and `recipe` and `genfens` make books of those.
//! `sampling` plays an opening on with good moves.

pub mod book;
pub mod format;
pub mod generator;
pub mod genfens;
pub mod recipe;
pub mod sampling;
#[cfg(test)]
mod tests;
