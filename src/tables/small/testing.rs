//! Tables built in memory, for tests.

use std::sync::Arc;

use super::{Material, Table, Tablebase, generate};
use crate::{board::Variant, tables::Endgames};

pub type Files = Vec<(Material, Vec<u8>)>;

/// Every ending of three men, and some of four with what they lead into.
pub fn build(variant: Variant, larger: &[&str]) -> Files {
    let mut files = Files::new();
    for ending in Material::all(variant, 4) {
        if ending.men() < 4 || larger.contains(&ending.to_string().as_str()) {
            files.push((ending, generate(ending, &open(&files)).unwrap()));
        }
    }
    files
}

pub fn open(files: &[(Material, Vec<u8>)]) -> Tablebase {
    Tablebase::of(files.iter().map(|(ending, bytes)| Table::new(*ending, bytes.clone()).unwrap()))
}

pub fn endgames(files: &Files) -> Endgames {
    Endgames { small: Some(Arc::new(open(files))), ..Endgames::default() }
}
